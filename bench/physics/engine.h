// A physics engine as the benchmark sees it, and the scenes that each is given.
#ifndef BENCH_PHYSICS_ENGINE_H
#define BENCH_PHYSICS_ENGINE_H

#include <kith/maths.h>

KITH_BEGIN_C

// Each is 1 m high and weighs 1 kg. The capsule is half as wide as the others.
typedef enum bench_shape { BENCH_BOX, BENCH_SPHERE, BENCH_CAPSULE, BENCH_CYLINDER } bench_shape;

typedef struct bench_body {
    bench_shape shape;
    kith_vec3 position;
} bench_body;

typedef struct bench_scene {
    const bench_body *bodies;
    int body_count;
    // Three corners for each triangle of the ground. With none, the ground is a box under y = 0.
    const kith_vec3 *corners;
    int triangle_count;
    bool may_sleep;
    int workers;
} bench_scene;

enum { BENCH_CHECKPOINTS = 9 };

typedef struct bench_engine {
    void *(*create)(const bench_scene *scene);
    void (*destroy)(void *world);
    void (*keep_awake)(void *world); // before each step, and not timed
    void (*step)(void *world);
    void (*checkpoint)(void *world, int number);
    void (*rollback)(void *world, int number);
    kith_vec3 (*position)(void *world, int body);
} bench_engine;

extern const bench_engine kith_engine, jolt_engine;

KITH_END_C

#endif
