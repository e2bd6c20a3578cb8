// Two duellists, three metres apart, whose effects are traced.
#ifndef TESTS_TIME_DUEL_RIG_H
#define TESTS_TIME_DUEL_RIG_H

#include "duel.kith.h"
#include "scene/scene_rig.h"

enum { WALK, FIRE };

static inline void trace_effect(void *sim, const kith_event *event)
{
    trace(sim, "%s", event->type->name);
}

static inline kith_sim *open_duel(void)
{
    kith_sim *sim = open_rig(arena_def(), &duel_schema);
    for (int i = 0; i < 2; i++)
        Hero_spawn(sim, (HeroInit){KITH_WITH(player, i), KITH_WITH(x, 3.0F * (float)i)});
    kith_subscribe_effect(sim, NULL, trace_effect, sim);
    return sim;
}

// What a player does in a step: the same whenever it is asked for.
static inline kith_input scripted_input(int player, int64_t step)
{
    uint64_t seed = (uint64_t)(step / 3 * 2 + player + 1);
    float walk = (float)test_random_below(&seed, 3) - 1;
    return (kith_input){{[WALK] = walk / 2, [FIRE] = test_random_below(&seed, 3) == 0}};
}

static inline void play_step(kith_sim *sim)
{
    for (int player = 0; player < 2; player++) {
        kith_input input = scripted_input(player, kith_step_count(sim));
        assert_done(sim, kith_set_input(sim, player, &input));
    }
    run_steps(sim, 1);
}

#endif
