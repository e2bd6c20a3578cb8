// Where in the order each tag and group may be found, so that the first query for one need not
// look at every entity. It may list too much, so the caller confirms each position.
#ifndef KITH_CORE_STORAGE_NAME_INDEX_H
#define KITH_CORE_STORAGE_NAME_INDEX_H

#include "core/storage/store.h"

typedef struct kith_name_link {
    int position;
    int next; // -1 ends the chain
} kith_name_link;

// Zero it, and clear it before its first use.
typedef struct kith_name_index {
    KITH_ARRAY(int) chains; // by a name's hash; a power of two of them
    KITH_ARRAY(kith_name_link) links;
} kith_name_index;

// Empties it, and sizes it for the store. This and the next return false without memory.
bool kith_clear_names(const kith_allocator *allocator, kith_name_index *index,
                      const kith_store *store);

// Lists the entity at `position`, if it is alive, under each of its tags and groups.
bool kith_index_names(const kith_allocator *allocator, kith_name_index *index,
                      const kith_store *store, int position);

// The first of the links for `name`, or -1.
int kith_first_name_link(const kith_name_index *index, const char *name);

void kith_free_names(const kith_allocator *allocator, kith_name_index *index);

#endif
