#include "core/reflect/validate.h"

#include "core/base/text.h"
#include "core/reflect/cell.h"

#include <math.h>
#include <stdlib.h>

enum { KEYS_PER_BLOCK = 1024 };

static kith_status validate_real(const kith_path *path, double real, const kith_origin *origin)
{
    if (isfinite(real)) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin, "%s is not a finite number",
                        isnan(real) ? "NaN" : "infinity");
}

static kith_status validate_text(const kith_path *path, const char *text, const kith_origin *origin)
{
    if (!text || kith_utf8_valid(text)) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin, "the text is not valid UTF-8");
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// Sorts the keys as many at a time as `keys` has room for.
static const char *search_keys(const kith_member *members, int count, const char **keys, int room)
{
    for (int first = 0; first < count; first += room) {
        int size = count - first < room ? count - first : room;
        for (int i = 0; i < size; i++) keys[i] = members[first + i].key;
        qsort((void *)keys, (size_t)size, sizeof *keys, compare_strings);
        for (int i = 1; i < size; i++)
            if (kith_streq(keys[i - 1], keys[i])) return keys[i];
        for (int i = first + size; i < count; i++)
            if (bsearch(&members[i].key, keys, (size_t)size, sizeof *keys, compare_strings))
                return members[i].key;
    }
    return NULL;
}

// A huge map takes scratch memory from the C library, as qsort does. Without it the check is
// slower.
static const char *repeated_key(const kith_member *members, int count)
{
    int sorted = 1;
    while (sorted < count && strcmp(members[sorted - 1].key, members[sorted].key) < 0) sorted++;
    if (sorted >= count) return NULL;

    const char *block[KEYS_PER_BLOCK];
    const char **all =
        count > KEYS_PER_BLOCK ? kith_resize(NULL, NULL, (size_t)count * sizeof *all) : NULL;
    const char *key = search_keys(members, count, all ? all : block, all ? count : KEYS_PER_BLOCK);
    kith_free(NULL, (void *)all);
    return key;
}

static kith_status validate_at_depth(const kith_path *path, const kith_value *value, int depth);

static kith_status validate_map(const kith_path *path, const kith_value *map, int depth)
{
    for (int i = 0; i < map->count; i++) {
        const kith_member *member = &map->as.members[i];
        if (!member->key)
            return KITH_FAIL_AT(path, KITH_ERROR_VALUE, map->origin, "a key is missing");
        kith_path inner = kith_path_key(path, member->key);
        KITH_TRY(validate_text(&inner, member->key, member->origin));
        KITH_TRY(validate_at_depth(&inner, &member->value, depth + 1));
    }
    const char *key = repeated_key(map->as.members, map->count);
    if (!key) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_DUPLICATE, map->origin, "duplicate key \"%s\"", key);
}

static kith_status validate_at_depth(const kith_path *path, const kith_value *value, int depth)
{
    if (kith_value_is_real(value)) return validate_real(path, value->as.real, value->origin);
    if (value->kind == KITH_VALUE_STRING)
        return validate_text(path, value->as.string, value->origin);
    if (value->kind != KITH_VALUE_LIST && value->kind != KITH_VALUE_MAP) return KITH_OK;

    if (depth >= KITH_MAX_VALUE_DEPTH)
        return KITH_FAIL_AT(path, KITH_ERROR_LIMIT, value->origin,
                            "nested deeper than the limit of %d levels", KITH_MAX_VALUE_DEPTH);
    if (value->count < 0 || (value->count > 0 && !value->as.items))
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, value->origin, "the count is wrong");
    if (value->kind == KITH_VALUE_MAP) return validate_map(path, value, depth);
    for (int i = 0; i < value->count; i++) {
        kith_path inner = kith_path_index(path, i);
        KITH_TRY(validate_at_depth(&inner, &value->as.items[i], depth + 1));
    }
    return KITH_OK;
}

kith_status kith_validate_value(const kith_path *path, const kith_value *value)
{
    return validate_at_depth(path, value, 0);
}

static kith_status validate_list(const kith_path *path, const kith_type *type, kith_list list)
{
    if (list.count < 0 || (list.count > 0 && !list.items))
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, NULL, "the list's count is wrong");
    if (!(kith_type_traits(type->element) & KITH_HOLDS_RULES)) return KITH_OK;
    for (int i = 0; i < list.count; i++) {
        kith_path inner = kith_path_index(path, i);
        KITH_TRY(kith_validate_cell(&inner, type->element, kith_list_item(type, list, i)));
    }
    return KITH_OK;
}

static kith_status validate_choice(const kith_path *path, const kith_type *type, const void *cell)
{
    int32_t choice;
    memcpy(&choice, cell, sizeof choice);
    if (choice >= 0 && choice < type->choice_count) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_VALUE, NULL, "%d is not a choice of %s", (int)choice,
                        type->name);
}

kith_status kith_validate_cell(const kith_path *path, const kith_type *type, const void *cell)
{
    switch (type->kind) {
    case KITH_KIND_F32: return validate_real(path, (double)*(const float *)cell, NULL);
    case KITH_KIND_F64: return validate_real(path, *(const double *)cell, NULL);
    case KITH_KIND_STR: return validate_text(path, kith_cell_str(cell), NULL);
    case KITH_KIND_ENUM: return validate_choice(path, type, cell);
    case KITH_KIND_ANY: return kith_validate_value(path, cell);
    case KITH_KIND_LIST: return validate_list(path, type, kith_cell_list(cell));
    case KITH_KIND_RECORD:
        for (int i = 0; i < type->member_count; i++) {
            const kith_field *member = &type->members[i];
            kith_path inner = kith_path_key(path, member->name);
            KITH_TRY(kith_validate_cell(&inner, member->type, kith_member_cell(member, cell)));
        }
        return KITH_OK;
    case KITH_KIND_BOOL:
    case KITH_KIND_I32:
    case KITH_KIND_I64:
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3:
    case KITH_KIND_QUAT:
    case KITH_KIND_ENTITY:
        for (int i = 0; i < kith_vector_length(type->kind); i++) {
            kith_path inner = kith_path_key(path, kith_axis_names[i]);
            KITH_TRY(validate_real(&inner, (double)((const float *)cell)[i], NULL));
        }
        return KITH_OK;
    }
    KITH_UNREACHABLE();
}

bool kith_value_well_formed(const kith_value *value, int max_depth)
{
    bool map = value->kind == KITH_VALUE_MAP;
    if (!map && value->kind != KITH_VALUE_LIST) return true;
    if (max_depth == 0 || (value->count > 0 && !value->as.items)) return false;
    for (int i = 0; i < value->count; i++) {
        if (map && !value->as.members[i].key) return false;
        if (!kith_value_well_formed(map ? &value->as.members[i].value : &value->as.items[i],
                                    max_depth - 1))
            return false;
    }
    return true;
}

bool kith_cell_copyable(const kith_type *type, const void *cell)
{
    if (type->kind == KITH_KIND_ANY) return kith_value_well_formed(cell, KITH_MAX_VALUE_DEPTH);
    for (int i = 0; i < type->member_count; i++)
        if (!kith_cell_copyable(type->members[i].type, kith_member_cell(&type->members[i], cell)))
            return false;
    if (type->kind != KITH_KIND_LIST) return true;

    kith_list list = kith_cell_list(cell);
    if (list.count > 0 && !list.items) return false;
    if (type->element->kind < KITH_KIND_RECORD) return true;
    for (int i = 0; i < list.count; i++)
        if (!kith_cell_copyable(type->element, kith_list_item(type, list, i))) return false;
    return true;
}

kith_status kith_validate_tags(const kith_path *path, kith_str_list tags, const kith_origin *origin)
{
    if (tags.count > KITH_MAX_TAGS)
        return KITH_FAIL_AT(path, KITH_ERROR_LIMIT, origin, "more than the limit of %d names",
                            KITH_MAX_TAGS);
    KITH_TRY(kith_validate_cell(path, &kith_type_str_list, &tags));
    for (int i = 1; i < tags.count; i++) {
        const char *tag = kith_cell_str(&tags.items[i]);
        if (kith_str_list_find((kith_str_list){tags.items, i}, tag) >= 0)
            return KITH_FAIL_AT(path, KITH_ERROR_DUPLICATE, origin, "\"%s\" is listed twice", tag);
    }
    return KITH_OK;
}

kith_status kith_validate_sim_name(const kith_path *path, const kith_origin *origin,
                                   const char *name)
{
    if (!name || !*name)
        return KITH_FAIL_AT(path, KITH_ERROR_MISSING, origin, "a simulation needs a name");
    if (strlen(name) > KITH_MAX_NAME_LENGTH || !kith_utf8_valid(name))
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin,
                            "a simulation's name must be UTF-8, within the limit of %d bytes",
                            KITH_MAX_NAME_LENGTH);
    return KITH_OK;
}
