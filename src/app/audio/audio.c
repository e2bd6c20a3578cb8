// The device, the channels and the voices.
#include "app/audio/audio.h"

#include "app/canvas/picture.h"
#include "core/base/text.h"

#define AL_ALEXT_PROTOTYPES
#include <AL/alext.h>

bool kith_audio_claim(kith_audio *audio)
{
    return audio &&
           (alcGetCurrentContext() == audio->context || alcMakeContextCurrent(audio->context));
}

static bool open_device(kith_audio *audio)
{
    static const ALCint loopback_format[] = {ALC_FORMAT_CHANNELS_SOFT,
                                             ALC_STEREO_SOFT,
                                             ALC_FORMAT_TYPE_SOFT,
                                             ALC_FLOAT_SOFT,
                                             ALC_FREQUENCY,
                                             KITH_LOOPBACK_RATE,
                                             0};
    audio->device = audio->loopback ? alcLoopbackOpenDeviceSOFT(NULL) : alcOpenDevice(NULL);
    if (audio->device)
        audio->context = alcCreateContext(audio->device, audio->loopback ? loopback_format : NULL);
    if (!audio->context || !kith_audio_claim(audio)) return false;
    for (int i = 0; i < KITH_VOICES; i++) alGenSources(1, &audio->voices[i].source);
    return true;
}

static bool copy_channels(kith_audio *audio, const kith_audio_def *def)
{
    audio->channels = KITH_NEW(audio->arena, kith_audio_channel, def->channel_count);
    for (int i = 0; audio->channels && i < def->channel_count; i++) {
        audio->channels[i] =
            (kith_audio_channel){kith_arena_string(audio->arena, def->channels[i]), 1, false};
        if (!audio->channels[i].name) return false;
    }
    return audio->channels != NULL;
}

kith_audio *kith_audio_create(const kith_audio_def *def, kith_report *report)
{
    if (KITH_CHECK_DEF(report, def, audio) != KITH_OK || def->channel_count <= 0) return NULL;
    kith_report later = {.on_problem = def->on_problem, .user = def->user};
    kith_arena *arena = kith_arena_create(&def->allocator);
    kith_audio *audio = arena ? KITH_NEW(arena, kith_audio, 1) : NULL;
    if (audio)
        *audio = (kith_audio){arena, later, .loopback = def->loopback, .master.volume = 1,
                              .channel_count = def->channel_count};
    bool has_memory = audio && copy_channels(audio, def);
    if (has_memory && open_device(audio)) return audio;
    kith_warn(report ? report : &later, KITH_ERROR_UNSUPPORTED, NULL,
              "there is no %s, so there will be no sound", has_memory ? "audio device" : "memory");
    if (audio)
        kith_audio_destroy(audio);
    else
        kith_arena_destroy(arena);
    return NULL;
}

void kith_audio_destroy(kith_audio *audio)
{
    if (!audio) return;
    if (audio->context && kith_audio_claim(audio)) {
        for (int i = 0; i < KITH_VOICES; i++) alDeleteSources(1, &audio->voices[i].source);
        for (int i = 0; i < audio->sounds.count; i++) {
            const kith_sound_buffers *sound = &audio->sounds.items[i];
            alDeleteBuffers(1, &sound->mono);
            if (sound->whole != sound->mono) alDeleteBuffers(1, &sound->whole);
        }
        alcMakeContextCurrent(NULL);
    }
    if (audio->context) alcDestroyContext(audio->context);
    if (audio->device) alcCloseDevice(audio->device);
    kith_free(kith_arena_allocator(audio->arena), audio->sounds.items);
    kith_arena_destroy(audio->arena);
}

static kith_audio_channel *find_channel(kith_audio *audio, const char *name)
{
    if (!kith_audio_claim(audio)) return NULL;
    if (!name) return &audio->master;
    kith_suggestion suggestion = {.written = name};
    for (int i = 0; i < audio->channel_count; i++) {
        if (kith_streq(audio->channels[i].name, name)) return &audio->channels[i];
        kith_suggest(&suggestion, audio->channels[i].name);
    }
    kith_warn(&audio->report, KITH_ERROR_UNKNOWN, NULL, "unknown audio channel \"%s\"%s", name,
              kith_suggestion_text(&suggestion));
    return NULL;
}

static void set_gain(const kith_audio *audio, const kith_audio_voice *voice)
{
    const kith_audio_channel *channel = voice->channel;
    if (!channel) return;
    float gain =
        voice->volume * audio->master.volume * (channel == &audio->master ? 1 : channel->volume);
    alSourcef(voice->source, AL_GAIN, channel->muted || audio->master.muted ? 0 : gain);
}

void kith_audio_set_volume(kith_audio *audio, const char *channel, float volume)
{
    kith_audio_channel *found = find_channel(audio, channel);
    if (found) found->volume = kith_clamp(volume, 0, 1);
    for (int i = 0; found && i < KITH_VOICES; i++) set_gain(audio, &audio->voices[i]);
}

void kith_audio_set_muted(kith_audio *audio, const char *channel, bool muted)
{
    kith_audio_channel *found = find_channel(audio, channel);
    if (found) found->muted = muted;
    for (int i = 0; found && i < KITH_VOICES; i++) set_gain(audio, &audio->voices[i]);
}

float kith_audio_volume(kith_audio *audio, const char *channel)
{
    const kith_audio_channel *found = find_channel(audio, channel);
    return found ? found->volume : 0;
}

bool kith_audio_muted(kith_audio *audio, const char *channel)
{
    const kith_audio_channel *found = find_channel(audio, channel);
    return !found || found->muted;
}

void kith_audio_set_listener(kith_audio *audio, kith_vec3 position, kith_quat rotation)
{
    if (!kith_audio_claim(audio)) return;
    kith_vec3 ahead = kith_quat_rotate(rotation, (kith_vec3){0, 0, -1});
    kith_vec3 up = kith_quat_rotate(rotation, (kith_vec3){0, 1, 0});
    alListener3f(AL_POSITION, position.x, position.y, position.z);
    alListenerfv(AL_ORIENTATION, (const float[]){ahead.x, ahead.y, ahead.z, up.x, up.y, up.z});
}

static kith_audio_voice *free_voice(kith_audio *audio)
{
    kith_audio_voice *oldest = NULL;
    for (int i = 0; i < KITH_VOICES; i++) {
        kith_audio_voice *voice = &audio->voices[i];
        ALint state;
        alGetSourcei(voice->source, AL_SOURCE_STATE, &state);
        if (state != AL_PLAYING) return voice;
        if (!voice->loop && (!oldest || voice->handle < oldest->handle)) oldest = voice;
    }
    return oldest;
}

kith_voice kith_play_sound(kith_audio *audio, kith_sound sound, const char *channel,
                           const kith_playing *playing)
{
    const kith_audio_channel *found = find_channel(audio, channel);
    kith_audio_voice *voice =
        found && sound >= 1 && sound <= audio->sounds.count ? free_voice(audio) : NULL;
    if (!voice) return 0;
    kith_playing how = playing ? *playing : kith_default_playing();
    ALuint source = voice->source;
    *voice = (kith_audio_voice){source, ++audio->last_voice, found, kith_clamp(how.volume, 0, 1),
                                how.loop};
    const kith_sound_buffers *buffers = &audio->sounds.items[sound - 1];
    kith_vec3 at = how.positional ? how.position : (kith_vec3){0, 0, 0};
    alSourceStop(source);
    alSourcei(source, AL_BUFFER, (ALint)(how.positional ? buffers->mono : buffers->whole));
    alSourcei(source, AL_LOOPING, how.loop);
    alSourcei(source, AL_SOURCE_RELATIVE, !how.positional);
    alSource3f(source, AL_POSITION, at.x, at.y, at.z);
    alSourcef(source, AL_REFERENCE_DISTANCE, kith_clamp(how.full_volume_within, 0.01F, 1e6F));
    alSourcef(source, AL_PITCH, kith_clamp(how.pitch, 0.05F, 10));
    set_gain(audio, voice);
    alSourcePlay(source);
    return voice->handle;
}

static const kith_audio_voice *find_voice(kith_audio *audio, kith_voice handle)
{
    for (int i = 0; handle && kith_audio_claim(audio) && i < KITH_VOICES; i++)
        if (audio->voices[i].handle == handle) return &audio->voices[i];
    return NULL;
}

void kith_move_voice(kith_audio *audio, kith_voice voice, kith_vec3 position)
{
    const kith_audio_voice *found = find_voice(audio, voice);
    if (found) alSource3f(found->source, AL_POSITION, position.x, position.y, position.z);
}

void kith_stop_voice(kith_audio *audio, kith_voice voice)
{
    const kith_audio_voice *found = find_voice(audio, voice);
    if (found) alSourceStop(found->source);
}

void kith_audio_render(kith_audio *audio, float *samples, int frames)
{
    if (frames <= 0) return;
    if (audio && audio->loopback)
        alcRenderSamplesSOFT(audio->device, samples, frames);
    else
        memset(samples, 0, 2 * sizeof *samples * (size_t)frames);
}
