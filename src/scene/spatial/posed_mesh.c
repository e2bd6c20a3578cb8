#include "scene/spatial/posed_mesh.h"

#include "core/base/arena.h"

static bool deform_part(kith_arena *arena, const kith_posed_part *posed, int number,
                        kith_mesh_part *part)
{
    int count = part->vertex_count;
    kith_vec3 *positions = KITH_NEW(arena, kith_vec3, count);
    kith_vec3 *normals = part->normals ? KITH_NEW(arena, kith_vec3, count) : NULL;
    kith_tangent *tangents = part->tangents ? KITH_NEW(arena, kith_tangent, count) : NULL;
    if (!positions || (part->normals && !normals) || (part->tangents && !tangents)) return false;
    for (int i = 0; i < count; i++) {
        positions[i] = kith_deform_vertex(posed, number, i, normals ? &normals[i] : NULL);
        if (tangents) tangents[i] = kith_deform_tangent(posed, number, i);
    }
    part->positions = positions;
    part->normals = normals;
    part->tangents = tangents;
    return true;
}

const kith_mesh *kith_deform_mesh(kith_arena *arena, const kith_posed_part *posed)
{
    const kith_mesh *rest = posed->node->mesh;
    kith_mesh *mesh = kith_arena_copy(arena, rest, sizeof *rest);
    kith_mesh_part *parts =
        kith_arena_copy(arena, rest->parts, sizeof *parts * (size_t)rest->part_count);
    if (!mesh || !parts) return NULL;
    for (int i = 0; i < rest->part_count; i++)
        if (!deform_part(arena, posed, i, &parts[i])) return NULL;
    mesh->parts = parts;
    mesh->low = posed->low;
    mesh->high = posed->high;
    return mesh;
}

bool kith_sweep_deformed(const kith_posed_part *posed, kith_point_list *scratch, kith_sweep sweep,
                         kith_mesh_hit *hit)
{
    const kith_mesh *mesh = posed->node->mesh;
    bool found = false;
    for (int number = 0; number < mesh->part_count; number++) {
        const kith_mesh_part *part = &mesh->parts[number];
        KITH_ASSERT(part->vertex_count <= scratch->capacity);
        for (int i = 0; i < part->vertex_count; i++)
            scratch->items[i] =
                kith_mat4_point(&posed->matrix, kith_deform_vertex(posed, number, i, NULL));
        for (int triangle = 0; triangle < part->triangle_count; triangle++) {
            kith_vec3 corners[3];
            kith_triangle_hit where;
            for (int i = 0; i < 3; i++)
                corners[i] = scratch->items[part->indices[3 * triangle + i]];
            if (!kith_sweep_triangle(&sweep, corners, &where) ||
                (found && where.distance >= sweep.length))
                continue;
            *hit = (kith_mesh_hit){where, part, triangle};
            sweep.length = where.distance;
            found = true;
        }
    }
    return found;
}
