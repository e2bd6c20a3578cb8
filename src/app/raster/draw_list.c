// Culls the items, and puts them in the order that they are drawn.
#include "app/raster/gl.h"

#include <cglm/cglm.h>
#include <stdlib.h>

static bool in_view(vec4 planes[6], const kith_drawable *item)
{
    for (int i = 0; i < 6; i++)
        if (planes[i][0] * item->centre.x + planes[i][1] * item->centre.y +
                planes[i][2] * item->centre.z + planes[i][3] <
            -item->radius)
            return false;
    return true;
}

static int compare_blended(const void *first, const void *second)
{
    const kith_blended_part *a = first;
    const kith_blended_part *b = second;
    if (a->depth != b->depth) return a->depth < b->depth ? 1 : -1;
    return a->item != b->item ? a->item - b->item : a->part - b->part;
}

// Depth, and not distance, or a pane to one side would go behind one that it covers.
static float depth_of(const kith_camera *eye, kith_vec3 point)
{
    return kith_vec3_dot(
        kith_vec3_subtract(point, eye->position),
        kith_quat_rotate(kith_quat_normalize(eye->rotation), (kith_vec3){0, 0, -1}));
}

// Each material has its own alpha mode, but a look that fades an item blends all of it.
static bool add_blended(kith_raster *raster, const kith_drawable *item, int number,
                        const kith_camera *eye)
{
    bool faded = item->instance.opacity < 1;
    for (int i = 0; (faded || item->model->blended) && i < item->model->part_count; i++) {
        const kith_drawn_part *part = &item->model->parts[i];
        if (!faded && part->material->alpha_mode != KITH_ALPHA_BLEND) continue;
        kith_vec3 centre = kith_drawable_deformed(item)
                               ? item->centre
                               : kith_mat4_point(&item->world, part->centre);
        kith_blended_part entry = {depth_of(eye, centre), number, i};
        if (!KITH_PUSH(raster->allocator, &raster->blended, entry)) return false;
    }
    return true;
}

static bool cull(kith_raster *raster, const kith_render_scene *render_scene,
                 const kith_mat4 *to_clip, const kith_camera *eye)
{
    mat4 matrix;
    vec4 planes[6];
    memcpy(matrix, to_clip->m, sizeof matrix);
    glm_frustum_planes(matrix, planes);
    raster->solid.count = raster->blended.count = 0;
    if (!KITH_RESERVE(raster->allocator, &raster->solid, render_scene->items.count)) return false;
    for (int i = 0; i < render_scene->items.count; i++) {
        const kith_drawable *item = &render_scene->items.items[i];
        if (!kith_drawable_shown(item)) continue;
        bool seen = in_view(planes, item);
        if (eye) (*(seen ? &raster->counters->instances : &raster->counters->culled))++;
        if (!seen) continue;
        if (item->model->solid && item->instance.opacity >= 1)
            raster->solid.items[raster->solid.count++] = (uint32_t)i;
        if (eye && !add_blended(raster, item, i, eye)) return false;
    }
    return true;
}

bool kith_list_items(kith_raster *raster, const kith_render_scene *render_scene,
                     const kith_mat4 *to_clip, const kith_camera *eye)
{
    const kith_drawable *items = render_scene->items.items;
    int groups = 4 * render_scene->models.models.count;
    if (!cull(raster, render_scene, to_clip, eye) ||
        !KITH_RESERVE(raster->allocator, &raster->starts, groups + 1) ||
        !KITH_RESERVE(raster->allocator, &raster->list,
                      raster->solid.count + raster->blended.count + 1))
        return false;

    // A counting sort.
    const uint32_t *solid = raster->solid.items;
    int *starts = memset(raster->starts.items, 0, sizeof(int) * (size_t)(groups + 1));
    for (int i = 0; i < raster->solid.count; i++) starts[kith_group_of(&items[solid[i]]) + 1]++;
    for (int i = 0; i < groups; i++) starts[i + 1] += starts[i];
    for (int i = 0; i < raster->solid.count; i++)
        raster->list.items[starts[kith_group_of(&items[solid[i]])]++] = solid[i];
    raster->list.count = raster->solid.count;

    if (raster->blended.count > 0)
        qsort(raster->blended.items, (size_t)raster->blended.count, sizeof(kith_blended_part),
              compare_blended);
    for (int i = 0; i < raster->blended.count; i++)
        raster->list.items[raster->list.count++] = (uint32_t)raster->blended.items[i].item;
    glBindBuffer(GL_ARRAY_BUFFER, raster->list_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)sizeof(uint32_t) * raster->list.count,
                 raster->list.items, GL_STREAM_DRAW);
    return true;
}
