// Plays 10,000 steps of scripted input on the core alone, and prints a hash of every 100th state.
// Then it does the like for physics.
#include "playground.h"
#include "puppet.h"
#include "swarm.kith.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

KITH_BATCH(Orbit, b, dt)
{
    for (int i = 0; i < b.count; i++) {
        b.angle[i] += b.rate[i] * dt;
        b.place[i].x += b.angle[i] * b.rate[i] + b.place[i].y * 0.3F;
        b.place[i].y = b.place[i].y * 0.9F + b.angle[i] / 3;
    }
}

void Tumble_on_update(Tumble self, float dt)
{
    kith_quat attitude = Tumble_attitude(self);
    kith_vec3 axis = kith_quat_rotate(attitude, (kith_vec3){1, kith_sin(Tumble_rate(self)), 0.5F});
    kith_quat turn = kith_quat_from_axis_angle(axis, Tumble_rate(self) * dt);
    Tumble_set_attitude(self, kith_quat_normalize(kith_quat_multiply(turn, attitude)));
    Tumble_set_total(self, Tumble_total(self) * 0.7 + kith_atan2(axis.y, axis.x));
}

void Tumble_on_startled(Tumble self, kith_entity sender, const startled_event *event)
{
    (void)sender;
    Tumble_set_rate(self, kith_exp(event->by) * kith_acos(kith_random_float(Tumble_sim(self))));
}

void Hive_on_update(Hive self, float dt)
{
    (void)dt;
    kith_sim *sim = Hive_sim(self);
    float stir = kith_action(sim, 0, "stir");
    float rate = kith_random_float(sim);
    float ttl = 2 + kith_random_float(sim);
    Bee_spawn(sim, (BeeInit){KITH_WITH(velocity, {stir, kith_cos(stir), kith_tan(rate)}),
                             KITH_WITH(rate, rate), KITH_WITH(ttl, ttl)});
    if (stir > 0.9F) Hive_emit_startled(self, KITH_NONE, (startled_event){stir});
}

int main(int argc, char **argv)
{
    kith_sim_def def = kith_default_sim_def();
    def.name = "swarm";
    def.seed = 42;
    def.workers = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
    kith_sim *sim = kith_sim_create(&def, NULL);
    if (!sim || !Queen_spawn(sim, (QueenInit){0})) return 1;
    uint64_t hashes = 0;
    for (int step = 1; step <= 10000; step++) {
        kith_set_action(sim, 0, "stir", (float)(step * 37 % 201 - 100) / 100);
        if (kith_step(sim) != KITH_OK) return 1;
        if (step % 100 == 0) hashes = hashes * 31 + kith_hash(sim);
    }
    uint64_t physics = 0;
    if (!play_playground(&def, &physics)) return 1;
    printf("entities %d hash %016" PRIx64 " physics %016" PRIx64 " bones %016" PRIx64 "\n",
           kith_entity_count(sim), hashes, physics, hash_puppet());
    kith_sim_destroy(sim);
    return 0;
}
