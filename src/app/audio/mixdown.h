// Mixing surround sound down to stereo.
#ifndef KITH_APP_AUDIO_MIXDOWN_H
#define KITH_APP_AUDIO_MIXDOWN_H

#include <stddef.h>
#include <stdint.h>

enum { KITH_MAX_SOUND_CHANNELS = 255 };

// Which speaker each channel is for, by its bit's number in a WAV file's channel mask.
typedef struct kith_speaker_layout {
    int count;
    uint8_t speakers[KITH_MAX_SOUND_CHANNELS];
} kith_speaker_layout;

// `mask` is zero where the file gives none.
kith_speaker_layout kith_wav_layout(int channels, uint32_t mask);
kith_speaker_layout kith_vorbis_layout(int channels);

// Turns interleaved frames of more than two channels into stereo ones, in place.
void kith_mix_down(float *samples, size_t frames, const kith_speaker_layout *layout);

#endif
