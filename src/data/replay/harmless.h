// Tells which differences from a key frame are due to changes in the game's code or data, and are
// not desyncs.
#ifndef KITH_DATA_REPLAY_HARMLESS_H
#define KITH_DATA_REPLAY_HARMLESS_H

#include "data/replay/old_game.h"

#include <kith/diff.h>

// `difference` is from a migrated key frame to the present state. `old_game` is a kith_old_game
// that has been matched with that state.
bool kith_is_harmless(void *old_game, const kith_difference *difference);

#endif
