#include "scene/meshes/polyhedra.h"

#include <math.h>

static const float golden_ratio = 1.61803398875F;

// Adds (0, ±y, ±z), and the same with the axes taken in turn.
static void add_rectangles(kith_solid *shape, float y, float z)
{
    for (int i = 0; i < (y == 0 ? 2 : 4); i++) {
        float a = i & 2 ? -y : y;
        float b = i & 1 ? -z : z;
        shape->corners[shape->corner_count++] = (kith_vec3){0, a, b};
        shape->corners[shape->corner_count++] = (kith_vec3){b, 0, a};
        shape->corners[shape->corner_count++] = (kith_vec3){a, b, 0};
    }
}

static void add_cube(kith_solid *shape, bool every_other)
{
    for (int i = 0; i < 8; i++) {
        kith_vec3 corner = {i & 1 ? -1.0F : 1.0F, i & 2 ? -1.0F : 1.0F, i & 4 ? -1.0F : 1.0F};
        if (!every_other || corner.x * corner.y * corner.z > 0)
            shape->corners[shape->corner_count++] = corner;
    }
}

// A regular polygon about the y axis, with edges of 1 and its first corner along x, or half a side
// on. Returns its radius.
static float add_ring(kith_solid *shape, int sides, float y, bool offset)
{
    float radius = 0.5F / kith_turn(1, 2 * sides).y;
    for (int i = 0; i < sides; i++) {
        kith_vec2 turn = kith_turn(2 * i + offset, 2 * sides);
        shape->corners[shape->corner_count++] = (kith_vec3){radius * turn.x, y, radius * turn.y};
    }
    return radius;
}

// A polygon or a prism, with a pyramid on as many of its ends as `tips` says.
static void add_stack(kith_solid *shape, int sides, bool prism, int tips)
{
    float half = prism ? 0.5F : 0;
    float radius = add_ring(shape, sides, half, false);
    if (prism) add_ring(shape, sides, -half, false);
    for (int i = 0; i < tips; i++) {
        float tip = half + sqrtf(1 - radius * radius);
        shape->corners[shape->corner_count++] = (kith_vec3){0, i ? -tip : tip, 0};
    }
}

static void add_cupola(kith_solid *shape)
{
    add_ring(shape, 5, sqrtf((5 - sqrtf(5)) / 10), false);
    add_ring(shape, 10, 0, true);
    add_ring(shape, 10, -1, true);
}

static void add_rhombicuboctahedron(kith_solid *shape)
{
    for (int i = 0; i < 24; i++) {
        float at[3] = {i & 1 ? -1.0F : 1.0F, i & 2 ? -1.0F : 1.0F, i & 4 ? -1.0F : 1.0F};
        at[i / 8] *= 1 + sqrtf(2);
        shape->corners[shape->corner_count++] = (kith_vec3){at[0], at[1], at[2]};
    }
}

static void add_corners(kith_solid *shape, kith_polyhedron type)
{
    switch (type) {
    case KITH_TETRAHEDRON: add_cube(shape, true); break;
    case KITH_OCTAHEDRON: add_rectangles(shape, 0, 1); break;
    case KITH_DODECAHEDRON:
        add_rectangles(shape, 1 / golden_ratio, golden_ratio);
        add_cube(shape, false);
        break;
    case KITH_ICOSAHEDRON: add_rectangles(shape, 1, golden_ratio); break;
    case KITH_RHOMBICUBOCTAHEDRON: add_rhombicuboctahedron(shape); break;
    case KITH_TRIANGULAR_PRISM: add_stack(shape, 3, true, 0); break;
    case KITH_PENTAGONAL_PRISM: add_stack(shape, 5, true, 0); break;
    case KITH_HEXAGONAL_PRISM: add_stack(shape, 6, true, 0); break;
    case KITH_SQUARE_PYRAMID: add_stack(shape, 4, false, 1); break;
    case KITH_PENTAGONAL_PYRAMID: add_stack(shape, 5, false, 1); break;
    case KITH_TRIANGULAR_DIPYRAMID: add_stack(shape, 3, false, 2); break;
    case KITH_PENTAGONAL_DIPYRAMID: add_stack(shape, 5, false, 2); break;
    case KITH_ELONGATED_SQUARE_DIPYRAMID: add_stack(shape, 4, true, 2); break;
    case KITH_ELONGATED_PENTAGONAL_DIPYRAMID: add_stack(shape, 5, true, 2); break;
    case KITH_ELONGATED_PENTAGONAL_CUPOLA: add_cupola(shape); break;
    }
}

bool kith_corners_adjacent(const kith_solid *shape, int a, int b)
{
    return a != b && kith_vec3_distance(shape->corners[a], shape->corners[b]) < shape->edge * 1.01F;
}

static kith_vec3 facing(kith_vec3 a, kith_vec3 b, kith_vec3 c)
{
    return kith_vec3_cross(kith_vec3_subtract(b, a), kith_vec3_subtract(c, a));
}

// The corner after `a` and `b` on the face to their left: the whole solid lies behind the three.
static int next_corner(const kith_solid *shape, int a, int b)
{
    const kith_vec3 *at = shape->corners;
    int best = -1;
    for (int c = 0; c < shape->corner_count; c++)
        if (c != a && kith_corners_adjacent(shape, b, c) &&
            (best < 0 ||
             kith_vec3_dot(facing(at[a], at[b], at[best]), kith_vec3_subtract(at[c], at[a])) > 0))
            best = c;
    return best;
}

// Keeps the face only when starting from its lowest corner, so that each is found once.
static void trace_face(kith_solid *shape, int a, int b)
{
    int face[KITH_SOLID_SIDES] = {a, b}, sides = 2;
    for (int next; (next = next_corner(shape, face[sides - 2], face[sides - 1])) != a;) {
        if (next < a) return;
        KITH_ASSERT(sides < KITH_SOLID_SIDES);
        face[sides++] = next;
    }
    shape->sides[shape->face_count] = sides;
    kith_copy_bytes(shape->faces[shape->face_count++], face, sizeof face);
}

kith_solid kith_make_solid(kith_polyhedron type)
{
    kith_solid shape = {.edge = INFINITY};
    add_corners(&shape, type);
    for (int i = 1; i < shape.corner_count; i++)
        shape.edge = fminf(shape.edge, kith_vec3_distance(shape.corners[0], shape.corners[i]));
    for (int a = 0; a < shape.corner_count; a++)
        for (int b = a + 1; b < shape.corner_count; b++)
            if (kith_corners_adjacent(&shape, a, b)) trace_face(&shape, a, b);
    return shape;
}

// Turns an edge to run from the z axis towards x, with its middle 1 from the centre.
static void stand_up(kith_solid *shape, int from, int to)
{
    kith_vec3 top = shape->corners[from];
    kith_vec3 neighbor = shape->corners[to];
    float scale = 2 / kith_vec3_length(kith_vec3_add(top, neighbor));
    kith_vec3 z = kith_vec3_normalize(top);
    kith_vec3 y = kith_vec3_normalize(kith_vec3_cross(top, neighbor));
    kith_vec3 x = kith_vec3_cross(y, z);
    for (int i = 0; i < shape->corner_count; i++) {
        kith_vec3 corner = kith_vec3_scale(shape->corners[i], scale);
        shape->corners[i] = (kith_vec3){kith_vec3_dot(corner, x), kith_vec3_dot(corner, y),
                                        kith_vec3_dot(corner, z)};
    }
}

// Babylon.js has the Johnson solids at odd angles, and their corners 1 from their mean by root mean
// square. These are where each one's axis and first corner point.
static void tilt(kith_solid *shape, kith_polyhedron type)
{
    static const kith_vec3 ways[][2] = {
        {{-0.0939F, -0.6071F, 0.5378F}, {-0.7297F, 0.6701F, 0.3192F}},
        {{-0.2663F, -0.0138F, -0.4777F}, {-0.8688F, -0.1F, 0.6126F}},
        {{-0.1878F, 0.9759F, -0.664F}, {-0.6104F, 0.244F, 0.5312F}},
        {{-0.1252F, -0.3957F, -0.5401F}, {-1.0288F, 0.392F, -0.0488F}},
        {{-0.4043F, 1.2129F, 0}, {-0.6699F, 0.3349F, -0.5296F}},
        {{-0.3265F, 0.9796F, 0}, {-0.9318F, 0.22F, -0.2646F}},
        {{-1.3738F, -1.0485F, 1.8625F}, {-0.7103F, -0.1569F, 0.0809F}},
    };
    kith_vec3 y = kith_vec3_normalize(ways[type - KITH_SQUARE_PYRAMID][0]);
    kith_vec3 z = kith_vec3_normalize(kith_vec3_cross(ways[type - KITH_SQUARE_PYRAMID][1], y));
    kith_vec3 x = kith_vec3_cross(y, z);
    float count = (float)shape->corner_count, height = 0, squares = 0;
    for (int i = 0; i < shape->corner_count; i++) {
        height += shape->corners[i].y / count;
        squares += kith_vec3_dot(shape->corners[i], shape->corners[i]) / count;
    }
    for (int i = 0; i < shape->corner_count; i++) {
        kith_vec3 at = shape->corners[i];
        at = kith_vec3_add(kith_vec3_add(kith_vec3_scale(x, at.x), kith_vec3_scale(z, at.z)),
                           kith_vec3_scale(y, at.y - height));
        shape->corners[i] = kith_vec3_scale(at, 1 / sqrtf(squares - height * height));
    }
}

void kith_add_polygon(kith_mesh_builder *builder, const kith_vec3 *corners, int count,
                      kith_vec3 size, bool flat)
{
    kith_vec3 normal = facing(corners[0], corners[1], corners[2]);
    int first = builder->positions.count;
    for (int side = 0; side < count; side++) {
        kith_vec2 turn = kith_turn(side, count);
        kith_add_vertex(builder, kith_stretch(corners[side], size),
                        kith_stretch_normal(flat ? normal : corners[side], size),
                        (kith_vec2){(1 - turn.y) / 2, (1 - turn.x) / 2});
        if (side >= 2) kith_add_triangle(builder, first, first + side - 1, first + side);
    }
}

void kith_build_polyhedron(kith_mesh_builder *builder, kith_polyhedron type, kith_vec3 size,
                           bool flat)
{
    kith_solid shape = kith_make_solid(type);
    if (type <= KITH_ICOSAHEDRON)
        stand_up(&shape, shape.faces[0][0], shape.faces[0][1]);
    else if (type == KITH_RHOMBICUBOCTAHEDRON)
        stand_up(&shape, 0, 2);
    else if (type <= KITH_HEXAGONAL_PRISM)
        stand_up(&shape, 0, 1);
    else
        tilt(&shape, type);
    for (int i = 0; i < shape.face_count; i++) {
        kith_vec3 corners[KITH_SOLID_SIDES] = {{0}};
        for (int side = 0; side < shape.sides[i]; side++)
            corners[side] = shape.corners[shape.faces[i][side]];
        kith_add_polygon(builder, corners, shape.sides[i], size, flat);
    }
}

// Faces that share an edge add the same two terms along it, and so agree to the bit.
static kith_vec3 on_sphere(const kith_solid *shape, const int *face, int parts, int row, int column)
{
    kith_vec3 a = kith_vec3_scale(shape->corners[face[0]], (float)(parts - row));
    kith_vec3 b = kith_vec3_scale(shape->corners[face[1]], (float)(row - column));
    kith_vec3 c = kith_vec3_scale(shape->corners[face[2]], (float)column);
    return kith_vec3_normalize(kith_vec3_add(kith_vec3_add(a, b), c));
}

// Measured from the triangle's middle, so that one across the seam does not span the texture.
static kith_vec2 globe_uv(kith_vec3 point, kith_vec3 middle)
{
    float middle_u = kith_atan2(-middle.x, -middle.z) / (2 * KITH_PI) + 0.5F;
    float across = middle.z * point.x - middle.x * point.z;
    float along = middle.x * point.x + middle.z * point.z;
    float offset = across == 0 && along == 0 ? 0 : kith_atan2(across, along) / (2 * KITH_PI);
    return (kith_vec2){middle_u + offset, kith_acos(point.y) / KITH_PI};
}

void kith_add_facet(kith_mesh_builder *builder, const kith_vec3 at[3], kith_vec3 radius, bool flat)
{
    kith_vec3 middle = kith_vec3_add(kith_vec3_add(at[0], at[1]), at[2]);
    int first = builder->positions.count;
    for (int i = 0; i < 3; i++)
        kith_add_vertex(builder, kith_stretch(at[i], radius),
                        kith_stretch_normal(flat ? facing(at[0], at[1], at[2]) : at[i], radius),
                        globe_uv(at[i], middle));
    kith_add_triangle(builder, first, first + 1, first + 2);
}

void kith_build_icosphere(kith_mesh_builder *builder, kith_vec3 radius, int subdivisions, bool flat)
{
    kith_solid shape = kith_make_solid(KITH_ICOSAHEDRON);
    for (int i = 0; i < shape.face_count; i++) {
        const int *face = shape.faces[i];
        for (int row = 0; row < subdivisions; row++) {
            for (int column = 0; column <= row; column++) {
                kith_vec3 top = on_sphere(&shape, face, subdivisions, row, column);
                kith_vec3 left = on_sphere(&shape, face, subdivisions, row + 1, column);
                kith_vec3 right = on_sphere(&shape, face, subdivisions, row + 1, column + 1);
                kith_add_facet(builder, (kith_vec3[]){top, left, right}, radius, flat);
                if (column == row) continue;
                kith_vec3 next = on_sphere(&shape, face, subdivisions, row, column + 1);
                kith_add_facet(builder, (kith_vec3[]){top, right, next}, radius, flat);
            }
        }
    }
}
