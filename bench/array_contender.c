// The floor: an array for each field, an index for a handle, and no checks at all. A despawn only
// notes its index for the next spawn, which is enough because the cases step only full arrays.
#include "contender.h"

#include <stdlib.h>
#include <string.h>

typedef struct columns {
    kith_vec3 *position, *velocity;
    int32_t *hp, *rate, *fighting;
} columns;

typedef struct array_world {
    stepping_style style;
    columns live, kept;
    int count, capacity;
    int *vacant;
    int vacant_count;
} array_world;

static void *resized(void *block, int count, size_t size)
{
    void *result = realloc(block, (size_t)count * size);
    require(result != NULL, "out of memory");
    return result;
}

static void resize_columns(columns *set, int capacity)
{
    set->position = resized(set->position, capacity, sizeof(kith_vec3));
    set->velocity = resized(set->velocity, capacity, sizeof(kith_vec3));
    set->hp = resized(set->hp, capacity, sizeof(int32_t));
    set->rate = resized(set->rate, capacity, sizeof(int32_t));
    set->fighting = resized(set->fighting, capacity, sizeof(int32_t));
}

static void free_columns(columns *set)
{
    free(set->position);
    free(set->velocity);
    free(set->hp);
    free(set->rate);
    free(set->fighting);
}

static void *create(stepping_style style)
{
    array_world *world = resized(NULL, 1, sizeof *world);
    *world = (array_world){.style = style};
    return world;
}

static void destroy(void *opaque)
{
    array_world *world = opaque;
    free_columns(&world->live);
    free_columns(&world->kept);
    free(world->vacant);
    free(world);
}

static void spawn(void *opaque, const creature *creatures, int count, uint64_t *handles)
{
    array_world *world = opaque;
    if (world->vacant_count == world->count) world->count = world->vacant_count = 0;
    if (world->count + count - world->vacant_count > world->capacity) {
        world->capacity = world->count + count;
        resize_columns(&world->live, world->capacity);
        resize_columns(&world->kept, world->capacity);
        world->vacant = resized(world->vacant, world->capacity, sizeof(int));
    }
    columns live = world->live;
    for (int i = 0; i < count; i++) {
        int index = world->vacant_count > 0 ? world->vacant[--world->vacant_count] : world->count++;
        live.position[index] = creatures[i].position;
        live.velocity[index] = creatures[i].velocity;
        live.hp[index] = creatures[i].hp;
        live.rate[index] = creatures[i].rate;
        live.fighting[index] = creatures[i].fighting;
        handles[i] = (uint64_t)index;
    }
}

static void despawn(void *opaque, const uint64_t *handles, int count)
{
    array_world *world = opaque;
    int *vacant = world->vacant + world->vacant_count;
    for (int i = 0; i < count; i++) vacant[i] = (int)handles[i];
    world->vacant_count += count;
}

static int64_t sum_hp(void *opaque, const uint64_t *handles, int count)
{
    const int32_t *hp = ((array_world *)opaque)->live.hp;
    int64_t sum = 0;
    for (int i = 0; i < count; i++) sum += hp[handles[i]];
    return sum;
}

static inline void step_columns(kith_vec3 *restrict position, const kith_vec3 *restrict velocity,
                                int32_t *restrict hp, const int32_t *restrict rate,
                                int32_t *restrict fighting, int count, bool branches)
{
    for (int i = 0; i < count; i++) move(&position[i], &velocity[i]);
    for (int i = 0; i < count; i++) hp[i] = regenerated(hp[i], rate[i]);
    for (int i = 0; branches && i < count; i++) think(&hp[i], &fighting[i]);
    for (int i = 0; !branches && i < count; i++) think_without_branches(&hp[i], &fighting[i]);
}

static inline void step_world(const array_world *world)
{
    const columns *live = &world->live;
    step_columns(live->position, live->velocity, live->hp, live->rate, live->fighting, world->count,
                 world->style != STEP_BATCH);
}

WITH_AVX2 static void step_world_avx2(const array_world *world)
{
    step_world(world);
}

static void step(void *world)
{
    if (HAS_AVX2())
        step_world_avx2(world);
    else
        step_world(world);
}

static void copy_columns(const columns *to, const columns *from, size_t count)
{
    memcpy(to->position, from->position, count * sizeof(kith_vec3));
    memcpy(to->velocity, from->velocity, count * sizeof(kith_vec3));
    memcpy(to->hp, from->hp, count * sizeof(int32_t));
    memcpy(to->rate, from->rate, count * sizeof(int32_t));
    memcpy(to->fighting, from->fighting, count * sizeof(int32_t));
}

static void checkpoint(void *opaque)
{
    const array_world *world = opaque;
    copy_columns(&world->kept, &world->live, (size_t)world->count);
}

static void roll_back(void *opaque)
{
    const array_world *world = opaque;
    copy_columns(&world->live, &world->kept, (size_t)world->count);
}

static void save_and_load(void *world)
{
    checkpoint(world);
    roll_back(world);
}

static uint64_t checksum(void *opaque)
{
    const array_world *world = opaque;
    const columns *live = &world->live;
    uint64_t sum = 0;
    for (int i = 0; world->vacant_count < world->count && i < world->count; i++)
        sum += creature_checksum(&(creature){live->position[i], live->velocity[i], live->hp[i],
                                             live->rate[i], live->fighting[i]});
    return sum;
}

// The forest is stored depth first, so a node's descendants are the run that follows it.
typedef struct array_forest {
    tree_node *nodes;
    kith_mat4 *world;
    int *subtree_end;
} array_forest;

static void work_out(const array_forest *forest, int first, int end)
{
    for (int i = first; i < end; i++) {
        const tree_node *node = &forest->nodes[i];
        kith_mat4 local =
            kith_mat4_from_transform((kith_transform){node->position, node->rotation, {1, 1, 1}});
        forest->world[i] =
            node->parent < 0 ? local : kith_mat4_multiply(&forest->world[node->parent], &local);
    }
}

static void *create_forest(const tree_node *nodes, int count)
{
    array_forest *forest = resized(NULL, 1, sizeof *forest);
    *forest =
        (array_forest){resized(NULL, count, sizeof(tree_node)),
                       resized(NULL, count, sizeof(kith_mat4)), resized(NULL, count, sizeof(int))};
    memcpy(forest->nodes, nodes, (size_t)count * sizeof *nodes);
    for (int i = 0; i < count; i++)
        for (int above = i; above >= 0; above = nodes[above].parent)
            forest->subtree_end[above] = i + 1;
    work_out(forest, 0, count);
    return forest;
}

static void destroy_forest(void *opaque)
{
    array_forest *forest = opaque;
    free(forest->nodes);
    free(forest->world);
    free(forest->subtree_end);
    free(forest);
}

static void move_nodes(void *opaque, const int *nodes, const kith_vec3 *positions, int count)
{
    const array_forest *forest = opaque;
    for (int i = 0; i < count; i++) {
        forest->nodes[nodes[i]].position = positions[i];
        work_out(forest, nodes[i], forest->subtree_end[nodes[i]]);
    }
}

static kith_mat4 world_matrix(void *forest, int node)
{
    return ((array_forest *)forest)->world[node];
}

const contender array_contender = {
    create,        destroy,        spawn,      despawn,       sum_hp,
    step,          checkpoint,     roll_back,  save_and_load, checksum,
    create_forest, destroy_forest, move_nodes, world_matrix,  NULL,
};
