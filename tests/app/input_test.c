// What reaches the steps of presses, sticks and the history, whatever the frames do.
#include "app/app_rig.h"

#include "app/app.h"

#define STEP (1.0001 / 60)

static void key(SDL_Scancode code, bool down)
{
    SDL_PushEvent(
        &(SDL_Event){.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.scancode = code}});
}

static kith_app *open_bound(const char *text)
{
    kith_app *app = open_app(KITH_RENDERER_NONE);
    kith_value bindings = parse(kith_app_sim(app), text);
    assert_int_equal(kith_app_bind(app, &bindings), KITH_OK);
    return app;
}

static void count_presses(void *count, kith_sim *sim)
{
    *(int *)count += kith_action_pressed(sim, 0, "fire");
}

TEST(every_press_reaches_a_step_however_the_frames_fall)
{
    kith_app *app = open_bound("[{action: fire, key: [Z, X]}]");
    int seen = 0;
    kith_add_system(kith_app_sim(app), KITH_PHASE_UPDATE, count_presses, &seen);
    uint64_t seed = 7;
    for (int i = 0; i < 100; i++) {
        SDL_Scancode code = test_random_below(&seed, 2) ? SDL_SCANCODE_Z : SDL_SCANCODE_X;
        key(code, true);
        if (test_random_below(&seed, 3) == 0) draw(app, test_random_below(&seed, 7) * STEP);
        key(code, false);
        if (test_random_below(&seed, 3) == 0) draw(app, test_random_below(&seed, 7) * STEP);
    }
    for (int i = 0; i < 25; i++) draw(app, 8 * STEP);
    assert_int_equal(seen, 100);

    kith_app_set_paused(app, true);
    key(SDL_SCANCODE_Z, true);
    key(SDL_SCANCODE_Z, false);
    draw(app, STEP);
    kith_app_set_paused(app, false);
    draw(app, 4 * STEP);
    assert_int_equal(seen, 100);
    close_app(app);
}

TEST(turning_round_with_two_keys_takes_one_step)
{
    kith_app *app = open_bound("[{action: walk, key: D}, {action: walk, key: A, scale: -1}]");
    key(SDL_SCANCODE_D, true);
    draw(app, STEP);
    key(SDL_SCANCODE_D, false);
    key(SDL_SCANCODE_A, true);
    draw(app, STEP);
    assert_near(kith_action(kith_app_sim(app), 0, "walk"), -1, 0);
    close_app(app);
}

TEST(a_sticks_dead_zone_is_round_but_for_digital_actions)
{
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    kith_app *app =
        open_bound("[{action: walk, gamepad: righty}, {action: fire, gamepad: righty}]");
    int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                           SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0);
    SDL_Joystick *pad = SDL_JoystickOpen(device);
    draw(app, STEP);
    // 0.6 of full tilt is half of what lies outside the dead zone, and the direction is (24, 7)
    // / 25.
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTX, (Sint16)(32767 * 0.6 * 0.96));
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTY, (Sint16)(32767 * 0.6 * 0.28));
    draw(app, STEP);
    assert_near(kith_action(kith_app_sim(app), 0, "walk"), 0.5 * 0.28, 1e-3);
    assert_near(kith_action(kith_app_sim(app), 0, "fire"), 0, 0);
    SDL_JoystickClose(pad);
    SDL_JoystickDetachVirtual(device);
    close_app(app);
}

TEST(typed_text_lasts_a_frame)
{
    kith_app *app = open_app(KITH_RENDERER_NONE);
    SDL_PushEvent(&(SDL_Event){.text = {.type = SDL_TEXTINPUT, .text = "pr"}});
    SDL_PushEvent(&(SDL_Event){.text = {.type = SDL_TEXTINPUT, .text = "é"}});
    draw(app, 0);
    assert_string_equal(kith_app_typed(app), "pré");
    draw(app, 0);
    assert_string_equal(kith_app_typed(app), "");
    close_app(app);
}

// A metre for each step in which the player walks.
static void walk(void *user, kith_sim *sim)
{
    (void)user;
    kith_value speed = kith_value_real(60 * kith_action(sim, 0, "walk"));
    kith_set(sim, kith_first(sim, NULL), "velocity",
             KITH_LIST(speed, kith_value_real(0), kith_value_real(0)));
}

// Ten steps, of which the third to the sixth set a velocity.
static kith_app *open_after_a_walk(void)
{
    kith_app *app = open_bound("[{action: walk, key: D}, {action: walk, key: A, scale: -1}]");
    spawn(kith_app_sim(app), "Red", "{}");
    kith_add_system(kith_app_sim(app), KITH_PHASE_UPDATE, walk, NULL);
    draw(app, 2 * STEP);
    key(SDL_SCANCODE_D, true);
    draw(app, 4 * STEP);
    key(SDL_SCANCODE_D, false);
    draw(app, 4 * STEP);
    return app;
}

static void assert_history(kith_app *app, int64_t last, float x)
{
    int64_t span[2];
    kith_history_span(app, &span[0], &span[1]);
    assert_int_equal(span[0], 0);
    assert_int_equal(span[1], last);
    assert_at(kith_app_sim(app), kith_first(kith_app_sim(app), NULL), x, 0, 0);
}

TEST(stepping_after_a_scrub_plays_the_same_input_until_the_player_takes_over)
{
    kith_app *app = open_after_a_walk();
    assert_history(app, 10, 4);
    assert_true(kith_history_go(app, 1));
    draw(app, 4 * STEP);
    assert_history(app, 10, 2);
    assert_true(kith_history_go(app, 10));
    assert_history(app, 10, 4);

    assert_true(kith_history_go(app, 3));
    key(SDL_SCANCODE_A, true);
    draw(app, STEP);
    key(SDL_SCANCODE_A, false);
    assert_history(app, 4, 1);
    draw(app, 3 * STEP);
    assert_history(app, 7, 0);
    close_app(app);
}

TEST(an_edit_in_the_past_plays_out_under_the_later_input)
{
    kith_app *app = open_after_a_walk();
    kith_sim *sim = kith_app_sim(app);
    assert_true(kith_history_go(app, 1));
    kith_set(sim, kith_first(sim, NULL), "position", parse(sim, "[100, 0, 0]"));
    kith_note_change(app);
    assert_true(kith_history_go(app, 10));
    assert_history(app, 10, 104);
    assert_true(kith_history_go(app, 0));
    assert_history(app, 10, 0);
    close_app(app);
}

TEST(a_game_that_rewinds_plays_on_with_no_recorded_input)
{
    kith_app *app = open_after_a_walk();
    for (int i = 0; i < 10; i++) assert_true(kith_app_rewind(app));
    assert_false(kith_app_rewind(app));
    draw(app, 8 * STEP);
    assert_history(app, 8, 0);
    close_app(app);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_press_reaches_a_step_however_the_frames_fall),
        cmocka_unit_test(turning_round_with_two_keys_takes_one_step),
        cmocka_unit_test(a_sticks_dead_zone_is_round_but_for_digital_actions),
        cmocka_unit_test(typed_text_lasts_a_frame),
        cmocka_unit_test(stepping_after_a_scrub_plays_the_same_input_until_the_player_takes_over),
        cmocka_unit_test(an_edit_in_the_past_plays_out_under_the_later_input),
        cmocka_unit_test(a_game_that_rewinds_plays_on_with_no_recorded_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
