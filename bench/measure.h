// What the cases share: the sides, the clock, and seeded data.
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "contender.h"

enum { KITH, ENTT, FLOOR, SIDE_COUNT };

// Null where that side is not built in.
extern const contender *const sides[SIDE_COUNT];

#define FOR_EACH_SIDE(side)                                                                        \
    for (int(side) = 0; (side) < SIDE_COUNT; (side)++)                                             \
        if (sides[side])

// Nanoseconds, or bytes, for each entity. Zero where a side was not measured.
typedef struct figures {
    double of[SIDE_COUNT];
} figures;

typedef struct workload {
    int size;   // entities
    int rounds; // each side is timed this often, in turn, and its best time counts
} workload;

double seconds_now(void);

// Keeps the time since `started` as the side's figure, if it is the best so far.
void keep_best(figures *result, int side, double started, int entity_count);

// The best of several timings of `run`, in seconds.
double best_time(void (*run)(void *user), void *user, int rounds);

// An empty simulation, and a function for best_time that steps one.
struct kith_sim *open_sim(void);
void step_sim(void *sim);

// Zeroed, and every page touched. Free it with free().
void *allocate(int count, size_t size);

uint64_t next_random(uint64_t *seed);
int random_below(uint64_t *seed, int limit);
kith_vec3 random_vector(uint64_t *seed, float extent);
void make_creatures(uint64_t *seed, creature *creatures, int count);

#endif
