// Finding a game's files, and making the simulation that it starts with.
#ifndef KITH_HOST_START_H
#define KITH_HOST_START_H

#include "host/host.h"

// Fills in the paths that the def implies and the command line does not give.
kith_status kith_find_game_files(kith_host *host);

// Puts in force the callbacks that go with the host's game: its library's, or else the program's.
void kith_adopt_callbacks(kith_host *host);

// A simulation of `game` in the first level: a new game, or if `restoring` an empty one to load
// into. Null, having printed why, on failure.
kith_sim *kith_start_game(const kith_host *host, const game_library *game, bool restoring);

#endif
