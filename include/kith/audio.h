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

// The options of kith_audio_create.
typedef struct kith_audio_def {
    uint32_t abi;
    const char *const *channels; // copied
    int channel_count;
    bool loopback; // plays into kith_audio_render, and not on a device
    kith_allocator allocator;
    kith_problem_fn *on_problem; // receives the warnings
    void *user;
} kith_audio_def;

// Returns a def with every default, and no channels.
kith_audio_def kith_default_audio_def(void);

// Opens the audio device. Returns null for a def with no channels and, with a warning, if there is
// no device or no memory; every function takes that null. The warning goes to `report`, or to
// `on_problem` if that is null.
kith_audio *kith_audio_create(const kith_audio_def *def, kith_report *report);

// Stops and frees every sound, and closes the device.
void kith_audio_destroy(kith_audio *audio);

// Sets a channel's volume, or the master's if `channel` is null. The two multiply, and start at 1.
// An unknown channel is a warning.
void kith_audio_set_volume(kith_audio *audio, const char *channel, float volume);

// Mutes or unmutes a channel, or the master if `channel` is null. Its volume is kept.
void kith_audio_set_muted(kith_audio *audio, const char *channel, bool muted);

// The volume of a channel, or of the master if `channel` is null. Zero for an unknown channel.
float kith_audio_volume(kith_audio *audio, const char *channel);

// Whether a channel is muted, or the master if `channel` is null. True for an unknown channel.
bool kith_audio_muted(kith_audio *audio, const char *channel);

// Places the listener of positional sounds. It faces along its -z, as a camera does.
void kith_audio_set_listener(kith_audio *audio, kith_vec3 position, kith_quat rotation);

// A loaded sound, which lasts as long as its manager. Zero is silence.
typedef int32_t kith_sound;

// Reads a WAV or Ogg Vorbis file. One that cannot be used draws a warning, and gives zero.
kith_sound kith_load_sound(kith_audio *audio, const char *path);

// Makes a sound from a copy of `count` mono samples, from -1 to 1, at `rate` a second. Zero on
// failure.
kith_sound kith_make_sound(kith_audio *audio, const float *samples, int count, int rate);

// A sweep from one pitch to another, with noise mixed in, that dies away: for blips, shots and
// thuds.
typedef struct kith_tone {
    float seconds;
    float from_hertz, to_hertz;
    float noise;  // from 0, a pure tone, to 1
    float square; // from 0, a sine wave, to 1
} kith_tone;

// Synthesises a sound of up to 60 seconds. Zero on failure.
kith_sound kith_make_tone(kith_audio *audio, kith_tone tone);

// The options of kith_play_sound.
typedef struct kith_playing {
    float volume, pitch; // 1 and 1
    bool loop;
    bool positional;
    kith_vec3 position;
    float full_volume_within; // metres; beyond them it fades with distance; 4
} kith_playing;

// Returns the options that play a sound once, unchanged and from no position.
kith_playing kith_default_playing(void);

// One playing instance of a sound. The handle is stale once the sound has ended. Zero for none.
typedef uint64_t kith_voice;

// Starts a sound on a channel. `playing` may be null for the defaults. Up to 32 sounds play at
// once, and then the oldest that is not a loop gives way. Zero for an unknown sound or channel, or
// if all 32 are loops.
kith_voice kith_play_sound(kith_audio *audio, kith_sound sound, const char *channel,
                           const kith_playing *playing);

// Moves a positional voice. One that has ended is ignored.
void kith_move_voice(kith_audio *audio, kith_voice voice, kith_vec3 position);

// Stops a voice. One that has ended is ignored.
void kith_stop_voice(kith_audio *audio, kith_voice voice);

// Mixes the next `frames` pairs of left and right samples of a loopback manager into `samples`. Any
// other manager gives silence.
void kith_audio_render(kith_audio *audio, float *samples, int frames);

KITH_END_C

#endif
