#include "cases.h"
#include "creatures.kith.h"

#include <kith/kith.h>

double measure_worker_speedup(workload load)
{
    kith_sim *sims[2];
    figures best = {{0}};
    for (int i = 0; i < 2; i++) {
        kith_sim_def def = kith_default_sim_def();
        def.name = "orbits";
        def.workers = i + 1;
        require((sims[i] = kith_sim_create(&def, NULL)) != NULL, "cannot make a simulation");
        for (int planet = 0; planet < load.size; planet++)
            Planet_spawn(sims[i], (PlanetInit){KITH_WITH(angle, (float)(planet % 100))});
    }
    for (int round = 0; round < load.rounds; round++) {
        for (int i = 0; i < 2; i++) {
            double started = seconds_now();
            kith_step(sims[i]);
            keep_best(&best, i, started, load.size);
        }
    }
    require(kith_hash(sims[0]) == kith_hash(sims[1]), "two workers gave another state than one");
    for (int i = 0; i < 2; i++) kith_sim_destroy(sims[i]);
    return best.of[0] / best.of[1];
}
