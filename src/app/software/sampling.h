// Reading a texture on the processor, with the filters and wrapping that OpenGL has.
#ifndef KITH_APP_SOFTWARE_SAMPLING_H
#define KITH_APP_SOFTWARE_SAMPLING_H

#include "app/render/model_cache.h"

typedef struct kith_texel {
    kith_vec3 color; // linear
    float alpha;
} kith_texel;

// A place on a texture, and how it changes from one pixel to the next.
typedef struct kith_footprint {
    kith_vec2 at, across, down;
} kith_footprint;

// Makes the texture's mipmaps, unless that has been done. False without memory.
bool kith_prepare_sampling(const kith_allocator *allocator, kith_drawn_texture *image);

kith_texel kith_sample(const kith_drawn_texture *image, const kith_texture *sampler,
                       kith_footprint footprint);

#endif
