#include "measure.h"

#include <kith/sim.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void give_up(const char *message)
{
    fprintf(stderr, "kith-bench: %s\n", message);
    exit(1);
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void keep_best(figures *result, int side, double started, int entity_count)
{
    double nanoseconds = (seconds_now() - started) * 1e9 / entity_count;
    if (result->of[side] == 0 || nanoseconds < result->of[side]) result->of[side] = nanoseconds;
}

double best_time(void (*run)(void *user), void *user, int rounds)
{
    double best = 0;
    for (int round = 0; round < rounds; round++) {
        double started = seconds_now();
        run(user);
        double taken = seconds_now() - started;
        if (round == 0 || taken < best) best = taken;
    }
    return best;
}

kith_sim *open_sim(void)
{
    kith_sim_def def = kith_default_sim_def();
    def.name = "bench";
    kith_sim *sim = kith_sim_create(&def, NULL);
    require(sim != NULL, "cannot make a simulation");
    return sim;
}

void step_sim(void *sim)
{
    require(kith_step(sim) == KITH_OK, kith_last_error(sim)->message);
}

void *allocate(int count, size_t size)
{
    enum { PAGE = 4096 };
    size_t bytes = (size_t)count * size;
    char *block = calloc(bytes + 1, 1);
    require(block != NULL, "out of memory");
    for (size_t at = 0; at < bytes; at += PAGE) ((volatile char *)block)[at] = 0;
    return block;
}

// SplitMix64.
uint64_t next_random(uint64_t *seed)
{
    uint64_t bits = *seed += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

int random_below(uint64_t *seed, int limit)
{
    return (int)(next_random(seed) % (uint64_t)limit);
}

kith_vec3 random_vector(uint64_t *seed, float extent)
{
    float parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = ((float)random_below(seed, 1 << 24) * 0x1p-23F - 1) * extent;
    return (kith_vec3){parts[0], parts[1], parts[2]};
}

void make_creatures(uint64_t *seed, creature *creatures, int count)
{
    for (int i = 0; i < count; i++) {
        creatures[i].position = random_vector(seed, 500);
        creatures[i].velocity = random_vector(seed, 5);
        creatures[i].hp = FLEEING_HP + random_below(seed, FULL_HP - FLEEING_HP);
        creatures[i].rate = 1 + random_below(seed, 2);
        creatures[i].fighting = random_below(seed, 2);
    }
}

uint64_t creature_checksum(const creature *one)
{
    uint32_t words[sizeof *one / sizeof(uint32_t)];
    memcpy(words, one, sizeof words);
    uint64_t sum = 0;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        sum ^= words[i];
        sum = next_random(&sum);
    }
    return sum;
}
