// The inside of an audio manager.
#ifndef KITH_APP_AUDIO_AUDIO_H
#define KITH_APP_AUDIO_AUDIO_H

#include "core/base/arena.h"
#include "core/base/report.h"

#include <kith/audio.h>

#include <AL/al.h>
#include <AL/alc.h>

enum { KITH_VOICES = 32 };

typedef struct kith_audio_channel {
    const char *name;
    float volume;
    bool muted;
} kith_audio_channel;

typedef struct kith_audio_voice {
    ALuint source;
    kith_voice handle;
    const kith_audio_channel *channel;
    float volume;
    bool loop;
} kith_audio_voice;

// OpenAL places only mono sound, so a stereo one is kept both ways.
typedef struct kith_sound_buffers {
    ALuint whole, mono;
} kith_sound_buffers;

struct kith_audio {
    kith_arena *arena;
    kith_report report;
    ALCdevice *device;
    ALCcontext *context;
    bool loopback;
    kith_audio_channel master, *channels;
    int channel_count;
    kith_audio_voice voices[KITH_VOICES];
    kith_voice last_voice;
    KITH_ARRAY(kith_sound_buffers) sounds;
};

// Makes the manager's context the current one. False for a null manager.
bool kith_audio_claim(kith_audio *audio);

#endif
