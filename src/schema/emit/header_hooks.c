// The header's declarations of the functions that the game defines.
#include "core/reflect/types.h"
#include "core/registry/inheritance.h"
#include "schema/emit/generator.h"

static const char *hook_name(generator *gen, const declaration *item, const char *what,
                             const schema_name *part, const char *name)
{
    return claim_name(gen, (name_use){item, what, part}, TEXT(gen, "%s_on_%s", item->c_name, name));
}

static bool read_only(const reachable *field)
{
    return (kith_type_traits(field->type) & (KITH_HOLDS_POINTERS | KITH_HOLDS_ENTITIES)) ||
           kith_streq(field->name.text, "enabled");
}

// A batch has a `count` of its own.
static const char *batch_name(const char *name)
{
    return kith_streq(name, "count") ? "count_" : name;
}

static const char *column_name(const reachable *field)
{
    return batch_name(field->name.text);
}

// Those that a behavior or its bases use.
static name_list used_globals(generator *gen, const declaration *item)
{
    name_list names = {0};
    for (const kith_behavior *kin = &item->behavior; kin; kin = kin->base) {
        const declaration_list *globals = &DECLARATION_OF(kin, behavior)->globals;
        for (int i = 0; i < globals->count; i++) first_time(gen, &names, globals->items[i]->c_name);
    }
    return names;
}

// The member has its type's name on purpose, so it is claimed as a type.
static void put_global_member(generator *gen, const declaration *item, const char *scope,
                              const char *global, const char *member)
{
    schema_name *part = SCHEMA_NEW(gen->unit, schema_name, 1);
    *part = (schema_name){global, item->name.origin};
    claim_type(gen, (name_use){item, "the global", part}, TEXT(gen, "%s.%s", scope, member));
    PUT(gen, "    struct %s %s;\n", global, member);
}

static const char *column_type(generator *gen, const reachable *field)
{
    const char *type = c_type(gen, field->type);
    if (field->type->kind == KITH_KIND_STR) return "const char *const *";
    return TEXT(gen, "%s%s *", read_only(field) ? "const " : "", type);
}

// What KITH_UPDATE_LOCAL needs to run a hook on a copy of each row.
static void put_local(generator *gen, const declaration *item, reachable_list fields)
{
    const char *name = item->c_name;
    const char *type =
        claim_type(gen, (name_use){item, "hook", &item->local}, TEXT(gen, "%sFields", name));
    PUT(gen, "typedef struct %s {\n%s", type,
        fields.count == 0 ? "    char kith_gen_unused;\n" : "");
    for (int i = 0; i < fields.count; i++) {
        const reachable *field = &fields.items[i];
        PUT(gen, "    %s %s%s;\n", c_type(gen, field->type), read_only(field) ? "const " : "",
            claim_member(gen, (name_use){item, "field", &field->name}, type, field->name.text));
    }
    name_list globals = used_globals(gen, item);
    for (int i = 0; i < globals.count; i++)
        put_global_member(gen, item, type, globals.items[i], globals.items[i]);
    PUT(gen, "} %s;\n", type);

    PUT(gen, "KITH_IN_LINE %s kith_gen_load_%s(%sBatch b, int i)\n{\n", type, name, name);
    PUT(gen, "    (void)b, (void)i;\n    %s row = {%s", type, fields.count == 0 ? "0" : "");
    for (int i = 0; i < fields.count; i++)
        PUT(gen, "%sb.%s[i]", i > 0 ? ", " : "", c_member(gen, column_name(&fields.items[i])));
    for (int i = 0; i < globals.count; i++) PUT(gen, ", b.%s", batch_name(globals.items[i]));
    PUT(gen, "};\n    return row;\n}\n");

    PUT(gen, "KITH_IN_LINE void kith_gen_store_%s(%sBatch b, int i, %s row)\n{\n", name, name,
        type);
    PUT(gen, "    (void)b, (void)i, (void)row;\n");
    for (int i = 0; i < fields.count; i++)
        if (!read_only(&fields.items[i]))
            PUT(gen, "    b.%s[i] = row.%s;\n", c_member(gen, column_name(&fields.items[i])),
                c_member(gen, fields.items[i].name.text));
    PUT(gen, "}\n");
}

// The three macros are how KITH_BATCH passes the columns as restrict parameters.
static void put_batch(generator *gen, const declaration *item, const schema_name *hook)
{
    name_use use = {item, "hook", hook};
    const char *type = claim_type(gen, use, TEXT(gen, "%sBatch", item->c_name));
    reachable_list fields = reachable_fields(gen, item);
    PUT(gen, "typedef struct %s {\n    int count;\n", type);
    for (int i = 0; i < fields.count; i++) {
        const reachable *field = &fields.items[i];
        PUT(gen, "    %s%s;\n", column_type(gen, field),
            claim_member(gen, (name_use){item, "field", &field->name}, type, column_name(field)));
    }
    name_list globals = used_globals(gen, item);
    for (int i = 0; i < globals.count; i++)
        put_global_member(gen, item, type, globals.items[i], batch_name(globals.items[i]));
    PUT(gen, "} %s;\n", type);

    if (item->local.text) put_local(gen, item, fields);
    PUT(gen, "#define %s", claim_name(gen, use, TEXT(gen, "%s_PARAMETERS", type)));
    for (int i = 0; i < fields.count; i++)
        PUT(gen, " , %sKITH_RESTRICT kith_gen_%d", column_type(gen, &fields.items[i]), i);
    for (int i = 0; i < globals.count; i++)
        PUT(gen, " , struct %s kith_gen_global_%d", globals.items[i], i);
    PUT(gen, "\n#define %s", claim_name(gen, use, TEXT(gen, "%s_MEMBERS", type)));
    for (int i = 0; i < fields.count; i++) PUT(gen, " , kith_gen_%d", i);
    for (int i = 0; i < globals.count; i++) PUT(gen, " , kith_gen_global_%d", i);
    PUT(gen, "\n#define %s(columns)", claim_name(gen, use, TEXT(gen, "%s_ARGUMENTS", type)));
    for (int i = 0; i < fields.count; i++)
        PUT(gen, " , (%s)columns[%d]", column_type(gen, &fields.items[i]), fields.items[i].number);
    for (int i = 0; i < globals.count; i++)
        PUT(gen, " , %s_get((kith_sim *)columns[-1])", globals.items[i]);
    PUT(gen, "\nkith_batch_fn %s, %s; // by %s(%s, %s, dt) { ... }\n",
        hook_name(gen, item, "hook", hook, "batch"),
        hook_name(gen, item, "hook", hook, "batch_avx2"),
        item->local.text ? "KITH_UPDATE_LOCAL" : "KITH_BATCH", item->c_name,
        item->local.text ? "self" : "b");
}

static void put_hook(generator *gen, const declaration *item, const schema_name *hook)
{
    if (kith_streq(hook->text, "batch"))
        put_batch(gen, item, hook);
    else
        PUT(gen, "void %s(%s self%s);\n", hook_name(gen, item, "hook", hook, hook->text),
            item->c_name, kith_streq(hook->text, "update") ? ", float dt" : "");
}

static void put_handler(generator *gen, const declaration *item, const kith_type *event)
{
    schema_name *part = SCHEMA_NEW(gen->unit, schema_name, 1);
    *part = (schema_name){event->name, item->name.origin};
    PUT(gen, "void %s(%s self, kith_entity sender%s);\n",
        hook_name(gen, item, "the handler", part, event->name), item->c_name,
        event->member_count > 0 ? TEXT(gen, ", const %s *event", c_type(gen, event)) : "");
}

static void put_computation(generator *gen, const declaration *item, const schema_name *field)
{
    const kith_type *type = kith_inherited_field(&item->behavior, field->text)->type;
    const char *what = "computed field";
    const char *getter = hook_name(gen, item, what, field, TEXT(gen, "get_%s", field->text));
    const char *setter = hook_name(gen, item, what, field, TEXT(gen, "set_%s", field->text));
    PUT(gen, "%s(%s self);\n", c_declare(gen, type, getter), item->c_name);
    PUT(gen, "void %s(%s self, %s);\n", setter, item->c_name, c_declare(gen, type, "value"));
}

void put_hook_declarations(generator *gen, const declaration *item)
{
    const kith_behavior *behavior = &item->behavior;
    int provided = 0;
    for (int i = 0; i < behavior->operation_count; i++) provided += !behavior->operations[i].needed;
    if (provided + item->handled.count + item->computed.count == 0) return;

    PUT(gen, "// %s defines these.\n", item->file->module ? "Kith" : "The game");
    for (int i = 0; i < item->hooks.count; i++) put_hook(gen, item, &item->hooks.items[i]);
    for (int i = 0; i < behavior->handler_count; i++)
        put_handler(gen, item, behavior->handlers[i].event);
    for (int i = 0; i < behavior->operation_count; i++) {
        const kith_operation *operation = &behavior->operations[i];
        if (operation->needed) continue;
        const char *function =
            hook_name(gen, item, "operation", &item->operations.items[i].name, operation->name);
        PUT(gen, "%s(%s self%s);\n", c_declare(gen, operation->result, function), item->c_name,
            c_parameters(gen, operation));
    }
    for (int i = 0; i < item->computed.count; i++)
        put_computation(gen, item, &item->computed.items[i]);
    PUT(gen, "\n");
}
