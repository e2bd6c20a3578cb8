// A game of globals, whose callbacks are in its library.
#include "game_3.kith.h"

#include <kith/host.h>

static void score(void *user, kith_host *host)
{
    kith_sim *sim = kith_host_sim(host);
    Score_set_points(sim, Score_points(sim) + 1);
    *(int *)user = Score_points(sim);
}

kith_host_def kith_game_host_def(void)
{
    kith_host_def def = kith_default_host_def();
    def.input = score;
    return def;
}

KITH_GAME(sim, report)
{
    return kith_register_schema(kith_sim_registry(sim), &game_3_schema, report);
}
