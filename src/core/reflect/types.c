#include "core/reflect/types.h"

#include "core/base/text.h"

#include <stdio.h>

enum { MAX_TYPE_DEPTH = 16 };

#define SIMPLE_TYPE(type_name, type_kind, Type)                                                    \
    const kith_type kith_type_##type_name = {                                                      \
        .kind = (type_kind), .name = #type_name, .size = sizeof(Type)}

const kith_type kith_type_bool = {.kind = KITH_KIND_BOOL, .name = "bool", .size = sizeof(bool)};
SIMPLE_TYPE(i32, KITH_KIND_I32, int32_t);
SIMPLE_TYPE(i64, KITH_KIND_I64, int64_t);
SIMPLE_TYPE(f32, KITH_KIND_F32, float);
SIMPLE_TYPE(f64, KITH_KIND_F64, double);
SIMPLE_TYPE(str, KITH_KIND_STR, const char *);
SIMPLE_TYPE(vec2, KITH_KIND_VEC2, kith_vec2);
SIMPLE_TYPE(vec3, KITH_KIND_VEC3, kith_vec3);
SIMPLE_TYPE(quat, KITH_KIND_QUAT, kith_quat);
SIMPLE_TYPE(entity, KITH_KIND_ENTITY, kith_entity);
SIMPLE_TYPE(any, KITH_KIND_ANY, kith_value);

const kith_type kith_type_str_list = {
    .kind = KITH_KIND_LIST, .size = sizeof(kith_list), .element = &kith_type_str};

const char *const kith_axis_names[5] = {"x", "y", "z", "w", NULL};

int kith_vector_length(kith_kind kind)
{
    switch (kind) {
    case KITH_KIND_VEC2: return 2;
    case KITH_KIND_VEC3: return 3;
    case KITH_KIND_QUAT: return 4;
    case KITH_KIND_BOOL:
    case KITH_KIND_I32:
    case KITH_KIND_I64:
    case KITH_KIND_F32:
    case KITH_KIND_F64:
    case KITH_KIND_STR:
    case KITH_KIND_ENTITY:
    case KITH_KIND_ENUM:
    case KITH_KIND_RECORD:
    case KITH_KIND_LIST:
    case KITH_KIND_ANY: return 0;
    }
    KITH_UNREACHABLE();
}

unsigned kith_type_traits(const kith_type *type)
{
    unsigned traits = 0;
    switch (type->kind) {
    case KITH_KIND_BOOL:
    case KITH_KIND_I32:
    case KITH_KIND_I64: return 0;
    case KITH_KIND_ENTITY: return KITH_HOLDS_ENTITIES;
    case KITH_KIND_STR:
    case KITH_KIND_ANY: return KITH_HOLDS_POINTERS | KITH_HOLDS_RULES;
    case KITH_KIND_LIST:
        return KITH_HOLDS_POINTERS | KITH_HOLDS_RULES | kith_type_traits(type->element);
    case KITH_KIND_RECORD:
        for (int i = 0; i < type->member_count; i++)
            traits |= kith_type_traits(type->members[i].type);
        return traits;
    case KITH_KIND_F32:
    case KITH_KIND_F64:
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3:
    case KITH_KIND_QUAT:
    case KITH_KIND_ENUM: return KITH_HOLDS_RULES;
    }
    KITH_UNREACHABLE();
}

bool kith_type_equal(const kith_type *a, const kith_type *b)
{
    if (a == b) return true;
    if (!a || !b || a->kind != b->kind || a->size != b->size) return false;
    if (a->kind == KITH_KIND_LIST) return kith_type_equal(a->element, b->element);
    if (a->kind != KITH_KIND_ENUM && a->kind != KITH_KIND_RECORD) return true;

    if (!kith_streq(a->name, b->name) || a->choice_count != b->choice_count ||
        a->member_count != b->member_count)
        return false;
    for (int i = 0; i < a->choice_count; i++)
        if (!kith_streq(a->choices[i], b->choices[i])) return false;
    for (int i = 0; i < a->member_count; i++) {
        const kith_field *left = &a->members[i];
        const kith_field *right = &b->members[i];
        if (!kith_streq(left->name, right->name) || left->offset != right->offset ||
            !kith_type_equal(left->type, right->type))
            return false;
    }
    return true;
}

static size_t size_of_kind(kith_kind kind)
{
    switch (kind) {
    case KITH_KIND_BOOL: return sizeof(bool);
    case KITH_KIND_I32:
    case KITH_KIND_F32:
    case KITH_KIND_ENUM: return sizeof(int32_t);
    case KITH_KIND_I64:
    case KITH_KIND_F64:
    case KITH_KIND_ENTITY: return sizeof(int64_t);
    case KITH_KIND_STR: return sizeof(const char *);
    case KITH_KIND_LIST: return sizeof(kith_list);
    case KITH_KIND_ANY: return sizeof(kith_value);
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3:
    case KITH_KIND_QUAT:
    case KITH_KIND_RECORD: return sizeof(float) * (size_t)kith_vector_length(kind);
    }
    KITH_UNREACHABLE();
}

static const char *problem_at_depth(const kith_type *type, int depth);

static const char *record_problem(const kith_type *type, int depth)
{
    if (type->size == 0) return "the record has no size";
    for (int i = 0; i < type->member_count; i++) {
        const kith_field *member = &type->members[i];
        if (!member->name) return "a member has no name";
        const char *problem = problem_at_depth(member->type, depth + 1);
        if (problem) return problem;
        if (member->offset + member->type->size > type->size)
            return "a member lies outside its record";
        for (int j = 0; j < i; j++)
            if (kith_streq(member->name, type->members[j].name)) return "two members have one name";
    }
    return NULL;
}

static const char *enum_problem(const kith_type *type)
{
    if (type->choice_count < 1) return "the enum has no choices";
    for (int i = 0; i < type->choice_count; i++)
        if (kith_str_list_find((kith_str_list){type->choices, i}, type->choices[i]) >= 0)
            return "two choices have one name";
    return NULL;
}

static const char *problem_at_depth(const kith_type *type, int depth)
{
    if (!type) return "the type is missing";
    if (depth > MAX_TYPE_DEPTH) return "the type contains itself, or nests more than 16 deep";
    if (type->kind != KITH_KIND_LIST && !type->name) return "the type has no name";
    if (type->kind == KITH_KIND_RECORD) return record_problem(type, depth);
    if (type->size == 0 || type->size != size_of_kind(type->kind))
        return "the type's size does not fit its kind";
    if (type->kind == KITH_KIND_LIST) return problem_at_depth(type->element, depth + 1);
    return type->kind == KITH_KIND_ENUM ? enum_problem(type) : NULL;
}

const char *kith_type_error(const kith_type *type)
{
    return problem_at_depth(type, 0);
}

kith_phrase kith_type_phrase(const kith_type *type)
{
    kith_phrase phrase;
    if (type->kind == KITH_KIND_LIST)
        snprintf(phrase.text, sizeof phrase.text, "[%.90s]", kith_type_phrase(type->element).text);
    else
        snprintf(phrase.text, sizeof phrase.text, "%s", type->name);
    return phrase;
}
