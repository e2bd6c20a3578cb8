// The inside of a registry.
#ifndef KITH_CORE_REGISTRY_REGISTRY_H
#define KITH_CORE_REGISTRY_REGISTRY_H

#include "core/base/error_path.h"
#include "core/base/hash_index.h"
#include "core/reflect/value.h"
#include "core/registry/composition.h"

#include <kith/registry.h>

#define KITH_MAX_CLASSES 20000

// A registered class.
typedef struct kith_entry {
    const char *key;
    int number;
    kith_class definition;
    // Other addresses that identify this class. They are compared, never dereferenced.
    const kith_class *source, *copied_from;
    kith_composition composition;
    const void **defaults; // of each field at spawn, with `default_state` and `tags` laid over
    kith_value undeclared; // the rest of `default_state`
    const struct kith_child *children; // at every depth; see children.h
    int child_count;
    kith_value written; // its definition, for the origins in it; null for a class made in C
} kith_entry;

// A registered event or behavior.
typedef struct kith_named {
    const char *name;
    const void *table;
    bool builtin;
} kith_named;

typedef KITH_ARRAY(kith_named) kith_named_list;

struct kith_registry {
    kith_arena *arena;
    KITH_ARRAY(const kith_schema *) schemas;
    kith_named_list events, behaviors;
    KITH_ARRAY(const kith_type *) vocabulary; // the events again, as the checker takes them
    KITH_ARRAY(kith_entry *) entries;
    kith_index entries_by_key;
    KITH_ARRAY(const kith_entry *) globals; // the entries that are globals
    KITH_ARRAY(kith_action_def) actions;
};

// These give null without memory. An empty registry lacks even the built-ins.
kith_registry *kith_registry_create_empty(const kith_allocator *allocator);
kith_registry *kith_registry_clone(const kith_registry *source, const kith_allocator *allocator);

// Lets a caller add several things, and take them all back if one fails.
typedef struct kith_registry_mark {
    int schemas, events, behaviors, entries, actions;
} kith_registry_mark;

kith_registry_mark kith_registry_get_mark(const kith_registry *registry);
void kith_registry_undo(kith_registry *registry, kith_registry_mark mark);

// Undoes to `mark` if `status` is a failure, and returns `status`.
kith_status kith_registry_undo_on_failure(kith_registry *registry, kith_registry_mark mark,
                                          kith_status status);

kith_checker kith_registry_checker(const kith_registry *registry, kith_report *report);

// As kith_register_class, with the report and `locate` of `checker`, so that errors have places.
// `locate` is also asked about the class's elements of `actions`.
kith_status kith_register_located_class(kith_registry *registry, const char *key,
                                        const kith_class *entity_class, kith_checker checker);

// Registers a schema's events and behaviors: all that its classes can need.
kith_status kith_register_vocabulary(kith_registry *registry, const kith_schema *schema,
                                     kith_report *report);

// Registers the events that a behavior needs, and checks it, without giving it a name.
kith_status kith_registry_admit(kith_registry *registry, const kith_behavior *behavior,
                                kith_report *report);

// Null if unknown.
const kith_entry *kith_find_entry(const kith_registry *registry, const char *key);

static inline bool kith_entry_is(const kith_entry *entry, const kith_class *entity_class)
{
    return entity_class == entry->source || entity_class == &entry->definition ||
           entity_class == entry->copied_from;
}

// Each finds a name, or reports it as unknown with a suggestion.
kith_status kith_require_entry(const kith_registry *registry, const kith_path *path,
                               const char *key, const kith_origin *origin,
                               const kith_entry **entry);
kith_status kith_require_behavior(const kith_registry *registry, const kith_path *path,
                                  const kith_value *name, const kith_behavior **behavior);
kith_status kith_require_event(const kith_registry *registry, const kith_path *path,
                               const kith_value *name, const kith_type **event);

// The name that a save gives a registered event or behavior, in `arena`: a built-in's starts with
// `kith.`, so that no game's own can take its place. False without memory.
bool kith_saved_name(const kith_named_list *list, const void *table, kith_arena *arena,
                     kith_value *name);

// Games that come from Babylon.js call the built-ins `NamedBehavior` and the like.
bool kith_is_long_name(const char *written, const char *builtin);

// Null if the table is not in the list.
const kith_named *kith_named_by_table(const kith_named_list *list, const void *table);

#endif
