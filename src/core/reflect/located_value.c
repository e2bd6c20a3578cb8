#include "core/reflect/located_value.h"

typedef struct copier {
    kith_arena *arena;
    const char *file, *file_copy; // the last one met, which nearly every origin shares
} copier;

static bool own_text(const copier *copy, const char **text)
{
    return !*text || (*text = kith_arena_string(copy->arena, *text)) != NULL;
}

static bool own_origin(copier *copy, const kith_origin **origin)
{
    if (!*origin) return true;
    kith_origin *owned = kith_arena_copy(copy->arena, *origin, sizeof *owned);
    if (!owned) return false;
    *origin = owned;
    if (owned->file != copy->file) {
        copy->file = copy->file_copy = owned->file;
        if (!own_text(copy, &copy->file_copy)) return false;
    }
    owned->file = copy->file_copy;
    return own_text(copy, &owned->spelling);
}

// The recursion is bounded: the value's depth was limited when it was made or checked.
static bool own_value(copier *copy, kith_value *value)
{
    size_t count = (size_t)value->count;
    if (!own_origin(copy, &value->origin)) return false;
    if (value->kind == KITH_VALUE_STRING) return own_text(copy, &value->as.string);
    if (value->kind == KITH_VALUE_LIST) {
        kith_value *items = kith_arena_copy(copy->arena, value->as.items, count * sizeof *items);
        for (size_t i = 0; items && i < count; i++)
            if (!own_value(copy, &items[i])) return false;
        return (value->as.items = items) != NULL;
    }
    if (value->kind != KITH_VALUE_MAP) return true;
    kith_member *members = kith_arena_copy(copy->arena, value->as.members, count * sizeof *members);
    for (size_t i = 0; members && i < count; i++)
        if (!own_text(copy, &members[i].key) || !own_origin(copy, &members[i].origin) ||
            !own_value(copy, &members[i].value))
            return false;
    return (value->as.members = members) != NULL;
}

bool kith_own_located(kith_arena *arena, kith_value *value)
{
    return own_value(&(copier){.arena = arena}, value);
}
