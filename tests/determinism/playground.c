#include "playground.h"

#include "swarm.kith.h"

#include <kith/physics.h>

static kith_entity build(kith_sim *sim)
{
    Rock_spawn(sim, (RockInit){KITH_WITH(mass, 0), KITH_WITH(size, {60, 1, 60}),
                               KITH_WITH(position, {0, -0.5F, 0})});
    Rock_spawn(sim, (RockInit){KITH_WITH(mass, 0), KITH_WITH(shape, kith_Shape_mesh),
                               KITH_WITH(size, {12, 1.5F, 12})});
    // Enough for several workers to have a share.
    kith_entity last = KITH_NONE;
    for (int i = 0; i < 140; i++) {
        int pile = i / 2, row = pile / 10;
        kith_vec3 place = {2.5F * (float)(pile % 10) - 11 + 0.3F * (float)(i % 2),
                           1.4F + 1.2F * (float)(i % 2), 2.5F * (float)row - 8};
        kith_entity rock = Rock_spawn(
            sim,
            (RockInit){KITH_WITH(position, place), KITH_WITH(shape, (kith_Shape)(i % 7 % 6)),
                       KITH_WITH(mass, i % 11 ? 1.0F : 40.0F), KITH_WITH(size, {0.7F, 1, 0.7F}),
                       KITH_WITH(restitution, 0.1F * (float)(i % 3)),
                       KITH_WITH(velocity, {0, i % 13 ? 0.0F : -90.0F, 0})});
        if (i % 14 == 1)
            Pin_spawn(sim, (PinInit){KITH_WITH(position, place), KITH_WITH(bodyA, last),
                                     KITH_WITH(bodyB, rock),
                                     KITH_WITH(kind, (kith_JointKind)(i / 14 % 5)),
                                     KITH_WITH(limited, i > 70), KITH_WITH(upper, 1),
                                     KITH_WITH(springFrequency, i > 70 ? 2.0F : 0.0F)});
        last = rock;
    }
    return Walker_spawn(sim, (WalkerInit){KITH_WITH(position, {-8, 1, 0.5F})});
}

bool play_playground(const kith_sim_def *def, uint64_t *hashes)
{
    kith_sim *sim = kith_sim_create(def, NULL);
    bool sound = sim && kith_add_physics(sim) == KITH_OK;
    kith_entity walker = sound ? build(sim) : KITH_NONE;
    for (int step = 0; sound && step < 120; step++) {
        Walker self;
        sound = Walker_edit(sim, walker, &self);
        if (sound) Walker_set_walk(self, (kith_vec3){5, 0, kith_sin((float)step / 9)});
        sound = sound && kith_step(sim) == KITH_OK;
        *hashes = *hashes * 31 + kith_hash(sim);
    }
    kith_sim_destroy(sim);
    return sound;
}
