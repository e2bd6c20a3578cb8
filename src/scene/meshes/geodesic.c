// Each face of an icosahedron is laid over a lattice of triangles, with its corners at (0, 0), (m,
// n) and (-n, m + n). The lattice's second axis is a sixth of a turn from its first.
#include "scene/meshes/geodesic.h"

#include "scene/meshes/polyhedra.h"

typedef struct lattice {
    kith_solid shape;
    int m, n;
} lattice;

// The shares of a face's three corners in a point, out of m^2 + mn + n^2.
typedef struct weights {
    int of[3];
} weights;

static const int steps[6][2] = {{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}};

static lattice make_lattice(const kith_mesh_config *config)
{
    int m = config->as.geodesic.m, n = config->as.geodesic.n;
    return (lattice){kith_make_solid(KITH_ICOSAHEDRON), m > n ? m : n, m > n ? n : m};
}

// Of the point (x, y) / `parts`, times `parts`.
static weights weigh(const lattice *grid, int x, int y, int parts)
{
    int m = grid->m, n = grid->n;
    int second = x * (m + n) + y * n, third = y * m - x * n;
    return (weights){{parts * (m * m + m * n + n * n) - second - third, second, third}};
}

// The far corner of the face that shares the edge from `a` to `b` with the one that has `c`.
static int opposite(const kith_solid *shape, int a, int b, int c)
{
    int corner = 0;
    while (corner == c || !kith_corners_adjacent(shape, corner, a) ||
           !kith_corners_adjacent(shape, corner, b))
        corner++;
    return corner;
}

// A point beyond the face is folded over the edge. The sum is in the corners' order, so that faces
// agree to the bit on a point that they share.
static kith_vec3 on_sphere(const lattice *grid, const int face[3], int x, int y)
{
    int corners[] = {face[0], face[1], face[2]};
    weights share = weigh(grid, x, y, 1);
    for (int i = 0; i < 3; i++) {
        int beyond = share.of[i];
        if (beyond >= 0) continue;
        corners[i] = opposite(&grid->shape, corners[(i + 1) % 3], corners[(i + 2) % 3], corners[i]);
        for (int j = 0; j < 3; j++) share.of[j] = j == i ? -beyond : share.of[j] + beyond;
        i = -1;
    }
    kith_vec3 sum = {0, 0, 0};
    for (int corner = 0; corner < grid->shape.corner_count; corner++)
        for (int i = 0; i < 3; i++)
            if (corners[i] == corner)
                sum = kith_vec3_add(
                    sum, kith_vec3_scale(grid->shape.corners[corner], (float)share.of[i]));
    return kith_vec3_normalize((kith_vec3){sum.x, sum.z, -sum.y}); // as Babylon.js stands it
}

// Of the two faces along an edge, one has the points on it. None has a corner.
static bool owns(const int face[3], weights share)
{
    int edges = 0;
    for (int i = 0; i < 3; i++) {
        if (share.of[i] < 0 || (share.of[i] == 0 && face[(i + 1) % 3] > face[(i + 2) % 3]))
            return false;
        edges += share.of[i] == 0;
    }
    return edges < 2;
}

typedef void visit_fn(kith_mesh_builder *builder, const kith_mesh_config *config,
                      const lattice *grid, const int face[3], int x, int y);

static void visit_points(kith_mesh_builder *builder, const kith_mesh_config *config,
                         const lattice *grid, visit_fn *visit)
{
    for (int i = 0; i < grid->shape.face_count; i++)
        for (int y = -1; y <= grid->m + grid->n; y++)
            for (int x = -grid->n - 1; x <= grid->m + 1; x++)
                visit(builder, config, grid, grid->shape.faces[i], x, y);
}

// A triangle belongs to the face that has its centre.
static void add_triangles(kith_mesh_builder *builder, const kith_mesh_config *config,
                          const lattice *grid, const int face[3], int x, int y)
{
    for (int i = 0; i < 2; i++) {
        const int *a = steps[i], *b = steps[i + 1];
        if (!owns(face, weigh(grid, 3 * x + a[0] + b[0], 3 * y + a[1] + b[1], 3))) continue;
        const kith_vec3 corners[] = {on_sphere(grid, face, x, y),
                                     on_sphere(grid, face, x + a[0], y + a[1]),
                                     on_sphere(grid, face, x + b[0], y + b[1])};
        kith_add_facet(builder, corners, config->as.geodesic.size, config->as.geodesic.flat);
    }
}

void kith_build_geodesic(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    lattice grid = make_lattice(config);
    visit_points(builder, config, &grid, add_triangles);
}

// Its corners are the centres of the triangles round a point. Three floats add exactly as doubles,
// so the order in which a face has them leaves no crack.
static void add_dual(kith_mesh_builder *builder, kith_vec3 point, const kith_vec3 *around,
                     int count, kith_vec3 size)
{
    kith_vec3 corners[6];
    for (int i = 0; i < count; i++) {
        kith_vec3 a = around[i], b = around[(i + 1) % count];
        corners[i] = (kith_vec3){(float)(((double)point.x + a.x + b.x) / 3),
                                 (float)(((double)point.y + a.y + b.y) / 3),
                                 (float)(((double)point.z + a.z + b.z) / 3)};
    }
    kith_add_polygon(builder, corners, count, size, true);
}

static void add_hexagon(kith_mesh_builder *builder, const kith_mesh_config *config,
                        const lattice *grid, const int face[3], int x, int y)
{
    if (!owns(face, weigh(grid, x, y, 1))) return;
    kith_vec3 around[6];
    for (int i = 0; i < 6; i++) around[i] = on_sphere(grid, face, x + steps[i][0], y + steps[i][1]);
    add_dual(builder, on_sphere(grid, face, x, y), around, 6, config->as.geodesic.size);
}

static void add_pentagon(kith_mesh_builder *builder, const lattice *grid, const int first[3],
                         kith_vec3 size)
{
    int face[] = {first[0], first[1], first[2]};
    kith_vec3 around[5];
    for (int i = 0; i < 5; i++) {
        around[i] = on_sphere(grid, face, 0, 1);
        int next = opposite(&grid->shape, face[0], face[2], face[1]);
        face[1] = face[2];
        face[2] = next;
    }
    add_dual(builder, on_sphere(grid, face, 0, 0), around, 5, size);
}

void kith_build_goldberg(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    lattice grid = make_lattice(config);
    bool done[KITH_SOLID_CORNERS] = {0};
    for (int i = 0; i < 3 * grid.shape.face_count; i++) {
        const int *corners = grid.shape.faces[i / 3];
        const int face[] = {corners[i % 3], corners[(i + 1) % 3], corners[(i + 2) % 3]};
        if (!done[face[0]]) add_pentagon(builder, &grid, face, config->as.geodesic.size);
        done[face[0]] = true;
    }
    visit_points(builder, config, &grid, add_hexagon);
}
