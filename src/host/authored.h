// What a level's files would spawn, before any play. A reload compares two of these with the
// running state, to tell what the author has changed from what play has.
#ifndef KITH_HOST_AUTHORED_H
#define KITH_HOST_AUTHORED_H

#include "core/sim/plugin.h"

typedef struct kith_authored_entity {
    const char *id;          // in the authored state
    const char *live_id;     // in the running game, alive or not; null if it is not known
    const kith_value *saved; // its item of the snapshot's "entities"; null if a migration drops it
    int marker;              // the level's marker that spawned it, or -1
    int parent;              // of one with no marker: the number of its parent here, or -1
    int twin;                // its number in the other version, or -1
    const char *name;        // its marker's node's name, or else its display name
    bool has_node;           // its marker is a node of the scene
    uint64_t parent_path;    // the hash of the path of that node's parent; 0 for a root
    bool global;
    uint64_t entry_hash; // of what the files say of it alone, whatever its class says
} kith_authored_entity;

// Empty when zeroed.
typedef struct kith_authored {
    kith_arena *arena;
    kith_value snapshot;
    kith_authored_entity *entities;
    int count, marker_count;
    kith_index by_id;
} kith_authored;

// Reads a simulation that has just spawned its level. Free it whatever the outcome.
kith_status kith_read_authored(kith_sim *fresh, kith_authored *authored);
void kith_free_authored(kith_authored *authored);

// The `origin` of each ID in the snapshot, which tells it from text that only looks like one. The
// second is for an ID in a field that takes text, where Blender's links can go too.
extern const kith_origin kith_reference_mark, kith_text_reference_mark;

// The number of the entity with this ID in the authored state, or -1.
int kith_find_authored(const kith_authored *authored, const char *id);

// Points each entity at its item of `snapshot`, which is the authored one after migrations.
void kith_point_authored_at(kith_authored *authored, const kith_value *snapshot);

// Sets `twin` in both, for the entities that are the same one before and after an edit, and passes
// on their live IDs. False without memory.
bool kith_match_authored(kith_authored *old, kith_authored *edited);

// Tells the level of `live` the IDs that are known of its markers' entities. False without memory.
bool kith_tell_marker_ids(const kith_authored *authored, kith_sim *live);

// Finds in `live` the entities that have no twin, and tells its level of every marker's. False
// without memory.
bool kith_locate_authored(kith_authored *authored, kith_sim *live);

// The same for a state that may have come from a save, which does not say what made an entity. One
// that cannot be told for sure is left with no live ID.
kith_status kith_recognize_authored(kith_authored *authored, kith_sim *live);

// Values that kith_value_equal takes for equal hash alike. `value` may be null.
uint64_t kith_hash_saved(const kith_value *value, uint64_t seed);

// The text of a saved entity's "id" or "name", and of one of its fields. Empty if there is none.
const char *kith_saved_text(const kith_value *saved, const char *key);
const char *kith_saved_field_text(const kith_value *saved, const char *field);

#endif
