// What a library for `kith run --game` and `kith check --game` defines. Build it as a CMake MODULE
// that links kith::game: it uses the copy of Kith in the `kith` program.
#ifndef KITH_GAME_H
#define KITH_GAME_H

#include <kith/detail/compiler.h>
#include <kith/sim.h>

KITH_BEGIN_C

// The KITH_ABI that the game was built with. KITH_GAME defines it.
KITH_EXPORTED uint32_t kith_game_abi(void);

// Prepares a new simulation. A game defines it through KITH_GAME; `kith run` finds it in a library,
// and a program gives it to kith_main as `set_up`.
KITH_EXPORTED kith_status kith_game_set_up(kith_sim *sim, kith_report *report);

KITH_END_C

// Begins the function that prepares a new simulation, before any level is entered: it registers
// schemas and classes, and adds systems, subscribers and migrations. It also stamps the library
// with KITH_ABI.
//
//   KITH_GAME(sim, report)
//   {
//       return kith_register_schema(kith_sim_registry(sim), &game_schema, report);
//   }
#define KITH_GAME(sim, report)                                                                     \
    uint32_t kith_game_abi(void)                                                                   \
    {                                                                                              \
        return KITH_ABI;                                                                           \
    }                                                                                              \
    kith_status kith_game_set_up(kith_sim *(sim), kith_report *(report))

#endif
