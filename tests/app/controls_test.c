// Bindings, driven by synthetic events and a virtual gamepad.
#include "app/app_rig.h"

#include <SDL.h>

static void key(SDL_Scancode code, bool down)
{
    SDL_PushEvent(
        &(SDL_Event){.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.scancode = code}});
}

static void tap(SDL_Scancode code)
{
    key(code, true);
    key(code, false);
}

static kith_status bind(kith_app *app, const char *text)
{
    kith_value bindings = parse(kith_app_sim(app), text);
    return kith_app_bind(app, &bindings);
}

#define STEP (1.0001 / 60)

TEST(keys_and_the_mouse_reach_the_simulation_once_a_step_and_a_tap_is_not_lost)
{
    kith_app *app = open_app(KITH_RENDERER_NONE);
    kith_sim *sim = kith_app_sim(app);
    assert_int_equal(bind(app,
                          "[{action: walk, key: [D, Right]}, {action: walk, key: A, scale: -0.25},"
                          " {action: fire, key: Space, mouse: left},"
                          " {action: walk, mouse: x, scale: 0.01, player: 1}]"),
                     KITH_OK);
    key(SDL_SCANCODE_D, true);
    key(SDL_SCANCODE_A, true);
    tap(SDL_SCANCODE_SPACE);
    SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .xrel = 30}});
    draw(app, 0);
    assert_true(kith_app_pressed(app, "Space") && kith_app_down(app, "D"));
    assert_near(kith_action(sim, 0, "walk"), 0, 0);
    draw(app, STEP);
    assert_near(kith_action(sim, 0, "walk"), 0.75, 0);
    assert_near(kith_action(sim, 0, "fire"), 1, 0);
    assert_near(kith_action(sim, 1, "walk"), 0.3, 1e-6);
    draw(app, STEP);
    assert_near(kith_action(sim, 0, "fire") + kith_action(sim, 1, "walk"), 0, 0);
    close_app(app);
}

TEST(a_virtual_gamepad_drives_its_player_past_the_dead_zone)
{
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    kith_app *app = open_app(KITH_RENDERER_NONE);
    kith_sim *sim = kith_app_sim(app);
    assert_int_equal(bind(app, "[{action: walk, gamepad: leftx}, {action: fire, gamepad: a}]"),
                     KITH_OK);
    int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                           SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0);
    SDL_Joystick *pad = SDL_JoystickOpen(device);
    draw(app, STEP);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, -19660);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, 1);
    draw(app, STEP);
    assert_near(kith_action(sim, 0, "walk"), -(0.6 - 0.2) / 0.8, 1e-3);
    assert_near(kith_input_of(sim, 0).actions[kith_action_number(sim, "walk")], -0.5, 1e-3);
    assert_near(kith_app_axis(app, 0, "leftx"), -0.5, 1e-3);
    assert_near(fabsf(kith_app_axis(app, 1, "leftx")) + fabsf(kith_app_axis(app, 0, "nose")), 0, 0);
    assert_near(kith_action(sim, 0, "fire"), 1, 0);
    SDL_JoystickClose(pad);
    SDL_JoystickDetachVirtual(device);
    draw(app, STEP);
    assert_near(fabsf(kith_action(sim, 0, "walk")) + kith_action(sim, 0, "fire"), 0, 0);
    close_app(app);
}

TEST(a_wrong_binding_names_its_place_and_suggests)
{
    kith_app *app = open_app(KITH_RENDERER_RAYTRACE);
    assert_int_equal(bind(app, "[{action: wakl, key: A}]"), KITH_ERROR_UNKNOWN);
    assert_contains(kith_app_last_error(app)->message, "did you mean \"walk\"");
    assert_int_equal(bind(app, "- {action: walk, key: A}\n- {action: walk, key: Spcae}"),
                     KITH_ERROR_UNKNOWN);
    assert_contains(kith_app_last_error(app)->message, "text:2:23:");
    assert_contains(kith_app_last_error(app)->message, "did you mean \"Space\"");
    assert_int_equal(bind(app, "[{action: walk}]"), KITH_ERROR_MISSING);
    assert_int_equal(bind(app, "[{action: walk, key: ''}]"), KITH_ERROR_UNKNOWN);
    assert_null(strstr(kith_app_last_error(app)->message, "did you mean"));
    assert_int_equal(bind(app, "[{action: walk, key: ~, mouse: left}]"), KITH_OK);
    assert_contains(rig_of(kith_app_sim(app))->problems.text, "YAML takes ~ for null");
    close_app(app);
}

// Steps one at a time through what a frame's events have queued.
static int count_presses(kith_app *app)
{
    int presses = 0;
    for (int step = 0; step < 8; step++) {
        float before = kith_action(kith_app_sim(app), 0, "fire");
        draw(app, STEP);
        presses += kith_action(kith_app_sim(app), 0, "fire") > before;
    }
    return presses;
}

TEST(slow_frames_lose_no_press_of_a_trigger_a_stick_or_the_wheel)
{
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    kith_app *app = open_app(KITH_RENDERER_NONE);
    assert_int_equal(bind(app, "[{action: fire, gamepad: [righttrigger, lefty], mouse: wheel}]"),
                     KITH_OK);
    int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                           SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0);
    SDL_Joystick *pad = SDL_JoystickOpen(device);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MIN);
    count_presses(app);
    static const struct {
        int axis;
        Sint16 pushed, rest;
    } axes[] = {{SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MAX, SDL_JOYSTICK_AXIS_MIN},
                {SDL_CONTROLLER_AXIS_LEFTY, -20000, 0}};
    for (int i = 0; i < 2; i++) {
        for (int edge = 0; edge < 6; edge++) {
            SDL_JoystickSetVirtualAxis(pad, axes[i].axis, edge % 2 ? axes[i].rest : axes[i].pushed);
            SDL_PumpEvents();
        }
        assert_int_equal(count_presses(app), 3);
    }
    SDL_PushEvent(&(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = -2}});
    assert_int_equal(count_presses(app), 2);

    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, 20000);
    assert_int_equal(count_presses(app), 1);
    assert_near(kith_action(kith_app_sim(app), 0, "fire"), 1, 0);
    SDL_JoystickClose(pad);
    SDL_JoystickDetachVirtual(device);
    draw(app, STEP);
    assert_near(kith_action(kith_app_sim(app), 0, "fire"), 0, 0);
    close_app(app);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_and_the_mouse_reach_the_simulation_once_a_step_and_a_tap_is_not_lost),
        cmocka_unit_test(a_virtual_gamepad_drives_its_player_past_the_dead_zone),
        cmocka_unit_test(a_wrong_binding_names_its_place_and_suggests),
        cmocka_unit_test(slow_frames_lose_no_press_of_a_trigger_a_stick_or_the_wheel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
