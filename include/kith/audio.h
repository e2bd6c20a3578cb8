// Sound, on OpenAL: named channels under a master. Part of kith::app. It is not state; play from a
// function given to kith_subscribe_effect, and each sound is heard once however often a step is
// run. Every function takes a null manager, and then does nothing.
#ifndef KITH_AUDIO_H
#define KITH_AUDIO_H

#include <kith/error.h>
#include <kith/maths.h>

KITH_BEGIN_C

typedef struct kith_audio kith_audio;

#define KITH_LOOPBACK_RATE 44100

typedef struct kith_audio_def {
    uint32_t abi;
    const char *const *channels; // copied
    int channel_count;
    bool loopback; // plays into kith_audio_render, and not on a device
    kith_allocator allocator;
    kith_problem_fn *on_problem; // hears the warnings
    void *user;
} kith_audio_def;

kith_audio_def kith_default_audio_def(void);

// Null for a game with no channels, and, with a warning, if there is no device or no memory. The
// warning goes to `report`, or to `on_problem` if that is null. Every function takes a null audio.
kith_audio *kith_audio_create(const kith_audio_def *def, kith_report *report);
void kith_audio_destroy(kith_audio *audio);

// A null `channel` is the master. Volumes multiply, and start at 1. An unknown channel is a
// warning.
void kith_audio_set_volume(kith_audio *audio, const char *channel, float volume);
void kith_audio_set_muted(kith_audio *audio, const char *channel, bool muted);
float kith_audio_volume(kith_audio *audio, const char *channel);
bool kith_audio_muted(kith_audio *audio, const char *channel);

// The listener faces along its -z, as a camera does.
void kith_audio_set_listener(kith_audio *audio, kith_vec3 position, kith_quat rotation);

// It lasts as long as the manager. Zero is silence.
typedef int32_t kith_sound;

// Reads a WAV or Ogg Vorbis file. One that cannot be used draws a warning, and gives zero.
kith_sound kith_load_sound(kith_audio *audio, const char *path);

// Copies `count` mono samples, from -1 to 1.
kith_sound kith_make_sound(kith_audio *audio, const float *samples, int count, int rate);

// A sweep from one pitch to another, with noise mixed in, that dies away: for blips, shots and
// thuds.
typedef struct kith_tone {
    float seconds;
    float from_hertz, to_hertz;
    float noise;  // from 0, a pure tone, to 1
    float square; // from 0, a sine wave, to 1
} kith_tone;

kith_sound kith_make_tone(kith_audio *audio, kith_tone tone);

typedef struct kith_playing {
    float volume, pitch; // 1 and 1
    bool loop;
    bool positional;
    kith_vec3 position;
    float full_volume_within; // metres; beyond them it fades with distance; 4
} kith_playing;

kith_playing kith_default_playing(void);

// Stands for nothing once its sound has ended. Zero for none.
typedef uint64_t kith_voice;

// `playing` may be null. Up to 32 sounds play at once, and then the oldest that is no loop gives
// way.
kith_voice kith_play_sound(kith_audio *audio, kith_sound sound, const char *channel,
                           const kith_playing *playing);
void kith_move_voice(kith_audio *audio, kith_voice voice, kith_vec3 position);
void kith_stop_voice(kith_audio *audio, kith_voice voice);

// Of a loopback manager: mixes the next `frames` pairs of left and right samples.
void kith_audio_render(kith_audio *audio, float *samples, int frames);

KITH_END_C

#endif
