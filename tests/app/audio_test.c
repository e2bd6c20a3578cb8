// Sound, mixed through OpenAL's loopback device.
#include "support/test.h"

#include <kith/audio.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = KITH_LOOPBACK_RATE / 10 };

typedef struct heard {
    double left, right; // root mean square
    int crossings;      // upwards, in the tenth of a second
} heard;

// A change of volume is eased in, so the start is passed over.
static heard listen(kith_audio *audio)
{
    static float samples[2 * FRAMES];
    kith_audio_render(audio, samples, 2048);
    kith_audio_render(audio, samples, FRAMES);
    heard sum = {0};
    for (int i = 1; i < FRAMES; i++) {
        sum.left += samples[2 * i] * samples[2 * i];
        sum.right += samples[2 * i + 1] * samples[2 * i + 1];
        sum.crossings += samples[2 * i - 2] < 0 && samples[2 * i] >= 0;
    }
    return (heard){sqrt(sum.left / FRAMES), sqrt(sum.right / FRAMES), sum.crossings};
}

static kith_audio *open_audio(problem_log *log, bool loopback)
{
    kith_audio_def def = kith_default_audio_def();
    def.channels = (const char *const[]){"music", "effects"};
    def.channel_count = 2;
    def.loopback = loopback;
    def.on_problem = record_problem;
    def.user = log;
    return kith_audio_create(&def, NULL);
}

// A second of 8-bit mono at 8000 samples a second, with a square wave of 200 Hz.
static kith_sound load_wav(kith_audio *audio)
{
    static unsigned char file[44 + 8000] = "RIFF\x64\x1f\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0"
                                           "\x40\x1f\0\0\1\0\x08\0data\x40\x1f\0";
    for (int i = 0; i < 8000; i++) file[44 + i] = i % 40 < 20 ? 160 : 96;
    return kith_load_sound(audio, write_temporary("square.wav", file, sizeof file).text);
}

TEST(wav_and_ogg_play_at_their_pitch_and_then_end)
{
    problem_log log = {0};
    kith_audio *audio = open_audio(&log, true);
    kith_voice voice = kith_play_sound(audio, load_wav(audio), "effects", NULL);
    assert_in_range(listen(audio).crossings, 19, 21);
    kith_stop_voice(audio, voice);
    kith_play_sound(audio, kith_load_sound(audio, SOURCE_DIR "/tests/app/sine-440.ogg"), "music",
                    NULL);
    assert_in_range(listen(audio).crossings, 43, 45);
    for (int i = 0; i < 3; i++) listen(audio);
    assert_near(listen(audio).left, 0, 1e-4);
    assert_int_equal(log.warnings, 0);
    kith_audio_destroy(audio);
}

static void assert_share_on_left(kith_audio *audio, const char *path, double share)
{
    kith_voice voice = kith_play_sound(audio, kith_load_sound(audio, path), "effects", NULL);
    heard sound = listen(audio);
    kith_stop_voice(audio, voice);
    assert_true(sound.left + sound.right > 0.05);
    assert_near(sound.left / (sound.left + sound.right), share, 0.05);
}

// Half a second of four 8-bit channels in WAVE_FORMAT_EXTENSIBLE, with a square wave in the third.
static test_path write_surround_wav(uint32_t mask)
{
    static unsigned char file[68 + 16000] =
        "RIFF\xbc\x3e\0\0WAVEfmt \x28\0\0\0\xfe\xff\4\0\x40\x1f\0\0\0\x7d\0\0\4\0\x08\0"
        "\x16\0\x08\0MASK\1\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71"
        "data\x80\x3e\0";
    for (int i = 0; i < 4; i++) file[40 + i] = (unsigned char)(mask >> 8 * i);
    for (int i = 0; i < 16000; i++) file[68 + i] = i % 4 != 2 ? 128 : i % 160 < 80 ? 160 : 96;
    char name[32];
    snprintf(name, sizeof name, "surround-%x.wav", mask);
    return write_temporary(name, file, sizeof file);
}

TEST(each_channel_of_surround_sound_comes_from_its_own_side)
{
    problem_log log = {0};
    kith_audio *audio = open_audio(&log, true);
    assert_share_on_left(audio, SOURCE_DIR "/tests/app/surround-left.ogg", 1);
    assert_share_on_left(audio, SOURCE_DIR "/tests/app/surround-centre.ogg", 0.5);
    assert_share_on_left(audio, SOURCE_DIR "/tests/app/surround-right.ogg", 0);
    assert_share_on_left(audio, write_surround_wav(0x33).text, 1);    // back left
    assert_share_on_left(audio, write_surround_wav(0x107).text, 0.5); // centre
    assert_share_on_left(audio, write_surround_wav(0x123).text, 0);   // back right
    assert_share_on_left(audio, write_surround_wav(0).text, 1);       // quadraphonic is assumed
    assert_int_equal(log.warnings, 0);
    kith_audio_destroy(audio);
}

TEST(volumes_multiply_under_the_master_and_muting_keeps_them)
{
    problem_log log = {0};
    kith_audio *audio = open_audio(&log, true);
    kith_playing playing = kith_default_playing();
    playing.loop = true;
    kith_play_sound(audio, load_wav(audio), "effects", &playing);
    double full = listen(audio).left;
    assert_true(full > 0.05);
    kith_audio_set_volume(audio, "effects", 0.5F);
    kith_audio_set_volume(audio, NULL, 0.5F);
    kith_audio_set_muted(audio, "music", true);
    assert_near(listen(audio).left / full, 0.25, 0.01);
    kith_audio_set_muted(audio, NULL, true);
    assert_near(listen(audio).left, 0, 1e-4);
    kith_audio_set_muted(audio, NULL, false);
    assert_near(listen(audio).left / full, 0.25, 0.01);
    kith_audio_destroy(audio);
}

TEST(a_positional_sound_comes_from_its_side_and_fades_with_distance)
{
    problem_log log = {0};
    kith_audio *audio = open_audio(&log, true);
    kith_playing playing = kith_default_playing();
    playing.loop = playing.positional = true;
    playing.position.x = 4;
    kith_voice voice = kith_play_sound(audio, load_wav(audio), "effects", &playing);
    heard near = listen(audio);
    assert_true(near.right > 3 * near.left);
    kith_move_voice(audio, voice, (kith_vec3){16, 0, 0});
    assert_near(listen(audio).right / near.right, 0.25, 0.02);
    kith_audio_set_listener(audio, (kith_vec3){12, 0, 0}, (kith_quat){0, 1, 0, 0});
    assert_near(listen(audio).left / near.right, 1, 0.05);
    kith_audio_destroy(audio);
}

TEST(no_channels_give_no_manager_and_what_is_missing_is_a_warning)
{
    kith_audio_def def = kith_default_audio_def();
    assert_null(kith_audio_create(&def, NULL));
    assert_int_equal(kith_play_sound(NULL, kith_make_tone(NULL, (kith_tone){0}), "music", NULL), 0);

    problem_log log = {0};
    assert_null(open_audio(&log, false));
    assert_contains(log.text, "no audio device");
    kith_audio *audio = open_audio(&log, true);
    assert_int_equal(kith_load_sound(audio, "lost.wav"), 0);
    assert_int_equal(
        kith_load_sound(audio, write_temporary_text("bad.ogg", "OggS and no more").text), 0);
    assert_int_equal(kith_play_sound(audio, load_wav(audio), "musik", NULL), 0);
    assert_int_equal(log.warnings, 4);
    assert_contains(log.text, "did you mean \"music\"");
    kith_audio_destroy(audio);
}

int main(void)
{
    // No driver has this name, so there is no device whatever the machine has.
    setenv("ALSOFT_DRIVERS", "absent", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wav_and_ogg_play_at_their_pitch_and_then_end),
        cmocka_unit_test(each_channel_of_surround_sound_comes_from_its_own_side),
        cmocka_unit_test(volumes_multiply_under_the_master_and_muting_keeps_them),
        cmocka_unit_test(a_positional_sound_comes_from_its_side_and_fades_with_distance),
        cmocka_unit_test(no_channels_give_no_manager_and_what_is_missing_is_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
