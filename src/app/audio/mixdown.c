#include "app/audio/mixdown.h"

#include "core/base/memory.h"

#include <math.h>

enum {
    FRONT_LEFT,
    FRONT_RIGHT,
    CENTRE,
    LOW_FREQUENCY,
    BACK_LEFT,
    BACK_RIGHT,
    LEFT_OF_CENTRE,
    RIGHT_OF_CENTRE,
    BACK_CENTRE,
    SIDE_LEFT,
    SIDE_RIGHT,
    TOP_CENTRE,
    TOP_FRONT_LEFT,
    TOP_FRONT_CENTRE,
    TOP_FRONT_RIGHT,
    TOP_BACK_LEFT,
    TOP_BACK_CENTRE,
    TOP_BACK_RIGHT,
    UNPLACED,
};

#define HALF_POWER 0.70710678F

// Into the left and the right. No channel is left out, since a game's rumble may be in any.
static const float gains[][2] = {
    [FRONT_LEFT] = {1, 0},
    [FRONT_RIGHT] = {0, 1},
    [CENTRE] = {HALF_POWER, HALF_POWER},
    [LOW_FREQUENCY] = {0.5F, 0.5F},
    [BACK_LEFT] = {HALF_POWER, 0},
    [BACK_RIGHT] = {0, HALF_POWER},
    [LEFT_OF_CENTRE] = {0.92F, 0.38F},
    [RIGHT_OF_CENTRE] = {0.38F, 0.92F},
    [BACK_CENTRE] = {0.5F, 0.5F},
    [SIDE_LEFT] = {HALF_POWER, 0},
    [SIDE_RIGHT] = {0, HALF_POWER},
    [TOP_CENTRE] = {0.5F, 0.5F},
    [TOP_FRONT_LEFT] = {HALF_POWER, 0},
    [TOP_FRONT_CENTRE] = {0.5F, 0.5F},
    [TOP_FRONT_RIGHT] = {0, HALF_POWER},
    [TOP_BACK_LEFT] = {HALF_POWER, 0},
    [TOP_BACK_CENTRE] = {0.5F, 0.5F},
    [TOP_BACK_RIGHT] = {0, HALF_POWER},
    [UNPLACED] = {0.5F, 0.5F},
};

kith_speaker_layout kith_wav_layout(int channels, uint32_t mask)
{
    // 3.0, quadraphonic, 5.0, 5.1, 6.1 and 7.1.
    static const uint32_t usual_masks[] = {[3] = 0x7, 0x33, 0x37, 0x3f, 0x70f, 0x63f};
    KITH_ASSERT(channels <= KITH_MAX_SOUND_CHANNELS);
    if (!mask && channels < KITH_COUNT_OF(usual_masks)) mask = usual_masks[channels];
    kith_speaker_layout layout = {.count = channels};
    uint8_t speaker = 0;
    for (int i = 0; i < channels; i++) {
        while (speaker < UNPLACED && !(mask >> speaker & 1)) speaker++;
        layout.speakers[i] = speaker < UNPLACED ? speaker++ : UNPLACED;
    }
    return layout;
}

// Section 4.3.9 of the Vorbis I specification, which leaves more than eight channels unplaced.
kith_speaker_layout kith_vorbis_layout(int channels)
{
    static const uint8_t orders[][8] = {
        [3] = {FRONT_LEFT, CENTRE, FRONT_RIGHT},
        {FRONT_LEFT, FRONT_RIGHT, BACK_LEFT, BACK_RIGHT},
        {FRONT_LEFT, CENTRE, FRONT_RIGHT, BACK_LEFT, BACK_RIGHT},
        {FRONT_LEFT, CENTRE, FRONT_RIGHT, BACK_LEFT, BACK_RIGHT, LOW_FREQUENCY},
        {FRONT_LEFT, CENTRE, FRONT_RIGHT, SIDE_LEFT, SIDE_RIGHT, BACK_CENTRE, LOW_FREQUENCY},
        {FRONT_LEFT, CENTRE, FRONT_RIGHT, SIDE_LEFT, SIDE_RIGHT, BACK_LEFT, BACK_RIGHT,
         LOW_FREQUENCY},
    };
    KITH_ASSERT(channels <= KITH_MAX_SOUND_CHANNELS);
    kith_speaker_layout layout = {.count = channels};
    for (int i = 0; i < channels; i++)
        layout.speakers[i] = channels < KITH_COUNT_OF(orders) ? orders[channels][i] : UNPLACED;
    return layout;
}

// The whole is turned down only as far as it must be not to clip.
void kith_mix_down(float *samples, size_t frames, const kith_speaker_layout *layout)
{
    KITH_ASSERT(layout->count > 2);
    float peak = 1;
    for (size_t i = 0; i < frames; i++) {
        const float *frame = samples + i * (size_t)layout->count;
        float left = 0;
        float right = 0;
        for (int j = 0; j < layout->count; j++) {
            left += frame[j] * gains[layout->speakers[j]][0];
            right += frame[j] * gains[layout->speakers[j]][1];
        }
        samples[2 * i] = left;
        samples[2 * i + 1] = right;
        peak = fmaxf(peak, fmaxf(fabsf(left), fabsf(right)));
    }
    for (size_t i = 0; i < 2 * frames; i++) samples[i] /= peak;
}
