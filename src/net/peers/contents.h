// Hashes of everything that a game's files and schemas put into its simulation. They cover the
// parsed data and not the bytes, so comments, line endings, the order of keys, textures and
// materials' files may differ.
#ifndef KITH_NET_PEERS_CONTENTS_H
#define KITH_NET_PEERS_CONTENTS_H

#include "core/sim/plugin.h"

#include <kith/level.h>

// The game's own events and behaviors. Those that return a status fail only without memory.
kith_status kith_hash_schemas(kith_sim *sim, uint64_t *hash);

// Reads the classes' models and meshes. With `at_start`, it leaves out the classes that were
// defined by levels after the first.
kith_status kith_hash_classes(kith_sim *sim, bool at_start, uint64_t *hash);

// Zero for null.
uint64_t kith_hash_level(const kith_level *level);

// Input is sent by action number, so peers must number actions alike.
uint64_t kith_hash_actions(const kith_sim *sim);

#endif
