// What waiting timers cost a step in which a hundred others are delivered and started again.
#include "cases.h"

#include <kith/kith.h>

#include <stdio.h>

enum { BUSY = 100, STEPS = 100 };

static const kith_type tick = {.kind = KITH_KIND_RECORD, .name = "tick", .size = 1};

static void run_steps(void *sim)
{
    for (int i = 0; i < STEPS; i++) kith_step(sim);
}

static double step_seconds(int waiting, int busy)
{
    uint64_t seed = 1;
    kith_sim *sim = open_sim();
    kith_event event = {.type = &tick};
    kith_status status = kith_register_event(kith_sim_registry(sim), &tick, NULL);
    for (int i = 0; status == KITH_OK && i < waiting; i++)
        status = kith_start_timer(sim, &event, 100000000 + random_below(&seed, 1000000), 0);
    for (int i = 0; status == KITH_OK && i < busy; i++)
        status = kith_start_timer(sim, &event, 1, 1);
    require(status == KITH_OK, "a timer did not start");
    double seconds = best_time(run_steps, sim, 20) / STEPS;
    kith_sim_destroy(sim);
    return seconds;
}

void report_timers(void)
{
    printf("a step with 100,000 waiting, and with 1,000,000: %.0f and %.0f ns; with %d more "
           "delivered in it, %.1f and %.1f us\n",
           step_seconds(100000, 0) * 1e9, step_seconds(1000000, 0) * 1e9, BUSY,
           step_seconds(100000, BUSY) * 1e6, step_seconds(1000000, BUSY) * 1e6);
}
