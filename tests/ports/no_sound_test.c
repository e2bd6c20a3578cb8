// The app as it is built without OpenAL.
#include "support/test.h"

#include <kith/audio.h>

TEST(a_game_that_asks_for_sound_is_told_why_there_is_none)
{
    problem_log log = {0};
    kith_report report = {.on_problem = record_problem, .user = &log};
    kith_audio_def def = kith_default_audio_def();
    assert_null(kith_audio_create(&def, &report));
    assert_int_equal(report.warning_count, 0);

    def.channels = (const char *const[]){"effects"};
    def.channel_count = 1;
    assert_null(kith_audio_create(&def, &report));
    assert_int_equal(report.warning_count, 1);
    assert_contains(log.text, "built without OpenAL");
}

TEST(what_is_played_is_silent)
{
    float samples[] = {1, 1, 1, 1, 1};
    kith_sound sound = kith_make_tone(NULL, (kith_tone){.seconds = 1, .from_hertz = 440});
    assert_int_equal(kith_play_sound(NULL, sound, "effects", NULL), 0);
    kith_audio_render(NULL, samples, 2);
    assert_memory_equal(samples, ((float[]){0, 0, 0, 0, 1}), sizeof samples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_that_asks_for_sound_is_told_why_there_is_none),
        cmocka_unit_test(what_is_played_is_silent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
