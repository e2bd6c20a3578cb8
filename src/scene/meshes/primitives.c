#include "scene/meshes/primitives.h"

#include "scene/meshes/builder.h"
#include "scene/meshes/faces.h"
#include "scene/meshes/geodesic.h"
#include "scene/meshes/polyhedra.h"

static const kith_vec3 unstretched = {1, 1, 1};

static void add_disc(kith_mesh_builder *builder, kith_face side, kith_vec3 centre, float radius,
                     int sides, float arc)
{
    kith_vec3 normal = kith_vec3_cross(side.down, side.right);
    int first = builder->positions.count;
    kith_add_vertex(builder, centre, normal, (kith_vec2){0.5F, 0.5F});
    for (int i = 0; i <= sides; i++) {
        kith_vec2 turn = kith_turn_through(i, sides, arc);
        kith_vec3 offset = kith_vec3_add(kith_vec3_scale(side.right, radius * turn.x),
                                         kith_vec3_scale(side.down, radius * -turn.y));
        kith_add_vertex(builder, kith_vec3_add(centre, offset), normal,
                        (kith_vec2){(1 + turn.x) / 2, (1 - turn.y) / 2});
        if (i > 0) kith_add_triangle(builder, first, first + i, first + i + 1);
    }
}

// The way out from the y axis. A whole turn starts along z, and an arc along x.
static kith_vec3 outwards(int column, int columns, float arc)
{
    kith_vec2 turn = kith_turn_through(column, columns, arc);
    return arc == 1 ? (kith_vec3){turn.y, 0, turn.x} : (kith_vec3){turn.x, 0, -turn.y};
}

// The flat end of something that is turned about the y axis. Seen from below, it turns the other
// way.
static void add_cap(kith_mesh_builder *builder, bool upper, float y, float radius, int columns,
                    float arc)
{
    kith_vec3 right = outwards(upper ? 0 : columns, columns, arc);
    kith_vec3 down = upper ? (kith_vec3){-right.z, 0, right.x} : (kith_vec3){right.z, 0, -right.x};
    add_disc(builder, (kith_face){right, down}, (kith_vec3){0, y, 0}, radius, columns, arc);
}

// A point of an outline that is turned about the y axis.
typedef struct ring {
    float radius, y;
    kith_vec2 normal; // outwards, and up
    float v;
} ring;

static void add_ring(kith_mesh_builder *builder, ring at, int columns, float arc, kith_vec3 scale)
{
    for (int column = 0; column <= columns; column++) {
        kith_vec3 out = outwards(column, columns, arc);
        kith_vec3 point = {at.radius * out.x, at.y, at.radius * out.z};
        kith_vec3 normal = {at.normal.x * out.x, at.normal.y, at.normal.x * out.z};
        kith_add_vertex(builder, kith_stretch(point, scale), kith_stretch_normal(normal, scale),
                        (kith_vec2){kith_share(column, columns), at.v});
    }
}

// A point of a circle in the outline, `turn` down from its top.
static ring on_circle(kith_vec2 centre, float radius, kith_vec2 turn, float v)
{
    return (ring){centre.x + radius * turn.y, centre.y + radius * turn.x, {turn.y, turn.x}, v};
}

static void add_globe(kith_mesh_builder *builder, int rows, float arc, float slice,
                      kith_vec3 diameter)
{
    for (int row = 0; row <= rows; row++)
        add_ring(builder,
                 on_circle((kith_vec2){0, 0}, 0.5F, kith_turn_through(row, rows, slice / 2),
                           kith_share(row, rows)),
                 2 * rows, arc, diameter);
    kith_join_grid(builder, rows, 2 * rows);
}

static void build_sphere(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    add_globe(builder, config->as.sphere.segments + 2, config->as.sphere.arc,
              config->as.sphere.slice, config->as.sphere.diameter);
}

static void build_hemisphere(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    int rows = config->as.hemisphere.segments + 2;
    float diameter = config->as.hemisphere.diameter;
    add_globe(builder, rows, 1, 0.5F, (kith_vec3){diameter, diameter, diameter});
    add_cap(builder, false, 0, diameter / 2, 2 * rows, 1);
}

static void build_capsule(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    float height = config->as.capsule.height;
    float upper = config->as.capsule.radius_top, lower = config->as.capsule.radius_bottom;
    float half = height / 2 - (upper + lower) / 2;
    int top_rows = config->as.capsule.top_subdivisions,
        bottom_rows = config->as.capsule.bottom_subdivisions;
    int side_rows = half > 0 || upper != lower ? config->as.capsule.subdivisions : 0;
    // The share of a turn, down from the top, at which the caps meet the side.
    float waist = upper == lower ? 0.25F : kith_acos((lower - upper) / height) / (2 * KITH_PI);
    float top_length = 2 * KITH_PI * waist * upper,
          bottom_length = KITH_PI * (1 - 2 * waist) * lower;
    int rows = top_rows + side_rows + bottom_rows;
    for (int row = 0; row <= rows; row++) {
        int in_top = row < top_rows ? row : top_rows;
        int in_side = row - in_top < side_rows ? row - in_top : side_rows;
        int in_bottom = row - in_top - in_side;
        float along = side_rows ? kith_share(in_side, side_rows) : 0;
        kith_vec2 turn = kith_turn_through(in_top, top_rows, waist);
        if (in_bottom > 0) {
            kith_vec2 from = turn, by = kith_turn_through(in_bottom, bottom_rows, 0.5F - waist);
            turn = (kith_vec2){from.x * by.x - from.y * by.y, from.y * by.x + from.x * by.y};
        }
        if (row == rows) turn = (kith_vec2){-1, 0};
        float length = top_length * kith_share(in_top, top_rows) + 2 * half * along +
                       bottom_length * kith_share(in_bottom, bottom_rows);
        add_ring(builder,
                 on_circle((kith_vec2){0, half - 2 * half * along}, upper + (lower - upper) * along,
                           turn, length / (top_length + 2 * half + bottom_length)),
                 config->as.capsule.tessellation, 1, unstretched);
    }
    kith_join_grid(builder, rows, config->as.capsule.tessellation);
    kith_aim_mesh(builder, config->as.capsule.orientation);
}

// One of the two flat faces between a cut cylinder's axis and its edges.
static void add_cut(kith_mesh_builder *builder, const kith_mesh_config *config, bool last)
{
    int columns = config->as.cylinder.tessellation;
    kith_vec3 out = outwards(last ? columns : 0, columns, config->as.cylinder.arc);
    kith_vec3 normal = kith_vec3_cross((kith_vec3){0, last ? 1.0F : -1.0F, 0}, out);
    for (int corner = 0; corner < 4; corner++) {
        bool right = corner % 2, low = corner / 2;
        float diameter =
            low ? config->as.cylinder.diameter_bottom : config->as.cylinder.diameter_top;
        kith_vec3 point = kith_vec3_scale(out, right == last ? 0 : diameter / 2);
        point.y = config->as.cylinder.height * (low ? -0.5F : 0.5F);
        kith_add_vertex(builder, point, normal, (kith_vec2){right, low});
    }
    kith_join_grid(builder, 1, 1);
}

static void build_cylinder(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    float height = config->as.cylinder.height;
    float upper = config->as.cylinder.diameter_top / 2;
    float lower = config->as.cylinder.diameter_bottom / 2;
    float arc = config->as.cylinder.arc;
    int rows = config->as.cylinder.subdivisions;
    int columns = config->as.cylinder.tessellation;
    for (int row = 0; row <= rows; row++) {
        float v = kith_share(row, rows);
        ring at = {upper * (1 - v) + lower * v, height * (0.5F - v), {height, lower - upper}, v};
        add_ring(builder, at, columns, arc, unstretched);
    }
    kith_join_grid(builder, rows, columns);

    int caps = config->as.cylinder.caps;
    if (upper > 0 && caps & KITH_TOP_CAP) add_cap(builder, true, height / 2, upper, columns, arc);
    if (lower > 0 && caps & KITH_BOTTOM_CAP)
        add_cap(builder, false, -height / 2, lower, columns, arc);
    if (arc == 1 || !config->as.cylinder.enclose) return;
    add_cut(builder, config, false);
    add_cut(builder, config, true);
}

static void build_torus(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    int steps = config->as.torus.tessellation;
    kith_vec2 centre = {config->as.torus.diameter / 2, 0};
    for (int row = 0; row <= steps; row++)
        add_ring(builder,
                 on_circle(centre, config->as.torus.thickness / 2, kith_turn(row, steps),
                           kith_share(row, steps)),
                 steps, 1, unstretched);
    kith_join_grid(builder, steps, steps);
}

// The knot's centre line, for a radius of 2, goes p times round the z axis and q times through the
// ring of radius 2 about it.
static void add_knot_ring(kith_mesh_builder *builder, const kith_mesh_config *config, int row)
{
    int rows = config->as.torus_knot.radial_segments;
    int columns = config->as.torus_knot.tubular_segments;
    kith_vec2 round = kith_turn(row * config->as.torus_knot.p, rows);
    kith_vec2 through = kith_turn(row * config->as.torus_knot.q, rows);
    float reach = 2 + through.x;
    float sweep = (float)config->as.torus_knot.p * reach;
    float q = (float)config->as.torus_knot.q;

    kith_vec3 point = {reach * round.x, reach * round.y, through.y};
    kith_vec3 along = {-sweep * round.y - q * through.y * round.x,
                       sweep * round.x - q * through.y * round.y, q * through.x};
    kith_vec3 right = kith_vec3_normalize(kith_vec3_cross(point, along));
    kith_vec3 out = kith_vec3_normalize(kith_vec3_cross(along, right));
    kith_vec3 centre = kith_vec3_scale(point, config->as.torus_knot.radius / 2);
    for (int column = 0; column <= columns; column++) {
        kith_vec2 turn = kith_turn(column, columns);
        kith_vec3 normal =
            kith_vec3_add(kith_vec3_scale(out, turn.x), kith_vec3_scale(right, turn.y));
        kith_add_vertex(builder,
                        kith_vec3_add(centre, kith_vec3_scale(normal, config->as.torus_knot.tube)),
                        normal, (kith_vec2){kith_share(row, rows), kith_share(column, columns)});
    }
}

static void build_torus_knot(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    int rows = config->as.torus_knot.radial_segments;
    for (int row = 0; row <= rows; row++) add_knot_ring(builder, config, row);
    kith_join_grid(builder, rows, config->as.torus_knot.tubular_segments);
}

static void build_disc(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    add_disc(builder, KITH_FRONT_FACE, (kith_vec3){0, 0, 0}, config->as.disc.radius,
             config->as.disc.tessellation, config->as.disc.arc);
}

static void build_icosphere(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    kith_build_icosphere(builder, config->as.icosphere.radius, config->as.icosphere.subdivisions,
                         config->as.icosphere.flat);
}

static void build_polyhedron(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    kith_build_polyhedron(builder, (kith_polyhedron)config->as.polyhedron.type,
                          config->as.polyhedron.size, config->as.polyhedron.flat);
}

bool kith_build_primitive(kith_arena *arena, const kith_mesh_config *config, kith_mesh *mesh)
{
    static const struct {
        const char *name;
        void (*build)(kith_mesh_builder *, const kith_mesh_config *);
    } shapes[] = {
        [KITH_MESH_BOX] = {"box", kith_build_box},
        [KITH_MESH_SPHERE] = {"sphere", build_sphere},
        [KITH_MESH_CAPSULE] = {"capsule", build_capsule},
        [KITH_MESH_CYLINDER] = {"cylinder", build_cylinder},
        [KITH_MESH_GROUND] = {"ground", kith_build_ground},
        [KITH_MESH_PLANE] = {"plane", kith_build_plane},
        [KITH_MESH_DISC] = {"disc", build_disc},
        [KITH_MESH_TORUS] = {"torus", build_torus},
        [KITH_MESH_ICOSPHERE] = {"icosphere", build_icosphere},
        [KITH_MESH_POLYHEDRON] = {"polyhedron", build_polyhedron},
        [KITH_MESH_TORUS_KNOT] = {"torusKnot", build_torus_knot},
        [KITH_MESH_HEMISPHERE] = {"hemisphere", build_hemisphere},
        [KITH_MESH_GEODESIC] = {"geodesic", kith_build_geodesic},
        [KITH_MESH_GOLDBERG] = {"goldberg", kith_build_goldberg},
        [KITH_MESH_TILED_GROUND] = {"tiledGround", kith_build_tiled_ground},
        [KITH_MESH_TILED_PLANE] = {"tiledPlane", kith_build_tiled_plane},
        [KITH_MESH_TILED_BOX] = {"tiledBox", kith_build_tiled_box},
    };
    kith_mesh_builder builder = {.allocator = kith_arena_allocator(arena)};
    if (!shapes[config->kind].build) return false; // a file
    shapes[config->kind].build(&builder, config);
    if (config->sides != KITH_FRONT_SIDE) kith_add_back(&builder, config->sides == KITH_BOTH_SIDES);
    if (!kith_finish_mesh(&builder, arena, mesh)) return false;
    mesh->name = shapes[config->kind].name;
    return true;
}
