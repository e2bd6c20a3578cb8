// Finding entities, always in insertion order, and the named groups that they can be found by.
#ifndef KITH_QUERY_H
#define KITH_QUERY_H

#include <kith/sim.h>

KITH_BEGIN_C

// Built-in groups, which Kith fills.
#define KITH_GROUP_ALL "kith.all"
#define KITH_GROUP_STARTING "kith.starting" // spawned, and waiting for `start`
#define KITH_GROUP_UPLOAD "kith.upload"     // dirty nodes, waiting for the renderer

#define KITH_MAX_TERMS 8

// Which entities to find. One matches if it meets every member that is set. A null query matches
// all.
typedef struct kith_query {
    const char *name; // its registry key
    // Also those that have detached one of its behaviors, which cannot be viewed as the class.
    const kith_class *entity_class;
    const kith_behavior *behavior; // subclasses count
    const char *tag;
    const char *group;
    // It must have all of one list, and none of the other. Each ends at its first null.
    const kith_behavior *with[KITH_MAX_TERMS], *without[KITH_MAX_TERMS];
    const char *tags[KITH_MAX_TERMS], *without_tags[KITH_MAX_TERMS];
    const char *groups[KITH_MAX_TERMS], *without_groups[KITH_MAX_TERMS];
} kith_query;

// The first match, or none.
kith_entity kith_first(kith_sim *sim, const kith_query *query);

// The match that follows `previous`, which may have been despawned since; none after the last.
// Entities spawned meanwhile are visited too.
kith_entity kith_next(kith_sim *sim, const kith_query *query, kith_entity previous);

// Writes the first `capacity` matches to `entities`, and returns how many there are in all.
int kith_find_all(kith_sim *sim, const kith_query *query, kith_entity *entities, int capacity);

// Puts the entity in a group, unless it is there. A game's own groups need no declaring, and are
// saved. Fails if the entity is gone, and for the name `kith` or one that starts with `kith_` or
// `kith.`.
kith_status kith_join_group(kith_sim *sim, kith_entity entity, const char *group);

// Takes the entity out of a group, if it is there. Fails as kith_join_group does.
kith_status kith_leave_group(kith_sim *sim, kith_entity entity, const char *group);

// Whether the entity is alive and in the group.
bool kith_in_group(const kith_sim *sim, kith_entity entity, const char *group);

KITH_END_C

#endif
