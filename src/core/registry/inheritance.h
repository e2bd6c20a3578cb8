// A behavior seen together with its bases.
#ifndef KITH_CORE_REGISTRY_INHERITANCE_H
#define KITH_CORE_REGISTRY_INHERITANCE_H

#include "core/reflect/value.h"

#include <kith/behavior.h>

// True as well when the two are the same.
bool kith_descends_from(const kith_behavior *behavior, const kith_behavior *ancestor);

// Fields and operations by the numbers that accessors use: the base's come first. Null is empty.
int kith_total_fields(const kith_behavior *behavior);
int kith_total_operations(const kith_behavior *behavior);
const kith_field *kith_field_at(const kith_behavior *behavior, int number);
const kith_operation *kith_operation_at(const kith_behavior *behavior, int number);

// Each of these finds the most derived entry, or null.
const kith_field *kith_inherited_field(const kith_behavior *behavior, const char *name);
const kith_operation *kith_inherited_operation(const kith_behavior *behavior, const char *name);
const kith_computation *kith_inherited_computation(const kith_behavior *behavior,
                                                   const char *field);
kith_handler_fn *kith_inherited_handler(const kith_behavior *behavior, const kith_type *event);

kith_hooks kith_inherited_hooks(const kith_behavior *behavior);
bool kith_inherited_has_private(const kith_behavior *behavior);

bool kith_same_signature(const kith_operation *a, const kith_operation *b);

typedef struct kith_signature_text {
    char text[256];
} kith_signature_text;

// `damage(i32) -> bool`
kith_signature_text kith_describe_signature(const kith_operation *operation);

#endif
