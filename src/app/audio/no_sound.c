// What stands in for sound in a build without OpenAL. No manager can be made, so each function does
// what it does with a null one.
#include "core/base/report.h"

#include <kith/audio.h>

kith_audio *kith_audio_create(const kith_audio_def *def, kith_report *report)
{
    if (KITH_CHECK_DEF(report, def, audio) != KITH_OK || def->channel_count <= 0) return NULL;
    kith_report later = {.on_problem = def->on_problem, .user = def->user};
    kith_warn(report ? report : &later, KITH_ERROR_UNSUPPORTED, NULL,
              "this Kith was built without OpenAL and libvorbis, so there will be no sound");
    return NULL;
}

void kith_audio_destroy(kith_audio *audio)
{
    (void)audio;
}

void kith_audio_set_volume(kith_audio *audio, const char *channel, float volume)
{
    (void)audio, (void)channel, (void)volume;
}

void kith_audio_set_muted(kith_audio *audio, const char *channel, bool muted)
{
    (void)audio, (void)channel, (void)muted;
}

float kith_audio_volume(kith_audio *audio, const char *channel)
{
    (void)audio, (void)channel;
    return 0;
}

bool kith_audio_muted(kith_audio *audio, const char *channel)
{
    (void)audio, (void)channel;
    return true;
}

void kith_audio_set_listener(kith_audio *audio, kith_vec3 position, kith_quat rotation)
{
    (void)audio, (void)position, (void)rotation;
}

kith_sound kith_load_sound(kith_audio *audio, const char *path)
{
    (void)audio, (void)path;
    return 0;
}

kith_sound kith_make_sound(kith_audio *audio, const float *samples, int count, int rate)
{
    (void)audio, (void)samples, (void)count, (void)rate;
    return 0;
}

kith_sound kith_make_tone(kith_audio *audio, kith_tone tone)
{
    (void)audio, (void)tone;
    return 0;
}

kith_voice kith_play_sound(kith_audio *audio, kith_sound sound, const char *channel,
                           const kith_playing *playing)
{
    (void)audio, (void)sound, (void)channel, (void)playing;
    return 0;
}

void kith_move_voice(kith_audio *audio, kith_voice voice, kith_vec3 position)
{
    (void)audio, (void)voice, (void)position;
}

void kith_stop_voice(kith_audio *audio, kith_voice voice)
{
    (void)audio, (void)voice;
}

void kith_audio_render(kith_audio *audio, float *samples, int frames)
{
    (void)audio;
    if (frames > 0) memset(samples, 0, 2 * sizeof *samples * (size_t)frames);
}
