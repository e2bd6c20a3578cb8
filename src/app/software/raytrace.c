// The ray-traced render module, on the hierarchies that picking uses.
#include "app/software/shading.h"
#include "core/os/thread.h"
#include "core/os/workers.h"

#include <math.h>

enum { MOST_LAYERS = 16 };

typedef struct tracing {
    kith_render_scene *render_scene;
    const kith_view3d *view;
    kith_node_list shown;
    kith_bvh items;
    int samples_across, coarseness;
    kith_picture *picture;
} tracing;

typedef struct search {
    const tracing *scene;
    kith_sweep ray;
    bool for_shadow;
    const kith_drawable *item;
    kith_mesh_hit hit;
} search;

static kith_box item_box(const void *user, int number)
{
    const tracing *scene = user;
    const kith_drawable *item = &scene->render_scene->items.items[scene->shown.items[number]];
    const kith_mesh *mesh = item->model->tree.mesh;
    return kith_box_transformed((kith_box){mesh->low, mesh->high}, &item->world);
}

static void consider(void *user, int number)
{
    search *self = user;
    kith_render_scene *render_scene = self->scene->render_scene;
    const kith_drawable *item = &render_scene->items.items[self->scene->shown.items[number]];
    kith_mesh_hit hit;
    if ((self->for_shadow && (self->item || item->instance.opacity < 1 || item->model->blended)) ||
        !kith_sweep_mesh(render_scene->models.allocator, &item->model->tree, &item->world,
                         &self->ray, &hit))
        return;
    self->item = item;
    self->hit = hit;
    self->ray.length = hit.where.distance;
}

static float nudge(kith_vec3 point)
{
    return 1e-5F * (10 + fabsf(point.x) + fabsf(point.y) + fabsf(point.z));
}

static float sunlit(const tracing *scene, const kith_surface *surface)
{
    const kith_atmosphere *air = &scene->view->atmosphere;
    kith_vec3 to_sun = kith_vec3_scale(air->sun_direction, -1);
    if (!(air->shadow_distance > 0) || kith_vec3_dot(surface->normal, to_sun) <= 0) return 1;
    // A smooth surface's own facets would otherwise shade its edge in steps.
    float lift = nudge(surface->point) * 4 +
                 0.1F * (1 - kith_vec3_dot(surface->normal, surface->flat_normal));
    search self = {scene,
                   {kith_vec3_add(surface->point, kith_vec3_scale(surface->flat_normal, lift)),
                    to_sun, INFINITY, 0},
                   .for_shadow = true};
    kith_bvh_sweep(&scene->items, &self.ray, consider, &self);
    return self.item ? 0 : 1;
}

static kith_vec3 trace(const tracing *scene, kith_ray ray)
{
    const kith_atmosphere *air = &scene->view->atmosphere;
    kith_vec3 light = {0, 0, 0};
    float clear = 1;
    for (int layer = 0; layer < MOST_LAYERS && clear > 0.01F; layer++) {
        search self = {.scene = scene, .ray = {ray.origin, ray.direction, ray.length, 0}};
        kith_bvh_sweep(&scene->items, &self.ray, consider, &self);
        if (!self.item) break;
        kith_surface surface = kith_surface_at(self.item, &self.hit, ray.direction);
        if (surface.alpha > 0) {
            kith_vec3 own = kith_shade(scene->view, &surface, kith_vec3_scale(ray.direction, -1),
                                       sunlit(scene, &surface));
            float far = air->fog_distance > 0
                            ? kith_vec3_distance(surface.point, scene->view->camera.position) /
                                  air->fog_distance
                            : 0;
            own = kith_mix(own, kith_color_vector(air->horizon), kith_minf(far * far, 1));
            light = kith_vec3_add(light, kith_vec3_scale(own, clear * surface.alpha));
            clear *= 1 - surface.alpha;
        }
        ray.origin =
            kith_vec3_add(surface.point, kith_vec3_scale(ray.direction, nudge(surface.point)));
        ray.length -= self.hit.where.distance;
    }
    return kith_vec3_scale(
        kith_vec3_add(light, kith_vec3_scale(kith_sky(air, ray.direction), clear)), air->exposure);
}

static kith_rgba trace_block(const tracing *scene, int left, int top)
{
    kith_vec2 size = {(float)scene->view->width, (float)scene->view->height};
    int across = scene->samples_across;
    float step = (float)scene->coarseness / (float)across;
    float sum[4] = {0, 0, 0, 255};
    for (int row = 0; row < across; row++) {
        for (int column = 0; column < across; column++) {
            kith_vec2 at = {(float)left + step * ((float)column + 0.5F),
                            (float)top + step * ((float)row + 0.5F)};
            kith_vec3 light = trace(scene, kith_screen_ray(&scene->view->camera, size, at));
            const float parts[] = {light.x, light.y, light.z};
            for (int i = 0; i < 3; i++)
                sum[i] += kith_encode_light(parts[i]) / (float)(across * across);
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

// The threads only read, so each mesh's hierarchy is built first.
static bool list_items(tracing *scene)
{
    const kith_allocator *allocator = scene->render_scene->models.allocator;
    for (int i = 0; i < scene->render_scene->items.count; i++) {
        const kith_drawable *item = &scene->render_scene->items.items[i];
        if (kith_drawable_shown(item) && (!kith_build_mesh_bvh(allocator, &item->model->tree) ||
                                          !KITH_PUSH(allocator, &scene->shown, i)))
            return false;
    }
    return kith_bvh_build(allocator, &scene->items, scene->shown.count, item_box, scene);
}

bool kith_trace_rays(kith_render_scene *render_scene, const kith_view3d *view, int samples,
                     int coarseness, kith_picture *picture)
{
    const kith_allocator *allocator = render_scene->models.allocator;
    tracing scene = {render_scene, view, .samples_across = samples >= 4 ? 2 : 1,
                     .coarseness = coarseness, .picture = picture};
    bool ready = list_items(&scene);
    long others = kith_processor_count() - 1;
    kith_workers *workers =
        others > 0 ? kith_workers_create(allocator, others < 15 ? (int)others : 15) : NULL;
    if (ready)
        kith_workers_run(workers, trace_row, &scene,
                         (picture->height + coarseness - 1) / coarseness);
    kith_workers_destroy(allocator, workers);
    kith_bvh_free(allocator, &scene.items);
    kith_free(allocator, scene.shown.items);
    return ready;
}
