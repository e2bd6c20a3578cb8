// The game of the tests with real processes.
#include "yard.kith.h"

#include <kith/game.h>
#include <kith/level.h>

#include <stdio.h>
#include <unistd.h>

void Seated_on_update(Seated self, float dt)
{
    (void)dt;
    kith_sim *sim = Seated_sim(self);
    int seat = Seated_seat(self);
    int64_t step = kith_step_count(sim);
    Seated_set_walk(
        self, (kith_vec3){3 * kith_action(sim, seat, "x"), 0, 3 * kith_action(sim, seat, "z")});
    if (*Seated_exit(self) && step == 100) kith_change_level(sim, Seated_exit(self), NULL);
    if (seat == 1 && (step == 30 || step == 150))
        Seated_emit_beat(self, KITH_NONE, (beat_event){step});

    static int32_t counter;
    if (!counter) counter = getpid();
    if (Seated_leaks(self) && step >= 120) Seated_set_leaked(self, counter);
}

// Lets a test wait for a step, and not for a time.
static void print_beat(void *user, const kith_event *event)
{
    (void)user;
    printf("step %d\n", (int)beat_data(event)->step);
    fflush(stdout);
}

KITH_GAME(sim, report)
{
    kith_subscribe_confirmed(sim, &beat_type, print_beat, NULL);
    return kith_register_schema(kith_sim_registry(sim), &yard_schema, report);
}
