// Splits state that was given as data into a composition's fields and the undeclared rest.
#ifndef KITH_CORE_REGISTRY_STATE_READER_H
#define KITH_CORE_REGISTRY_STATE_READER_H

#include "core/reflect/convert.h"
#include "core/registry/composition.h"

// Decodes each member of `state`, a map or null, that the composition declares, and points
// `fields[number]` at the result; other elements are left alone. `undeclared` becomes a map of the
// rest. Results live in the converter's arena and in `state`.
kith_status kith_read_state(const kith_converter *converter, const kith_path *path,
                            const kith_composition *composition, const kith_value *state,
                            const void **fields, kith_value *undeclared);

// The declared field that `name` looks like a misspelling of, or null.
const char *kith_misspelled_field(const kith_composition *composition, const char *name);

// Whether an undeclared name looks like a misspelling, or is a node's `scale` without `Scaled`.
bool kith_looks_mistaken(const kith_composition *composition, const char *name);

// Warns of an undeclared member for which kith_looks_mistaken holds.
void kith_warn_if_misspelled(const kith_path *path, const kith_composition *composition,
                             const kith_member *member);

// `first`, then those of `second` that it lacks. False without memory. Strings are not copied.
bool kith_merge_tags(kith_arena *arena, kith_str_list first, kith_str_list second,
                     kith_str_list *merged);

// The members of `over`, and those of `under` that it lacks. Either may be null. False without
// memory. Members are not copied deeply.
bool kith_merge_maps(kith_arena *arena, const kith_value *under, const kith_value *over,
                     kith_value *merged);

// Reads the composition's field `number` into a cell in the converter's arena.
kith_status kith_read_state_field(const kith_converter *converter, const kith_path *path,
                                  const kith_type *type, int number, const kith_value *value,
                                  const void **cell);

#endif
