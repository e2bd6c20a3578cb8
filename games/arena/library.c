// The arena's rules, for its own program and for `kith run --game`.
#include "rules.h"

#include <kith/game.h>

KITH_GAME(sim, report)
{
    kith_status status = kith_add_system(sim, KITH_PHASE_UPDATE, seat_players, NULL);
    if (status != KITH_OK) return status;
    return kith_register_schema(kith_sim_registry(sim), &arena_schema, report);
}
