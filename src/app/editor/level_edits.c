// Gathers an entity's edits from the stack, to write them to the level's file.
#include "app/editor/editor.h"

#include "core/base/text.h"

#include <stdio.h>

static bool lacks(const kith_map_builder *fields, const char *field)
{
    kith_value found = kith_map_end(fields);
    return !kith_value_find(&found, field);
}

// False without memory.
static bool add_if_moved(kith_arena *arena, kith_map_builder *fields, const char *field,
                         const kith_type *type, const void *cell, const void *other)
{
    return kith_cell_equal(type, cell, other) || !lacks(fields, field) ||
           kith_encode(&(kith_converter){.arena = arena}, type, cell, kith_map_add(fields, field));
}

static bool add_fields(kith_arena *arena, kith_map_builder *fields, const kith_edit_record *record,
                       bool done)
{
    if (record->command == KITH_COMMAND_SET && lacks(fields, record->name))
        *kith_map_add(fields, record->name) = done ? record->after : record->before;
    if (record->command != KITH_COMMAND_REPARENT) return true;
    const kith_place *place = done ? &record->to : &record->from;
    const kith_pose *other = done ? &record->from.pose : &record->to.pose;
    if (lacks(fields, "parentID"))
        *kith_map_add(fields, "parentID") =
            *place->parent.text ? kith_value_string(place->parent.text) : kith_value_null();
    return add_if_moved(arena, fields, "position", &kith_type_vec3, &place->pose.position,
                        &other->position) &&
           add_if_moved(arena, fields, "rotation", &kith_type_quat, &place->pose.rotation,
                        &other->rotation);
}

// The latest value of each field that was edited; of one that was written and then undone, the
// first. False without memory.
static bool find_edited_fields(kith_editor *editor, const char *id, kith_value *found)
{
    const kith_edit_stack *edits = &editor->edits;
    kith_map_builder fields = kith_map_begin(editor->arena, edits->records.count + 2);
    if (!fields.members) return false;
    for (int i = 0; i < edits->records.count; i++) {
        bool done = i < edits->done;
        const kith_edit_record *record = &edits->records.items[done ? edits->done - 1 - i : i];
        if (kith_streq(record->id.text, id) && (done || record->written) && !record->settled &&
            !add_fields(editor->arena, &fields, record, done))
            return false;
    }
    *found = kith_map_end(&fields);
    return true;
}

void kith_editor_write_back(kith_editor *editor, kith_entity entity)
{
    kith_scene *scene = kith_scene_of(kith_editor_sim(editor));
    kith_id id = kith_entity_id(scene->sim, entity);
    kith_report report = {kith_editor_show_problem, .user = editor};
    kith_value fields;
    kith_status status =
        find_edited_fields(editor, id.text, &fields)
            ? kith_level_write_back(&editor->writer, scene, entity, &fields, &report)
            : KITH_OUT_OF_MEMORY(&report);
    if (status != KITH_OK) return;
    snprintf(editor->message, sizeof editor->message, "Wrote %d field%s to %s.", fields.count,
             fields.count == 1 ? "" : "s", scene->level->file + 1);
    for (int i = 0; i < editor->edits.done; i++)
        editor->edits.records.items[i].written |=
            kith_streq(editor->edits.records.items[i].id.text, id.text);
}
