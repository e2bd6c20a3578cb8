// Restoring a binary save. Where its archetypes are the game's own, its columns go straight into
// the staged store; otherwise it is read as values first.
#ifndef KITH_DATA_SAVE_COLUMNS_READ_H
#define KITH_DATA_SAVE_COLUMNS_READ_H

#include "data/save/directory.h"

// As kith_restore. The directory's entities must be unread, and it must report to the simulation.
kith_status kith_binary_restore(kith_sim *sim, kith_directory *directory);

#endif
