#include "scene/meshes/primitives.h"

#include "scene/meshes/builder.h"
#include "scene/meshes/polyhedra.h"

static const kith_vec3 unstretched = {1, 1, 1};

static float share(int part, int whole)
{
    return (float)part / (float)whole;
}

// A flat face of the cube from -1 to 1.
typedef struct face {
    kith_vec3 right, down;
} face;

static const face front = {{1, 0, 0}, {0, -1, 0}};
static const face top = {{1, 0, 0}, {0, 0, 1}};

// A zero in `size` flattens the cube, and so brings the face to the origin.
static void add_face(kith_mesh_builder *builder, face side, kith_vec3 size, int rows, int columns)
{
    kith_vec3 normal = kith_vec3_cross(side.down, side.right);
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            kith_vec2 uv = {share(column, columns), share(row, rows)};
            kith_vec3 offset = kith_vec3_add(kith_vec3_scale(side.right, 2 * uv.x - 1),
                                             kith_vec3_scale(side.down, 2 * uv.y - 1));
            kith_vec3 point = kith_vec3_scale(kith_vec3_add(normal, offset), 0.5F);
            kith_add_vertex(builder, kith_stretch(point, size), normal, uv);
        }
    }
    kith_join_grid(builder, rows, columns);
}

static void build_box(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    const face sides[] = {
        front, {{0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, -1, 0}}, {{0, 0, 1}, {0, -1, 0}},
        top,   {{1, 0, 0}, {0, 0, -1}},
    };
    kith_vec3 size = {config->as.box.width, config->as.box.height, config->as.box.depth};
    for (int i = 0; i < KITH_COUNT_OF(sides); i++) add_face(builder, sides[i], size, 1, 1);
}

static void build_ground(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    add_face(builder, top, (kith_vec3){config->as.ground.width, 0, config->as.ground.height},
             config->as.ground.subdivisions_y, config->as.ground.subdivisions_x);
}

static void build_plane(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    add_face(builder, front, (kith_vec3){config->as.plane.width, config->as.plane.height, 0}, 1, 1);
}

static void add_disc(kith_mesh_builder *builder, face side, kith_vec3 centre, float radius,
                     int sides)
{
    kith_vec3 normal = kith_vec3_cross(side.down, side.right);
    int first = builder->positions.count;
    kith_add_vertex(builder, centre, normal, (kith_vec2){0.5F, 0.5F});
    for (int i = 0; i <= sides; i++) {
        kith_vec2 turn = kith_turn(i, sides);
        kith_vec3 offset = kith_vec3_add(kith_vec3_scale(side.right, radius * turn.x),
                                         kith_vec3_scale(side.down, radius * -turn.y));
        kith_add_vertex(builder, kith_vec3_add(centre, offset), normal,
                        (kith_vec2){(1 + turn.x) / 2, (1 - turn.y) / 2});
        if (i > 0) kith_add_triangle(builder, first, first + i, first + i + 1);
    }
}

// A point of an outline that is turned about the y axis.
typedef struct ring {
    float radius, y;
    kith_vec2 normal; // outwards, and up
    float v;
} ring;

static void add_ring(kith_mesh_builder *builder, ring at, int columns, kith_vec3 scale)
{
    for (int column = 0; column <= columns; column++) {
        kith_vec2 turn = kith_turn(column, columns);
        kith_vec3 point = {at.radius * turn.y, at.y, at.radius * turn.x};
        kith_vec3 normal = {at.normal.x * turn.y, at.normal.y, at.normal.x * turn.x};
        kith_add_vertex(builder, kith_stretch(point, scale), kith_stretch_normal(normal, scale),
                        (kith_vec2){share(column, columns), at.v});
    }
}

// A point of a circle in the outline, `turn` down from its top.
static ring on_circle(kith_vec2 centre, float radius, kith_vec2 turn, float v)
{
    return (ring){centre.x + radius * turn.y, centre.y + radius * turn.x, {turn.y, turn.x}, v};
}

static void build_sphere(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    int rows = config->as.sphere.segments + 2;
    for (int row = 0; row <= rows; row++)
        add_ring(builder,
                 on_circle((kith_vec2){0, 0}, 0.5F, kith_turn(row, 2 * rows), share(row, rows)),
                 2 * rows, config->as.sphere.diameter);
    kith_join_grid(builder, rows, 2 * rows);
}

static void build_capsule(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    float radius = config->as.capsule.radius;
    float half = config->as.capsule.height / 2 - radius;
    int cap_rows = config->as.capsule.cap_subdivisions;
    int side_rows = half > 0 ? config->as.capsule.subdivisions : 0;
    int rows = 2 * cap_rows + side_rows;
    for (int row = 0; row <= rows; row++) {
        int down_side = row < cap_rows ? 0 : row - cap_rows;
        if (down_side > side_rows) down_side = side_rows;
        float fallen = side_rows ? 2 * half * share(down_side, side_rows) : 0;
        float arc = KITH_PI * radius * share(row - down_side, 2 * cap_rows);
        add_ring(builder,
                 on_circle((kith_vec2){0, half - fallen}, radius,
                           kith_turn(row - down_side, 4 * cap_rows),
                           (arc + fallen) / (KITH_PI * radius + 2 * half)),
                 config->as.capsule.tessellation, unstretched);
    }
    kith_join_grid(builder, rows, config->as.capsule.tessellation);
}

static void build_cylinder(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    float height = config->as.cylinder.height;
    float upper = config->as.cylinder.diameter_top / 2;
    float lower = config->as.cylinder.diameter_bottom / 2;
    int rows = config->as.cylinder.subdivisions;
    int columns = config->as.cylinder.tessellation;
    for (int row = 0; row <= rows; row++) {
        float v = share(row, rows);
        ring at = {upper * (1 - v) + lower * v, height * (0.5F - v), {height, lower - upper}, v};
        add_ring(builder, at, columns, unstretched);
    }
    kith_join_grid(builder, rows, columns);

    const face cap = {{0, 0, 1}, {-1, 0, 0}};
    const face underside = {{0, 0, 1}, {1, 0, 0}};
    if (upper > 0) add_disc(builder, cap, (kith_vec3){0, height / 2, 0}, upper, columns);
    if (lower > 0) add_disc(builder, underside, (kith_vec3){0, -height / 2, 0}, lower, columns);
}

static void build_torus(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    int steps = config->as.torus.tessellation;
    kith_vec2 centre = {config->as.torus.diameter / 2, 0};
    for (int row = 0; row <= steps; row++)
        add_ring(builder,
                 on_circle(centre, config->as.torus.thickness / 2, kith_turn(row, steps),
                           share(row, steps)),
                 steps, unstretched);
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
                        normal, (kith_vec2){share(row, rows), share(column, columns)});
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
    add_disc(builder, front, (kith_vec3){0, 0, 0}, config->as.disc.radius,
             config->as.disc.tessellation);
}

static void build_icosphere(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    kith_build_icosphere(builder, config->as.icosphere.radius, config->as.icosphere.subdivisions,
                         config->as.icosphere.flat);
}

static void build_polyhedron(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    kith_build_polyhedron(builder, (kith_polyhedron)config->as.polyhedron.type,
                          config->as.polyhedron.size);
}

bool kith_build_primitive(kith_arena *arena, const kith_mesh_config *config, kith_mesh *mesh)
{
    static const struct {
        const char *name;
        void (*build)(kith_mesh_builder *, const kith_mesh_config *);
    } shapes[] = {
        [KITH_MESH_BOX] = {"box", build_box},
        [KITH_MESH_SPHERE] = {"sphere", build_sphere},
        [KITH_MESH_CAPSULE] = {"capsule", build_capsule},
        [KITH_MESH_CYLINDER] = {"cylinder", build_cylinder},
        [KITH_MESH_GROUND] = {"ground", build_ground},
        [KITH_MESH_PLANE] = {"plane", build_plane},
        [KITH_MESH_DISC] = {"disc", build_disc},
        [KITH_MESH_TORUS] = {"torus", build_torus},
        [KITH_MESH_ICOSPHERE] = {"icosphere", build_icosphere},
        [KITH_MESH_POLYHEDRON] = {"polyhedron", build_polyhedron},
        [KITH_MESH_TORUS_KNOT] = {"torusKnot", build_torus_knot},
    };
    kith_mesh_builder builder = {.allocator = kith_arena_allocator(arena)};
    if (!shapes[config->kind].build) return false; // a file
    shapes[config->kind].build(&builder, config);
    if (!kith_finish_mesh(&builder, arena, mesh)) return false;
    mesh->name = shapes[config->kind].name;
    return true;
}
