// Types, fields and their defaults.
#include "core/reflect/convert.h"
#include "schema/resolve/resolve.h"

enum { LARGEST_RECORD = 1 << 16 };

static const kith_type *const simple_types[] = {
    &kith_type_bool, &kith_type_i32,    &kith_type_i64,  &kith_type_f32,
    &kith_type_f64,  &kith_type_str,    &kith_type_vec2, &kith_type_vec3,
    &kith_type_quat, &kith_type_entity, &kith_type_any,
};

static const kith_type *find_simple_type(const char *name)
{
    for (int i = 0; i < KITH_COUNT_OF(simple_types); i++)
        if (kith_streq(simple_types[i]->name, name)) return simple_types[i];
    return NULL;
}

static kith_status resolve_named_type(compilation *unit, const declaration *owner,
                                      const schema_name *name, const kith_type **type)
{
    const unsigned kinds = 1U << DECLARES_ENUM | 1U << DECLARES_RECORD;
    *type = find_simple_type(name->text);
    if (*type) return KITH_OK;
    declaration *item = find_declaration(unit, owner->file, name->text, kinds, NULL);
    if (item) {
        *type = &item->type;
        return resolve_used(unit, name, item);
    }

    static const char *const spelt_in_c[][2] = {
        {"int", "i32"}, {"float", "f32"}, {"double", "f64"}, {"string", "str"}};
    kith_suggestion suggestion = {.written = name->text};
    for (int i = 0; i < KITH_COUNT_OF(simple_types); i++)
        kith_suggest(&suggestion, simple_types[i]->name);
    find_declaration(unit, owner->file, name->text, kinds, &suggestion);
    for (int i = 0; i < KITH_COUNT_OF(spelt_in_c); i++)
        if (kith_streq(name->text, spelt_in_c[i][0])) suggestion.best = spelt_in_c[i][1];
    const char *advice = advise_import(unit, "record", name->text);
    if (!advice) advice = advise_import(unit, "enum", name->text);
    return SCHEMA_FAIL(unit, KITH_ERROR_UNKNOWN, name, "%s: unknown type \"%s\"%s",
                       owner->name.text, name->text,
                       advice ? advice : kith_suggestion_text(&suggestion));
}

static kith_status check_flaw(const compilation *unit, const schema_name *name,
                              const kith_type *type)
{
    const char *flaw = kith_type_error(type);
    return flaw ? SCHEMA_FAIL(unit, KITH_ERROR_COMPOSITION, name, "%s: %s", name->text, flaw)
                : KITH_OK;
}

kith_status resolve_type(compilation *unit, const declaration *owner, const type_syntax *syntax,
                         const kith_type **type)
{
    KITH_TRY(resolve_named_type(unit, owner, &syntax->name, type));
    for (int i = 0; i < syntax->list_depth; i++) {
        kith_type *list = SCHEMA_NEW(unit, kith_type, 1);
        *list = (kith_type){.kind = KITH_KIND_LIST, .size = sizeof(kith_list), .element = *type};
        *type = list;
    }
    return syntax->list_depth > 0 ? check_flaw(unit, &syntax->name, *type) : KITH_OK;
}

static kith_status resolve_field(compilation *unit, const declaration *owner,
                                 const field_syntax *syntax, kith_field *field)
{
    *field = (kith_field){.name = syntax->name.text, .replication = syntax->replication};
    note_location(unit, field, &syntax->name);
    KITH_TRY(resolve_type(unit, owner, &syntax->type, &field->type));
    if (!syntax->has_default) return KITH_OK;

    // `none` reads as null, and is also a likely name for a choice.
    kith_value value = syntax->initial;
    if (field->type->kind == KITH_KIND_ENUM && value.kind == KITH_VALUE_NULL)
        value =
            (kith_value){.kind = KITH_VALUE_STRING, .as.string = "none", .origin = value.origin};
    void *initial = SCHEMA_NEW(unit, char, field->type->size);
    field->initial = initial;
    kith_converter converter = {.arena = unit->arena};
    kith_path root = kith_path_root(unit->report, owner->name.text, NULL);
    kith_path path = kith_path_key(&root, field->name);
    return kith_decode(&converter, &path, field->type, &value, initial);
}

kith_status resolve_fields(compilation *unit, const declaration *owner, const field_list *syntax,
                           kith_field **fields)
{
    *fields = SCHEMA_NEW(unit, kith_field, syntax->count);
    kith_status status = KITH_OK;
    for (int i = 0; i < syntax->count; i++)
        if (!kith_keep_going(unit->report, &status,
                             resolve_field(unit, owner, &syntax->items[i], &(*fields)[i])))
            break;
    return status;
}

static kith_status check_type_name(const compilation *unit, const declaration *item)
{
    if (item->kind == DECLARES_EVENT) {
        for (const char *const *hook = hook_names; *hook; hook++)
            if (kith_streq(*hook, item->name.text))
                return SCHEMA_FAIL(unit, KITH_ERROR_DUPLICATE, &item->name,
                                   "event \"%s\" has the name of a hook", *hook);
    } else if (find_simple_type(item->name.text)) {
        return SCHEMA_FAIL(unit, KITH_ERROR_DUPLICATE, &item->name,
                           "\"%s\" is the name of a built-in type", item->name.text);
    }
    return KITH_OK;
}

kith_status resolve_enum(compilation *unit, declaration *item)
{
    KITH_TRY(check_type_name(unit, item));
    const char **choices = SCHEMA_NEW(unit, const char *, item->choices.count);
    for (int i = 0; i < item->choices.count; i++) choices[i] = item->choices.items[i].text;
    item->type = (kith_type){.kind = KITH_KIND_ENUM,
                             .name = item->name.text,
                             .size = sizeof(int32_t),
                             .choices = choices,
                             .choice_count = item->choices.count};
    return check_flaw(unit, &item->name, &item->type);
}

// This layout serves only to hold defaults here. The generated tables use offsetof.
static size_t aligned(size_t size)
{
    return (size + sizeof(int64_t) - 1) / sizeof(int64_t) * sizeof(int64_t);
}

// Counts through lists as well, because checking a type visits each of them.
static size_t weight_of(const kith_type *type)
{
    while (type->kind == KITH_KIND_LIST) type = type->element;
    return type->kind == KITH_KIND_RECORD ? DECLARATION_OF(type, type)->weight
                                          : aligned(type->size);
}

kith_status resolve_record(compilation *unit, declaration *item)
{
    KITH_TRY(check_type_name(unit, item));
    kith_field *members;
    KITH_TRY(resolve_fields(unit, item, &item->fields, &members));
    size_t size = 0;
    item->weight = 1;
    for (int i = 0; i < item->fields.count; i++) {
        members[i].offset = size;
        size += aligned(members[i].type->size);
        item->weight += weight_of(members[i].type);
    }
    if (item->weight > LARGEST_RECORD)
        return SCHEMA_FAIL(unit, KITH_ERROR_LIMIT, &item->name,
                           "%s is larger than the limit of %d bytes", item->name.text,
                           LARGEST_RECORD);
    item->type = (kith_type){.kind = KITH_KIND_RECORD,
                             .name = item->name.text,
                             .size = size ? size : 1,
                             .members = members,
                             .member_count = item->fields.count};
    return check_flaw(unit, &item->name, &item->type);
}
