#include "view/shapes.h"

enum { MEADOW_CELLS = 16 };

static const kith_material plain = {.color = {1, 1, 1}, .alpha = 1, .roughness = 1};

typedef struct draft {
    kith_vec3 *positions;
    uint32_t *indices;
    kith_mesh_part *part;
} draft;

// A grid of `columns` by `rows` quads, whose corners the caller then places.
static draft begin_mesh(painter *brush, kith_mesh *mesh, int columns, int rows, float half_side)
{
    int vertices = (columns + 1) * (rows + 1);
    draft made = {need(kith_arena_allocate(brush->arena, sizeof(kith_vec3) * (size_t)vertices)),
                  need(kith_arena_allocate(brush->arena, sizeof(uint32_t[6]) * (size_t)vertices)),
                  need(kith_arena_allocate(brush->arena, sizeof(kith_mesh_part)))};
    for (int i = 0; i < columns * rows; i++) {
        uint32_t low = (uint32_t)(i + i / columns), high = low + (uint32_t)columns + 1;
        memcpy(made.indices + (ptrdiff_t)6 * i,
               (const uint32_t[]){low, high, low + 1, low + 1, high, high + 1},
               sizeof(uint32_t[6]));
    }
    *made.part = (kith_mesh_part){.positions = made.positions,
                                  .vertex_count = vertices,
                                  .indices = made.indices,
                                  .triangle_count = 2 * columns * rows,
                                  .material = &plain};
    *mesh = (kith_mesh){.name = "shape",
                        .parts = made.part,
                        .part_count = 1,
                        .low = {-half_side, -0.5F, -half_side},
                        .high = {half_side, 0.5F, half_side}};
    return made;
}

// Revolves an outline of radii and heights, from the bottom up, about y.
static kith_vec3 *lathe(painter *brush, shape form, int sides, const kith_vec2 *outline, int count)
{
    draft made = begin_mesh(brush, &brush->shapes[form], sides, count - 1, 0.5F);
    for (int ring = 0; ring < count; ring++) {
        for (int side = 0; side <= sides; side++) {
            float angle = ((float)(side % sides) + 0.5F) * 2 * KITH_PI / (float)sides;
            made.positions[ring * (sides + 1) + side] = (kith_vec3){
                cosf(angle) * outline[ring].x, outline[ring].y, sinf(angle) * outline[ring].x};
        }
    }
    return made.positions;
}

static void make_meadow(painter *brush)
{
    draft made = begin_mesh(brush, &brush->meadow, MEADOW_CELLS, MEADOW_CELLS, MEADOW_SIDE / 2);
    kith_color *colors =
        need(kith_arena_allocate(brush->arena, sizeof *colors * (size_t)made.part->vertex_count));
    static const uint32_t greens[] = {0x5f8f3e, 0x6a9a42, 0x568538, 0x769c46, 0x628c3a};
    for (int i = 0; i < made.part->vertex_count; i++) {
        int column = i % (MEADOW_CELLS + 1), row = i / (MEADOW_CELLS + 1);
        made.positions[i] = (kith_vec3){((float)column / MEADOW_CELLS - 0.5F) * MEADOW_SIDE, 0,
                                        ((float)row / MEADOW_CELLS - 0.5F) * MEADOW_SIDE};
        float pick = scatter(column % MEADOW_CELLS, row % MEADOW_CELLS) * COUNT_OF(greens);
        colors[i] = linear_color(greens[(int)pick], 1);
    }
    made.part->colors = colors;
}

void make_shapes(painter *brush)
{
    static const kith_vec2 square[] = {{0, -0.5F}, {0.70711F, -0.5F}, {0.70711F, 0.5F}, {0, 0.5F}};
    static const kith_vec2 round[] = {{0, -0.5F}, {0.5F, -0.5F}, {0.5F, 0.5F}, {0, 0.5F}};
    static const kith_vec2 cone[] = {{0, -0.5F}, {0.5F, -0.5F}, {0, 0.5F}};
    static const kith_vec2 ball[] = {
        {0, -0.5F}, {0.36F, -0.35F}, {0.5F, 0}, {0.36F, 0.35F}, {0, 0.5F}};
    static const kith_vec2 gem[] = {{0, -0.5F}, {0.5F, 0}, {0, 0.5F}};
    static const kith_vec2 disc[] = {{0.5F, 0.5F}, {0, 0.5F}};
    lathe(brush, BOX, 4, square, COUNT_OF(square));
    lathe(brush, POST, 7, round, COUNT_OF(round));
    lathe(brush, CONE, 7, cone, COUNT_OF(cone));
    lathe(brush, BALL, 7, ball, COUNT_OF(ball));
    lathe(brush, GEM, 5, gem, COUNT_OF(gem));
    lathe(brush, DISC, 12, disc, COUNT_OF(disc));
    kith_vec3 *roof = lathe(brush, ROOF, 4, square, COUNT_OF(square));
    for (int i = 0; i < brush->shapes[ROOF].parts->vertex_count; i++)
        if (roof[i].y > 0) roof[i].z = 0;
    make_meadow(brush);
}

kith_color linear_color(uint32_t color, float brightness)
{
    float red = (float)(color >> 16U & 255U) / 255, green = (float)(color >> 8U & 255U) / 255;
    float blue = (float)(color & 255U) / 255;
    return (kith_color){red * red * brightness, green * green * brightness,
                        blue * blue * brightness};
}

float scatter(int a, int b)
{
    uint32_t bits = (uint32_t)a * 0x9e3779b1U ^ ((uint32_t)b + 77) * 0x85ebca77U;
    bits = (bits ^ bits >> 15U) * 0x2c1b3c6dU;
    return (float)((bits ^ bits >> 13U) & 0xffffU) / 0x10000;
}

static kith_mat4 placed(kith_vec3 position, kith_vec3 axis, float angle, kith_vec3 size)
{
    return kith_mat4_from_transform(
        (kith_transform){position, kith_quat_from_axis_angle(axis, angle), size});
}

kith_mat4 frame_at(kith_vec3 position, float yaw, float scale)
{
    return placed(position, (kith_vec3){0, 1, 0}, yaw, (kith_vec3){scale, scale, scale});
}

kith_mat4 joint(const kith_mat4 *frame, kith_vec3 offset, float pitch)
{
    kith_mat4 local = placed(offset, (kith_vec3){1, 0, 0}, pitch, (kith_vec3){1, 1, 1});
    return kith_mat4_multiply(frame, &local);
}

void draw_piece(painter *brush, const kith_mat4 *frame, piece part)
{
    kith_mat4 local = placed(part.centre, (kith_vec3){0, 0, 1}, part.tilt, part.size);
    kith_mat4 world = kith_mat4_multiply(frame, &local);
    kith_look look = kith_default_look();
    look.tint = linear_color(part.color, 1);
    look.glow = brush->flash > 0 ? linear_color(0xff7050, brush->flash)
                                 : linear_color(part.color, part.glow);
    look.opacity = brush->opacity;
    kith_app_draw_mesh(brush->app, &brush->shapes[part.form], &world, &look);
}

void draw_pieces(painter *brush, const kith_mat4 *frame, const piece *parts)
{
    for (; parts->size.x > 0; parts++) draw_piece(brush, frame, *parts);
}
