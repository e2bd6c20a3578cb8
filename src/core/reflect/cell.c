#include "core/reflect/cell.h"

#include "core/base/text.h"

void kith_cell_default(const kith_type *type, void *cell)
{
    static const char *const empty = "";
    static const kith_quat identity = {0, 0, 0, 1};

    memset(cell, 0, type->size);
    if (type->kind == KITH_KIND_STR) memcpy(cell, &empty, sizeof empty);
    if (type->kind == KITH_KIND_QUAT) memcpy(cell, &identity, sizeof identity);
    if (type->kind != KITH_KIND_RECORD) return;
    for (int i = 0; i < type->member_count; i++) {
        const kith_field *member = &type->members[i];
        void *part = (char *)cell + member->offset;
        if (member->initial)
            memcpy(part, member->initial, member->type->size);
        else
            kith_cell_default(member->type, part);
    }
}

static bool own_string(kith_arena *arena, void *cell)
{
    const char *text = kith_cell_str(cell);
    text = *text ? kith_arena_string(arena, text) : "";
    if (text) memcpy(cell, &text, sizeof text);
    return text != NULL;
}

static bool own_list(kith_arena *arena, const kith_type *element, void *cell)
{
    kith_list list = kith_cell_list(cell);
    if (list.count <= 0) {
        memset(cell, 0, sizeof list);
        return true;
    }
    char *items = kith_arena_copy(arena, list.items, (size_t)list.count * element->size);
    if (!items) return false;
    if (kith_type_traits(element) & KITH_HOLDS_POINTERS)
        for (int i = 0; i < list.count; i++)
            if (!kith_cell_own(arena, element, items + (size_t)i * element->size)) return false;
    list.items = items;
    memcpy(cell, &list, sizeof list);
    return true;
}

bool kith_cell_own(kith_arena *arena, const kith_type *type, void *cell)
{
    switch (type->kind) {
    case KITH_KIND_STR: return own_string(arena, cell);
    case KITH_KIND_ANY: return kith_value_copy(arena, cell, cell);
    case KITH_KIND_LIST: return own_list(arena, type->element, cell);
    case KITH_KIND_RECORD:
        for (int i = 0; i < type->member_count; i++) {
            const kith_field *member = &type->members[i];
            if (!kith_cell_own(arena, member->type, (char *)cell + member->offset)) return false;
        }
        return true;
    case KITH_KIND_BOOL:
    case KITH_KIND_I32:
    case KITH_KIND_I64:
    case KITH_KIND_F32:
    case KITH_KIND_F64:
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3:
    case KITH_KIND_QUAT:
    case KITH_KIND_ENTITY:
    case KITH_KIND_ENUM: return true;
    }
    KITH_UNREACHABLE();
}

void *kith_cell_clone(kith_arena *arena, const kith_type *type, const void *cell)
{
    void *clone = kith_arena_copy(arena, cell, type->size);
    return clone && kith_cell_own(arena, type, clone) ? clone : NULL;
}

static bool lists_equal(const kith_type *type, kith_list a, kith_list b)
{
    if (a.count != b.count) return false;
    if (a.items == b.items) return true;
    for (int i = 0; i < a.count; i++)
        if (!kith_cell_equal(type->element, kith_list_item(type, a, i), kith_list_item(type, b, i)))
            return false;
    return true;
}

bool kith_cell_equal(const kith_type *type, const void *a, const void *b)
{
    switch (type->kind) {
    case KITH_KIND_STR: return kith_streq(kith_cell_str(a), kith_cell_str(b));
    case KITH_KIND_ANY: return kith_value_equal(a, b);
    case KITH_KIND_LIST: return lists_equal(type, kith_cell_list(a), kith_cell_list(b));
    case KITH_KIND_RECORD:
        for (int i = 0; i < type->member_count; i++) {
            const kith_field *member = &type->members[i];
            if (!kith_cell_equal(member->type, kith_member_cell(member, a),
                                 kith_member_cell(member, b)))
                return false;
        }
        return true;
    case KITH_KIND_BOOL:
    case KITH_KIND_I32:
    case KITH_KIND_I64:
    case KITH_KIND_F32:
    case KITH_KIND_F64:
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3:
    case KITH_KIND_QUAT:
    case KITH_KIND_ENTITY:
    case KITH_KIND_ENUM: return memcmp(a, b, type->size) == 0;
    }
    KITH_UNREACHABLE();
}

bool kith_cell_points_into(const kith_arena *arena, const kith_type *type, const void *cell)
{
    const kith_value *value = cell;
    switch (type->kind) {
    case KITH_KIND_STR: return kith_arena_contains(arena, kith_cell_str(cell));
    case KITH_KIND_LIST: return kith_arena_contains(arena, kith_cell_list(cell).items);
    case KITH_KIND_ANY:
        return value->kind >= KITH_VALUE_STRING && kith_arena_contains(arena, value->as.string);
    case KITH_KIND_RECORD:
        for (int i = 0; i < type->member_count; i++) {
            const kith_field *member = &type->members[i];
            if (kith_cell_points_into(arena, member->type, kith_member_cell(member, cell)))
                return true;
        }
        return false;
    case KITH_KIND_BOOL:
    case KITH_KIND_I32:
    case KITH_KIND_I64:
    case KITH_KIND_F32:
    case KITH_KIND_F64:
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3:
    case KITH_KIND_QUAT:
    case KITH_KIND_ENTITY:
    case KITH_KIND_ENUM: return false;
    }
    KITH_UNREACHABLE();
}
