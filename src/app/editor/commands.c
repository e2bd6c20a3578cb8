// What each edit does to the game, and its inverse. Play goes on between the two, so an inverse
// touches only what its edit did.
#include "app/editor/editor.h"

#include "core/base/text.h"

#include <kith/copy.h>
#include <kith/picking.h>

#include <stdio.h>

// On what is at the middle of the view, or else in the air there.
static kith_entity spawn_in_view(kith_app *app, const kith_entry *entry)
{
    kith_sim *sim = app->def.sim;
    if (!entry->definition.node) return kith_spawn(sim, entry->key, kith_value_null());
    kith_camera camera = kith_app_camera(app);
    kith_ray ray = kith_forward_ray(&camera);
    kith_hit hit;
    float distance = kith_pick(sim, ray, NULL, &hit) ? hit.distance * 0.9F : 8;
    kith_vec3 at = kith_vec3_add(ray.origin, kith_vec3_scale(ray.direction, distance));
    return kith_spawn(
        sim, entry->key,
        KITH_MAP(KITH_KEY("position", KITH_LIST(kith_value_f32(at.x), kith_value_f32(at.y),
                                                kith_value_f32(at.z)))));
}

static kith_place place_of(const kith_sim *sim, kith_entity entity)
{
    return (kith_place){kith_entity_id(sim, kith_parent(sim, entity)),
                        kith_stored_pose(sim, entity)};
}

static bool reparent(kith_sim *sim, kith_edit_record *record, kith_operands with)
{
    if (kith_entity_node(sim, with.entity)) record->from = place_of(sim, with.entity);
    if (kith_set_parent_in_place(sim, with.entity, with.parent) != KITH_OK) return false;
    if (kith_alive(sim, with.entity)) record->to = place_of(sim, with.entity);
    return true;
}

static bool copy_undeclared(kith_sim *sim, kith_arena *arena, kith_entity entity, kith_value *copy)
{
    kith_value undeclared = kith_undeclared_fields(sim, entity);
    return kith_value_copy(arena, &undeclared, copy);
}

static bool change_behavior(kith_sim *sim, kith_edit_record *record, kith_operands with)
{
    kith_value name;
    if (kith_register_behavior(kith_registry_of(sim), with.behavior, kith_sim_report(sim)) !=
        KITH_OK)
        return false;
    if (!kith_saved_name(&kith_registry_of(sim)->behaviors, with.behavior, record->arena, &name) ||
        !copy_undeclared(sim, record->arena, with.entity, &record->before)) {
        (void)KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        return false;
    }
    record->name = name.as.string;
    return (record->command == KITH_COMMAND_ATTACH ? kith_attach : kith_detach)(
               sim, with.entity, with.behavior) == KITH_OK;
}

bool kith_perform_command(kith_editor *editor, kith_edit_record *record, kith_operands with)
{
    kith_sim *sim = kith_editor_sim(editor);
    kith_entity made = KITH_NONE;
    switch (record->command) {
    case KITH_COMMAND_SET: break;
    case KITH_COMMAND_DELETE:
        return kith_remove_entity(editor, with.entity, true, &record->removal);
    case KITH_COMMAND_REPARENT: return reparent(sim, record, with);
    case KITH_COMMAND_ATTACH:
    case KITH_COMMAND_DETACH: return change_behavior(sim, record, with);
    case KITH_COMMAND_SPAWN: made = spawn_in_view(editor->app, with.entry); break;
    case KITH_COMMAND_DUPLICATE:
        kith_copy_entities(sim, &with.entity, 1, &(kith_copy_options){.map = kith_map_same_id},
                           &made);
    }
    if (!made) return false;
    record->id = kith_entity_id(sim, made);
    kith_app_select(editor->app, made);
    return true;
}

static bool refuse_gone(kith_sim *sim, const char *what)
{
    kith_report_error(kith_sim_report(sim), KITH_ERROR_UNKNOWN, NULL, "%s is gone", what);
    return false;
}

// An entity that has moved since stays where it now is in the world.
static bool move(kith_sim *sim, kith_entity entity, const kith_place *from, const kith_place *to)
{
    kith_entity parent = kith_find(sim, to->parent.text);
    if (*to->parent.text && !parent) return refuse_gone(sim, to->parent.text);
    kith_pose now = kith_stored_pose(sim, entity);
    if (!kith_cell_equal(&kith_type_vec3, &now.position, &from->pose.position) ||
        !kith_cell_equal(&kith_type_quat, &now.rotation, &from->pose.rotation))
        return kith_set_parent_in_place(sim, entity, parent) == KITH_OK;
    return kith_set_parent(sim, entity, parent) == KITH_OK &&
           kith_set_field(sim, entity, KITH_FIELD_POSITION, &to->pose.position) == KITH_OK &&
           kith_set_field(sim, entity, KITH_FIELD_ROTATION, &to->pose.rotation) == KITH_OK;
}

// Sets those of the fields in `values` that the entity declares, or else those that it lacks.
static void put_fields(kith_sim *sim, kith_entity entity, const kith_value *values, bool declared)
{
    for (int i = 0; i < values->count && kith_alive(sim, entity); i++) {
        const kith_member *field = &values->as.members[i];
        kith_value undeclared = kith_undeclared_fields(sim, entity);
        if (declared ==
                (kith_composition_field(kith_composition_of(sim, entity), field->key) >= 0) &&
            !kith_value_find(&undeclared, field->key))
            kith_set(sim, entity, field->key, field->value);
    }
}

// A detached behavior's fields stay as undeclared ones, which an attachment takes up again.
static bool apply_behavior(kith_editor *editor, const kith_edit_record *record, kith_entity entity,
                           bool forwards)
{
    kith_sim *sim = kith_editor_sim(editor);
    const kith_behavior *behavior = kith_find_behavior(kith_registry_of(sim), record->name);
    bool attached = record->command == KITH_COMMAND_ATTACH;
    if (!behavior) return refuse_gone(sim, record->name);
    if (forwards) return (attached ? kith_attach : kith_detach)(sim, entity, behavior) == KITH_OK;

    // Its `create` hook may overwrite what it finds.
    kith_value held = record->before;
    if (!attached && !copy_undeclared(sim, editor->arena, entity, &held)) {
        (void)KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        return false;
    }
    if ((attached ? kith_detach_and_drop : kith_attach)(sim, entity, behavior) != KITH_OK)
        return false;
    put_fields(sim, entity, &held, !attached);
    return true;
}

static bool bring_back(kith_editor *editor, kith_edit_record *record)
{
    kith_sim *sim = kith_editor_sim(editor);
    if (!record->removal.arena) return refuse_gone(sim, record->id.text);
    if (!kith_put_back(editor, &record->removal)) return false;
    kith_app_select(editor->app, kith_find(sim, record->id.text));
    return true;
}

bool kith_apply_record(kith_editor *editor, kith_edit_record *record, bool forwards)
{
    kith_sim *sim = kith_editor_sim(editor);
    kith_command command = record->command;
    record->settled = false;
    if (forwards ? command == KITH_COMMAND_SPAWN || command == KITH_COMMAND_DUPLICATE
                 : command == KITH_COMMAND_DELETE)
        return bring_back(editor, record);

    // After a scrub, play may have given the ID to a stranger.
    kith_entity entity = kith_find(sim, record->id.text);
    if (!entity || !kith_streq(kith_entity_name(sim, entity), record->class_name))
        return refuse_gone(sim, record->id.text);
    switch (command) {
    case KITH_COMMAND_SET:
        return kith_set(sim, entity, record->name, forwards ? record->after : record->before) ==
               KITH_OK;
    case KITH_COMMAND_REPARENT:
        return move(sim, entity, forwards ? &record->from : &record->to,
                    forwards ? &record->to : &record->from);
    case KITH_COMMAND_ATTACH:
    case KITH_COMMAND_DETACH: return apply_behavior(editor, record, entity, forwards);
    default: return kith_remove_entity(editor, entity, false, &record->removal);
    }
}
