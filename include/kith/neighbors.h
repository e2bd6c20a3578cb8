// Finding the entities near a point, by any vec2 or vec3 field, with no need of a scene. An index
// is a copy of those fields as they were when it was built. It is not state, so build it in each
// step that searches it.
#ifndef KITH_NEIGHBORS_H
#define KITH_NEIGHBORS_H

#include <kith/query.h>

KITH_BEGIN_C

typedef struct kith_neighbors kith_neighbors;

// Makes an empty index for `sim`. Null without memory.
kith_neighbors *kith_neighbors_create(kith_sim *sim);

// Frees an index. Null is ignored. An index may be searched and destroyed after its simulation is,
// but not built again.
void kith_neighbors_destroy(kith_neighbors *index);

// Fills the index with the enabled entities that match `query`, which may be null, and have
// `field`. Searches are fastest at about `radius`. `carried`, which may be null, names a second
// field that they must have, to copy from each, such as its velocity; it must hold no strings,
// lists or `any`. A failure leaves the index empty.
kith_status kith_index_neighbors(kith_neighbors *index, const kith_query *query, const char *field,
                                 float radius, const char *carried);

// One entity that a search found.
typedef struct kith_neighbor {
    kith_entity entity;
    kith_vec3 position; // z is 0 for a vec2
    float distance_squared;
    const void *carried; // in its C form, until the index is built again; or null
} kith_neighbor;

// Writes the nearest `capacity` entities that are within `radius` of `center`, nearest first, and
// returns how many it wrote. The state alone decides ties. Any number of threads may search at
// once.
int kith_find_neighbors(const kith_neighbors *index, kith_vec3 center, float radius,
                        kith_neighbor *found, int capacity);

// As kith_find_neighbors, for an index of a vec2 field.
int kith_find_neighbors_2d(const kith_neighbors *index, kith_vec2 center, float radius,
                           kith_neighbor *found, int capacity);

KITH_END_C

#endif
