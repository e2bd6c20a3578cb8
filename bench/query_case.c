// Sums a field over the tenth of the creatures that has two behaviors and lacks a third.
#include "cases.h"
#include "creatures.kith.h"

static void add_health(void *user, OnWatch run)
{
    int64_t sum = 0;
    for (int i = 0; i < run.count; i++) sum += run.hp[i];
    *(int64_t *)user += sum;
}

figures measure_query(workload load)
{
    kith_sim *sim = open_sim();
    int64_t expected = 0;
    for (int i = 0; i < load.size; i++) {
        if (i % 10 == 0) Sentry_spawn(sim, (SentryInit){KITH_WITH(hp, i % FULL_HP)});
        if (i % 10 == 1) Sleeper_spawn(sim, (SleeperInit){KITH_WITH(hp, i % FULL_HP)});
        if (i % 10 > 1) Batched_spawn(sim, (BatchedInit){KITH_WITH(hp, i % FULL_HP)});
        expected += i % 10 == 0 ? i % FULL_HP : 0;
    }
    figures result = {0};
#ifdef HAVE_ENTT
    void *watch = entt_create_watch(load.size);
#endif
    for (int round = 0; round < 10 * load.rounds; round++) {
        int64_t sum = 0;
        double started = seconds_now();
        OnWatch_each(sim, add_health, &sum);
        keep_best(&result, KITH, started, load.size / 10);
        require(sum == expected, "Kith's query gave the wrong sum");
#ifdef HAVE_ENTT
        started = seconds_now();
        sum = entt_sum_watch(watch);
        keep_best(&result, ENTT, started, load.size / 10);
        require(sum == expected, "EnTT's query gave the wrong sum");
#endif
    }
#ifdef HAVE_ENTT
    entt_destroy_watch(watch);
#endif
    kith_sim_destroy(sim);
    return result;
}
