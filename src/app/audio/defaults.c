// What a build has whether or not it has sound.
#include <kith/audio.h>

kith_audio_def kith_default_audio_def(void)
{
    return (kith_audio_def){.abi = KITH_ABI};
}

kith_playing kith_default_playing(void)
{
    return (kith_playing){.volume = 1, .pitch = 1, .full_volume_within = 4};
}
