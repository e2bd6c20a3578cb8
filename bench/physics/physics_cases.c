// The two sides take turns, step by step, and the median of each one's times counts.
#include "physics_cases.h"

#include "../cases.h"
#include "engine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BODIES = 1000, SLEEPERS = 10000, CELLS = 224, ROUNDS = 61 };

#ifdef HAVE_JOLT
static const bench_engine *const peer = &jolt_engine;
#else
static const bench_engine *const peer = NULL;
#endif

typedef struct side {
    const bench_engine *engine; // null for none
    bench_scene scene;
    void *world;
    double times[ROUNDS];
} side;

static bench_scene stacks_of_five(bench_body *bodies, int count)
{
    for (int i = 0; i < count; i++) {
        int row = i / 5 / 50;
        bodies[i] = (bench_body){
            BENCH_BOX, {2.0F * (float)(i / 5 % 50), 0.5F + (float)(i % 5), 2.0F * (float)row}};
    }
    return (bench_scene){.bodies = bodies, .body_count = count, .workers = 1};
}

static void run_once(const side *self, bool resimulating)
{
    if (resimulating) self->engine->rollback(self->world, 0);
    for (int i = 1; i <= (resimulating ? 8 : 1); i++) {
        self->engine->step(self->world);
        if (resimulating) self->engine->checkpoint(self->world, i);
    }
}

static int compare_times(const void *first, const void *second)
{
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

static void prepare(const side *self)
{
    if (!self->scene.may_sleep) self->engine->keep_awake(self->world);
}

// `check` sees where each body has ended up.
static physics_figures race(side first, side second, int settling_steps, bool resimulating,
                            bool (*check)(const bench_body *body, kith_vec3 position))
{
    side sides_of[2] = {first, second};
    side *end = sides_of + (second.engine ? 2 : 1);
    for (side *self = sides_of; self < end; self++) {
        self->world = self->engine->create(&self->scene);
        for (int i = 0; i < settling_steps; i++) {
            prepare(self);
            run_once(self, false);
        }
        if (resimulating) self->engine->checkpoint(self->world, 0);
    }
    int rounds = resimulating ? ROUNDS / 3 : ROUNDS;
    for (int round = 0; round < rounds; round++) {
        for (side *self = sides_of; self < end; self++) {
            prepare(self);
            double started = seconds_now();
            run_once(self, resimulating);
            self->times[round] = 1e3 * (seconds_now() - started);
        }
    }
    for (side *self = sides_of; self < end; self++) {
        for (int i = 0; i < self->scene.body_count; i++)
            require(check(&self->scene.bodies[i], self->engine->position(self->world, i)),
                    "a body is not where it should be");
        self->engine->destroy(self->world);
        qsort(self->times, (size_t)rounds, sizeof *self->times, compare_times);
    }
    return (physics_figures){sides_of[0].times[rounds / 2], sides_of[1].times[rounds / 2]};
}

static bool has_stayed(const bench_body *body, kith_vec3 position)
{
    return kith_vec3_distance(body->position, position) < 0.15F;
}

static physics_figures race_stacks(bool resimulating)
{
    static bench_body bodies[BODIES];
    bench_scene scene = stacks_of_five(bodies, BODIES);
    return race((side){.engine = &kith_engine, .scene = scene},
                (side){.engine = peer, .scene = scene}, 30, resimulating, has_stayed);
}

static physics_figures measure_bodies(void)
{
    return race_stacks(false);
}

static physics_figures measure_bodies_rollback(void)
{
    return race_stacks(true);
}

static kith_vec3 on_terrain(float x, float z, float above)
{
    return (kith_vec3){
        x, above + 1.5F * kith_sin(0.21F * x) * kith_cos(0.17F * z) + 0.1F * kith_sin(1.3F * x + z),
        z};
}

static bool is_on_terrain(const bench_body *body, kith_vec3 position)
{
    (void)body;
    return fabsf(position.y - on_terrain(position.x, position.z, 0.9F).y) < 0.8F;
}

static physics_figures measure_bodies_on_mesh(void)
{
    static const int steps[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
    static bench_body bodies[BODIES];
    kith_vec3 *corners = allocate(6 * CELLS * CELLS, sizeof *corners);
    for (int i = 0; i < 6 * CELLS * CELLS; i++) {
        int column = i / 6 % CELLS + steps[i % 6][0], row = i / 6 / CELLS + steps[i % 6][1];
        corners[i] = on_terrain((float)column, (float)row, 0);
    }
    for (int i = 0; i < BODIES; i++) {
        int row = i / 32;
        bodies[i] =
            (bench_body){(bench_shape)((i + row) % 4),
                         on_terrain(60 + 3.1F * (float)(i % 32), 60 + 3.1F * (float)row, 1)};
    }
    bench_scene scene = {bodies, BODIES, corners, 2 * CELLS * CELLS, false, 1};
    physics_figures result = race((side){.engine = &kith_engine, .scene = scene},
                                  (side){.engine = peer, .scene = scene}, 60, false, is_on_terrain);
    free(corners);
    return result;
}

static const struct {
    const char *name;
    physics_figures (*measure)(void);
    double target;
} cases[PHYSICS_CASE_COUNT] = {{"bodies", measure_bodies, 1.0},
                               {"bodies_on_mesh", measure_bodies_on_mesh, 1.3},
                               {"bodies_rollback", measure_bodies_rollback, 0.7}};

void run_physics_cases(const char *only, physics_figures results[PHYSICS_CASE_COUNT])
{
    for (int i = 0; i < PHYSICS_CASE_COUNT; i++) {
        if (only && !strstr(cases[i].name, only)) continue;
        results[i] = cases[i].measure();
        printf("%-16s %6.2f ms", cases[i].name, results[i].kith);
        if (peer) {
            double ratio = results[i].kith / results[i].other;
            printf(", Jolt %6.2f ms; ratio %.2f; %.2f %s\n", results[i].other, ratio,
                   cases[i].target, ratio <= cases[i].target ? "met" : "MISSED");
        } else {
            puts("; Jolt is not installed");
        }
        fflush(stdout);
    }
}

const char *write_physics_json(FILE *file, const char *separator,
                               const physics_figures results[PHYSICS_CASE_COUNT])
{
    for (int i = 0; i < PHYSICS_CASE_COUNT; i++) {
        if (results[i].kith == 0) continue;
        char jolt[32] = "null";
        if (peer) snprintf(jolt, sizeof jolt, "%.3f", results[i].other);
        fprintf(file, "%s  \"%s\": {\"kith\": %.3f, \"jolt\": %s}", separator, cases[i].name,
                results[i].kith, jolt);
        separator = ",\n";
    }
    return separator;
}

// Kith against itself: asleep against awake, and two workers against one.
void report_bodies(void)
{
    static bench_body bodies[SLEEPERS];
    side sleeping = {.engine = &kith_engine, .scene = stacks_of_five(bodies, SLEEPERS)};
    sleeping.scene.may_sleep = true;
    side awake = {.engine = &kith_engine, .scene = stacks_of_five(bodies, BODIES)};
    physics_figures rest = race(sleeping, awake, 60, false, has_stayed);
    side shared = awake;
    shared.scene.workers = 2;
    physics_figures workers = race(awake, shared, 30, false, has_stayed);
    printf("%d asleep take %.2f of the time of %d awake (0.10); two workers are %.2f times as fast "
           "as one (1.60)\n",
           SLEEPERS, rest.kith / rest.other, BODIES, workers.kith / workers.other);
}
