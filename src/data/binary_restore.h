// Restoring a binary save. Where its layouts are the game's own, its columns go straight into the
// staged store; otherwise it is read as values first.
#ifndef KITH_DATA_BINARY_RESTORE_H
#define KITH_DATA_BINARY_RESTORE_H

#include "data/binary_outline.h"

// As kith_restore. The outline's entities must be unread, and it must report to the simulation.
kith_status kith_binary_restore(kith_sim *sim, kith_outline *outline);

#endif
