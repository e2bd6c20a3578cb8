#include "app/app.h"

#include "core/base/text.h"

#include <stdio.h>

static const char *const mouse_buttons[] = {"Mouse left", "Mouse middle", "Mouse right"};

int kith_button_named(const char *name)
{
    for (int i = 0; i < 3; i++)
        if (kith_strcaseeq(name, mouse_buttons[i])) return KITH_FIRST_MOUSE_BUTTON + i;
    if (kith_starts_with(name, "Pad ")) {
        int button = SDL_GameControllerGetButtonFromString(name + strlen("Pad "));
        return button < 0 ? -1 : KITH_FIRST_PAD_BUTTON + button;
    }
    SDL_Scancode key = SDL_GetScancodeFromName(kith_strcaseeq(name, "Enter") ? "Return" : name);
    return key == SDL_SCANCODE_UNKNOWN ? -1 : (int)key;
}

kith_button_name kith_name_button(int number)
{
    kith_button_name name;
    if (number >= KITH_FIRST_PAD_BUTTON) {
        int button = (number - KITH_FIRST_PAD_BUTTON) % SDL_CONTROLLER_BUTTON_MAX;
        snprintf(name.text, sizeof name.text, "Pad %s",
                 SDL_GameControllerGetStringForButton((SDL_GameControllerButton)button));
    } else {
        snprintf(name.text, sizeof name.text, "%s",
                 number >= KITH_FIRST_MOUSE_BUTTON ? mouse_buttons[number - KITH_FIRST_MOUSE_BUTTON]
                                                   : SDL_GetScancodeName((SDL_Scancode)number));
    }
    return name;
}

static bool any_button(const kith_app *app, const char *name, bool pressed)
{
    int number = kith_button_named(name);
    bool found = false;
    for (; number >= 0 && number < KITH_BUTTON_COUNT; number += SDL_CONTROLLER_BUTTON_MAX) {
        const kith_button *button = &app->devices.buttons[number];
        found |= button->pressed || (!pressed && button->down);
        if (number < KITH_FIRST_PAD_BUTTON) break;
    }
    return found;
}

bool kith_app_down(const kith_app *app, const char *name)
{
    return any_button(app, name, false);
}

bool kith_app_pressed(const kith_app *app, const char *name)
{
    return any_button(app, name, true);
}

kith_mouse kith_app_mouse(const kith_app *app)
{
    return app->devices.mouse;
}

void kith_app_capture_mouse(kith_app *app, bool captured)
{
    if (app->has_window) SDL_SetRelativeMouseMode(captured ? SDL_TRUE : SDL_FALSE);
}

const char *kith_app_typed(const kith_app *app)
{
    return app->devices.typed;
}

static void set_button(kith_app *app, int number, bool down)
{
    kith_devices *devices = &app->devices;
    kith_button *button = &devices->buttons[number];
    if (down == button->down) return;
    button->down = down;
    button->pressed |= down;
    if (down && devices->press_count < KITH_MAX_EDGES)
        devices->presses[devices->press_count++] = number;
    kith_queue_edge(devices, (kith_edge){number, down}, app->paused);
}

static void take_text(kith_devices *devices, const char *text)
{
    size_t length = strlen(devices->typed);
    if (length + strlen(text) < sizeof devices->typed)
        kith_copy_text(devices->typed + length, text);
}

// A gamepad keeps its player until it is unplugged, and a new one takes the first that is free.
static void find_pads(kith_app *app)
{
    SDL_GameController **pads = app->devices.pads;
    for (int player = 0; player < KITH_MAX_PADS; player++) {
        if (!pads[player] || SDL_GameControllerGetAttached(pads[player])) continue;
        SDL_GameControllerClose(pads[player]);
        pads[player] = NULL;
        for (int i = 0; i < SDL_CONTROLLER_BUTTON_MAX; i++)
            set_button(app, KITH_FIRST_PAD_BUTTON + player * SDL_CONTROLLER_BUTTON_MAX + i, false);
    }
    for (int device = 0; device < SDL_NumJoysticks(); device++) {
        if (!SDL_IsGameController(device)) continue;
        SDL_GameController *known =
            SDL_GameControllerFromInstanceID(SDL_JoystickGetDeviceInstanceID(device));
        int free_player = -1;
        bool open = false;
        for (int player = KITH_MAX_PADS; player-- > 0;) {
            if (!pads[player]) free_player = player;
            open |= known && pads[player] == known;
        }
        if (!open && free_player >= 0) pads[free_player] = SDL_GameControllerOpen(device);
    }
}

static void take_pad_button(kith_app *app, const SDL_ControllerButtonEvent *event)
{
    const SDL_GameController *pad = SDL_GameControllerFromInstanceID(event->which);
    for (int player = 0; pad && player < KITH_MAX_PADS; player++)
        if (app->devices.pads[player] == pad && event->button < SDL_CONTROLLER_BUTTON_MAX)
            set_button(app,
                       KITH_FIRST_PAD_BUTTON + player * SDL_CONTROLLER_BUTTON_MAX + event->button,
                       event->state == SDL_PRESSED);
}

static void take_pad_axis(kith_app *app, const SDL_ControllerAxisEvent *event)
{
    const SDL_GameController *pad = SDL_GameControllerFromInstanceID(event->which);
    for (int player = 0; pad && player < KITH_MAX_PADS; player++)
        if (app->devices.pads[player] == pad)
            kith_take_tilt(&app->devices, player, event->axis,
                           (float)event->value / SDL_JOYSTICK_AXIS_MAX, app->paused);
}

static void take_event(kith_app *app, const SDL_Event *event)
{
    kith_mouse *mouse = &app->devices.mouse;
    switch (event->type) {
    case SDL_QUIT:
        if (!app->def.may_close || app->def.may_close(app->def.user, app)) app->quitting = true;
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        if ((unsigned)event->key.keysym.scancode < SDL_NUM_SCANCODES)
            set_button(app, (int)event->key.keysym.scancode, event->type == SDL_KEYDOWN);
        break;
    case SDL_TEXTINPUT: take_text(&app->devices, event->text.text); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (event->button.button >= 1 && event->button.button <= 3)
            set_button(app, KITH_FIRST_MOUSE_BUTTON + event->button.button - 1,
                       event->type == SDL_MOUSEBUTTONDOWN);
        break;
    case SDL_MOUSEMOTION:
        mouse->position = (kith_vec2){(float)event->motion.x, (float)event->motion.y};
        mouse->motion.x += (float)event->motion.xrel;
        mouse->motion.y += (float)event->motion.yrel;
        break;
    case SDL_MOUSEWHEEL:
        mouse->wheel += (float)event->wheel.y;
        if (!app->paused) kith_take_wheel(&app->devices, event->wheel.y);
        break;
    case SDL_CONTROLLERAXISMOTION: take_pad_axis(app, &event->caxis); break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP: take_pad_button(app, &event->cbutton); break;
    default: break;
    }
}

void kith_take_events(kith_app *app)
{
    kith_devices *devices = &app->devices;
    for (int i = 0; i < KITH_BUTTON_COUNT; i++) devices->buttons[i].pressed = false;
    devices->press_count = 0;
    devices->typed[0] = '\0';
    devices->mouse = (kith_mouse){.position = devices->mouse.position};
    if (app->subsystems & SDL_INIT_GAMECONTROLLER) find_pads(app);
    for (SDL_Event event; app->subsystems && SDL_PollEvent(&event);)
        if (!kith_inspector_take_event(app, &event)) take_event(app, &event);
    kith_poll_axes(devices, app->paused);
    if (app->has_window) {
        SDL_GetWindowSize(app->window, &app->width, &app->height);
        app->width = (int)kith_clamp((float)app->width, 1, KITH_MAX_PICTURE_SIDE);
        app->height = (int)kith_clamp((float)app->height, 1, KITH_MAX_PICTURE_SIDE);
    }
    const float motion[] = {devices->mouse.motion.x, devices->mouse.motion.y, devices->mouse.wheel};
    for (int i = 0; i < 3 && !app->paused; i++) devices->unfed_motion[i] += motion[i];
}

void kith_devices_free(kith_app *app)
{
    for (int i = 0; i < KITH_MAX_PADS; i++)
        if (app->devices.pads[i]) SDL_GameControllerClose(app->devices.pads[i]);
    kith_free(&app->allocator, app->devices.bindings.items);
}
