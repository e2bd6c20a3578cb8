// The ray-traced render module, on the hierarchies that picking uses.
#include "app/software/sampling.h"
#include "app/software/shading.h"
#include "core/base/arena.h"
#include "core/os/thread.h"
#include "core/os/workers.h"
#include "scene/spatial/posed_mesh.h"

#include <math.h>

enum { MAX_LAYERS = 64 };

typedef struct traced_item {
    const kith_drawable *item;
    kith_mesh_bvh *tree; // its model's, or one of its own if it is deformed
} traced_item;

typedef struct tracing {
    kith_render_scene *render_scene;
    const kith_view3d *view;
    kith_arena *arena; // for the deformed meshes
    KITH_ARRAY(traced_item) shown;
    kith_bvh items;
    int samples_across, coarseness;
    kith_picture *picture;
} tracing;

typedef struct search {
    const tracing *scene;
    kith_sweep ray;
    const traced_item *found;
    kith_mesh_hit hit;
} search;

static kith_box item_box(const void *user, int number)
{
    const kith_drawable *item = ((const tracing *)user)->shown.items[number].item;
    return kith_box_transformed(item->box, &item->world);
}

static bool sweep_item(const search *self, const traced_item *traced, const kith_sweep *ray,
                       kith_mesh_hit *hit)
{
    return kith_sweep_mesh(self->scene->render_scene->models.allocator, traced->tree,
                           &traced->item->world, ray, hit);
}

static void find_nearest(void *user, int number)
{
    search *self = user;
    const traced_item *traced = &self->scene->shown.items[number];
    kith_mesh_hit hit;
    if (!sweep_item(self, traced, &self->ray, &hit)) return;
    self->found = traced;
    self->hit = hit;
    self->ray.length = hit.where.distance;
}

static float nudge(kith_vec3 point)
{
    return 1e-5F * (10 + fabsf(point.x) + fabsf(point.y) + fabsf(point.z));
}

static kith_vec3 just_past(kith_vec3 point, kith_vec3 direction)
{
    return kith_vec3_add(point, kith_vec3_scale(direction, nudge(point)));
}

static void find_shadow(void *user, int number)
{
    search *self = user;
    const traced_item *traced = &self->scene->shown.items[number];
    if (traced->item->instance.opacity < 1 || !traced->item->model->solid) return;
    kith_sweep ray = self->ray;
    kith_mesh_hit hit;
    for (int layer = 0; layer < MAX_LAYERS && !self->found && sweep_item(self, traced, &ray, &hit);
         layer++) {
        if (kith_blocks_light(traced->item, traced->tree->mesh, &hit)) self->found = traced;
        ray.origin = just_past(hit.where.point, ray.direction);
    }
    if (self->found) self->ray.length = 0;
}

static float sunlit(const tracing *scene, const kith_surface *surface)
{
    const kith_atmosphere *air = &scene->view->atmosphere;
    kith_vec3 to_sun = kith_vec3_scale(air->sun_direction, -1);
    if (surface->unlit || !(air->shadow_distance > 0) ||
        kith_vec3_dot(surface->normal, to_sun) <= 0)
        return 1;
    // A smooth surface's own facets would otherwise shade its edge in steps.
    float lift = nudge(surface->point) * 4 +
                 0.1F * (1 - kith_vec3_dot(surface->smooth_normal, surface->flat_normal));
    search self = {
        .scene = scene,
        .ray = {kith_vec3_add(surface->point, kith_vec3_scale(surface->flat_normal, lift)), to_sun,
                INFINITY, 0}};
    kith_bvh_sweep(&scene->items, &self.ray, find_shadow, &self);
    return self.found ? 0 : 1;
}

// An unlit surface shows its colour as it is.
static kith_vec3 expose(const kith_atmosphere *air, kith_vec3 light, bool unlit)
{
    light = kith_vec3_scale(light, air->exposure);
    if (unlit)
        return (kith_vec3){kith_clamp(light.x, 0, 1), kith_clamp(light.y, 0, 1),
                           kith_clamp(light.z, 0, 1)};
    return (kith_vec3){kith_tone_map(light.x), kith_tone_map(light.y), kith_tone_map(light.z)};
}

static kith_vec3 light_from(const tracing *scene, const kith_surface *surface, kith_vec3 direction)
{
    const kith_atmosphere *air = &scene->view->atmosphere;
    kith_vec3 light =
        kith_shade(scene->view, surface, kith_vec3_scale(direction, -1), sunlit(scene, surface));
    float far =
        air->fog_distance > 0
            ? kith_vec3_distance(surface->point, scene->view->camera.position) / air->fog_distance
            : 0;
    return expose(air, kith_mix(light, kith_color_vector(air->horizon), kith_minf(far * far, 1)),
                  surface->unlit);
}

static kith_vec3 trace(const tracing *scene, kith_vec2 pixel)
{
    const kith_view3d *view = scene->view;
    kith_ray ray =
        kith_screen_ray(&view->camera, (kith_vec2){(float)view->width, (float)view->height}, pixel);
    kith_vec3 light = {0, 0, 0};
    float clear = 1;
    for (int layer = 0; layer < MAX_LAYERS && clear > 0.001F; layer++) {
        search self = {.scene = scene, .ray = {ray.origin, ray.direction, ray.length, 0}};
        kith_bvh_sweep(&scene->items, &self.ray, find_nearest, &self);
        if (!self.found) break;
        kith_surface surface =
            kith_surface_at(self.found->item, self.found->tree->mesh, &self.hit, view, pixel);
        if (surface.alpha > 0) {
            light = kith_vec3_add(light, kith_vec3_scale(light_from(scene, &surface, ray.direction),
                                                         clear * surface.alpha));
            clear *= 1 - surface.alpha;
        }
        ray.origin = just_past(surface.point, ray.direction);
        ray.length -= self.hit.where.distance;
    }
    kith_vec3 sky = expose(&view->atmosphere, kith_sky(&view->atmosphere, ray.direction), false);
    return kith_vec3_add(light, kith_vec3_scale(sky, clear));
}

static kith_rgba trace_block(const tracing *scene, int left, int top)
{
    int across = scene->samples_across;
    float step = (float)scene->coarseness / (float)across;
    float sum[4] = {0, 0, 0, 255};
    for (int row = 0; row < across; row++) {
        for (int column = 0; column < across; column++) {
            kith_vec2 at = {(float)left + step * ((float)column + 0.5F),
                            (float)top + step * ((float)row + 0.5F)};
            kith_vec3 light = trace(scene, at);
            const float parts[] = {light.x, light.y, light.z};
            for (int i = 0; i < 3; i++)
                sum[i] += 255 * kith_srgb_from_linear(parts[i]) / (float)(across * across);
        }
    }
    return kith_pack_rgba(sum);
}

static void trace_row(void *user, int row)
{
    const tracing *scene = user;
    kith_picture *picture = scene->picture;
    int side = scene->coarseness;
    for (int left = 0; left < picture->width; left += side) {
        kith_rgba color = trace_block(scene, left, row * side);
        for (int y = row * side; y < (row + 1) * side && y < picture->height; y++)
            for (int x = left; x < left + side && x < picture->width; x++)
                picture->pixels[y * picture->width + x] = color;
    }
}

static kith_mesh_bvh *tree_of(tracing *scene, const kith_drawable *item)
{
    if (!kith_drawable_deformed(item)) return &item->model->tree;
    kith_mesh_bvh *tree = KITH_NEW(scene->arena, kith_mesh_bvh, 1);
    if (tree) tree->mesh = kith_deform_mesh(scene->arena, item->posed);
    return tree && tree->mesh ? tree : NULL;
}

// The threads only read, so each hierarchy and each mipmap is built first.
static bool list_items(tracing *scene)
{
    kith_models *models = &scene->render_scene->models;
    const kith_allocator *allocator = models->allocator;
    for (int i = 0; i < models->textures.count; i++)
        if (!kith_prepare_sampling(allocator, models->textures.items[i])) return false;
    for (int i = 0; i < scene->render_scene->items.count; i++) {
        const kith_drawable *item = &scene->render_scene->items.items[i];
        if (!kith_drawable_shown(item)) continue;
        traced_item traced = {item, tree_of(scene, item)};
        if (!traced.tree || !KITH_PUSH(allocator, &scene->shown, traced) ||
            !kith_build_mesh_bvh(allocator, traced.tree))
            return false;
    }
    return kith_bvh_build(allocator, &scene->items, scene->shown.count, item_box, scene);
}

bool kith_trace_rays(kith_render_scene *render_scene, const kith_view3d *view, int samples,
                     int coarseness, kith_picture *picture)
{
    const kith_allocator *allocator = render_scene->models.allocator;
    tracing scene = {render_scene,
                     view,
                     kith_arena_create(allocator),
                     .samples_across = samples >= 4 ? 2 : 1,
                     .coarseness = coarseness,
                     .picture = picture};
    bool ready = scene.arena && list_items(&scene);
    long others = kith_processor_count() - 1;
    kith_workers *workers =
        others > 0 ? kith_workers_create(allocator, others < 15 ? (int)others : 15) : NULL;
    if (ready)
        kith_workers_run(workers, trace_row, &scene,
                         (picture->height + coarseness - 1) / coarseness);
    kith_workers_destroy(allocator, workers);
    kith_bvh_free(allocator, &scene.items);
    for (int i = 0; i < scene.shown.count; i++)
        if (kith_drawable_deformed(scene.shown.items[i].item))
            kith_bvh_free(allocator, &scene.shown.items[i].tree->triangles);
    kith_free(allocator, scene.shown.items);
    kith_arena_destroy(scene.arena);
    return ready;
}
