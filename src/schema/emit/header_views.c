// What the header gives a behavior or a class: its two handle types, and the functions on them.
#include "core/reflect/types.h"
#include "core/registry/inheritance.h"
#include "schema/emit/generator.h"

// Lets a function that takes the view take the writable handle too, and a subclass's handles.
static void put_widening(generator *gen, const declaration *item, const char *function,
                         bool has_arguments)
{
    PUT(gen, "#define %s(self%s) %s(%sView_from((self).as_%s)%s)\n\n", function,
        has_arguments ? ", ..." : "", function, item->c_name, item->c_name,
        has_arguments ? ", __VA_ARGS__" : "");
}

static void put_handle_type(generator *gen, const declaration *item, const char *suffix)
{
    const char *type =
        claim_type(gen, (name_use){.owner = item}, TEXT(gen, "%s%s", item->c_name, suffix));
    PUT(gen, "typedef struct %s {\n", type);
    if (item->behavior.base) {
        PUT(gen, "    union {\n");
        for (const kith_behavior *kin = &item->behavior; kin; kin = kin->base)
            PUT(gen, "        kith_self as_%s;\n", DECLARATION_OF(kin, behavior)->c_name);
        PUT(gen, "    };\n");
    } else {
        PUT(gen, "    kith_self as_%s;\n", item->c_name);
    }
    PUT(gen, "} %s;\n\n", type);
}

static void put_conversions(generator *gen, const declaration *item)
{
    const char *name = item->c_name;
    PUT(gen, "static inline %sView %s(kith_self self)\n{\n", name,
        own_name(gen, item, "View_from"));
    PUT(gen, "    %sView view;\n    view.as_%s = self;\n    return view;\n}\n\n", name, name);
    for (const kith_behavior *kin = item->behavior.base; kin; kin = kin->base) {
        const char *base = DECLARATION_OF(kin, behavior)->c_name;
        PUT(gen, "static inline %s %s(%s self)\n{\n", base,
            own_name(gen, item, TEXT(gen, "_as_%s", kin->name)), name);
        PUT(gen, "    %s base;\n    base.as_%s = self.as_%s;\n    return base;\n}\n\n", base, base,
            name);
    }
}

static void put_lookups(generator *gen, const declaration *item)
{
    const char *name = item->c_name;
    bool is_class = item->kind == DECLARES_ENTITY;
    const char *table = own_name(gen, item, is_class ? "_class" : "_behavior");
    const char *variant = is_class ? "_class" : "";
    PUT(gen, "extern const kith%s %s;\n\n", is_class ? "_class" : "_behavior", table);

    PUT(gen,
        "// False if the entity is gone or %s %s. `view` may be null, and is of no use after "
        "false.\n",
        is_class ? "is no" : "has no", item->name.text);
    PUT(gen, "static inline bool %s(kith_sim *sim, kith_entity entity, %sView *view)\n{\n",
        own_name(gen, item, "_of"), name);
    PUT(gen,
        is_class
            ? "    return kith_view_class(sim, entity, &%s, view ? &view->as_%s : NULL);\n}\n\n"
            : "    return kith_look_up(sim, entity, &%s, view ? &view->as_%s : NULL);\n}\n\n",
        table, name);

    PUT(gen, "// The same, to write as well. For systems and the main loop; misuse in a hook.\n");
    PUT(gen, "static inline bool %s(kith_sim *sim, kith_entity entity, %s *self)\n{\n",
        own_name(gen, item, "_edit"), c_declared_type(gen, item));
    PUT(gen, "    return kith_edit%s(sim, entity, &%s, &self->as_%s);\n}\n\n", variant, table,
        name);

    static const char *const questions[][2] = {{"kith_sim *", "_sim"}, {"kith_entity ", "_entity"}};
    for (int i = 0; i < KITH_COUNT_OF(questions); i++) {
        const char *function = own_name(gen, item, questions[i][1]);
        PUT(gen, "static inline %s%s(%sView self)\n{\n    return kith_self%s(self.as_%s);\n}\n",
            questions[i][0], function, name, questions[i][1], name);
        put_widening(gen, item, function, false);
    }
}

static void put_private(generator *gen, const declaration *item)
{
    const char *name = item->c_name;
    PUT(gen, "static inline void *%s(%s self)\n{\n    return kith_self_private(self.as_%s);\n}\n\n",
        own_name(gen, item, "_private"), name, name);
    PUT(gen, "static inline void %s(%s self, void *pointer)\n{\n",
        own_name(gen, item, "_set_private"), name);
    PUT(gen, "    kith_self_set_private(self.as_%s, pointer);\n}\n\n", name);
}

static void put_accessors(generator *gen, const declaration *item, const reachable *field)
{
    const char *name = item->c_name;
    const char *type = c_type(gen, field->type);
    const char *getter = claim_name(gen, (name_use){item, "field", &field->name},
                                    TEXT(gen, "%s_%s", name, field->name.text));
    put_comment(gen, "", field->comment);
    PUT(gen, "static inline %s(%sView self)\n{\n", c_declare(gen, field->type, getter), name);
    PUT(gen, "    KITH_RETURN_FIELD(%s, self.as_%s, %d);\n}\n", type, name, field->number);
    put_widening(gen, item, getter, false);
    if (item->node && field->number == KITH_FIELD_NODE_NAME) return;

    name_use use = {item, "the setter of field", &field->name};
    const char *setter = claim_name(gen, use, TEXT(gen, "%s_set_%s", name, field->name.text));
    PUT(gen, "static inline void %s(%s self, %s)\n{\n", setter, name,
        c_declare(gen, field->type, "value"));
    PUT(gen, "    KITH_WRITE_FIELD(%s, self.as_%s, %d, value);\n}\n\n", type, name, field->number);

    for (int i = 0; i < kith_vector_length(field->type->kind); i++) {
        PUT(gen, "static inline void %s(%s self, float value)\n{\n",
            claim_name(gen, use, TEXT(gen, "%s_%s", setter, kith_axis_names[i])), name);
        PUT(gen, "    %s whole = %s(self);\n    whole.%s = value;\n    %s(self, whole);\n}\n\n",
            type, getter, kith_axis_names[i], setter);
    }
}

static void put_caller(generator *gen, const declaration *item, const reachable *part)
{
    const kith_operation *operation = part->operation;
    name_use use = {item, "operation", &part->name};
    const char *function = claim_name(gen, use, TEXT(gen, "%s_%s", item->c_name, operation->name));
    for (int i = 0; i < operation->parameter_count; i++)
        claim_member(gen, (name_use){item, "a parameter of", &part->name}, function,
                     operation->parameters[i].name);
    put_comment(gen, "", part->comment);
    PUT(gen, "%s(%sView self%s);\n", c_declare(gen, operation->result, function), item->c_name,
        c_parameters(gen, operation));
    put_widening(gen, item, function, operation->parameter_count > 0);
}

static void put_emitter(generator *gen, const declaration *item, const kith_type *event)
{
    const char *name = item->c_name;
    bool has_data = event->member_count > 0;
    PUT(gen,
        "// Queues the event from this entity. A target of KITH_NONE reaches every handler.\n");
    PUT(gen, "static inline kith_status %s(%s self, kith_entity target%s)\n{\n",
        own_name(gen, item, TEXT(gen, "_emit_%s", event->name)), name,
        has_data ? TEXT(gen, ", %s data", c_type(gen, event)) : "");
    PUT(gen, "    kith_event event = {&%s_type, %s_entity(self), target, %s};\n",
        DECLARATION_OF(event, type)->c_name, name, has_data ? "&data" : "NULL");
    PUT(gen, "    return kith_emit(%s_sim(self), &event);\n}\n\n", name);
}

void put_views(generator *gen, const declaration *item)
{
    put_comment(gen, "", item->comment);
    put_handle_type(gen, item, "");
    put_handle_type(gen, item, "View");
    put_conversions(gen, item);
    put_lookups(gen, item);
    if (kith_inherited_has_private(&item->behavior)) put_private(gen, item);

    reachable_list fields = reachable_fields(gen, item);
    for (int i = 0; i < fields.count; i++) put_accessors(gen, item, &fields.items[i]);
    reachable_list operations = reachable_operations(gen, item);
    for (int i = 0; i < operations.count; i++) put_caller(gen, item, &operations.items[i]);

    name_list emitted = {0};
    for (const kith_behavior *kin = &item->behavior; kin; kin = kin->base)
        for (int i = 0; i < kin->emit_count; i++)
            if (first_time(gen, &emitted, c_type(gen, kin->emits[i])))
                put_emitter(gen, item, kin->emits[i]);
    (item->kind == DECLARES_ENTITY ? put_spawning : put_attaching)(gen, item, fields);
}
