// A prefab's children, as its class lists them.
#ifndef KITH_CORE_REGISTRY_CHILDREN_H
#define KITH_CORE_REGISTRY_CHILDREN_H

#include "core/registry/registry.h"

// How a child names the root of the prefab that lists it.
#define KITH_PREFAB_ROOT "root"

// In one spawn: its entities, and how many prefabs lie one inside another.
enum { KITH_MAX_PREFAB_ENTITIES = 10000, KITH_MAX_PREFAB_DEPTH = 100 };

typedef struct kith_child {
    const char *entity;        // its class, which need not be registered until it is spawned
    const kith_origin *origin; // of that name
    const char *name;          // for references to it: its `displayName`, or else its class
    kith_value state;
    int parent; // an earlier child, or -1 for the root
} kith_child;

// Copies the class's `children` and theirs into the entry, each before its own, and refuses a class
// that would contain itself. The entry is not registered yet.
kith_status kith_read_children(kith_registry *registry, const kith_path *path, kith_value list,
                               kith_entry *entry);

// Classes may be registered in any order, so a spawn can be the first to find this.
kith_status kith_refuse_prefab_depth(const kith_path *path, const kith_child *child);

// The number of the one child that `name` refers to, or -1 for the root.
kith_status kith_find_prefab_child(const kith_entry *entry, const kith_path *path, const char *name,
                                   const kith_origin *origin, int *child);

// Checks what must wait until every class is registered: that each child's class is there and has a
// node, that its state fits, and that each reference finds its entity. It uses `scratch`.
kith_status kith_check_children(const kith_registry *registry, const kith_entry *entry,
                                kith_arena *scratch, kith_report *report);

// The class of a child, which must be registered and have a node.
kith_status kith_require_child_class(const kith_registry *registry, const kith_path *path,
                                     const kith_child *child, const kith_entry **entry);

#endif
