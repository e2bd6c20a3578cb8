// The source's tables. Members are designated in their declared order, as C++ requires.
#include "core/reflect/cell.h"
#include "schema/emit/generator.h"
#include "schema/resolve/resolve.h"

#define ADD(gen, list, ...)                                                                        \
    do {                                                                                           \
        const char *added_text = TEXT(gen, __VA_ARGS__);                                           \
        *SCHEMA_APPEND((gen)->unit, list) = added_text;                                            \
    } while (0)

// Adds `.plural = array, .singular_count = n` to a table, unless the array is empty.
static void add_array(generator *gen, name_list *table, const char *type, const char *plural,
                      const char *singular, const char *owner, name_list items)
{
    if (items.count == 0) return;
    const char *array = put_array(gen, type, TEXT(gen, "kith_gen_%s_%s", plural, owner), items);
    ADD(gen, table, ".%s = %s", plural, array);
    ADD(gen, table, ".%s_count = %d", singular, items.count);
}

static void put_table(generator *gen, const char *type, const char *name, name_list members)
{
    PUT(gen, "%s %s = {\n", type, name);
    for (int i = 0; i < members.count; i++) PUT(gen, "    %s,\n", members.items[i]);
    PUT(gen, "};\n\n");
}

const char *type_table(generator *gen, const kith_type *type)
{
    if (type->kind == KITH_KIND_RECORD || type->kind == KITH_KIND_ENUM)
        return TEXT(gen, "&%s_type", DECLARATION_OF(type, type)->c_name);
    if (type->kind != KITH_KIND_LIST) return TEXT(gen, "&kith_type_%s", type->name);
    if (type->element->kind == KITH_KIND_STR) return "&kith_type_str_list";

    const char *name = c_type(gen, type);
    const char *element = type_table(gen, type->element);
    if (first_time(gen, &gen->lists_written, name))
        PUT(gen,
            "static const kith_type kith_gen_list_%s = {\n"
            "    .kind = KITH_KIND_LIST, .size = sizeof(%s), .element = %s};\n",
            name, name, element);
    return TEXT(gen, "&kith_gen_list_%s", name);
}

static const char *replication_marks(generator *gen, const kith_replication *marks)
{
    if (!marks->replicated) return "";
    return TEXT(gen, ", .replication = {.replicated = true%s%s%s%s%s%s}",
                marks->owner ? ", .owner = true" : "", marks->once ? ", .once = true" : "",
                marks->predicted ? ", .predicted = true" : "",
                marks->smooth ? ", .smooth = true" : "", marks->angle ? ", .angle = true" : "",
                marks->precision > 0
                    ? TEXT(gen, ", .precision = %s", c_double(gen, marks->precision))
                    : "");
}

// `record` is the C type that the fields are members of, or null.
static name_list field_tables(generator *gen, const kith_field *fields, int count,
                              const char *record)
{
    name_list items = {0};
    for (int i = 0; i < count; i++) {
        const kith_field *field = &fields[i];
        const char *initial = "";
        if (field->initial) {
            const char *cell = c_cell(gen, field->type, field->initial);
            const char *name = TEXT(gen, "kith_gen_%s_%d", field->name, ++gen->array_count);
            bool pointer = field->type->kind == KITH_KIND_STR;
            PUT(gen, pointer ? "static %sconst %s = %s;\n" : "static const %s %s = %s;\n",
                c_type(gen, field->type), name, cell);
            initial = TEXT(gen, ", .initial = &%s", name);
        }
        const char *offset =
            record ? TEXT(gen, ", .offset = offsetof(%s, %s)", record, c_member(gen, field->name))
                   : "";
        ADD(gen, &items, "{.name = \"%s\", .type = %s%s%s%s}", field->name,
            type_table(gen, field->type), initial, offset,
            replication_marks(gen, &field->replication));
    }
    return items;
}

static void put_type_table(generator *gen, const declaration *item)
{
    const kith_type *type = &item->type;
    const char *c_name = c_type_name(gen, type);
    name_list table = {0};
    name_list choices = {0};
    ADD(gen, &table, ".kind = KITH_KIND_%s", item->kind == DECLARES_ENUM ? "ENUM" : "RECORD");
    ADD(gen, &table, ".name = \"%s\"", type->name);
    ADD(gen, &table, ".size = sizeof(%s)", c_name);
    add_array(gen, &table, "kith_field", "members", "member", item->c_name,
              field_tables(gen, type->members, type->member_count, c_name));
    for (int i = 0; i < type->choice_count; i++) ADD(gen, &choices, "\"%s\"", type->choices[i]);
    add_array(gen, &table, "const char *", "choices", "choice", item->c_name, choices);
    put_table(gen, "const kith_type", TEXT(gen, "%s_type", item->c_name), table);
    if (item->kind == DECLARES_ENUM) return;

    void *defaults = SCHEMA_NEW(gen->unit, char, type->size);
    kith_cell_default(type, defaults);
    const char *cell = c_cell(gen, type, defaults);
    PUT(gen, "const %s %s_default = %s;\n\n", c_name, item->c_name, cell);
}

static name_list operation_tables(generator *gen, const declaration *item)
{
    name_list items = {0};
    for (int i = 0; i < item->behavior.operation_count; i++) {
        const kith_operation *operation = &item->behavior.operations[i];
        const char *parameters =
            put_array(gen, "kith_field", NULL,
                      field_tables(gen, operation->parameters, operation->parameter_count, NULL));
        const char *provision = operation->needed
                                    ? ".needed = true"
                                    : TEXT(gen, ".function = (kith_function *)kith_gen_%s_on_%s",
                                           item->c_name, operation->name);
        ADD(gen, &items,
            "{.name = \"%s\", .parameters = %s, .parameter_count = %d, .result = %s,\n     %s}",
            operation->name, parameters, operation->parameter_count,
            operation->result ? type_table(gen, operation->result) : "NULL", provision);
    }
    return items;
}

static void add_hooks(generator *gen, name_list *table, const declaration *item)
{
    kith_buffer hooks = {0};
    const char *name = item->c_name;
    for (const char *const *hook = hook_names; *hook; hook++) {
        for (int i = 0; i < item->hooks.count; i++) {
            if (!kith_streq(item->hooks.items[i].text, *hook)) continue;
            if (kith_streq(*hook, "batch"))
                kith_buffer_format(&hooks,
                                   "        .batch = %s_on_batch,\n"
                                   "        .batch_avx2 = KITH_IF_AVX2(%s_on_batch_avx2),\n",
                                   name, name);
            else
                kith_buffer_format(&hooks, "        .%s = kith_gen_%s_on_%s,\n", *hook, name,
                                   *hook);
        }
    }
    if (hooks.size > 0) ADD(gen, table, ".hooks = {\n%s    }", schema_keep(gen->unit, &hooks));
}

static const char *behavior_table(generator *gen, const kith_behavior *behavior)
{
    return TEXT(gen, "&%s_behavior", DECLARATION_OF(behavior, behavior)->c_name);
}

static void add_relations(generator *gen, name_list *table, const declaration *item)
{
    const kith_behavior *behavior = &item->behavior;
    const char *name = item->c_name;
    name_list handlers = {0};
    name_list emits = {0};
    name_list computations = {0};
    name_list excludes = {0};
    for (int i = 0; i < behavior->handler_count; i++)
        ADD(gen, &handlers, "{%s, kith_gen_%s_on_%s}", type_table(gen, behavior->handlers[i].event),
            name, behavior->handlers[i].event->name);
    for (int i = 0; i < behavior->emit_count; i++)
        ADD(gen, &emits, "%s", type_table(gen, behavior->emits[i]));
    for (int i = 0; i < behavior->computation_count; i++) {
        const char *field = behavior->computations[i].field;
        ADD(gen, &computations, "{\"%s\", kith_gen_%s_on_get_%s, kith_gen_%s_on_set_%s}", field,
            name, field, name, field);
    }
    for (int i = 0; i < behavior->exclude_count; i++)
        ADD(gen, &excludes, "%s", behavior_table(gen, behavior->excludes[i]));
    add_array(gen, table, "kith_handler", "handlers", "handler", name, handlers);
    add_array(gen, table, "const kith_type *", "emits", "emit", name, emits);
    add_array(gen, table, "kith_computation", "computations", "computation", name, computations);
    add_array(gen, table, "const kith_behavior *", "excludes", "exclude", name, excludes);
}

static void put_behavior_table(generator *gen, const declaration *item)
{
    const kith_behavior *behavior = &item->behavior;
    const char *name = item->c_name;
    name_list table = {0};
    ADD(gen, &table, ".name = \"%s\"", behavior->name);
    if (behavior->base) ADD(gen, &table, ".base = %s", behavior_table(gen, behavior->base));
    ADD(gen, &table, ".schema = &%s_schema", gen->file->c_name);
    add_array(gen, &table, "kith_field", "fields", "field", name,
              field_tables(gen, behavior->fields, behavior->field_count, NULL));
    add_array(gen, &table, "kith_operation", "operations", "operation", name,
              operation_tables(gen, item));
    add_relations(gen, &table, item);
    if (behavior->has_private) ADD(gen, &table, ".has_private = true");
    add_hooks(gen, &table, item);
    name_list uses = {0};
    for (int i = 0; i < behavior->use_count; i++)
        ADD(gen, &uses, "%s", behavior_table(gen, behavior->uses[i]));
    add_array(gen, &table, "const kith_behavior *", "uses", "use", name, uses);
    if (behavior->borrowed_count > 0)
        ADD(gen, &table, ".borrowed_count = %d", behavior->borrowed_count);
    if (item->kind == DECLARES_ENTITY)
        put_table(gen, "static const kith_behavior", TEXT(gen, "kith_gen_own_%s", name), table);
    else
        put_table(gen, "const kith_behavior", TEXT(gen, "%s_behavior", name), table);
}

static const char *c_color(generator *gen, kith_color color)
{
    return c_cell(gen, &kith_type_vec3, &(kith_vec3){color.r, color.g, color.b});
}

static const char *mesh_table(generator *gen, const declaration *item)
{
    const kith_mesh_def *mesh = &item->entity_class.mesh;
    const char *name = TEXT(gen, "kith_gen_material_%s", item->c_name);
    const char *material = "";
    if (mesh->standard) {
        PUT(gen, "static const kith_standard_material %s = {%s, %s};\n", name,
            c_color(gen, mesh->standard->color), c_color(gen, mesh->standard->emissive));
        material = TEXT(gen, ", .standard = &%s", name);
    } else if (mesh->pbr) {
        PUT(gen, "static const kith_pbr_material %s = {%s, %s, %s, %s};\n", name,
            c_color(gen, mesh->pbr->color), c_color(gen, mesh->pbr->emissive),
            c_cell(gen, &kith_type_f32, &mesh->pbr->metallic),
            c_cell(gen, &kith_type_f32, &mesh->pbr->roughness));
        material = TEXT(gen, ", .pbr = &%s", name);
    }
    return TEXT(gen, "{.source = %s, .params = %s%s%s}", c_string(gen, mesh->source),
                c_value(gen, &mesh->params), material, mesh->hidden ? ", .hidden = true" : "");
}

static void put_class_table(generator *gen, const declaration *item)
{
    const kith_class *entity_class = &item->entity_class;
    const char *name = item->c_name;
    name_list table = {0};
    name_list behaviors = {0};
    name_list actions = {0};
    for (int i = 0; i < entity_class->behavior_count; i++)
        ADD(gen, &behaviors, "%s", behavior_table(gen, entity_class->behaviors[i]));
    for (int i = 0; i < entity_class->action_count; i++) {
        const kith_action_def *action = &entity_class->actions[i];
        ADD(gen, &actions, "{%s, KITH_ACTION_%s, %s, %s, %s}", c_string(gen, action->name),
            action->type == KITH_ACTION_ANALOG ? "ANALOG" : "DIGITAL", c_string(gen, action->label),
            c_cell(gen, &kith_type_f32, &action->min_value),
            c_cell(gen, &kith_type_f32, &action->max_value));
    }

    ADD(gen, &table, ".name = \"%s\"", entity_class->name);
    add_array(gen, &table, "const kith_behavior *", "behaviors", "behavior", name, behaviors);
    if (entity_class->own) ADD(gen, &table, ".own = &kith_gen_own_%s", name);
    if (entity_class->node) ADD(gen, &table, ".node = true");
    if (entity_class->tags.count > 0)
        ADD(gen, &table, ".tags = %s", c_cell(gen, &kith_type_str_list, &entity_class->tags));
    if (entity_class->default_state.count > 0)
        ADD(gen, &table, ".default_state = %s", c_value(gen, &entity_class->default_state));
    if (entity_class->mesh.source) ADD(gen, &table, ".mesh = %s", mesh_table(gen, item));
    add_array(gen, &table, "kith_action_def", "actions", "action", name, actions);
    if (entity_class->poolable) ADD(gen, &table, ".poolable = true");
    if (entity_class->pool_size) ADD(gen, &table, ".pool_size = %d", entity_class->pool_size);
    if (entity_class->model) ADD(gen, &table, ".model = %s", c_string(gen, entity_class->model));
    if (entity_class->children.count > 0)
        ADD(gen, &table, ".children = %s", c_value(gen, &entity_class->children));
    if (entity_class->global) ADD(gen, &table, ".global = true");
    put_table(gen, "const kith_class", TEXT(gen, "%s_class", name), table);
}

static void put_schema_table(generator *gen)
{
    const schema_file *file = gen->file;
    name_list imports = {0};
    name_list fused = put_update_loops(gen);
    name_list listed[DECLARES_ENTITY + 1] = {0};
    static const char *const suffixes[] = {"type", "type", "type", "behavior", "class"};
    for (int i = 0; i < file->imports.count; i++)
        ADD(gen, &imports, "&%s_schema", file->imports.items[i].file->c_name);
    for (int i = 0; i < file->resolved.count; i++) {
        const declaration *item = file->resolved.items[i];
        ADD(gen, &listed[item->kind], "&%s_%s", item->c_name, suffixes[item->kind]);
    }

    name_list table = {0};
    const char *owner = TEXT(gen, "%s_schema", file->c_name);
    ADD(gen, &table, ".abi = KITH_ABI");
    ADD(gen, &table, ".name = \"%s\"", file->table.name);
    add_array(gen, &table, "const kith_schema *", "imports", "import", owner, imports);
    add_array(gen, &table, "const kith_type *", "events", "event", owner, listed[DECLARES_EVENT]);
    add_array(gen, &table, "const kith_behavior *", "behaviors", "behavior", owner,
              listed[DECLARES_BEHAVIOR]);
    add_array(gen, &table, "const kith_class *", "classes", "class", owner,
              listed[DECLARES_ENTITY]);
    add_array(gen, &table, "kith_fused_update", "fused_updates", "fused_update", owner, fused);
    put_table(gen, "const kith_schema", owner, table);
}

void put_source(generator *gen)
{
    const schema_file *file = gen->file;
    gen->lists_written.count = 0;
    PUT(gen, "// Generated by `kith gen` from %s.kith. Edit that file, not this one.\n",
        file->stem);
    PUT(gen, "#include \"%s.kith.h\"\n\n", file->stem);
    PUT(gen, "KITH_QUIET_TABLES\n\n");
    for (int i = 0; i < file->resolved.count; i++) {
        const declaration *item = file->resolved.items[i];
        PUT(gen, "// ---- %s %s\n\n", keyword_of(item), item->name.text);
        if (item->kind < DECLARES_BEHAVIOR) {
            put_type_table(gen, item);
            continue;
        }
        put_functions(gen, item);
        if (item->kind == DECLARES_BEHAVIOR || item->entity_class.own)
            put_behavior_table(gen, item);
        if (item->kind == DECLARES_ENTITY) put_class_table(gen, item);
    }
    for (int i = 0; i < file->queries.count; i++) {
        PUT(gen, "// ---- query %s\n\n", file->queries.items[i]->name.text);
        put_query_definition(gen, file->queries.items[i]);
    }
    PUT(gen, "// ---- the schema\n\n");
    put_schema_table(gen);
}
