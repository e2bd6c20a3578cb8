// A game of globals, whose callbacks are in its library.
#include "game_4.kith.h"

#include <kith/host.h>

static void score(void *user, kith_host *host)
{
    kith_sim *sim = kith_host_sim(host);
    Score_set_points(sim, Score_points(sim) + Score_bonus(sim));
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
    return kith_register_schema(kith_sim_registry(sim), &game_4_schema, report);
}
