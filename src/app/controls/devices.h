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
    bool latched; // since the last step, so that no tap is lost between two
} kith_button;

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
} kith_action_binding;

typedef KITH_ARRAY(kith_action_binding) kith_action_bindings;

typedef struct kith_devices {
    kith_button buttons[KITH_BUTTON_COUNT];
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

// Names the next button that went down in this frame. Start `*number` at zero.
bool kith_next_pressed(const kith_app *app, int *number, kith_button_name *name);

void kith_take_events(kith_app *app);
void kith_feed_actions(kith_app *app);
void kith_devices_free(kith_app *app);

#endif
