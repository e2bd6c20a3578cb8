#include "data/migration/mutable_value.h"

#include "core/base/text.h"
#include "core/reflect/value_reader.h"

// Above what any reader allows; it stops a snapshot made in C that contains itself.
enum { MAX_DEPTH = 4 * KITH_MAX_VALUE_DEPTH };

static kith_status copy_parts(kith_arena *arena, kith_value *value, int depth, kith_report *report)
{
    bool listed = value->kind == KITH_VALUE_LIST;
    if ((!listed && value->kind != KITH_VALUE_MAP) || value->count <= 0) return KITH_OK;
    if (depth == MAX_DEPTH)
        return KITH_FAIL(report, KITH_ERROR_LIMIT, value->origin,
                         "the snapshot nests deeper than the limit of %d", MAX_DEPTH);
    size_t count = (size_t)value->count;
    if (listed) {
        kith_value *items = kith_arena_copy(arena, value->as.items, count * sizeof *items);
        if (!items) return KITH_OUT_OF_MEMORY(report);
        value->as.items = items;
        for (size_t i = 0; i < count; i++)
            KITH_TRY(copy_parts(arena, &items[i], depth + 1, report));
        return KITH_OK;
    }
    kith_member *members = kith_arena_copy(arena, value->as.members, count * sizeof *members);
    if (!members) return KITH_OUT_OF_MEMORY(report);
    value->as.members = members;
    for (size_t i = 0; i < count; i++)
        KITH_TRY(copy_parts(arena, &members[i].value, depth + 1, report));
    return KITH_OK;
}

kith_status kith_draft(kith_arena *arena, kith_value *value, kith_report *report)
{
    return copy_parts(arena, value, 0, report);
}

const char *kith_draft_text(const kith_value *value)
{
    kith_path quiet = kith_path_root(NULL, NULL, NULL);
    const char *text;
    return value && kith_read_str(&quiet, value, &text) == KITH_OK ? text : "";
}

void kith_draft_rename(kith_value *value, const char *name, const char *to)
{
    if (!value || !kith_streq(kith_draft_text(value), name)) return;
    value->kind = KITH_VALUE_STRING;
    value->as.string = to;
}

kith_value *kith_draft_add(kith_arena *arena, kith_value *map, const char *key)
{
    kith_value *value = kith_draft_find(map, key);
    if (value) return value;
    int count = map->kind == KITH_VALUE_MAP ? map->count : 0;
    kith_member *members = KITH_NEW(arena, kith_member, count + 1);
    if (!members) return NULL;
    kith_copy_bytes(members, map->as.members, (size_t)count * sizeof *members);
    members[count].key = kith_arena_string(arena, key);
    if (!members[count].key) return NULL;
    *map = (kith_value){KITH_VALUE_MAP, count + 1, {.members = members}, map->origin};
    return &members[count].value;
}

void kith_draft_remove(kith_value *map, const char *key)
{
    kith_member *member = (kith_member *)kith_value_member(map, key);
    if (!member) return;
    map->count--;
    memmove(member, member + 1, (size_t)(map->as.members + map->count - member) * sizeof *member);
}

void kith_draft_edit_names(kith_value *list, const char *key, const char *name, const char *to)
{
    if (!list || list->kind != KITH_VALUE_LIST) return;
    int kept = 0;
    for (int i = 0; i < list->count; i++) {
        kith_value *item = kith_draft_at(list, i);
        kith_value *text = key ? kith_draft_find(item, key) : item;
        if (to) kith_draft_rename(text, name, to);
        if (to || !kith_streq(kith_draft_text(text), name)) *kith_draft_at(list, kept++) = *item;
    }
    list->count = kept;
}
