#include "app/software/sampling.h"

#include "app/render/frame_view.h"

#include <math.h>

static const kith_picture *level_of(const kith_drawn_texture *image, int level)
{
    return level == 0 ? &image->picture : &image->mipmaps[level - 1];
}

static int wrapped(float place, int size, kith_wrap wrap)
{
    float turns = wrap == KITH_WRAP_MIRROR   ? 1 - fabsf(place - 2 * floorf(place / 2) - 1)
                  : wrap == KITH_WRAP_REPEAT ? place - floorf(place)
                                             : place;
    return (int)kith_clamp(turns * (float)size, 0, (float)size - 1);
}

// Texels are decoded before they are mixed, so that the mix is of light.
static kith_texel sample_level(const kith_drawn_texture *image, const kith_texture *sampler,
                               int level, kith_vec2 uv, bool nearest)
{
    const kith_picture *picture = level_of(image, level);
    kith_vec2 size = {(float)picture->width, (float)picture->height};
    kith_vec2 at = {uv.x * size.x - 0.5F, uv.y * size.y - 0.5F};
    if (nearest) at = (kith_vec2){floorf(at.x + 0.5F), floorf(at.y + 0.5F)};
    kith_texel sum = {{0, 0, 0}, 0};
    for (int corner = 0; corner < (nearest ? 1 : 4); corner++) {
        kith_vec2 centre = {floorf(at.x) + (float)(corner & 1),
                            floorf(at.y) + (float)(corner >> 1)};
        float weight = (1 - fabsf(at.x - centre.x)) * (1 - fabsf(at.y - centre.y));
        int row = wrapped((centre.y + 0.5F) / size.y, picture->height, sampler->wrap_v);
        int column = wrapped((centre.x + 0.5F) / size.x, picture->width, sampler->wrap_u);
        kith_rgba texel = picture->pixels[row * picture->width + column];
        kith_vec3 color = {image->decoded[kith_channel(texel, 0)],
                           image->decoded[kith_channel(texel, 1)],
                           image->decoded[kith_channel(texel, 2)]};
        sum.color = kith_vec3_add(sum.color, kith_vec3_scale(color, weight));
        sum.alpha += weight * ((float)kith_channel(texel, 3) / 255);
    }
    return sum;
}

static void fill_mipmap(kith_drawn_texture *image, int level)
{
    static const kith_texture clamped = {.wrap_u = KITH_WRAP_CLAMP, .wrap_v = KITH_WRAP_CLAMP};
    kith_picture *picture = &image->mipmaps[level - 1];
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            kith_vec2 uv = {((float)x + 0.5F) / (float)picture->width,
                            ((float)y + 0.5F) / (float)picture->height};
            kith_texel mean = sample_level(image, &clamped, level - 1, uv, false);
            float channels[] = {mean.color.x, mean.color.y, mean.color.z, mean.alpha};
            for (int i = 0; i < 4; i++)
                channels[i] =
                    255 * (image->srgb && i < 3 ? kith_srgb_from_linear(channels[i]) : channels[i]);
            picture->pixels[y * picture->width + x] = kith_pack_rgba(channels);
        }
    }
}

bool kith_prepare_sampling(const kith_allocator *allocator, kith_drawn_texture *image)
{
    for (int i = 0; i < 256 && image->decoded[255] == 0; i++)
        image->decoded[i] = image->srgb ? kith_linear_from_srgb((float)i / 255) : (float)i / 255;
    for (;;) {
        const kith_picture *last = level_of(image, image->mipmap_count);
        if (last->width <= 1 && last->height <= 1) return true;
        KITH_ASSERT(image->mipmap_count < KITH_MAX_MIPMAPS);
        if (!kith_picture_resize(allocator, &image->mipmaps[image->mipmap_count],
                                 last->width > 1 ? last->width / 2 : 1,
                                 last->height > 1 ? last->height / 2 : 1))
            return false;
        fill_mipmap(image, ++image->mipmap_count);
    }
}

kith_texel kith_sample(const kith_drawn_texture *image, const kith_texture *sampler,
                       kith_footprint footprint)
{
    float width = (float)image->picture.width, height = (float)image->picture.height;
    float texels = kith_maxf(hypotf(footprint.across.x * width, footprint.across.y * height),
                             hypotf(footprint.down.x * width, footprint.down.y * height));
    if (!(texels > 1)) return sample_level(image, sampler, 0, footprint.at, sampler->nearest);

    float level = sampler->mipmaps == KITH_MIPMAPS_NONE
                      ? 0
                      : kith_minf(log2f(texels), (float)image->mipmap_count);
    if (sampler->mipmaps == KITH_MIPMAPS_NEAREST) level = roundf(level);
    int finer = (int)level;
    float share = level - (float)finer;
    kith_texel a = sample_level(image, sampler, finer, footprint.at, sampler->nearest_minified);
    if (share == 0) return a;
    kith_texel b = sample_level(image, sampler, finer + 1, footprint.at, sampler->nearest_minified);
    return (kith_texel){kith_mix(a.color, b.color, share), a.alpha + (b.alpha - a.alpha) * share};
}
