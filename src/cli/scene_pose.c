#include "cli/scene_pose.h"

#include "core/base/arena.h"
#include "scene/animation/subject.h"

#include <math.h>
#include <string.h>

// A small file can place one large mesh very often. Past this many vertices in all, a mesh is
// measured by the corners of its own box.
#define MAX_VERTICES 200000000

static void add_corners(const kith_posed_part *part, scene_pose *pose)
{
    for (int i = 0; i < 8; i++) {
        kith_vec3 corner = {(i & 1 ? part->high : part->low).x, (i & 2 ? part->high : part->low).y,
                            (i & 4 ? part->high : part->low).z};
        kith_widen_box(&pose->low, &pose->high, kith_mat4_point(&part->matrix, corner));
    }
}

static void measure(const kith_figure *figure, scene_pose *pose)
{
    int64_t budget = MAX_VERTICES;
    pose->low = (kith_vec3){INFINITY, INFINITY, INFINITY};
    pose->high = kith_vec3_scale(pose->low, -1);
    for (const kith_posed_part *part = figure->parts; part < figure->parts + figure->part_count;
         part++) {
        const kith_mesh *mesh = part->node->mesh;
        for (int i = 0; mesh && i < mesh->part_count; i++) {
            budget -= (int64_t)mesh->parts[i].vertex_count *
                      (part->weights ? 1 + part->rig->target_count : 1);
            if (budget < 0) {
                add_corners(part, pose);
                break;
            }
            for (int vertex = 0; vertex < mesh->parts[i].vertex_count; vertex++)
                kith_widen_box(
                    &pose->low, &pose->high,
                    kith_mat4_point(&part->matrix, kith_deform_vertex(part, i, vertex, NULL)));
        }
    }
    if (pose->low.x > pose->high.x) pose->low = pose->high = (kith_vec3){0, 0, 0};
}

static bool is_finite(const kith_model *model, const scene_pose *pose)
{
    float zero =
        kith_vec3_dot(pose->low, (kith_vec3){0}) + kith_vec3_dot(pose->high, (kith_vec3){0});
    for (int i = 0; i < model->node_count; i++)
        for (int cell = 0; cell < 16; cell++) zero += pose->worlds[i].m[cell] * 0;
    return zero == 0;
}

kith_status pose_scene(kith_arena *arena, const kith_model *model, const char *clip, float time,
                       scene_pose *pose, kith_report *report)
{
    kith_figure figure;
    kith_mat4 *worlds = KITH_NEW(arena, kith_mat4, model->node_count);
    if (!worlds || !kith_figure_init(&figure, arena, model, -1)) return KITH_OUT_OF_MEMORY(report);
    kith_subject subject = {model, &figure, -1};
    kith_blend blend = {0};
    if (clip) {
        kith_path path = kith_path_root(report, "--clip", NULL);
        KITH_TRY(kith_require_clip(&subject, &path, NULL, clip));
        blend.tracks[0].clip = kith_find_clip(&subject, clip);
        blend.tracks[0].time = kith_clip_time(blend.tracks[0].clip, time, false);
    }
    kith_mat4 origin = kith_identity();
    kith_pose_figure(&figure, &blend, &origin);
    measure(&figure, pose);

    // What the clip leaves alone keeps the file's own matrix, with any shear.
    for (int i = 0; i < model->node_count; i++) {
        int index = model->tree_order[i];
        const kith_model_node *node = &model->nodes[index];
        kith_transform local = kith_blend_node(model, &blend, index);
        const kith_mat4 *above = node->parent < 0 ? &origin : &worlds[node->parent];
        bool still = memcmp(&local, &node->local, sizeof local) == 0 &&
                     (node->parent < 0 ||
                      memcmp(above, &model->nodes[node->parent].world, sizeof *above) == 0);
        kith_mat4 matrix = kith_mat4_from_transform(local);
        worlds[index] = still ? node->world : kith_mat4_multiply(above, &matrix);
    }
    pose->worlds = worlds;
    if (is_finite(model, pose)) return KITH_OK;
    return KITH_FAIL(report, KITH_ERROR_VALUE, &(kith_origin){.file = model->path},
                     "the posed scene is too large for an f32");
}
