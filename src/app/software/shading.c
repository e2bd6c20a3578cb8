#include "app/software/shading.h"

#include <math.h>

static kith_vec3 product(kith_vec3 a, kith_vec3 b)
{
    return (kith_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static int wrapped(float place, int size, kith_wrap wrap)
{
    float turns = wrap == KITH_WRAP_MIRROR   ? 1 - fabsf(place - 2 * floorf(place / 2) - 1)
                  : wrap == KITH_WRAP_REPEAT ? place - floorf(place)
                                             : place;
    return (int)kith_clamp(turns * (float)size, 0, (float)size - 1);
}

// White where the part has no such map.
static kith_vec3 sample(const kith_drawn_part *part, int map, kith_vec2 uv, float *alpha)
{
    const kith_texture *texture = part->maps[map];
    if (!texture) return (kith_vec3){1, 1, 1};
    const kith_picture *picture = &part->textures[map]->picture;
    kith_vec2 size = {(float)picture->width, (float)picture->height};
    kith_vec2 at = {uv.x * size.x - 0.5F, uv.y * size.y - 0.5F};
    if (texture->nearest) at = (kith_vec2){roundf(at.x), roundf(at.y)};
    float channels[4] = {0};
    for (int corner = 0; corner < 4; corner++) {
        kith_vec2 centre = {floorf(at.x) + (float)(corner & 1),
                            floorf(at.y) + (float)(corner >> 1)};
        float weight = (1 - fabsf(at.x - centre.x)) * (1 - fabsf(at.y - centre.y)) / 255;
        int row = wrapped((centre.y + 0.5F) / size.y, picture->height, texture->wrap_v);
        int column = wrapped((centre.x + 0.5F) / size.x, picture->width, texture->wrap_u);
        for (int i = 0; i < 4; i++)
            channels[i] +=
                weight * (float)kith_channel(picture->pixels[row * picture->width + column], i);
    }
    for (int i = 0; i < 3 && (map == KITH_MAP_COLOR || map == KITH_MAP_EMISSIVE); i++)
        channels[i] = powf(channels[i], 2.2F);
    if (alpha) *alpha *= channels[3];
    return (kith_vec3){channels[0], channels[1], channels[2]};
}

// By the cofactors, which keep a normal square to its surface under any scale.
static kith_vec3 turn_normal(const kith_mat4 *world, kith_vec3 normal)
{
    kith_vec3 x = {world->m[0], world->m[1], world->m[2]};
    kith_vec3 y = {world->m[4], world->m[5], world->m[6]};
    kith_vec3 z = {world->m[8], world->m[9], world->m[10]};
    return kith_vec3_normalize(
        kith_vec3_add(kith_vec3_add(kith_vec3_scale(kith_vec3_cross(y, z), normal.x),
                                    kith_vec3_scale(kith_vec3_cross(z, x), normal.y)),
                      kith_vec3_scale(kith_vec3_cross(x, y), normal.z)));
}

kith_surface kith_surface_at(const kith_drawable *item, const kith_mesh_hit *hit,
                             kith_vec3 direction)
{
    const kith_mesh_part *source = hit->part;
    const kith_drawn_part *part = &item->model->parts[source - item->model->tree.mesh->parts];
    const kith_material *material = part->material;
    const uint32_t *corners = &source->indices[3 * hit->triangle];
    const float weights[] = {1 - hit->where.u - hit->where.v, hit->where.u, hit->where.v};
    kith_vec3 normal = {0, 0, 0};
    kith_vec3 painted = source->colors ? normal : (kith_vec3){1, 1, 1};
    kith_vec2 uv = {0, 0};
    for (int i = 0; i < 3; i++) {
        uint32_t at = corners[i];
        if (source->normals)
            normal = kith_vec3_add(normal, kith_vec3_scale(source->normals[at], weights[i]));
        if (source->colors)
            painted = kith_vec3_add(
                painted, kith_vec3_scale(kith_color_vector(source->colors[at]), weights[i]));
        if (source->uvs)
            uv = (kith_vec2){uv.x + source->uvs[at].x * weights[i],
                             uv.y + source->uvs[at].y * weights[i]};
    }
    kith_surface surface = {
        .point = hit->where.point, .flat_normal = hit->where.normal, .alpha = material->alpha};
    surface.normal = source->normals ? turn_normal(&item->world, normal) : surface.flat_normal;
    if (kith_vec3_dot(surface.normal, surface.flat_normal) < 0)
        surface.normal = kith_vec3_scale(surface.normal, -1);
    surface.color =
        product(product(kith_color_vector(material->color), kith_color_vector(item->instance.tint)),
                product(painted, sample(part, KITH_MAP_COLOR, uv, &surface.alpha)));
    surface.emitted = kith_vec3_add(
        product(kith_color_vector(material->emissive), sample(part, KITH_MAP_EMISSIVE, uv, NULL)),
        kith_color_vector(item->instance.glow));
    bool pbr = material->shading == KITH_SHADING_PBR;
    kith_vec3 packed = sample(part, KITH_MAP_METAL_ROUGH, uv, NULL);
    surface.metallic = pbr ? material->metallic * packed.z : 0;
    surface.roughness = pbr ? kith_clamp(material->roughness * packed.y, 0.08F, 1) : 0.65F;
    surface.occlusion =
        1 + material->occlusion_strength * (sample(part, KITH_MAP_OCCLUSION, uv, NULL).x - 1);
    surface.unlit = material->shading == KITH_SHADING_UNLIT;
    if (material->alpha_mode != KITH_ALPHA_BLEND)
        surface.alpha =
            material->alpha_mode == KITH_ALPHA_OPAQUE || surface.alpha >= material->alpha_cutoff;
    surface.alpha *= item->instance.opacity;

    const kith_vec3 *p = source->positions;
    kith_vec3 front = turn_normal(
        &item->world, kith_vec3_cross(kith_vec3_subtract(p[corners[1]], p[corners[0]]),
                                      kith_vec3_subtract(p[corners[2]], p[corners[0]])));
    if (!material->double_sided &&
        kith_vec3_dot(front, direction) * (item->mirrored ? -1.0F : 1.0F) > 0)
        surface.alpha = 0;
    return surface;
}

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
    return kith_vec3_scale(product(both, kith_color_vector(light)), facing);
}

static kith_vec3 lamplight(const kith_lamp *lamp, const kith_surface *surface, kith_vec3 to_eye)
{
    if (lamp->range < 0)
        return reflected(surface, to_eye, kith_vec3_scale(lamp->direction, -1), lamp->color);
    kith_vec3 to_lamp = kith_vec3_subtract(lamp->position, surface->point);
    float square = kith_vec3_dot(to_lamp, to_lamp);
    to_lamp = kith_vec3_normalize(to_lamp);
    float near = lamp->range > 0 ? kith_clamp(1 - square / (lamp->range * lamp->range), 0, 1) : 1;
    float cone = kith_clamp((-kith_vec3_dot(to_lamp, lamp->direction) - lamp->outer_cosine) /
                                (lamp->inner_cosine - lamp->outer_cosine),
                            0, 1);
    return kith_vec3_scale(reflected(surface, to_eye, to_lamp, lamp->color),
                           near * near * cone * cone / (square + 0.25F));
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
    kith_vec3 light = kith_vec3_add(
        kith_vec3_scale(product(around, surface->color), 0.55F * (1 - surface->metallic)),
        product(mirrored, reflectance(surface)));
    light = kith_vec3_scale(light, air->ambient * surface->occlusion);
    kith_vec3 sun =
        reflected(surface, to_eye, kith_vec3_scale(air->sun_direction, -1), air->sun_color);
    light = kith_vec3_add(light, kith_vec3_scale(sun, sunlit));
    for (int i = 0; i < view->lamp_count; i++)
        light = kith_vec3_add(light, lamplight(&view->lamps[i], surface, to_eye));
    return kith_vec3_add(light, surface->emitted);
}
