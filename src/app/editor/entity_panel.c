// The selected entity: its commands, and its fields by behavior.
#include "app/editor/editor.h"

#include "core/base/text.h"
#include "core/registry/inheritance.h"

static void show_field(kith_editor *editor, kith_entity entity, const char *name,
                       const kith_type *type)
{
    kith_value value;
    if (kith_editor_get(editor, editor->arena, entity, name, &value) &&
        kith_edit_value(editor, name, type, &value))
        kith_editor_set(editor, entity, name, value);
}

// The physics keeps what it carries from step to step in records, such as a body's `exactPose`. A
// person edits the other fields, from which those follow.
static bool is_internal(const kith_composition *composition, const kith_composed_field *field)
{
    for (int i = 0; field->type->kind == KITH_KIND_RECORD && i < composition->part_count; i++)
        for (const kith_behavior *part = composition->parts[i]; part; part = part->base)
            if (part->schema && kith_streq(part->schema->name, "kith.physics") &&
                kith_inherited_field(part, field->name))
                return true;
    return false;
}

void kith_show_fields(kith_editor *editor, kith_entity entity, int first_field)
{
    kith_sim *sim = kith_editor_sim(editor);
    const kith_composition *composition = kith_composition_of(sim, entity);
    // An edit's hooks may change the entity, and even despawn it.
    kith_value undeclared = kith_undeclared_fields(sim, entity);
    if (!kith_value_copy(editor->arena, &undeclared, &undeclared)) return;

    const char *heading = NULL;
    bool open = true;
    for (int i = first_field; i < composition->field_count; i++) {
        const kith_composed_field *field = &composition->fields[i];
        const char *owner = field->declarer ? field->declarer->name : "Entity";
        bool built_in = i < KITH_PLAIN_FIELD_COUNT ||
                        (i < KITH_NODE_FIELD_COUNT && kith_entity_node(sim, entity));
        if (built_in) owner = "Entity";
        if (!heading || strcmp(heading, owner) != 0) open = kith_ui_section(heading = owner);
        if (open && !is_internal(composition, field))
            show_field(editor, entity, field->name, field->type);
    }
    if (undeclared.count == 0 || !kith_ui_section("Undeclared")) return;
    for (int i = 0; i < undeclared.count; i++)
        show_field(editor, entity, undeclared.as.members[i].key, &kith_type_any);
}

static bool has_behavior(const kith_sim *sim, kith_entity entity, const kith_behavior *behavior)
{
    for (int i = 0; kith_behavior_at(sim, entity, i); i++)
        if (kith_behavior_at(sim, entity, i) == behavior) return true;
    return false;
}

static void show_behavior_menu(kith_editor *editor, kith_entity entity, kith_command command)
{
    kith_sim *sim = kith_editor_sim(editor);
    if (!kith_ui_begin_menu(command == KITH_COMMAND_ATTACH ? "Attach" : "Detach")) return;
    const kith_named_list *known = &kith_sim_registry(sim)->behaviors;
    for (int i = 0; i < known->count; i++) {
        const kith_behavior *behavior = known->items[i].table;
        if (has_behavior(sim, entity, behavior) != (command == KITH_COMMAND_DETACH)) continue;
        kith_ui_push_index(i);
        if (kith_ui_option(known->items[i].name, false))
            kith_editor_run(editor, command, (kith_operands){entity, .behavior = behavior});
        kith_ui_pop_scope();
    }
    kith_ui_end_menu();
}

static void show_commands(kith_editor *editor, kith_entity entity)
{
    if (kith_ui_button("Duplicate"))
        kith_editor_run(editor, KITH_COMMAND_DUPLICATE, (kith_operands){.entity = entity});
    kith_ui_same_line();
    if (kith_ui_button("Delete"))
        kith_editor_run(editor, KITH_COMMAND_DELETE, (kith_operands){.entity = entity});
    kith_ui_same_line();
    show_behavior_menu(editor, entity, KITH_COMMAND_ATTACH);
    kith_ui_same_line();
    show_behavior_menu(editor, entity, KITH_COMMAND_DETACH);
    bool has_level = kith_current_level(kith_editor_sim(editor));
    if (has_level && kith_ui_button("Write to level")) kith_editor_write_back(editor, entity);
    if (!kith_parent(kith_editor_sim(editor), entity)) return;
    if (has_level) kith_ui_same_line();
    if (kith_ui_button("Unparent"))
        kith_editor_run(editor, KITH_COMMAND_REPARENT, (kith_operands){.entity = entity});
}

void kith_show_entity(kith_editor *editor, kith_entity entity)
{
    kith_sim *sim = kith_editor_sim(editor);
    kith_id id = kith_entity_id(sim, entity);
    kith_ui_text(KITH_UI_STRONG, kith_entity_name(sim, entity));
    kith_ui_same_line();
    kith_ui_text(KITH_UI_FAINT, id.text);
    kith_ui_begin_disabled(editor->app->forbids_edits);
    show_commands(editor, entity);
    kith_ui_end_disabled();

    kith_ui_begin_scroll("##fields", 0);
    // So that text which is being typed for one entity never lands in another.
    kith_ui_push_scope(id.text);
    if (kith_alive(sim, entity)) kith_show_fields(editor, entity, 0);
    kith_ui_pop_scope();
    kith_ui_end_scroll();
}
