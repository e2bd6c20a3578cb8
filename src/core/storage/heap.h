// Where the strings, lists and free-form values of state live. A heap only grows and nothing in it
// ever changes, so a checkpoint shares it instead of copying it. Between steps the live values move
// to a fresh heap, and the old one is reused once no checkpoint needs it.
#ifndef KITH_CORE_STORAGE_HEAP_H
#define KITH_CORE_STORAGE_HEAP_H

#include "core/base/arena.h"

#include <kith/types.h>

typedef struct kith_storage kith_storage;

typedef struct kith_heap {
    kith_arena *arena;
    int users;
    size_t collect_at; // bytes used
    struct kith_heap *next;
} kith_heap;

// An empty heap with no users yet. Null without memory.
kith_heap *kith_heap_acquire(kith_storage *storage);

// Makes `*user` use `heap`, which may be null, instead of the one it has.
void kith_heap_share(kith_heap **user, kith_heap *heap);

// Collects the live heap's garbage, if there is enough. Tables must have no holes. Invalidates all
// borrowed pointers.
void kith_heap_collect(kith_storage *storage);

void kith_heap_free_all(kith_storage *storage);

#endif
