// The composition checker. The schema compiler, definitions and attachment at run time all use it,
// so they accept the same compositions and give the same errors.
#ifndef KITH_CORE_REGISTRY_COMPOSITION_H
#define KITH_CORE_REGISTRY_COMPOSITION_H

#include "core/base/arena.h"
#include "core/base/report.h"

#include <kith/class.h>

#define KITH_MAX_BEHAVIORS 100
#define KITH_MAX_FIELDS 250
#define KITH_MAX_ANCESTORS 16

// The fields that every entity has, then those of a node entity, by their number in a composition.
enum {
    KITH_FIELD_TAGS,
    KITH_FIELD_ENABLED,
    KITH_PLAIN_FIELD_COUNT,
    KITH_FIELD_POSITION = KITH_PLAIN_FIELD_COUNT,
    KITH_FIELD_ROTATION,
    KITH_FIELD_PARENT,
    KITH_FIELD_NODE_NAME,
    KITH_NODE_FIELD_COUNT,
};

typedef struct kith_checker {
    kith_report *report;
    const kith_type *const *vocabulary;
    int vocabulary_count;
    // Where `item` was written, or null. An item is a kith_behavior, kith_field, kith_operation,
    // kith_handler or kith_computation; the address of an element of `emits`, `excludes` or a
    // class's `behaviors`; or a kith_class. May itself be null.
    const kith_origin *(*locate)(void *user, const void *item);
    void *user;
} kith_checker;

typedef struct kith_composed_field {
    const char *name;
    const kith_type *type;
    const void *initial;           // the last default declared
    const kith_behavior *declarer; // the first; null if only Kith declares it
} kith_composed_field;

typedef struct kith_composed_operation {
    const kith_operation *operation; // the override, where there is one
    int part;
} kith_composed_operation;

typedef struct kith_composition {
    const kith_behavior **parts; // the class's own, if it has one, then its behaviors
    int part_count;
    kith_composed_field *fields;
    int field_count;
    kith_composed_operation *operations; // the provided ones
    int operation_count;
} kith_composition;

// Checks what can be checked of one behavior alone, its bases apart.
kith_status kith_check_behavior(const kith_checker *checker, const kith_behavior *behavior);

// Checks that the behaviors of a class, each already checked alone, fit together, and lists in
// `arena` the resulting fields and operations. Of the class it reads the name, `behaviors`, `own`
// and `node`.
kith_status kith_compose(const kith_checker *checker, const kith_class *entity_class,
                         kith_arena *arena, kith_composition *composition);

// These give -1 for an unknown name.
int kith_composition_field(const kith_composition *composition, const char *name);
int kith_composition_operation(const kith_composition *composition, const char *name);

static inline const kith_origin *kith_origin_of_item(const kith_checker *checker, const void *item)
{
    return checker->locate ? checker->locate(checker->user, item) : NULL;
}

#endif
