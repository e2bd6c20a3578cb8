// Keys, the mouse and gamepads, and their bindings to actions. Part of kith::app. A simulation
// learns of them through its actions alone. The rest is for what is not simulated: menus, cameras.
#ifndef KITH_CONTROLS_H
#define KITH_CONTROLS_H

#include <kith/app.h>

KITH_BEGIN_C

// Adds a list of bindings such as `{action: fire, key: Space}`; see docs/controls.md. Before each
// step, every action that has a binding is set to the sum of them. If one is wrong, none is added.
kith_status kith_app_bind(kith_app *app, const kith_value *bindings);

// As kith_app_bind, from a YAML or JSON file: a list, or a map with a `bindings` list.
kith_status kith_app_bind_file(kith_app *app, const char *path);

// Removes every binding, and sets the actions that they drove to zero.
void kith_app_clear_bindings(kith_app *app);

// Whether a key or a button is held in this frame. `name` is a key by its place on a US keyboard
// ("W", "Space", "F5", "Left Shift"), "Mouse left", "Mouse middle", "Mouse right", or a button of
// any gamepad ("Pad a", "Pad start"). False for an unknown name, or while the editor has the
// device.
bool kith_app_down(const kith_app *app, const char *name);

// As kith_app_down, but whether it went down in this frame.
bool kith_app_pressed(const kith_app *app, const char *name);

// The text that was typed in this frame, in UTF-8 and by the player's own keyboard layout. It lasts
// until the next frame, and is empty while the inspector has the keyboard.
const char *kith_app_typed(const kith_app *app);

// A stick or a trigger of a player's gamepad, by its name in bindings, such as "leftx": from -1 to
// 1, past the default dead zone. Zero for an unknown name, or if there is no such gamepad.
float kith_app_axis(const kith_app *app, int player, const char *name);

// What kith_app_mouse returns.
typedef struct kith_mouse {
    kith_vec2 position; // in pixels
    kith_vec2 motion;   // in this frame
    float wheel;        // notches away from the player, in this frame
} kith_mouse;

// Where the mouse is, and how it moved in this frame.
kith_mouse kith_app_mouse(const kith_app *app);

// Hides the pointer and keeps it in the window, so that `motion` never ends at an edge.
void kith_app_capture_mouse(kith_app *app, bool captured);

KITH_END_C

#endif
