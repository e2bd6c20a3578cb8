// Kith, through the API that the manual teaches.
#include "contender.h"
#include "creatures.kith.h"

#include <kith/kith.h>
#include <kith/save.h>
#include <kith/scene.h>

#include <stdlib.h>

typedef struct kith_world {
    kith_sim *sim;
    stepping_style style;
    kith_checkpoint *checkpoint, *later[RESIMULATED_STEPS];
    kith_entity *nodes;
} kith_world;

static void *create(stepping_style style)
{
    kith_world *world = calloc(1, sizeof *world);
    kith_sim_def def = kith_default_sim_def();
    def.name = "bench";
    require(world && (world->sim = kith_sim_create(&def, NULL)), "cannot make a simulation");
    world->style = style;
    return world;
}

static void destroy(void *opaque)
{
    kith_world *world = opaque;
    kith_sim_destroy(world->sim);
    free(world->nodes);
    free(world);
}

#define SPAWN(Class, sim, one)                                                                     \
    Class##_spawn(sim, (Class##Init){KITH_WITH(position, (one)->position),                         \
                                     KITH_WITH(velocity, (one)->velocity),                         \
                                     KITH_WITH(hp, (one)->hp), KITH_WITH(rate, (one)->rate),       \
                                     KITH_WITH(fighting, (one)->fighting)})

static kith_entity spawn_kind(kith_sim *sim, int kind, const creature *one)
{
    switch (kind) {
    case 0: return SPAWN(Kind0, sim, one);
    case 1: return SPAWN(Kind1, sim, one);
    case 2: return SPAWN(Kind2, sim, one);
    case 3: return SPAWN(Kind3, sim, one);
    case 4: return SPAWN(Kind4, sim, one);
    case 5: return SPAWN(Kind5, sim, one);
    case 6: return SPAWN(Kind6, sim, one);
    default: return SPAWN(Kind7, sim, one);
    }
}

static void spawn(void *opaque, const creature *creatures, int count, uint64_t *handles)
{
    const kith_world *world = opaque;
    kith_sim *sim = world->sim;
    if (world->style == STEP_LOCAL) {
        for (int i = 0; i < count; i++) handles[i] = SPAWN(Loner, sim, &creatures[i]);
        return;
    }
    if (world->style >= STEP_BATCH) {
        for (int i = 0; i < count; i++) handles[i] = SPAWN(Batched, sim, &creatures[i]);
        return;
    }
    for (int i = 0; i < count; i++)
        handles[i] =
            spawn_kind(sim, world->style == STEP_MIXED ? i % MIXED_CLASSES : 0, &creatures[i]);
}

static void despawn(void *opaque, const uint64_t *handles, int count)
{
    kith_sim *sim = ((kith_world *)opaque)->sim;
    for (int i = 0; i < count; i++) kith_despawn(sim, handles[i]);
}

static int64_t sum_hp(void *opaque, const uint64_t *handles, int count)
{
    kith_sim *sim = ((kith_world *)opaque)->sim;
    int64_t sum = 0;
    HealView heal;
    for (int i = 0; i < count; i++)
        if (Heal_of(sim, handles[i], &heal)) sum += Heal_hp(heal);
    return sum;
}

static void check(const kith_world *world, kith_status status)
{
    require(status == KITH_OK, kith_last_error(world->sim)->message);
}

static void step(void *opaque)
{
    kith_world *world = opaque;
    check(world, kith_step(world->sim));
}

static void checkpoint(void *opaque)
{
    kith_world *world = opaque;
    if (!world->checkpoint) world->checkpoint = kith_checkpoint_create(world->sim);
    check(world, kith_checkpoint_take(world->checkpoint));
}

static void roll_back(void *opaque)
{
    kith_world *world = opaque;
    check(world, kith_rollback(world->checkpoint));
}

static void resimulate(void *opaque)
{
    kith_world *world = opaque;
    roll_back(world);
    for (int i = 0; i < RESIMULATED_STEPS; i++) {
        step(world);
        if (!world->later[i]) world->later[i] = kith_checkpoint_create(world->sim);
        check(world, kith_checkpoint_take(world->later[i]));
    }
}

static void save_and_load(void *opaque)
{
    kith_world *world = opaque;
    kith_arena *arena = kith_arena_create(NULL);
    const void *bytes;
    size_t size;
    check(world, kith_save_memory(world->sim, KITH_SAVE_BINARY, arena, &bytes, &size));
    check(world, kith_load_memory(world->sim, bytes, size));
    kith_arena_destroy(arena);
}

static creature read_creature(kith_sim *sim, kith_entity entity)
{
    BatchedView all;
    if (Batched_of(sim, entity, &all))
        return (creature){Batched_position(all), Batched_velocity(all), Batched_hp(all),
                          Batched_rate(all), Batched_fighting(all)};
    LonerView loner;
    if (Loner_of(sim, entity, &loner))
        return (creature){Loner_position(loner), Loner_velocity(loner), Loner_hp(loner),
                          Loner_rate(loner), Loner_fighting(loner)};
    MoveView moving;
    HealView heal;
    ThinkView mind;
    require(Move_of(sim, entity, &moving) && Heal_of(sim, entity, &heal) &&
                Think_of(sim, entity, &mind),
            "a creature lacks a behavior");
    return (creature){Move_position(moving), Move_velocity(moving), Heal_hp(heal), Heal_rate(heal),
                      Think_fighting(mind)};
}

static uint64_t checksum(void *opaque)
{
    kith_sim *sim = ((kith_world *)opaque)->sim;
    uint64_t sum = 0;
    for (kith_entity entity = kith_first(sim, NULL); entity;
         entity = kith_next(sim, NULL, entity)) {
        creature one = read_creature(sim, entity);
        sum += creature_checksum(&one);
    }
    return sum;
}

// Draining the queue is what makes Kith work out the world matrices.
static void drain(kith_sim *sim)
{
    while (kith_next_upload(sim)) continue;
}

static void *create_forest(const tree_node *nodes, int count)
{
    kith_world *world = create(STEP_ORDERED);
    check(world, kith_add_scene(world->sim));
    world->nodes = calloc((size_t)count, sizeof *world->nodes);
    require(world->nodes != NULL, "out of memory");
    for (int i = 0; i < count; i++) {
        kith_entity parent = nodes[i].parent < 0 ? KITH_NONE : world->nodes[nodes[i].parent];
        world->nodes[i] = Limb_spawn(world->sim, (LimbInit){KITH_WITH(position, nodes[i].position),
                                                            KITH_WITH(rotation, nodes[i].rotation),
                                                            KITH_WITH(parentID, parent)});
    }
    drain(world->sim);
    return world;
}

static void move_nodes(void *opaque, const int *nodes, const kith_vec3 *positions, int count)
{
    const kith_world *world = opaque;
    Placed placed;
    for (int i = 0; i < count; i++)
        if (Placed_edit(world->sim, world->nodes[nodes[i]], &placed))
            Placed_set_position(placed, positions[i]);
    drain(world->sim);
}

static kith_mat4 world_matrix(void *opaque, int node)
{
    const kith_world *world = opaque;
    return kith_world_matrix(world->sim, world->nodes[node]);
}

const contender kith_contender = {
    create,        destroy,    spawn,      despawn,       sum_hp,
    step,          checkpoint, roll_back,  save_and_load, checksum,
    create_forest, destroy,    move_nodes, world_matrix,  resimulate,
};
