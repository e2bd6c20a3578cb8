// What each side of the benchmark implements. All are given the same entities and the same
// operations in the same order, and must end with the same checksum.
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include <kith/maths.h>

KITH_BEGIN_C

// One entity's 36 bytes of state.
typedef struct creature {
    kith_vec3 position, velocity;
    int32_t hp, rate, fighting;
} creature;

enum { FULL_HP = 100, FLEEING_HP = 20, WOUND = 4, MIXED_CLASSES = 8, RESIMULATED_STEPS = 8 };
#define STEP_SECONDS (1.0F / 60)

typedef enum stepping_style {
    STEP_ORDERED, // one class, updated an entity at a time
    STEP_MIXED,   // the same, with eight classes interleaved
    STEP_LOCAL,   // as the first, and Kith's hooks are declared to touch their own entity alone
    STEP_BATCH,   // branch-free, a column at a time
    STEP_NEVER,   // whatever is quickest to spawn and despawn
} stepping_style;

// In a forest of nodes, each comes after its parent.
typedef struct tree_node {
    int parent; // -1 for a root
    kith_vec3 position;
    kith_quat rotation;
} tree_node;

typedef struct contender {
    void *(*create)(stepping_style style);
    void (*destroy)(void *world);
    void (*spawn)(void *world, const creature *creatures, int count, uint64_t *handles);
    void (*despawn)(void *world, const uint64_t *handles, int count);
    int64_t (*sum_hp)(void *world, const uint64_t *handles, int count);
    void (*step)(void *world);
    void (*checkpoint)(void *world);
    void (*roll_back)(void *world);
    void (*save_and_load)(void *world);
    uint64_t (*checksum)(void *world); // the sum of creature_checksum over all

    void *(*create_forest)(const tree_node *nodes, int count);
    void (*destroy_forest)(void *forest);
    // Sets the nodes' positions, and brings every world matrix up to date.
    void (*move_nodes)(void *forest, const int *nodes, const kith_vec3 *positions, int count);
    kith_mat4 (*world_matrix)(void *forest, int node);

    // Goes back to the last `checkpoint`, and steps again with a new one after each. May be null.
    void (*resimulate)(void *world);
} contender;

extern const contender kith_contender, entt_contender, array_contender;

// EnTT's side of the query case. Of each ten creatures the first is on watch, and the second is a
// guard that sleeps. Creature `i` has `i % FULL_HP` health.
void *entt_create_watch(int count);
int64_t entt_sum_watch(void *world);
void entt_destroy_watch(void *world);

uint64_t creature_checksum(const creature *one);

// Ends the benchmark, whose figures would mean nothing.
__attribute__((noreturn)) void give_up(const char *message);

static inline void require(bool condition, const char *message)
{
    if (!condition) give_up(message);
}

// Kith's batch hooks use AVX2 where the processor has it, so the others' loops may too.
#ifdef __x86_64__
#define WITH_AVX2 __attribute__((target("avx2"), flatten))
#define HAS_AVX2() __builtin_cpu_supports("avx2")
#else
#define WITH_AVX2
#define HAS_AVX2() false
#endif

// The rules, for the sides that hold plain members. Kith's behaviors state them again.

static inline void move(kith_vec3 *position, const kith_vec3 *velocity)
{
    position->x += velocity->x * STEP_SECONDS;
    position->y += velocity->y * STEP_SECONDS;
    position->z += velocity->z * STEP_SECONDS;
}

static inline int32_t regenerated(int32_t hp, int32_t rate)
{
    return hp + rate < FULL_HP ? hp + rate : (int32_t)FULL_HP;
}

// Rests until healed, then fights until hurt.
static inline void think(int32_t *hp, int32_t *fighting)
{
    if (*fighting) {
        *hp -= WOUND;
        if (*hp < FLEEING_HP) *fighting = 0;
    } else if (*hp >= FULL_HP) {
        *fighting = 1;
    }
}

static inline void think_without_branches(int32_t *hp, int32_t *fighting)
{
    int32_t was_fighting = *fighting;
    int32_t left = *hp - (WOUND & -was_fighting);
    *hp = left;
    *fighting = left >= FULL_HP - ((FULL_HP - FLEEING_HP) & -was_fighting);
}

KITH_END_C

#endif
