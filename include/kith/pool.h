// The pool keeps the node and mesh (a "set") of each despawned entity of a `poolable` class, for
// the next spawn of that name. It holds no state, and each level starts with an empty one. Part of
// kith::scene; it needs kith_add_meshes, and is empty without.
#ifndef KITH_POOL_H
#define KITH_POOL_H

#include <kith/mesh_source.h>

KITH_BEGIN_C

// Adds `count` sets, or as many as the cap allows, without spawning. Their meshes load as a spawn's
// do. Sources are given the class's defaults under `state`, which is a map or null. Fails if the
// name is unknown, the class is not poolable, or the state is not valid.
kith_status kith_pool_prewarm(kith_sim *sim, const char *name, int count, kith_value state);

// How many sets are waiting under this name. It is not state, so no hook may act on it.
int kith_pool_count(const kith_sim *sim, const char *name);

// Frees the sets of one name. An unknown name has none.
void kith_pool_clear(kith_sim *sim, const char *name);

// Frees every set in the pool.
void kith_pool_clear_all(kith_sim *sim);

// A node and its mesh, which have been taken out of the pool.
typedef struct kith_pooled_set kith_pooled_set;

// Takes a set out of the pool, as a spawn does; null if there is none. It is yours until you give
// it back or discard it, or the simulation is destroyed.
kith_pooled_set *kith_pool_take(kith_sim *sim, const char *name);

// The set's mesh, which lasts as long as the set. Null if it has none, or none yet.
const kith_mesh *kith_pooled_mesh(const kith_pooled_set *set);

// Returns a set to the pool. One that is past the cap, or from an earlier level, is freed. Null is
// ignored.
void kith_pool_give_back(kith_sim *sim, kith_pooled_set *set);

// Frees a set that was taken. Null is ignored.
void kith_pool_discard(kith_sim *sim, kith_pooled_set *set);

KITH_END_C

#endif
