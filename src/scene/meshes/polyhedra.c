#include "scene/meshes/polyhedra.h"

#include <math.h>

enum { MOST_CORNERS = 20, MOST_FACES = 20, MOST_SIDES = 5 };

static const float golden_ratio = 1.61803398875F;

typedef struct solid {
    kith_vec3 corners[MOST_CORNERS];
    int corner_count;
    float edge;
    int faces[MOST_FACES][MOST_SIDES]; // anticlockwise from outside
    int face_count, sides;
} solid;

// Adds (0, ±y, ±z), and the same with the axes taken in turn.
static void add_rectangles(solid *shape, float y, float z)
{
    for (int i = 0; i < (y == 0 ? 2 : 4); i++) {
        float a = i & 2 ? -y : y;
        float b = i & 1 ? -z : z;
        shape->corners[shape->corner_count++] = (kith_vec3){0, a, b};
        shape->corners[shape->corner_count++] = (kith_vec3){b, 0, a};
        shape->corners[shape->corner_count++] = (kith_vec3){a, b, 0};
    }
}

static void add_cube(solid *shape, bool every_other)
{
    for (int i = 0; i < 8; i++) {
        kith_vec3 corner = {i & 1 ? -1.0F : 1.0F, i & 2 ? -1.0F : 1.0F, i & 4 ? -1.0F : 1.0F};
        if (!every_other || corner.x * corner.y * corner.z > 0)
            shape->corners[shape->corner_count++] = corner;
    }
}

static bool adjacent(const solid *shape, int a, int b)
{
    return a != b && kith_vec3_distance(shape->corners[a], shape->corners[b]) < shape->edge * 1.01F;
}

static kith_vec3 facing(kith_vec3 a, kith_vec3 b, kith_vec3 c)
{
    return kith_vec3_cross(kith_vec3_subtract(b, a), kith_vec3_subtract(c, a));
}

// The corner after `a` and `b` on the face to their left: the whole solid lies behind the three.
static int next_corner(const solid *shape, int a, int b)
{
    const kith_vec3 *at = shape->corners;
    int best = -1;
    for (int c = 0; c < shape->corner_count; c++)
        if (c != a && adjacent(shape, b, c) &&
            (best < 0 ||
             kith_vec3_dot(facing(at[a], at[b], at[best]), kith_vec3_subtract(at[c], at[a])) > 0))
            best = c;
    return best;
}

// Keeps the face only when starting from its lowest corner, so that each is found once.
static void trace_face(solid *shape, int a, int b)
{
    int face[MOST_SIDES] = {a, b};
    for (int i = 2; i < shape->sides; i++) {
        face[i] = next_corner(shape, face[i - 2], face[i - 1]);
        if (face[i] < a) return;
    }
    kith_copy_bytes(shape->faces[shape->face_count++], face, sizeof face);
}

static solid make_solid(kith_polyhedron type)
{
    solid shape = {.edge = INFINITY, .sides = type == KITH_DODECAHEDRON ? 5 : 3};
    if (type == KITH_OCTAHEDRON) add_rectangles(&shape, 0, 1);
    if (type == KITH_ICOSAHEDRON) add_rectangles(&shape, 1, golden_ratio);
    if (type == KITH_DODECAHEDRON) add_rectangles(&shape, 1 / golden_ratio, golden_ratio);
    if (type == KITH_DODECAHEDRON || type == KITH_TETRAHEDRON)
        add_cube(&shape, type == KITH_TETRAHEDRON);

    for (int i = 1; i < shape.corner_count; i++)
        shape.edge = fminf(shape.edge, kith_vec3_distance(shape.corners[0], shape.corners[i]));
    for (int a = 0; a < shape.corner_count; a++)
        for (int b = a + 1; b < shape.corner_count; b++)
            if (adjacent(&shape, a, b)) trace_face(&shape, a, b);
    return shape;
}

// Turns the first edge to run from the z axis towards x, with its middle 1 from the centre.
static void stand_up(solid *shape)
{
    kith_vec3 top = shape->corners[shape->faces[0][0]];
    kith_vec3 neighbor = shape->corners[shape->faces[0][1]];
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

void kith_build_polyhedron(kith_mesh_builder *builder, kith_polyhedron type, kith_vec3 size)
{
    solid shape = make_solid(type);
    stand_up(&shape);
    const kith_vec3 *at = shape.corners;
    for (int i = 0; i < shape.face_count; i++) {
        const int *face = shape.faces[i];
        kith_vec3 normal = kith_stretch_normal(facing(at[face[0]], at[face[1]], at[face[2]]), size);
        int first = builder->positions.count;
        for (int side = 0; side < shape.sides; side++) {
            kith_vec2 turn = kith_turn(side, shape.sides);
            kith_add_vertex(builder, kith_stretch(at[face[side]], size), normal,
                            (kith_vec2){(1 - turn.y) / 2, (1 - turn.x) / 2});
            if (side >= 2) kith_add_triangle(builder, first, first + side - 1, first + side);
        }
    }
}

// Faces that share an edge add the same two terms along it, and so agree to the bit.
static kith_vec3 on_sphere(const solid *shape, const int *face, int parts, int row, int column)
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

static void add_facet(kith_mesh_builder *builder, const kith_vec3 at[3], kith_vec3 radius,
                      bool flat)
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
    solid shape = make_solid(KITH_ICOSAHEDRON);
    for (int i = 0; i < shape.face_count; i++) {
        const int *face = shape.faces[i];
        for (int row = 0; row < subdivisions; row++) {
            for (int column = 0; column <= row; column++) {
                kith_vec3 top = on_sphere(&shape, face, subdivisions, row, column);
                kith_vec3 left = on_sphere(&shape, face, subdivisions, row + 1, column);
                kith_vec3 right = on_sphere(&shape, face, subdivisions, row + 1, column + 1);
                add_facet(builder, (kith_vec3[]){top, left, right}, radius, flat);
                if (column == row) continue;
                kith_vec3 next = on_sphere(&shape, face, subdivisions, row, column + 1);
                add_facet(builder, (kith_vec3[]){top, right, next}, radius, flat);
            }
        }
    }
}
