// The names that files and kith_spawn can use: events, behaviors and entity classes.
#ifndef KITH_REGISTRY_H
#define KITH_REGISTRY_H

#include <kith/class.h>

KITH_BEGIN_C

typedef struct kith_registry kith_registry;

// Makes a registry that knows the built-in behaviors. `allocator` may be null. Null without memory.
kith_registry *kith_registry_create(const kith_allocator *allocator);

// Null is ignored. Simulations made from the registry have their own copy and carry on.
void kith_registry_destroy(kith_registry *registry);

// Each of these checks what it is given, and adds nothing if it fails. Adding the same table twice
// is harmless; another table under a name that is taken is an error, unless a built-in has the
// name, which then remains as `kith.Name`.

// Adds all that a schema and its imports declare, each class under its own name.
kith_status kith_register_schema(kith_registry *registry, const kith_schema *schema,
                                 kith_report *report);

// Adds a record type to the vocabulary of events.
kith_status kith_register_event(kith_registry *registry, const kith_type *event,
                                kith_report *report);

kith_status kith_register_behavior(kith_registry *registry, const kith_behavior *behavior,
                                   kith_report *report);

// Adds a class under `key`, or under its own name if `key` is null, and adds its behaviors. The
// class is copied deeply, apart from its behaviors, so it may be a local variable.
kith_status kith_register_class(kith_registry *registry, const char *key,
                                const kith_class *entity_class, kith_report *report);

// Null if the name is unknown. Results last as long as the registry.
const kith_behavior *kith_find_behavior(const kith_registry *registry, const char *name);
const kith_class *kith_find_class(const kith_registry *registry, const char *key);

KITH_END_C

#endif
