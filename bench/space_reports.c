// Queries and 2D collisions in worlds of one density and two sizes, and what drawing takes.
#include "cases.h"
#include "creatures.kith.h"
#include "crowd_report.h"

#include <kith/app.h>
#include <kith/arcade.h>
#include <kith/mesh_source.h>
#include <kith/picking.h>

#include <math.h>
#include <stdio.h>

enum { QUERIES = 10000 };

typedef struct field {
    kith_sim *sim;
    float reach;
    long found;
} field;

// One to each 16 square metres.
static field scatter_cubes(int count)
{
    field cubes = {open_sim(), 2 * sqrtf((float)count), 0};
    uint64_t seed = 1;
    kith_add_scene(cubes.sim);
    for (int i = 0; i < count; i++) {
        kith_vec3 at = random_vector(&seed, cubes.reach);
        Cube_spawn(cubes.sim, (CubeInit){KITH_WITH(position, {at.x, 0, at.z})});
    }
    return cubes;
}

static void cast_rays(void *user)
{
    field *cubes = user;
    uint64_t seed = 2;
    cubes->found = 0;
    for (int i = 0; i < QUERIES; i++) {
        kith_vec3 at = random_vector(&seed, cubes->reach);
        cubes->found +=
            kith_pick(cubes->sim, (kith_ray){{at.x, 0.1F, at.z}, {at.z, 0, at.y}, 100}, NULL, NULL);
    }
}

static void search_circles(void *user)
{
    field *cubes = user;
    uint64_t seed = 2;
    kith_entity near[64];
    cubes->found = 0;
    for (int i = 0; i < QUERIES; i++) {
        kith_vec3 at = random_vector(&seed, cubes->reach);
        cubes->found +=
            kith_find_in_radius(cubes->sim, (kith_vec3){at.x, 0, at.z}, 7, NULL, near, 64);
    }
}

void report_spatial_queries(void)
{
    for (int count = 10000; count <= 100000; count *= 10) {
        field cubes = scatter_cubes(count);
        double ray = best_time(cast_rays, &cubes, 5);
        double hits = (double)cubes.found;
        double circle = best_time(search_circles, &cubes, 5);
        printf("%samong %d: a ray %.0f ns (%.0f%% hit), a radius %.0f ns (%.1f found)\n",
               count > 10000 ? "               " : "", count, ray * 1e9 / QUERIES,
               100 * hits / QUERIES, circle * 1e9 / QUERIES, (double)cubes.found / QUERIES);
        kith_sim_destroy(cubes.sim);
    }
}

static void find_collisions(void *user)
{
    field *shapes = user;
    shapes->found = kith_arcade_collisions(shapes->sim, NULL, 0);
}

void report_collisions(void)
{
    double before = 0;
    for (int count = 1000; count <= 100000; count *= 10) {
        field shapes = {open_sim(), 20 * sqrtf((float)count), 0};
        uint64_t seed = 1;
        kith_add_arcade(shapes.sim, (kith_vec2){800, 600});
        for (int i = 0; i < count; i++) {
            kith_vec3 at = random_vector(&seed, shapes.reach);
            kith_Collider2D collider = {
                .kind = (kith_ColliderKind)(1 + i % 4), .a = {-8, 0}, .b = {8, 0}};
            kith_Entity2D_spawn(
                shapes.sim,
                (kith_Entity2DInit){KITH_WITH(transform, {{at.x, at.y}, {16, 16}, at.z}),
                                    KITH_WITH(collider, collider)});
        }
        double seconds = best_time(find_collisions, &shapes, 15);
        printf("%s%d 2D colliders, %ld pairs: %.3f ms", before > 0 ? "               " : "", count,
               shapes.found, seconds * 1e3);
        if (before > 0)
            printf("; %.1f times; 13 %s", seconds / before,
                   seconds <= 13 * before ? "met" : "MISSED");
        putchar('\n');
        before = seconds;
        kith_sim_destroy(shapes.sim);
    }
}

void report_drawing(void)
{
    field cubes = scatter_cubes(10000);
    kith_app_def def = kith_default_app_def();
    def.sim = cubes.sim;
    def.offscreen = true;
    kith_app *app = kith_app_create(&def, NULL);
    require(app && kith_wait_for_meshes(cubes.sim) == KITH_OK, "cannot open an app");
    int uploaded[2];
    for (int frame = 0; frame < 2; frame++) {
        require(kith_app_begin_frame(app, 1.0 / 60) && kith_app_end_frame(app) == KITH_OK,
                "cannot draw");
        uploaded[frame] = kith_app_counters(app).transforms_uploaded;
    }
    if (kith_app_renderer(app) == KITH_RENDERER_RASTER)
        printf("%d cubes in %d draw calls; %d transforms uploaded in the first frame, %d in the "
               "next\n",
               kith_app_counters(app).instances, kith_app_counters(app).draw_calls, uploaded[0],
               uploaded[1]);
    else
        puts("there is no OpenGL to count the calls of");
    kith_app_destroy(app);
    kith_sim_destroy(cubes.sim);
    report_crowd();
}
