// Sounds from files, from samples and from a recipe.
#include "app/audio/audio.h"

#include "app/audio/mixdown.h"
#include "app/canvas/picture.h"
#include "core/base/bytes.h"
#include "core/os/files.h"

#include <AL/alext.h>
#include <SDL.h>
#include <errno.h>
#include <math.h>

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

enum { LARGEST_FILE = 256 << 20, MAX_FRAMES = 1 << 26, MAX_BYTES = 512 << 20 };

// Mixes stereo samples down in place.
static kith_sound add_sound(kith_audio *audio, float *samples, int frames, int channels, int rate)
{
    kith_sound_buffers made;
    if (frames <= 0 || frames > MAX_FRAMES || rate <= 0 ||
        !KITH_RESERVE(kith_arena_allocator(audio->arena), &audio->sounds, audio->sounds.count + 1))
        return 0;
    ALsizei size = (ALsizei)sizeof *samples * frames;
    alGenBuffers(1, &made.mono);
    made.whole = made.mono;
    if (channels == 2) {
        alGenBuffers(1, &made.whole);
        alBufferData(made.whole, AL_FORMAT_STEREO_FLOAT32, samples, 2 * size, rate);
        for (int i = 0; i < frames; i++) samples[i] = (samples[2 * i] + samples[2 * i + 1]) / 2;
    }
    alBufferData(made.mono, AL_FORMAT_MONO_FLOAT32, samples, size, rate);
    audio->sounds.items[audio->sounds.count++] = made;
    return audio->sounds.count;
}

kith_sound kith_make_sound(kith_audio *audio, const float *samples, int count, int rate)
{
    return kith_audio_claim(audio) ? add_sound(audio, (float *)samples, count, 1, rate) : 0;
}

kith_sound kith_make_tone(kith_audio *audio, kith_tone tone)
{
    enum { RATE = 22050 };
    if (!audio) return 0;
    const kith_allocator *allocator = kith_arena_allocator(audio->arena);
    int count = (int)(kith_clamp(tone.seconds, 0.001F, 60) * RATE);
    float *samples = kith_resize(allocator, NULL, sizeof *samples * (size_t)count);
    uint32_t seed = 1;
    float phase = 0;
    float hiss = 0;
    for (int i = 0; samples && i < count; i++) {
        float along = (float)i / (float)count;
        float step = (tone.from_hertz + (tone.to_hertz - tone.from_hertz) * along) / RATE;
        phase = fmodf(phase + step, 1);
        seed = seed * 1664525 + 1013904223;
        // The noise is filtered to follow the pitch.
        hiss += ((float)(seed >> 8) / (1 << 22) - 2 - hiss) * fminf(8 * step, 1);
        float wave = sinf(2 * KITH_PI * phase);
        wave += (copysignf(0.6F, wave) - wave) * tone.square;
        float loudness = fminf((float)i / 60, 1) * (1 - along) * (1 - along);
        samples[i] = kith_clamp((wave + (hiss - wave) * tone.noise) * loudness * 0.6F, -1, 1);
    }
    kith_sound sound = samples ? kith_make_sound(audio, samples, count, RATE) : 0;
    kith_free(allocator, samples);
    return sound;
}

static uint32_t read_little_endian(const char *bytes)
{
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return SDL_SwapLE32(number);
}

// SDL does not give the channel mask of WAVE_FORMAT_EXTENSIBLE. Zero if the file has none.
static uint32_t find_channel_mask(const kith_buffer *file)
{
    enum { HEADER = 8, EXTENSIBLE = 0xfffe, MASK_AT = 20 };
    for (uint64_t at = 12; at + HEADER + MASK_AT + 4 <= file->size;) {
        const char *chunk = file->data + at;
        if (memcmp(chunk, "fmt ", 4) == 0)
            return (read_little_endian(chunk + HEADER) & 0xffff) == EXTENSIBLE
                       ? read_little_endian(chunk + HEADER + MASK_AT)
                       : 0;
        at += HEADER + ((uint64_t)read_little_endian(chunk + 4) + 1) / 2 * 2;
    }
    return 0;
}

// These return null, or why the file cannot be used.
static const char *decode_wav(const kith_buffer *file, kith_buffer *samples,
                              kith_speaker_layout *layout, int *rate)
{
    SDL_AudioSpec spec;
    Uint8 *bytes;
    Uint32 size;
    if (!SDL_LoadWAV_RW(SDL_RWFromConstMem(file->data, (int)file->size), 1, &spec, &bytes, &size))
        return SDL_GetError();
    *layout = kith_wav_layout(spec.channels, find_channel_mask(file));
    *rate = spec.freq;
    // SDL converts the numbers alone, so it is told of one channel.
    SDL_AudioCVT conversion;
    bool possible =
        SDL_BuildAudioCVT(&conversion, spec.format, 1, spec.freq, AUDIO_F32SYS, 1, spec.freq) >= 0;
    conversion.len = (int)size;
    conversion.buf =
        possible ? kith_buffer_extend(samples, (size_t)size * (size_t)conversion.len_mult + 1)
                 : NULL;
    if (conversion.buf) memcpy(conversion.buf, bytes, size);
    SDL_FreeWAV(bytes);
    if (!conversion.buf || SDL_ConvertAudio(&conversion) != 0)
        return "its samples cannot be converted";
    samples->size = (size_t)conversion.len_cvt;
    return NULL;
}

static size_t read_memory(void *to, size_t size, size_t count, void *user)
{
    kith_reader *in = user;
    if (count > kith_reader_left(*in) / size) count = kith_reader_left(*in) / size;
    kith_copy_bytes(to, kith_read_bytes(in, size * count), size * count);
    return count;
}

static const char *decode_vorbis(OggVorbis_File *stream, kith_buffer *samples, int channels,
                                 int rate)
{
    float **planes;
    for (long frames; (frames = ov_read_float(stream, &planes, 4096, &(int){0})) != 0;) {
        if (frames < 0) return "it is damaged";
        const vorbis_info *info = ov_info(stream, -1);
        if (info->channels != channels || info->rate != rate)
            return "its channels or its rate change partway";
        if (samples->size > MAX_BYTES) return "it is too long";
        float *out = kith_buffer_extend(samples, sizeof *out * (size_t)(frames * channels));
        if (!out) return "out of memory";
        for (long i = 0; i < frames; i++)
            for (int channel = 0; channel < channels; channel++) *out++ = planes[channel][i];
    }
    return NULL;
}

// Not with stb_vorbis, which turns the coupled channels of a 5.1 file into noise.
static const char *decode_ogg(const kith_buffer *file, kith_buffer *samples,
                              kith_speaker_layout *layout, int *rate)
{
    kith_reader in = kith_make_reader(file->data, file->size);
    OggVorbis_File stream;
    // libvorbisfile takes the end of the file for an error if errno is set.
    errno = 0;
    if (ov_open_callbacks(&in, &stream, NULL, 0, (ov_callbacks){.read_func = read_memory}) != 0)
        return "it is damaged, or is not Vorbis";
    const vorbis_info *info = ov_info(&stream, -1);
    *layout = kith_vorbis_layout(info->channels);
    *rate = (int)info->rate;
    const char *problem = decode_vorbis(&stream, samples, layout->count, *rate);
    ov_clear(&stream);
    return problem;
}

static kith_sound add_decoded(kith_audio *audio, const kith_buffer *decoded,
                              const kith_speaker_layout *layout, int rate)
{
    float *samples = (float *)(void *)decoded->data;
    size_t frames = decoded->size / sizeof *samples / (size_t)layout->count;
    if (layout->count > 2) kith_mix_down(samples, frames, layout);
    return add_sound(audio, samples, (int)frames, layout->count > 1 ? 2 : 1, rate);
}

kith_sound kith_load_sound(kith_audio *audio, const char *path)
{
    if (!kith_audio_claim(audio)) return 0;
    kith_buffer file = {.allocator = kith_arena_allocator(audio->arena)};
    kith_buffer samples = file;
    kith_report reading = {0};
    kith_speaker_layout layout = {.count = 1};
    int rate = 0;
    const char *problem = "it is not a WAV or Ogg file";
    if (kith_read_file(path, LARGEST_FILE, NULL, &file, &reading) != KITH_OK)
        problem = kith_problem_text(&reading.last_error);
    else if (file.size > 4 && memcmp(file.data, "RIFF", 4) == 0)
        problem = decode_wav(&file, &samples, &layout, &rate);
    else if (file.size > 4 && memcmp(file.data, "OggS", 4) == 0)
        problem = decode_ogg(&file, &samples, &layout, &rate);
    kith_sound sound = problem ? 0 : add_decoded(audio, &samples, &layout, rate);
    if (!sound)
        kith_warn(&audio->report, KITH_ERROR_IO, &(kith_origin){.file = path},
                  "%s; it will be silent", problem ? problem : "it is empty, or too long");
    kith_buffer_free(&file);
    kith_buffer_free(&samples);
    return sound;
}
