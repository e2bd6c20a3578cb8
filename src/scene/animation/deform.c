#include "scene/animation/deform.h"

#include <math.h>

static kith_vec3 morph_reach(const kith_posed_part *part)
{
    kith_vec3 reach = {0, 0, 0};
    for (int i = 0; part->weights && i < part->rig->target_count; i++)
        reach = kith_vec3_add(reach,
                              kith_vec3_scale(part->rig->target_reach[i], fabsf(part->weights[i])));
    return reach;
}

// A skinned vertex is a mean of where its joints would each put it, so it lies in the box that is
// round all of theirs.
void kith_bound_part(kith_posed_part *part)
{
    const kith_mesh *mesh = part->node->mesh;
    kith_vec3 reach = morph_reach(part);
    if (!part->palette) {
        part->low = kith_vec3_subtract(mesh ? mesh->low : reach, reach);
        part->high = kith_vec3_add(mesh ? mesh->high : reach, reach);
        return;
    }
    part->low = (kith_vec3){INFINITY, INFINITY, INFINITY};
    part->high = kith_vec3_scale(part->low, -1);
    for (int i = 0; i < part->rig->joint_count; i++) {
        const kith_joint_box *box = &part->rig->joint_boxes[i];
        if (box->low.x > box->high.x) continue;
        const float *m = part->palette[i].m;
        kith_vec3 half = kith_vec3_scale(kith_vec3_subtract(box->high, box->low), 0.5F);
        kith_vec3 centre = kith_mat4_point(&part->palette[i], kith_vec3_add(box->low, half));
        half = kith_vec3_add(half, reach);
        kith_vec3 extent = {fabsf(m[0]) * half.x + fabsf(m[4]) * half.y + fabsf(m[8]) * half.z,
                            fabsf(m[1]) * half.x + fabsf(m[5]) * half.y + fabsf(m[9]) * half.z,
                            fabsf(m[2]) * half.x + fabsf(m[6]) * half.y + fabsf(m[10]) * half.z};
        kith_widen_box(&part->low, &part->high, kith_vec3_subtract(centre, extent));
        kith_widen_box(&part->low, &part->high, kith_vec3_add(centre, extent));
    }
}

static kith_mat4 blend_joints(const kith_mat4 *palette, const kith_part_rig *rig, int vertex)
{
    kith_mat4 sum = {{0}};
    for (int set = 0; set < KITH_INFLUENCE_SETS && rig->influences[set]; set++) {
        const kith_influence *influence = &rig->influences[set][vertex];
        for (int i = 0; i < 4; i++)
            for (int cell = 0; influence->weights[i] > 0 && cell < 16; cell++)
                sum.m[cell] += palette[influence->joints[i]].m[cell] * influence->weights[i];
    }
    return sum;
}

kith_vec3 kith_transform_normal(const kith_mat4 *matrix, kith_vec3 normal)
{
    const float *m = matrix->m;
    kith_vec3 x = {m[0], m[1], m[2]}, y = {m[4], m[5], m[6]}, z = {m[8], m[9], m[10]};
    kith_vec3 across_x = kith_vec3_cross(y, z);
    kith_vec3 turned =
        kith_vec3_add(kith_vec3_scale(across_x, normal.x),
                      kith_vec3_add(kith_vec3_scale(kith_vec3_cross(z, x), normal.y),
                                    kith_vec3_scale(kith_vec3_cross(x, y), normal.z)));
    return kith_vec3_dot(x, across_x) < 0 ? kith_vec3_scale(turned, -1) : turned;
}

kith_vec3 kith_deform_vertex(const kith_posed_part *part, int number, int vertex, kith_vec3 *normal)
{
    const kith_mesh_part *vertices = &part->node->mesh->parts[number];
    kith_vec3 position = vertices->positions[vertex];
    if (normal) *normal = vertices->normals[vertex];
    if (!part->rig) return position;

    const kith_part_rig *rig = &part->rig->parts[number];
    for (int i = 0; part->weights && i < part->rig->target_count; i++) {
        const kith_morph_target *target = &rig->targets[i];
        float weight = part->weights[i];
        if (weight != 0 && target->positions)
            position = kith_vec3_add(position, kith_vec3_scale(target->positions[vertex], weight));
        if (weight != 0 && normal && target->normals)
            *normal = kith_vec3_add(*normal, kith_vec3_scale(target->normals[vertex], weight));
    }
    if (part->palette) {
        kith_mat4 matrix = blend_joints(part->palette, rig, vertex);
        position = kith_mat4_point(&matrix, position);
        if (normal) *normal = kith_transform_normal(&matrix, *normal);
    }
    if (normal) *normal = kith_vec3_normalize(*normal);
    return position;
}

kith_tangent kith_deform_tangent(const kith_posed_part *part, int number, int vertex)
{
    kith_tangent tangent = part->node->mesh->parts[number].tangents[vertex];
    if (!part->palette) return tangent;
    kith_mat4 matrix = blend_joints(part->palette, &part->rig->parts[number], vertex);
    tangent.direction = kith_mat4_direction(&matrix, tangent.direction);
    return tangent;
}
