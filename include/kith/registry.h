// The names that files and kith_spawn can use: events, behaviors and entity classes.
#ifndef KITH_REGISTRY_H
#define KITH_REGISTRY_H

#include <kith/class.h>

KITH_BEGIN_C

typedef struct kith_registry kith_registry;

// Makes a registry that knows the built-in behaviors. `allocator` may be null. Null without memory.
kith_registry *kith_registry_create(const kith_allocator *allocator);

// Frees a registry. Simulations made from it have their own copy, and carry on. Null is ignored.
void kith_registry_destroy(kith_registry *registry);

// Adds all that a schema and its imports declare, each class under its own name. The schema must
// outlive the registry and its simulations.
//
// Like the functions below, it checks what it is given, and adds nothing if it fails. Adding the
// same table twice is harmless. Another table under a name that is taken is an error, unless a
// built-in has the name, which then remains as `kith.Name`.
kith_status kith_register_schema(kith_registry *registry, const kith_schema *schema,
                                 kith_report *report);

// Adds a record type to the events that may be emitted. It is not copied.
kith_status kith_register_event(kith_registry *registry, const kith_type *event,
                                kith_report *report);

// Adds a behavior under its name, for definitions and saves to use. It is not copied.
kith_status kith_register_behavior(kith_registry *registry, const kith_behavior *behavior,
                                   kith_report *report);

// Adds a class under `key`, or under its own name if `key` is null, and adds its behaviors. The
// class is copied deeply, apart from its behaviors, so it may be a local variable.
kith_status kith_register_class(kith_registry *registry, const char *key,
                                const kith_class *entity_class, kith_report *report);

// The behavior with this name, or null. It lasts as long as the registry.
const kith_behavior *kith_find_behavior(const kith_registry *registry, const char *name);

// The class under this key, or null. It lasts as long as the registry.
const kith_class *kith_find_class(const kith_registry *registry, const char *key);

KITH_END_C

#endif
