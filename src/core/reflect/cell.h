// A cell is one value in its type's C form. These are the loops over type tables that need no
// simulation.
#ifndef KITH_CORE_REFLECT_CELL_H
#define KITH_CORE_REFLECT_CELL_H

#include "core/reflect/types.h"

#include <string.h>

// Generated lists have their own struct types, so these go through memcpy.
static inline kith_list kith_cell_list(const void *cell)
{
    kith_list list;
    memcpy(&list, cell, sizeof list);
    return list;
}

static inline const char *kith_cell_str(const void *cell)
{
    const char *text;
    memcpy(&text, cell, sizeof text);
    return text ? text : "";
}

static inline const void *kith_list_item(const kith_type *list_type, kith_list list, int index)
{
    KITH_ASSERT(list_type->kind == KITH_KIND_LIST && index >= 0 && index < list.count);
    return (const char *)list.items + (size_t)index * list_type->element->size;
}

static inline const void *kith_member_cell(const kith_field *member, const void *record)
{
    return (const char *)record + member->offset;
}

// Fills `cell` with what a member that has no default starts as.
void kith_cell_default(const kith_type *type, void *cell);

// Replaces all that `cell` points at with copies in `arena`. False without memory, and the cell is
// then partly replaced.
bool kith_cell_own(kith_arena *arena, const kith_type *type, void *cell);

// A deep copy of `cell`, wholly in `arena`. Null without memory.
void *kith_cell_clone(kith_arena *arena, const kith_type *type, const void *cell);

// Numbers compare by their bits.
bool kith_cell_equal(const kith_type *type, const void *a, const void *b);

// Whether the cell points into `arena`.
bool kith_cell_points_into(const kith_arena *arena, const kith_type *type, const void *cell);

#endif
