// The source's functions: the adapters from the core's untyped calls to the game's typed hooks, and
// the callers of operations.
#include "core/registry/inheritance.h"
#include "schema/emit/generator.h"

// `signature` follows the name, and starts after the first parameter.
static void put_adapter(generator *gen, const declaration *item, const char *result,
                        const char *name, const char *signature, const char *statement)
{
    const char *owner = item->c_name;
    PUT(gen, "static %s kith_gen_%s_on_%s(kith_self kith_gen_self%s)\n{\n", result, owner, name,
        signature);
    PUT(gen, "    %s self;\n    self.as_%s = kith_gen_self;\n    %s;\n}\n\n",
        c_declared_type(gen, item), owner, statement);
}

static void put_hook_adapter(generator *gen, const declaration *item, const char *hook)
{
    if (kith_streq(hook, "batch")) return;
    bool timed = kith_streq(hook, "update");
    put_adapter(gen, item, "void", hook, timed ? ", float dt" : "",
                TEXT(gen, "%s_on_%s(self%s)", item->c_name, hook, timed ? ", dt" : ""));
}

static void put_handler_adapter(generator *gen, const declaration *item, const kith_type *event)
{
    const char *data =
        event->member_count > 0 ? TEXT(gen, ", (const %s *)event->data", c_type(gen, event)) : "";
    put_adapter(gen, item, "void", event->name, ", const kith_event *event",
                TEXT(gen, "%s_on_%s(self, event->sender%s)", item->c_name, event->name, data));
}

static void put_operation_adapter(generator *gen, const declaration *item,
                                  const kith_operation *operation)
{
    put_adapter(gen, item, c_type(gen, operation->result), operation->name,
                c_parameters(gen, operation),
                TEXT(gen, "%s%s_on_%s(self%s)", operation->result ? "return " : "", item->c_name,
                     operation->name, c_arguments(gen, operation)));
}

static void put_computation_adapters(generator *gen, const declaration *item, const char *field)
{
    const char *type = c_type(gen, kith_inherited_field(&item->behavior, field)->type);
    put_adapter(gen, item, "void", TEXT(gen, "get_%s", field), ", void *value",
                TEXT(gen, "*(%s *)value = %s_on_get_%s(self)", type, item->c_name, field));
    put_adapter(gen, item, "void", TEXT(gen, "set_%s", field), ", const void *value",
                TEXT(gen, "%s_on_set_%s(self, *(%s const *)value)", item->c_name, field, type));
}

// The name is in brackets because a macro has it too.
static void put_caller(generator *gen, const declaration *item, const reachable *part)
{
    const kith_operation *operation = part->operation;
    const kith_type *result = operation->result;
    const char *parameters = c_parameters(gen, operation);
    PUT(gen, "%s(%sView self%s)\n{\n",
        c_declare(gen, result, TEXT(gen, "(%s_%s)", item->c_name, operation->name)), item->c_name,
        parameters);
    PUT(gen, "    typedef %s(kith_self%s);\n", c_declare(gen, result, "kith_gen_type"), parameters);
    PUT(gen, "    kith_self kith_gen_callee;\n");
    PUT(gen, "    kith_gen_type *kith_gen_function =\n");
    PUT(gen, "        (kith_gen_type *)kith_call_begin(self.as_%s, %d, &kith_gen_callee);\n",
        item->c_name, part->number);
    const char *call =
        TEXT(gen, "kith_gen_function(kith_gen_callee%s)", c_arguments(gen, operation));
    if (!result) {
        PUT(gen, "    if (!kith_gen_function) return;\n    %s;\n", call);
        PUT(gen, "    kith_call_end(kith_gen_callee);\n}\n\n");
        return;
    }
    void *empty = SCHEMA_NEW(gen->unit, char, result->size);
    PUT(gen, "    %s = %s;\n", c_declare(gen, result, "kith_gen_result"),
        c_cell(gen, result, empty));
    PUT(gen, "    if (!kith_gen_function) return kith_gen_result;\n");
    PUT(gen, "    kith_gen_result = %s;\n", call);
    PUT(gen, "    kith_call_end(kith_gen_callee);\n    return kith_gen_result;\n}\n\n");
}

void put_functions(generator *gen, const declaration *item)
{
    const kith_behavior *behavior = &item->behavior;
    for (int i = 0; i < item->hooks.count; i++)
        put_hook_adapter(gen, item, item->hooks.items[i].text);
    for (int i = 0; i < behavior->handler_count; i++)
        put_handler_adapter(gen, item, behavior->handlers[i].event);
    for (int i = 0; i < behavior->operation_count; i++)
        if (!behavior->operations[i].needed)
            put_operation_adapter(gen, item, &behavior->operations[i]);
    for (int i = 0; i < behavior->computation_count; i++)
        put_computation_adapters(gen, item, behavior->computations[i].field);

    reachable_list operations = reachable_operations(gen, item);
    for (int i = 0; i < operations.count; i++) put_caller(gen, item, &operations.items[i]);
}
