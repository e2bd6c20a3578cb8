// Which differences from a key frame come of the game having changed, and not the run.
#ifndef KITH_DATA_REPLAY_HARMLESS_H
#define KITH_DATA_REPLAY_HARMLESS_H

#include "data/replay/old_game.h"

#include <kith/diff.h>

// Of a difference from a migrated key frame to the present state. `old_game` is a kith_old_game
// that has been matched with that state.
bool kith_is_harmless(void *old_game, const kith_difference *difference);

#endif
