// Figures of Kith's own, at 100 thousand entities, with no other side to compare.
#include "cases.h"
#include "creatures.kith.h"

#include <kith/save.h>
#include <kith/scene.h>

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 100000 };

typedef struct herd {
    kith_sim *sim;
    kith_vec3 *vectors;
    int32_t *numbers;
    kith_entity *entities;
} herd;

static herd make_herd(void)
{
    uint64_t seed = 1;
    herd all = {open_sim(), allocate(SIZE, sizeof(kith_vec3)), allocate(SIZE, sizeof(int32_t)),
                allocate(SIZE, sizeof(kith_entity))};
    for (int i = 0; i < SIZE; i++) {
        all.vectors[i] = random_vector(&seed, 500);
        all.numbers[i] = random_below(&seed, 2);
    }
    return all;
}

static void free_herd(herd *all)
{
    kith_sim_destroy(all->sim);
    free(all->vectors);
    free(all->numbers);
    free(all->entities);
}

static void spawn_herd(void *user)
{
    herd *all = user;
    BatchedArrays arrays = {.position = all->vectors,
                            .velocity = all->vectors,
                            .hp = all->numbers,
                            .rate = all->numbers,
                            .fighting = all->numbers};
    require(Batched_spawn_many(all->sim, SIZE, arrays, all->entities) == SIZE,
            "a bulk spawn failed");
}

static void despawn_herd(const herd *all)
{
    for (int i = 0; i < SIZE; i++) kith_despawn(all->sim, all->entities[i]);
}

void report_bulk_spawn(void)
{
    herd all = make_herd();
    double best = 1;
    for (int round = 0; round < 15; round++) {
        double seconds = best_time(spawn_herd, &all, 1);
        if (seconds < best) best = seconds;
        despawn_herd(&all);
    }
    printf("%.2f ns to spawn each from arrays\n", best * 1e9 / SIZE);
    free_herd(&all);
}

static void step_and_place(void *sim)
{
    step_sim(sim);
    while (kith_next_upload(sim)) continue;
}

void report_node_batch(void)
{
    herd all = make_herd();
    kith_add_scene(all.sim);
    Drifter_spawn_many(all.sim, SIZE,
                       (DrifterArrays){.position = all.vectors, .velocity = all.vectors}, NULL);
    double bare = best_time(step_sim, all.sim, 15);
    printf("%.2f ns for each node entity's batch step; %.2f with its world matrix worked out\n",
           bare * 1e9 / SIZE, best_time(step_and_place, all.sim, 15) * 1e9 / SIZE);
    free_herd(&all);
}

static void hash_state(void *sim)
{
    require(kith_hash(sim) != 0, "the hash failed");
}

void report_json_and_hash(void)
{
    herd all = make_herd();
    spawn_herd(&all);
    kith_arena *arena = kith_arena_create(NULL);
    const void *bytes;
    size_t size;
    uint64_t hash = kith_hash(all.sim);
    double started = seconds_now();
    require(kith_save_memory(all.sim, KITH_SAVE_JSON, arena, &bytes, &size) == KITH_OK,
            "the save failed");
    double saved = seconds_now();
    require(kith_load_memory(all.sim, bytes, size) == KITH_OK, "the load failed");
    double loaded = seconds_now();
    require(kith_hash(all.sim) == hash, "the JSON save changed the state");
    printf("for each entity: JSON save %.0f ns, load %.0f ns, %zu bytes; hash %.1f ns\n",
           (saved - started) * 1e9 / SIZE, (loaded - saved) * 1e9 / SIZE, size / SIZE,
           best_time(hash_state, all.sim, 15) * 1e9 / SIZE);
    kith_arena_destroy(arena);
    free_herd(&all);
}

void report_idle_entities(void)
{
    kith_sim *sim = open_sim();
    kith_add_scene(sim);
    Kind0_spawn(sim, (Kind0Init){0});
    double alone = best_time(step_sim, sim, 1000);
    Limb_spawn_many(sim, SIZE, (LimbArrays){0}, NULL);
    printf("a step of one entity takes %.0f ns, and %.0f ns beside %d static ones\n", alone * 1e9,
           best_time(step_sim, sim, 1000) * 1e9, SIZE);
    kith_sim_destroy(sim);
}

static size_t heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

void report_flat_memory(void)
{
    herd all = make_herd();
    size_t before = heap_in_use();
    size_t early = 0;
    for (int round = 1; round <= 100; round++) {
        for (int i = 0; i < SIZE; i++) {
            kith_despawn(all.sim, all.entities[i]);
            all.entities[i] = Batched_spawn(all.sim, (BatchedInit){0});
        }
        step_sim(all.sim);
        if (round == 10) early = heap_in_use() - before;
    }
    printf("%zu KB of heap after a million spawns and despawns, and %zu KB after ten million\n",
           early / 1024, (heap_in_use() - before) / 1024);
    free_herd(&all);
}
