#include "core/registry/state_reader.h"

#include "core/base/text.h"
#include "core/reflect/validate.h"
#include "core/reflect/value_reader.h"

#include <stdlib.h>

typedef struct state_reader {
    const kith_converter *converter;
    const kith_path *path;
    const kith_composition *composition;
    const void **fields;
    bool seen[KITH_MAX_FIELDS];
} state_reader;

kith_status kith_read_state_field(const kith_converter *converter, const kith_path *path,
                                  const kith_type *type, int number, const kith_value *value,
                                  const void **cell)
{
    void *read = kith_arena_allocate(converter->arena, type->size);
    if (!read) return KITH_OUT_OF_MEMORY(path->report);
    KITH_TRY(kith_decode(converter, path, type, value, read));
    if (number == KITH_FIELD_TAGS)
        KITH_TRY(kith_validate_tags(path, *(const kith_str_list *)read, value->origin));
    *cell = read;
    return KITH_OK;
}

static kith_status read_field(state_reader *reader, const kith_member *member, int number)
{
    if (reader->seen[number])
        return KITH_FAIL_AT(reader->path, KITH_ERROR_DUPLICATE, member->origin,
                            "duplicate key \"%s\"", member->key);
    reader->seen[number] = true;

    const kith_type *type = reader->composition->fields[number].type;
    kith_path path = kith_path_key(reader->path, member->key);
    return kith_read_state_field(reader->converter, &path, type, number, &member->value,
                                 &reader->fields[number]);
}

// Files mostly list fields in their declared order, so the one after the last is tried first.
static int find_field(const kith_composition *composition, const char *name, int likely)
{
    if (likely < composition->field_count && kith_streq(composition->fields[likely].name, name))
        return likely;
    return kith_composition_field(composition, name);
}

kith_status kith_read_state(const kith_converter *converter, const kith_path *path,
                            const kith_composition *composition, const kith_value *state,
                            const void **fields, kith_value *undeclared)
{
    *undeclared = kith_value_null();
    if (state->kind == KITH_VALUE_NULL) return KITH_OK;
    if (state->kind != KITH_VALUE_MAP) return KITH_WRONG_TYPE(path, state, "a map of fields");

    state_reader reader = {converter, path, composition, fields, {false}};
    kith_map_builder rest = {0};
    kith_status status = KITH_OK;
    int number = -1;
    for (int i = 0; i < state->count; i++) {
        const kith_member *member = &state->as.members[i];
        number = find_field(composition, member->key, number + 1);
        if (number >= 0) {
            if (!kith_keep_going(path->report, &status, read_field(&reader, member, number)))
                return status;
            continue;
        }
        if (!rest.members) rest = kith_map_begin(converter->arena, state->count - i);
        if (!rest.members) return KITH_OUT_OF_MEMORY(path->report);
        rest.members[rest.count++] = *member;
    }
    if (rest.count == 0) return status;
    *undeclared = kith_map_end(&rest);
    undeclared->origin = state->origin;
    kith_keep_going(path->report, &status, kith_validate_value(path, undeclared));
    return status;
}

const char *kith_misspelled_field(const kith_composition *composition, const char *name)
{
    kith_suggestion suggestion = {.written = name};
    for (int i = 0; i < composition->field_count; i++)
        kith_suggest(&suggestion, composition->fields[i].name);
    return suggestion.best;
}

// Beside a node's `position` and `rotation`, each of these can mean only one thing. Null for any
// other name.
static const char *transform_advice(const kith_composition *composition, const char *name)
{
    static const char *const advice[][2] = {
        {"scale", " unless the class has the behavior Scaled"},
        {"scaling", "; write \"scale\", in a class that has the behavior Scaled"},
        {"socket", " unless the class has the behavior Socket"},
        {"rotationQuaternion", "; write \"rotation\""},
        {"quaternion", "; write \"rotation\""},
        {"translation", "; write \"position\""},
    };
    for (int i = 0; i < KITH_COUNT_OF(advice); i++)
        if (kith_strcaseeq(name, advice[i][0]) &&
            kith_composition_field(composition, "nodeName") >= 0 &&
            kith_composition_field(composition, advice[i][0]) < 0)
            return advice[i][1];
    return NULL;
}

bool kith_looks_mistaken(const kith_composition *composition, const char *name)
{
    return transform_advice(composition, name) || kith_misspelled_field(composition, name);
}

void kith_warn_if_misspelled(const kith_path *path, const kith_composition *composition,
                             const kith_member *member)
{
    const char *advice = transform_advice(composition, member->key);
    if (advice) {
        KITH_WARN_AT(path, KITH_ERROR_UNKNOWN, member->origin, "\"%s\" does nothing%s", member->key,
                     advice);
        return;
    }
    const char *meant = kith_misspelled_field(composition, member->key);
    if (meant)
        KITH_WARN_AT(path, KITH_ERROR_UNKNOWN, member->origin,
                     "no behavior declares \"%s\"; did you mean \"%s\"?", member->key, meant);
}

bool kith_merge_tags(kith_arena *arena, kith_str_list first, kith_str_list second,
                     kith_str_list *merged)
{
    const char **items = KITH_NEW(arena, const char *, first.count + second.count);
    if (!items) return false;
    kith_str_list list = {items, 0};
    for (int i = 0; i < first.count + second.count; i++) {
        const char *tag =
            kith_cell_str(i < first.count ? &first.items[i] : &second.items[i - first.count]);
        if (kith_str_list_find(list, tag) < 0) items[list.count++] = tag;
    }
    *merged = list;
    return true;
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const kith_member *)a)->key, ((const kith_member *)b)->key);
}

bool kith_merge_maps(kith_arena *arena, const kith_value *under, const kith_value *over,
                     kith_value *merged)
{
    if (under->count == 0 || over->count == 0) {
        *merged = over->count > 0 ? *over : *under;
        return true;
    }
    kith_map_builder map = kith_map_begin(arena, under->count + over->count);
    if (!map.members) return false;
    size_t count = (size_t)over->count;
    kith_member *sorted = kith_arena_copy(arena, over->as.members, count * sizeof *sorted);
    if (!sorted) return false;
    qsort(sorted, count, sizeof *sorted, compare_keys);
    for (int i = 0; i < under->count; i++)
        if (!bsearch(&under->as.members[i], sorted, count, sizeof *sorted, compare_keys))
            map.members[map.count++] = under->as.members[i];
    for (int i = 0; i < over->count; i++) map.members[map.count++] = over->as.members[i];
    *merged = kith_map_end(&map);
    return true;
}
