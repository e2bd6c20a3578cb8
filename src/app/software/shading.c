#include "app/software/shading.h"

#include <math.h>

kith_vec3 kith_sky(const kith_atmosphere *atmosphere, kith_vec3 direction)
{
    float height = kith_minf(fabsf(direction.y) * (direction.y > 0 ? 1.6F : 4), 1);
    return kith_mix(kith_color_vector(atmosphere->horizon),
                    kith_color_vector(direction.y > 0 ? atmosphere->sky : atmosphere->ground),
                    height * (2 - height));
}

static kith_vec3 reflectance(const kith_surface *surface)
{
    return kith_mix((kith_vec3){0.04F, 0.04F, 0.04F}, surface->color, surface->metallic);
}

// Lambert and GGX, both times pi, so that light of 1 on a white face gives 1.
static kith_vec3 reflected(const kith_surface *surface, kith_vec3 to_eye, kith_vec3 to_light,
                           kith_color light)
{
    float facing = kith_vec3_dot(surface->normal, to_light);
    if (facing <= 0) return (kith_vec3){0, 0, 0};
    kith_vec3 half = kith_vec3_normalize(kith_vec3_add(to_eye, to_light));
    float aligned = kith_vec3_dot(surface->normal, half);
    float glancing = kith_vec3_dot(to_light, half);
    float width = powf(surface->roughness, 4);
    float spread = aligned * aligned * (width - 1) + 1;
    float shine = width / (spread * spread * kith_maxf(glancing * glancing, 0.1F) * 4);
    kith_vec3 both = kith_vec3_add(kith_vec3_scale(surface->color, 1 - surface->metallic),
                                   kith_vec3_scale(reflectance(surface), shine));
    return kith_vec3_scale(kith_color_product(both, kith_color_vector(light)), facing);
}

static kith_vec3 lamplight(const kith_lamp *lamp, const kith_surface *surface, kith_vec3 to_eye)
{
    if (lamp->range < 0)
        return reflected(surface, to_eye, kith_vec3_scale(lamp->direction, -1), lamp->color);
    kith_vec3 to_lamp = kith_vec3_subtract(lamp->position, surface->point);
    float square = kith_vec3_dot(to_lamp, to_lamp);
    to_lamp = kith_vec3_normalize(to_lamp);
    float far = lamp->range > 0 ? kith_minf(square / (lamp->range * lamp->range), 1) : 0;
    float cone = kith_clamp((-kith_vec3_dot(to_lamp, lamp->direction) - lamp->outer_cosine) /
                                (lamp->inner_cosine - lamp->outer_cosine),
                            0, 1);
    return kith_vec3_scale(reflected(surface, to_eye, to_lamp, lamp->color),
                           (1 - far * far) * cone * cone / (square + lamp->softness));
}

kith_vec3 kith_shade(const kith_view3d *view, const kith_surface *surface, kith_vec3 to_eye,
                     float sunlit)
{
    const kith_atmosphere *air = &view->atmosphere;
    if (surface->unlit) return kith_vec3_add(surface->color, surface->emitted);
    kith_vec3 above = kith_mix(kith_color_vector(air->sky), kith_color_vector(air->horizon), 0.6F);
    kith_vec3 around =
        kith_mix(kith_color_vector(air->ground), above, surface->normal.y * 0.5F + 0.5F);
    kith_vec3 bounce = kith_vec3_subtract(
        kith_vec3_scale(surface->normal, 2 * kith_vec3_dot(surface->normal, to_eye)), to_eye);
    kith_vec3 mirrored = kith_mix(kith_sky(air, bounce), around, surface->roughness);
    kith_vec3 light = kith_vec3_add(kith_vec3_scale(kith_color_product(around, surface->color),
                                                    0.55F * (1 - surface->metallic)),
                                    kith_color_product(mirrored, reflectance(surface)));
    light = kith_vec3_scale(light, air->ambient * surface->occlusion);
    kith_vec3 sun =
        reflected(surface, to_eye, kith_vec3_scale(air->sun_direction, -1), air->sun_color);
    light = kith_vec3_add(light, kith_vec3_scale(sun, sunlit));
    for (int i = 0; i < view->lamp_count; i++)
        light = kith_vec3_add(light, lamplight(&view->lamps[i], surface, to_eye));
    return kith_vec3_add(light, surface->emitted);
}
