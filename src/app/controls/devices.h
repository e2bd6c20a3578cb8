// The state of the keys, the mouse and the gamepads, and what they are bound to.
#ifndef KITH_APP_CONTROLS_DEVICES_H
#define KITH_APP_CONTROLS_DEVICES_H

#include "core/base/memory.h"

#include <kith/controls.h>
#include <kith/input.h>

#include <SDL.h>

// Keys are numbered by scancode, and the other buttons follow them.
enum {
    KITH_FIRST_MOUSE_BUTTON = SDL_NUM_SCANCODES,
    KITH_FIRST_PAD_BUTTON = KITH_FIRST_MOUSE_BUTTON + 3,
    KITH_MAX_PADS = 4,
    KITH_BUTTON_COUNT = KITH_FIRST_PAD_BUTTON + KITH_MAX_PADS * SDL_CONTROLLER_BUTTON_MAX,
};

typedef struct kith_button {
    bool down;
    bool pressed; // in this frame
    bool fed;     // down, as far as the steps have been told
} kith_button;

// A button going down or up. An axis or the wheel that drives a digital action is two buttons, one
// for each way, and those are numbered by their binding from KITH_BUTTON_COUNT on.
typedef struct kith_edge {
    int button;
    bool down;
} kith_edge;

enum { KITH_MAX_EDGES = 256 };

#define KITH_DEAD_ZONE 0.2F // by default

typedef enum kith_source {
    KITH_FROM_BUTTON,
    KITH_FROM_MOUSE_MOTION,
    KITH_FROM_PAD_AXIS
} kith_source;

typedef struct kith_action_binding {
    const char *action;
    int player;
    kith_source source;
    int number; // of the button or the axis; the wheel is the mouse's third
    float scale, dead_zone;
    bool digital;        // the action is
    kith_button ways[2]; // of an axis that counts as buttons: negative, then positive
} kith_action_binding;

typedef KITH_ARRAY(kith_action_binding) kith_action_bindings;

typedef struct kith_devices {
    kith_button buttons[KITH_BUTTON_COUNT];
    // Those that no step has shown yet. They wait their turn, so that slow frames lose no press.
    kith_edge edges[KITH_MAX_EDGES];
    int edge_count;
    int presses[KITH_MAX_EDGES], press_count; // of this frame, in order
    char typed[KITH_MAX_EDGES];
    kith_mouse mouse;
    float unfed_motion[3];
    SDL_GameController *pads[KITH_MAX_PADS]; // by player
    kith_action_bindings bindings;
} kith_devices;

// -1 for an unknown name. A gamepad's button is the first player's.
int kith_button_named(const char *name);

typedef struct kith_button_name {
    char text[48];
} kith_button_name;

// As kith_button_named takes it.
kith_button_name kith_name_button(int number);

void kith_take_events(kith_app *app);

// `at_once` is for while no steps run, when a tap is not meant for the game.
void kith_queue_edge(kith_devices *devices, kith_edge edge, bool at_once);

// For the digital actions that are bound to them.
void kith_take_tilt(kith_devices *devices, int player, int axis, float tilt, bool at_once);
void kith_take_wheel(kith_devices *devices, int notches);

// Takes up where the axes are now, as after a gamepad has come or gone.
void kith_poll_axes(kith_devices *devices, bool at_once);

void kith_drop_bindings(kith_devices *devices);

// Sets the bound actions for the coming step. True if a key, a button or a stick is in use.
bool kith_feed_actions(kith_app *app);
void kith_devices_free(kith_app *app);

#endif
