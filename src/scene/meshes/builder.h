// Collects the vertices and triangles of a generated mesh.
#ifndef KITH_SCENE_MESHES_BUILDER_H
#define KITH_SCENE_MESHES_BUILDER_H

#include "core/base/arena.h"

#include <kith/mesh.h>

// Empty when zeroed. Once memory has run out it takes nothing more, so check only at the end.
typedef struct kith_mesh_builder {
    const kith_allocator *allocator;
    KITH_ARRAY(kith_vec3) positions, normals;
    KITH_ARRAY(kith_vec2) uvs;
    KITH_ARRAY(uint32_t) indices;
    bool failed;
} kith_mesh_builder;

// `normal` may have any length.
void kith_add_vertex(kith_mesh_builder *builder, kith_vec3 position, kith_vec3 normal,
                     kith_vec2 uv);

// Leaves out a triangle with two corners in one place, as at the pole of a sphere.
void kith_add_triangle(kith_mesh_builder *builder, int a, int b, int c);

// Joins the last (rows + 1) * (columns + 1) vertices, which were added as a page is read: left to
// right and top to bottom, seen from the front.
void kith_join_grid(kith_mesh_builder *builder, int rows, int columns);

// Turns all that has been added so that y points along `direction`.
void kith_aim_mesh(kith_mesh_builder *builder, kith_vec3 direction);

// Turns all that has been added inside out, or with `keep_front` adds a copy that is.
void kith_add_back(kith_mesh_builder *builder, bool keep_front);

// Copies the result into `arena` as one part with no material, and frees the builder. False if
// memory ran out at any point.
bool kith_finish_mesh(kith_mesh_builder *builder, kith_arena *arena, kith_mesh *mesh);

// The cosine and sine of `step` out of `steps` of a turn. Quarter turns are exact, and going
// either way round meets the same points, so that seams close.
kith_vec2 kith_turn(int step, int steps);

// As kith_turn, of `arc` turns in all.
kith_vec2 kith_turn_through(int step, int steps, float arc);

// The normal of a surface after it is stretched along the axes by `scale`.
kith_vec3 kith_stretch_normal(kith_vec3 normal, kith_vec3 scale);

static inline float kith_share(int part, int whole)
{
    return (float)part / (float)whole;
}

static inline kith_vec3 kith_stretch(kith_vec3 point, kith_vec3 scale)
{
    return (kith_vec3){point.x * scale.x, point.y * scale.y, point.z * scale.z};
}

#endif
