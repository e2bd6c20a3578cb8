// Text IDs. A counted ID is kept as its number and formatted on demand; it is retired when it is
// below the counter and not alive, which takes no memory. Only IDs that were given, by a caller or
// by a game's own scheme, are remembered as text.
#ifndef KITH_CORE_STORAGE_IDS_H
#define KITH_CORE_STORAGE_IDS_H

#include "core/base/error_path.h"
#include "core/base/hash_index.h"
#include "core/base/limits.h"
#include "core/reflect/validate.h"

#include <kith/entity.h>

typedef struct kith_storage kith_storage;
typedef struct kith_store kith_store;
typedef struct kith_archetype kith_archetype;
typedef struct kith_slot kith_slot;

typedef struct kith_id_counter {
    char name[KITH_MAX_NAME_LENGTH + 1]; // the simulation's
    uint64_t next;
    uint64_t mint_state[4];
} kith_id_counter;

typedef struct kith_ids {
    kith_id_counter counter;
    kith_buffer given;            // every given ID, alive or retired, each ended by a zero
    kith_index given_index;       // offsets into `given`
    KITH_ARRAY(uint64_t) claimed; // a min-heap of the numbers that minting must skip
    uint64_t version;             // covers all but the counter; works as a page version does
} kith_ids;

// Finds entities by ID. It is brought up to date when asked, so spawning pays nothing for it.
typedef struct kith_id_index {
    kith_index index;    // slot numbers
    kith_entity covered; // it has every live entity older than this
} kith_id_index;

// An ID that has been checked and has its memory, but that no entity has taken yet.
typedef struct kith_id_plan {
    kith_id id;      // empty for the next counted one
    uint64_t number; // zero unless the ID has the counted form
    bool remember;   // it goes among the given ones
    bool as_text;    // the entity's ID column must hold it
    uint64_t mint_state[4];
} kith_id_plan;

void kith_ids_init(const kith_allocator *allocator, kith_ids *ids);
void kith_ids_free(const kith_allocator *allocator, kith_ids *ids);
bool kith_ids_reserve_copy(const kith_allocator *allocator, kith_ids *to, const kith_ids *from);
void kith_ids_copy(kith_ids *to, const kith_ids *from);

// A point to rewind the IDs to, after entities were added and removed again.
typedef struct kith_ids_mark {
    kith_id_counter counter;
    size_t given_size;
} kith_ids_mark;

static inline kith_ids_mark kith_ids_get_mark(const kith_ids *ids)
{
    return (kith_ids_mark){ids->counter, ids->given.size};
}

// Allocates nothing.
void kith_ids_undo(const kith_storage *storage, kith_ids *ids, const kith_ids_mark *mark);

// Checks that a simulation can be called `name`, and sets it.
kith_status kith_ids_set_name(const kith_path *path, const kith_origin *origin, kith_ids *ids,
                              const char *name);

// The number of an ID that has the counted form; otherwise zero.
uint64_t kith_id_number(const kith_storage *storage, const kith_ids *ids, const char *id);

// Whether an ID has been used, by an entity that is alive or by one that is not.
bool kith_id_used(const kith_storage *storage, const kith_ids *ids, const char *id);

// Plans `id`, which is checked for its form but not for having been used. `archetype` may be null.
kith_status kith_id_plan_exact(kith_storage *storage, kith_ids *ids, const kith_path *path,
                               const kith_origin *origin, const kith_archetype *archetype,
                               const char *id, kith_id_plan *plan);

// Plans a live spawn's ID: the caller's, or if that is null the next of the game's own scheme.
kith_status kith_id_plan_spawn(kith_storage *storage, const kith_path *path,
                               const kith_archetype *archetype, const char *id, kith_id_plan *plan);

void kith_id_commit(kith_ids *ids, const kith_id_plan *plan);

// Moves the counter past claimed numbers.
void kith_ids_skip_claimed(kith_ids *ids);

// Walks the given IDs that the counter does not already imply. Start with `*offset` at zero; null
// after the last.
const char *kith_ids_next_given(const kith_storage *storage, const kith_ids *ids, size_t *offset);

kith_id kith_store_id(const kith_storage *storage, const kith_store *store, const kith_slot *slot);

// The live entity with this ID, or none.
kith_entity kith_store_find(kith_storage *storage, kith_store *store, const char *id);

// A rollback has brought back the entity in this slot. Allocates nothing.
void kith_index_revived(kith_storage *storage, uint32_t slot_number);

// The entity with this ID in `store`; none if the ID is retired; an error if it was never used.
kith_status kith_store_resolve(kith_storage *storage, kith_store *store, const kith_path *path,
                               const char *id, const kith_origin *origin, kith_entity *entity);

#endif
