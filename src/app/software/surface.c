// What a material is at the point that a ray has hit.
#include "app/software/sampling.h"
#include "app/software/shading.h"

// A point of a triangle.
typedef struct spot {
    const kith_mesh_part *source;
    const kith_drawn_part *part;
    const uint32_t *corners;
    kith_vec2 at;           // the weights of the second corner and the third
    kith_vec2 across, down; // how those change from one pixel to the next
    kith_vec3 duals[2];     // how each of the two changes along the world's axes
} spot;

static spot spot_of(const kith_drawable *item, const kith_mesh *mesh, const kith_mesh_hit *hit)
{
    return (spot){hit->part, &item->model->parts[hit->part - mesh->parts],
                  &hit->part->indices[3 * hit->triangle], .at = {hit->where.u, hit->where.v}};
}

// Mixes an attribute of `width` floats into `result`, which stays as it is if there is none.
static void interpolate(const spot *at, const void *attribute, size_t width, void *result)
{
    const float *floats = attribute;
    float *mixed = result;
    for (size_t i = 0; floats && i < width; i++) {
        float first = floats[width * at->corners[0] + i];
        mixed[i] = first + (floats[width * at->corners[1] + i] - first) * at->at.x +
                   (floats[width * at->corners[2] + i] - first) * at->at.y;
    }
}

static const kith_vec2 *uvs_of(const spot *at, int map)
{
    return at->part->maps[map]->second_uvs ? at->source->second_uvs : at->source->uvs;
}

static kith_vec2 uv_change(const spot *at, int map, kith_vec2 weights)
{
    const kith_vec2 *uvs = uvs_of(at, map);
    kith_vec2 a = uvs[at->corners[0]], b = uvs[at->corners[1]], c = uvs[at->corners[2]];
    return (kith_vec2){(b.x - a.x) * weights.x + (c.x - a.x) * weights.y,
                       (b.y - a.y) * weights.x + (c.y - a.y) * weights.y};
}

// White where the part has no such map.
static kith_texel sample(const spot *at, int map)
{
    if (!at->part->maps[map]) return (kith_texel){{1, 1, 1}, 1};
    kith_footprint footprint = {.across = uv_change(at, map, at->across),
                                .down = uv_change(at, map, at->down)};
    interpolate(at, uvs_of(at, map), 2, &footprint.at);
    return kith_sample(at->part->textures[map], at->part->maps[map], footprint);
}

static float coverage(const spot *at, float texel_alpha)
{
    const kith_material *material = at->part->material;
    if (material->alpha_mode == KITH_ALPHA_OPAQUE) return 1;
    float alpha = 1;
    interpolate(at, at->source->alphas, 1, &alpha);
    alpha *= material->alpha * texel_alpha;
    if (material->alpha_mode == KITH_ALPHA_BLEND) return kith_clamp(alpha, 0, 1);
    return alpha >= material->alpha_cutoff;
}

bool kith_blocks_light(const kith_drawable *item, const kith_mesh *mesh, const kith_mesh_hit *hit)
{
    spot at = spot_of(item, mesh, hit);
    kith_alpha_mode mode = at.part->material->alpha_mode;
    if (mode != KITH_ALPHA_MASK) return mode == KITH_ALPHA_OPAQUE;
    return coverage(&at, sample(&at, KITH_MAP_COLOR).alpha) > 0;
}

// Fills `duals`, and returns a normal of the triangle's front.
static kith_vec3 measure_triangle(spot *at, const kith_drawable *item)
{
    const kith_vec3 *positions = at->source->positions;
    kith_vec3 edges[2];
    for (int i = 0; i < 2; i++)
        edges[i] =
            kith_mat4_direction(&item->world, kith_vec3_subtract(positions[at->corners[i + 1]],
                                                                 positions[at->corners[0]]));
    kith_vec3 area = kith_vec3_cross(edges[0], edges[1]);
    kith_vec3 scaled = kith_vec3_scale(area, 1 / kith_vec3_dot(area, area));
    at->duals[0] = kith_vec3_cross(edges[1], scaled);
    at->duals[1] = kith_vec3_cross(scaled, edges[0]);
    return kith_vec3_scale(area, item->mirrored ? -1.0F : 1.0F);
}

// How the weights differ where another pixel's ray meets the triangle's plane.
static kith_vec2 weights_change(const spot *at, const kith_triangle_hit *hit,
                                const kith_view3d *view, kith_vec2 pixel)
{
    kith_vec2 size = {(float)view->width, (float)view->height};
    kith_ray ray = kith_screen_ray(&view->camera, size, pixel);
    kith_vec3 start = kith_vec3_subtract(ray.origin, hit->point);
    float distance = -kith_vec3_dot(start, hit->normal) / kith_vec3_dot(ray.direction, hit->normal);
    kith_vec3 offset = kith_vec3_add(start, kith_vec3_scale(ray.direction, distance));
    return (kith_vec2){kith_vec3_dot(offset, at->duals[0]), kith_vec3_dot(offset, at->duals[1])};
}

static kith_vec3 along_surface(kith_vec3 way, kith_vec3 normal)
{
    return kith_vec3_normalize(
        kith_vec3_subtract(way, kith_vec3_scale(normal, kith_vec3_dot(way, normal))));
}

// Without tangents, the map's x is the way that u grows, and its y the way that v shrinks.
static kith_vec3 bumped(const spot *at, const kith_drawable *item, kith_vec3 normal)
{
    kith_vec3 x, y;
    if (at->source->tangents) {
        kith_tangent tangent;
        interpolate(at, at->source->tangents, 4, &tangent);
        x = along_surface(kith_mat4_direction(&item->world, tangent.direction), normal);
        y = kith_vec3_scale(kith_vec3_cross(normal, x),
                            (tangent.handedness < 0) != item->mirrored ? -1.0F : 1.0F);
    } else {
        kith_vec2 b = uv_change(at, KITH_MAP_NORMAL, (kith_vec2){1, 0});
        kith_vec2 c = uv_change(at, KITH_MAP_NORMAL, (kith_vec2){0, 1});
        x = kith_vec3_add(kith_vec3_scale(at->duals[0], b.x), kith_vec3_scale(at->duals[1], c.x));
        y = kith_vec3_add(kith_vec3_scale(at->duals[0], -b.y), kith_vec3_scale(at->duals[1], -c.y));
        x = along_surface(x, normal);
        y = along_surface(y, normal);
    }
    kith_vec3 bump = sample(at, KITH_MAP_NORMAL).color;
    float scale = at->part->material->normal_scale;
    kith_vec3 lean = kith_vec3_add(kith_vec3_scale(x, (2 * bump.x - 1) * scale),
                                   kith_vec3_scale(y, (2 * bump.y - 1) * scale));
    return kith_vec3_normalize(kith_vec3_add(lean, kith_vec3_scale(normal, 2 * bump.z - 1)));
}

// The back of a triangle has its front's normals, reversed.
static void find_normals(const spot *at, const kith_drawable *item, float side,
                         kith_surface *surface)
{
    kith_vec3 normal = {0, 0, 0};
    interpolate(at, at->source->normals, 3, &normal);
    normal = kith_vec3_normalize(kith_transform_normal(&item->world, normal));
    if (kith_vec3_dot(normal, normal) == 0) normal = kith_vec3_scale(surface->flat_normal, side);
    surface->smooth_normal = kith_vec3_scale(normal, side);
    if (at->part->maps[KITH_MAP_NORMAL]) normal = bumped(at, item, normal);
    surface->normal = kith_vec3_scale(normal, side);
}

static void find_finish(const spot *at, kith_surface *surface)
{
    const kith_material *material = at->part->material;
    bool pbr = material->shading == KITH_SHADING_PBR;
    kith_vec3 packed = sample(at, KITH_MAP_METAL_ROUGH).color;
    surface->metallic = pbr ? material->metallic * packed.z : 0;
    surface->roughness = pbr ? kith_clamp(material->roughness * packed.y, 0.08F, 1) : 0.65F;
    surface->occlusion =
        1 + material->occlusion_strength * (sample(at, KITH_MAP_OCCLUSION).color.x - 1);
    kith_vec3 emitted = kith_color_product(kith_color_vector(material->emissive),
                                           sample(at, KITH_MAP_EMISSIVE).color);
    surface->emitted = kith_vec3_add(surface->emitted, emitted);
}

kith_surface kith_surface_at(const kith_drawable *item, const kith_mesh *mesh,
                             const kith_mesh_hit *hit, const kith_view3d *view, kith_vec2 pixel)
{
    spot at = spot_of(item, mesh, hit);
    const kith_material *material = at.part->material;
    kith_surface surface = {.point = hit->where.point,
                            .flat_normal = hit->where.normal,
                            .emitted = kith_color_vector(item->instance.glow),
                            .unlit = material->shading == KITH_SHADING_UNLIT};
    bool back = kith_vec3_dot(measure_triangle(&at, item), surface.flat_normal) < 0;
    if (back && !material->double_sided) return surface;

    bool textured = false;
    for (int i = 0; i < KITH_MAP_COUNT; i++) textured |= at.part->maps[i] != NULL;
    if (textured) {
        at.across = weights_change(&at, &hit->where, view, (kith_vec2){pixel.x + 1, pixel.y});
        at.down = weights_change(&at, &hit->where, view, (kith_vec2){pixel.x, pixel.y + 1});
    }
    kith_texel texel = sample(&at, KITH_MAP_COLOR);
    kith_vec3 painted = {1, 1, 1};
    interpolate(&at, at.source->colors, 3, &painted);
    surface.alpha = coverage(&at, texel.alpha) * kith_minf(item->instance.opacity, 1);
    surface.color = kith_color_product(kith_color_product(kith_color_vector(material->color),
                                                          kith_color_vector(item->instance.tint)),
                                       kith_color_product(painted, texel.color));
    if (surface.unlit) return surface;
    find_normals(&at, item, back ? -1.0F : 1.0F, &surface);
    find_finish(&at, &surface);
    return surface;
}
