// The arena's rules, for its own program and for `kith run --game`.
#include "arena.kith.h"

#include <kith/game.h>

KITH_GAME(sim, report)
{
    return kith_register_schema(kith_sim_registry(sim), &arena_schema, report);
}
