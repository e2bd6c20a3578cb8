// The games and `kith run`, as programs.
#include "support/process.h"

#include <stdio.h>
#include <stdlib.h>

#define COURT SOURCE_DIR "/games/arena/assets/court.yaml"

TEST(a_recorded_arena_run_passes_into_the_second_level_replays_and_passes_the_sync_test)
{
    test_path replay = temporary_path("arena.replay");
    process_result played = RUN(ARENA, "--headless", "--steps", "450", "--record", replay.text);
    assert_exit(played, 0);
    assert_contains(played.out, "level summit\nstep 450 ");
    char last_line[128];
    snprintf(last_line, sizeof last_line, "%s", strstr(played.out, "step"));

    process_result again = RUN_KITH("run", COURT, "--game", ARENA_GAME, "--headless", "--replay",
                                    replay.text, "--sync-test", "8");
    assert_exit(again, 0);
    assert_string_equal(again.out, last_line);
}

TEST(a_save_in_mid_fall_carries_on_in_a_new_process)
{
    test_path level = write_temporary_text(
        "fall.yaml",
        "name: fall\nphysics: true\ndefinitions: [{type: Crate, behaviors: [Body]}]\nplace:\n"
        "  - {entity: Crate, config: {mass: 0, size: [9, 1, 9]}}\n"
        "  - {entity: Crate, config: {position: [0, 4, 0], angularVelocity: [1, 2, 3]}}\n");
    test_path save = temporary_path("fall.sav");
    char straight[128];
    snprintf(straight, sizeof straight, "%s",
             RUN_KITH("run", level.text, "--headless", "--steps", "120").out);
    assert_exit(RUN_KITH("run", level.text, "--headless", "--steps", "20", "--save", save.text), 0);
    assert_contains(straight, "step 120 entities 2");
    assert_string_equal(
        RUN_KITH("run", level.text, "--headless", "--load", save.text, "--steps", "100").out,
        straight);
}

TEST(the_recorded_game_of_invaders_plays_to_its_end)
{
    process_result result = RUN(INVADERS, "--replay", SOURCE_DIR "/tests/games/invaders.replay");
    assert_exit(result, 0);
    assert_contains(result.out, "ships 0");
    assert_null(strstr(result.out, "wave 1 "));
}

static void assert_png(const char *path)
{
    char *bytes = read_whole_file(path, NULL);
    assert_memory_equal(bytes + 16, "\0\0\0\x40\0\0\0\x30", 8);
    free(bytes);
    remove(path);
}

TEST(with_no_display_or_no_opengl_a_run_says_so_and_still_takes_its_screenshot)
{
    ignore_leaks_of_programs();
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    test_path png = temporary_path("shot.png");
    const char *level = SOURCE_DIR "/tests/levels/arena.yaml";
    process_result result =
        RUN_KITH("run", level, "--steps", "5", "--size", "64x48", "--screenshot", png.text);
    assert_exit(result, 0);
    assert_contains(result.err, "no display");
    assert_contains(result.out, "step 5 ");
    assert_png(png.text);

    setenv("SDL_VIDEO_EGL_DRIVER", "absent.so", 1);
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "absent.json", 1);
    result = RUN_KITH("run", level, "--headless", "--size", "64x48", "--screenshot", png.text);
    assert_exit(result, 0);
    assert_contains(result.err, "no OpenGL 3.3");
    assert_png(png.text);
    result = RUN_KITH("run", level, "--headless", "--size", "64x48", "--screenshot", png.text,
                      "--renderer", "raytrace");
    assert_string_equal(result.err, "");
    assert_png(png.text);
}

// Had either looked for a display, it would have warned that there is none.
TEST(invaders_records_a_whole_game_and_checks_it_with_no_window_as_in_release_0_1)
{
    test_path replay = temporary_path("invaders.replay");
    process_result result = RUN("env", "-i", INVADERS, "--record", replay.text);
    assert_string_equal(result.err, "");
    assert_exit(result, 0);
    assert_contains(result.out, "ships 0");
    char recorded[256];
    snprintf(recorded, sizeof recorded, "%s", result.out);
    result = RUN("env", "-i", INVADERS, "--replay", replay.text);
    assert_string_equal(result.err, "");
    assert_exit(result, 0);
    assert_string_equal(result.out, recorded);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_recorded_arena_run_passes_into_the_second_level_replays_and_passes_the_sync_test),
        cmocka_unit_test(a_save_in_mid_fall_carries_on_in_a_new_process),
        cmocka_unit_test(the_recorded_game_of_invaders_plays_to_its_end),
        cmocka_unit_test(with_no_display_or_no_opengl_a_run_says_so_and_still_takes_its_screenshot),
        cmocka_unit_test(
            invaders_records_a_whole_game_and_checks_it_with_no_window_as_in_release_0_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
