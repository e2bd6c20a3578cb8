#include "scene/meshes/builder.h"

#include <math.h>

void kith_add_vertex(kith_mesh_builder *builder, kith_vec3 position, kith_vec3 normal, kith_vec2 uv)
{
    const kith_allocator *allocator = builder->allocator;
    builder->failed = builder->failed || !KITH_PUSH(allocator, &builder->positions, position) ||
                      !KITH_PUSH(allocator, &builder->normals, kith_vec3_normalize(normal)) ||
                      !KITH_PUSH(allocator, &builder->uvs, uv);
}

static bool coincide(kith_vec3 a, kith_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

void kith_add_triangle(kith_mesh_builder *builder, int a, int b, int c)
{
    if (builder->failed) return;
    const kith_vec3 *at = builder->positions.items;
    if (coincide(at[a], at[b]) || coincide(at[b], at[c]) || coincide(at[c], at[a])) return;
    const int corners[] = {a, b, c};
    for (int i = 0; i < 3 && !builder->failed; i++)
        builder->failed = !KITH_PUSH(builder->allocator, &builder->indices, (uint32_t)corners[i]);
}

void kith_join_grid(kith_mesh_builder *builder, int rows, int columns)
{
    int first = builder->positions.count - (rows + 1) * (columns + 1);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            int above = first + row * (columns + 1) + column;
            int below = above + columns + 1;
            kith_add_triangle(builder, above, below, below + 1);
            kith_add_triangle(builder, above, below + 1, above + 1);
        }
    }
}

void kith_aim_mesh(kith_mesh_builder *builder, kith_vec3 direction)
{
    direction = kith_vec3_normalize(direction);
    if (builder->failed || direction.y == 1) return;
    kith_quat turn =
        direction.y == -1
            ? (kith_quat){1, 0, 0, 0}
            : kith_quat_normalize((kith_quat){direction.z, 0, -direction.x, 1 + direction.y});
    for (int i = 0; i < builder->positions.count; i++) {
        builder->positions.items[i] = kith_quat_rotate(turn, builder->positions.items[i]);
        builder->normals.items[i] = kith_quat_rotate(turn, builder->normals.items[i]);
    }
}

void kith_add_back(kith_mesh_builder *builder, bool keep_front)
{
    int vertices = keep_front ? builder->positions.count : 0;
    int indices = keep_front ? builder->indices.count : 0;
    for (int i = 0; i < vertices && !builder->failed; i++)
        kith_add_vertex(builder, builder->positions.items[i], builder->normals.items[i],
                        builder->uvs.items[i]);
    for (int i = 0; i < indices; i += 3) {
        const uint32_t *corners = &builder->indices.items[i];
        kith_add_triangle(builder, vertices + (int)corners[0], vertices + (int)corners[1],
                          vertices + (int)corners[2]);
    }
    if (builder->failed) return;
    for (int i = vertices; i < builder->normals.count; i++)
        builder->normals.items[i] = kith_vec3_scale(builder->normals.items[i], -1);
    for (int i = indices; i < builder->indices.count; i += 3) {
        uint32_t *corners = &builder->indices.items[i];
        uint32_t second = corners[1];
        corners[1] = corners[2];
        corners[2] = second;
    }
}

static void measure(const kith_mesh_part *part, kith_mesh *mesh)
{
    kith_vec3 low = part->positions[0];
    kith_vec3 high = low;
    for (int i = 1; i < part->vertex_count; i++) {
        kith_vec3 at = part->positions[i];
        low = (kith_vec3){fminf(low.x, at.x), fminf(low.y, at.y), fminf(low.z, at.z)};
        high = (kith_vec3){fmaxf(high.x, at.x), fmaxf(high.y, at.y), fmaxf(high.z, at.z)};
    }
    mesh->low = low;
    mesh->high = high;
}

static bool keep(const kith_mesh_builder *builder, kith_arena *arena, kith_mesh *mesh)
{
    size_t points = (size_t)builder->positions.count * sizeof(kith_vec3);
    size_t uvs = (size_t)builder->uvs.count * sizeof(kith_vec2);
    size_t indices = (size_t)builder->indices.count * sizeof(uint32_t);
    enum { PADDING = 64 };
    if (!kith_arena_reserve(arena, sizeof(kith_mesh_part) + 2 * points + uvs + indices + PADDING))
        return false;
    kith_mesh_part *part = KITH_NEW(arena, kith_mesh_part, 1);
    *part = (kith_mesh_part){
        .positions = kith_arena_copy(arena, builder->positions.items, points),
        .normals = kith_arena_copy(arena, builder->normals.items, points),
        .uvs = kith_arena_copy(arena, builder->uvs.items, uvs),
        .vertex_count = builder->positions.count,
        .indices = kith_arena_copy(arena, builder->indices.items, indices),
        .triangle_count = builder->indices.count / 3,
    };
    *mesh = (kith_mesh){.name = "", .parts = part, .part_count = 1};
    measure(part, mesh);
    return true;
}

bool kith_finish_mesh(kith_mesh_builder *builder, kith_arena *arena, kith_mesh *mesh)
{
    bool kept = !builder->failed && keep(builder, arena, mesh);
    kith_free(builder->allocator, builder->positions.items);
    kith_free(builder->allocator, builder->normals.items);
    kith_free(builder->allocator, builder->uvs.items);
    kith_free(builder->allocator, builder->indices.items);
    return kept;
}

kith_vec2 kith_turn(int step, int steps)
{
    step %= steps;
    bool mirrored = 2 * step > steps;
    int fourfold = 4 * (mirrored ? steps - step : step);
    float angle = KITH_PI / 2 * (float)(fourfold % steps) / (float)steps;
    kith_vec2 point = {kith_cos(angle), kith_sin(angle)};
    for (int quarter = 0; quarter < fourfold / steps; quarter++)
        point = (kith_vec2){-point.y, point.x};
    return (kith_vec2){point.x, mirrored ? -point.y : point.y};
}

kith_vec2 kith_turn_through(int step, int steps, float arc)
{
    if (arc == 1 || arc == 0.5F || arc == 0.25F) return kith_turn(step, steps * (int)(1 / arc));
    float angle = 2 * KITH_PI * arc * kith_share(step, steps);
    return (kith_vec2){kith_cos(angle), kith_sin(angle)};
}

kith_vec3 kith_stretch_normal(kith_vec3 normal, kith_vec3 scale)
{
    float least = fminf(scale.x, fminf(scale.y, scale.z));
    if (least == 0) return normal;
    return kith_stretch(normal, (kith_vec3){least / scale.x, least / scale.y, least / scale.z});
}
