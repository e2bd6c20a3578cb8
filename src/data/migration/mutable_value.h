// A draft is a copy of a value whose lists and maps lie in an arena, and may be edited in place. It
// keeps origins, so that errors still name lines. A part that is absent, or of another shape than
// an edit expects, is left for the restore to report.
#ifndef KITH_DATA_MIGRATION_MUTABLE_VALUE_H
#define KITH_DATA_MIGRATION_MUTABLE_VALUE_H

#include "core/base/report.h"
#include "core/reflect/value.h"

// Replaces `*value` with its draft. Strings are not copied.
kith_status kith_draft(kith_arena *arena, kith_value *value, kith_report *report);

static inline kith_value *kith_draft_find(kith_value *map, const char *key)
{
    return (kith_value *)kith_value_find(map, key);
}

static inline kith_value *kith_draft_at(kith_value *list, int index)
{
    return (kith_value *)kith_value_at(list, index);
}

// The text that a `str` field would take from the value; empty if none, or if it is null.
const char *kith_draft_text(const kith_value *value);

// Replaces the value's text if it is `name`.
void kith_draft_rename(kith_value *value, const char *name, const char *to);

// The value under `key`, added as null if it is absent. Null without memory.
kith_value *kith_draft_add(kith_arena *arena, kith_value *map, const char *key);
void kith_draft_remove(kith_value *map, const char *key);

// Renames, or with a null `to` removes, each item of a list that is `name`. With a `key`, the items
// are maps that have their names there.
void kith_draft_edit_names(kith_value *list, const char *key, const char *name, const char *to);

#endif
