// What the window shows of a session, and what the player is doing in it.
#ifndef GOBLINS_VIEW_H
#define GOBLINS_VIEW_H

#include "client/bot.h"
#include "view/shapes.h"

#include <kith/audio.h>
#include <kith/controls.h>

enum { MAX_GAITS = 512, MAX_SPLASHES = 64, MAX_NOTICES = 5, HUD_HEIGHT = 720 };

typedef enum panel { NO_PANEL, INVENTORY, QUEST_LOG, EDITOR } panel;

// What animating a creature needs, beyond what the server says of it.
typedef struct gait {
    kith_entity entity;
    kith_vec3 position;
    float stride, speed;
    int action; // its Stance or Animation
    double action_began, hurt_at, seen_at;
} gait;

typedef struct splash {
    Impact impact;
    bool own;
    double began;
} splash;

typedef struct notice {
    char text[160];
    bool refusal;
    double began;
} notice;

typedef struct editor {
    int tool;         // a Prefab to place, or -1 to select
    char chosen[128]; // an object's ID, or empty
    Placement draft;  // of what is placed or dragged
    bool dragging;
    kith_vec3 grip;
    bool was_chosen;        // before the click that is held, which then picks the next object there
    float distance;         // of the camera
    const kith_field *prop; // that is being typed over, or null
    char text[2048];
} editor;

typedef struct view {
    kith_app *app;
    kith_canvas *canvas;
    kith_audio *audio;
    kith_sound sounds[Outcome_miss + 1], chime;
    session *link;
    bot *autopilot; // null when a person plays
    painter brush;
    double now;

    float yaw, pitch;
    int arrivals; // the session's, when the aim was last taken from the player
    bool captured;
    bool hosting, leaving; // the second: the host is being asked whether to end the game
    Controls taps;         // since the last step, so that a short one still counts
    Weapon weapon;
    kith_vec3 feet_before, feet; // the player's, a step ago and as drawn
    kith_camera camera;

    panel open;
    editor edit;
    bool click_taken; // by a panel, in this frame
    gait gaits[MAX_GAITS];
    splash splashes[MAX_SPLASHES];
    int next_splash;
    notice notices[MAX_NOTICES];
} view;

// ---- steering.c

// Sends one step of input.
kith_advance_fn send_input;
void take_keys(view *window, PlayerView self);
void place_camera(view *window, PlayerView self);

// What the interact key would act on: an entity or a resource node, or neither.
typedef struct focus {
    kith_entity entity;
    const zone_object *node;
} focus;

focus find_focus(const view *window);
void accept_offer(view *window);

// ---- scenery.c

void draw_land(view *window);
void draw_object(view *window, const zone_object *object);

// ---- creatures.c

void draw_entities(view *window, PlayerView self);
gait *gait_of(view *window, kith_entity entity);

// ---- effects.c

void make_sounds(view *window);
kith_subscriber_fn on_server_event;
void draw_splashes(view *window);
uint32_t projectile_color(ProjectileKind kind);

// ---- widgets.c

#define PAPER 0xf4ecd8ffU
#define GOLD 0xffd36bffU
#define FADED 0xb8b09cffU
#define ALARM 0xff8a70ffU

void write_at(view *window, kith_vec2 at, kith_text_style style, const char *format, ...)
    PRINTF_LIKE(4);
kith_text_style text_style(float size, kith_rgba color, kith_align align);
void draw_bar(view *window, kith_rect rect, float share, kith_rgba color);
void draw_plate(view *window, kith_rect rect);

// True if it was clicked in this frame.
bool button(view *window, kith_rect rect, const char *label, bool lit);
bool pointer_in(const view *window, kith_rect rect);

// Where a point of the world is on the canvas. False if it is behind the camera.
bool project(const view *window, kith_vec3 point, kith_vec2 *at);

// ---- hud.c, panels.c, zone_editor.c and props_panel.c

void draw_hud(view *window, PlayerView self);
void draw_panels(view *window, PlayerView self);
void run_editor(view *window);

// `object` may be null.
void run_props_panel(view *window, const zone_object *object);

// Leaves at once, unless that would end the game for others; then it asks first.
void ask_to_leave(view *window);
void run_leave_dialog(view *window);

#endif
