// The header's enums, records, events and lists.
#include "schema/emit/generator.h"

// Two schemas may use one kind of list, so each is defined under a guard.
static void put_list_type(generator *gen, const declaration *user, const kith_type *type)
{
    if (!type || type->kind != KITH_KIND_LIST || type->element->kind == KITH_KIND_STR) return;
    put_list_type(gen, user, type->element);
    const char *name = c_type(gen, type);
    if (!first_time(gen, &gen->lists_written, name)) return;
    if (first_time(gen, &gen->lists_claimed, name) && !kith_is_reserved_name(name)) {
        schema_name *part = SCHEMA_NEW(gen->unit, schema_name, 1);
        *part = (schema_name){name, user->name.origin};
        claim_type(gen, (name_use){user, "the list type", part}, name);
    }
    PUT(gen, "#ifndef KITH_HAS_%s\n#define KITH_HAS_%s\n", name, name);
    PUT(gen, "typedef struct %s {\n    const %s *items;\n    int count;\n} %s;\n#endif\n\n", name,
        c_type(gen, type->element), name);
}

void put_list_types(generator *gen, const declaration *item)
{
    const kith_behavior *behavior = &item->behavior;
    for (int i = 0; i < item->type.member_count; i++)
        put_list_type(gen, item, item->type.members[i].type);
    for (int i = 0; i < behavior->field_count; i++)
        put_list_type(gen, item, behavior->fields[i].type);
    for (int i = 0; i < behavior->operation_count; i++) {
        const kith_operation *operation = &behavior->operations[i];
        put_list_type(gen, item, operation->result);
        for (int j = 0; j < operation->parameter_count; j++)
            put_list_type(gen, item, operation->parameters[j].type);
    }
}

static void put_choices(generator *gen, const declaration *item, const char *type)
{
    PUT(gen, "typedef enum %s {\n", type);
    for (int i = 0; i < item->choices.count; i++) {
        const schema_name *choice = &item->choices.items[i];
        name_use use = {item, "choice", choice};
        PUT(gen, "    %s,\n", claim_name(gen, use, TEXT(gen, "%s_%s", type, choice->text)));
    }
    PUT(gen, "} %s;\n\n", type);
}

static void put_members(generator *gen, const declaration *item, const char *type)
{
    PUT(gen, "typedef struct %s {\n", type);
    for (int i = 0; i < item->fields.count; i++) {
        const field_syntax *member = &item->fields.items[i];
        const char *name =
            claim_member(gen, (name_use){item, "member", &member->name}, type, member->name.text);
        put_comment(gen, "    ", member->comment);
        PUT(gen, "    %s;\n", c_declare(gen, item->type.members[i].type, name));
    }
    if (item->fields.count == 0) PUT(gen, "    char nothing;\n");
    PUT(gen, "} %s;\n\n", type);
    PUT(gen, "extern const %s %s;\n", type,
        claim_name(gen, (name_use){.owner = item}, TEXT(gen, "%s_default", item->c_name)));
}

static void put_event_functions(generator *gen, const declaration *item, const char *type)
{
    name_use use = {.owner = item};
    bool has_data = item->fields.count > 0;
    PUT(gen, "// Queues the event with no sender. A target of KITH_NONE reaches every handler.\n");
    PUT(gen, "static inline kith_status %s(kith_sim *sim, kith_entity target%s)\n{\n",
        claim_name(gen, use, TEXT(gen, "%s_emit", item->c_name)),
        has_data ? TEXT(gen, ", %s data", type) : "");
    PUT(gen, "    kith_event event = {&%s_type, KITH_NONE, target, %s};\n", item->c_name,
        has_data ? "&data" : "NULL");
    PUT(gen, "    return kith_emit(sim, &event);\n}\n\n");

    PUT(gen, "// The same by a timer: after `steps` steps, once or again and again.\n");
    PUT(gen, "#if KITH_API_VERSION >= 2\n");
    for (int repeats = 0; repeats < 2; repeats++) {
        PUT(gen,
            "static inline kith_status %s(kith_sim *sim, kith_entity target, int64_t steps%s)\n{\n",
            own_name(gen, item, repeats ? "_emit_every" : "_emit_after"),
            has_data ? TEXT(gen, ", %s data", type) : "");
        PUT(gen, "    kith_event event = {&%s_type, KITH_NONE, target, %s};\n", item->c_name,
            has_data ? "&data" : "NULL");
        PUT(gen, "    return kith_start_timer(sim, &event, steps, %s);\n}\n\n",
            repeats ? "steps" : "0");
    }
    PUT(gen, "#endif\n\n");

    PUT(gen, "// For subscribers. Null if the event is of another type.\n");
    PUT(gen, "static inline const %s *%s(const kith_event *event)\n{\n", type,
        claim_name(gen, use, TEXT(gen, "%s_data", item->c_name)));
    PUT(gen, "    return event->type == &%s_type ? (const %s *)event->data : NULL;\n}\n\n",
        item->c_name, type);
}

void put_type_declaration(generator *gen, const declaration *item)
{
    name_use use = {.owner = item};
    const char *type = claim_type(gen, use, c_type_name(gen, &item->type));
    put_comment(gen, "", item->comment);
    if (item->kind == DECLARES_ENUM)
        put_choices(gen, item, type);
    else
        put_members(gen, item, type);
    PUT(gen, "extern const kith_type %s;\n\n",
        claim_name(gen, use, TEXT(gen, "%s_type", item->c_name)));
    if (item->kind == DECLARES_EVENT) put_event_functions(gen, item, type);
}
