// Every change that the editor makes, and taking it back.
#include "app/editor/editor.h"

#include "core/base/text.h"

#include <kith/copy.h>
#include <kith/picking.h>

#include <stdio.h>

// The second bounds the memory of the records that hold a whole state.
enum { MOST_RECORDS = 200, MOST_KEPT_ENTITIES = 1000000 };

static void show_problem(void *user, const kith_error *problem)
{
    kith_editor *editor = user;
    snprintf(editor->message, sizeof editor->message, "%s", kith_problem_text(problem));
}

// Refusals go to the panel, and not to the game's log.
static bool begin_change(kith_editor *editor)
{
    if (editor->app->forbids_edits) return false;
    kith_report *report = kith_sim_report(kith_editor_sim(editor));
    editor->outer = *report;
    editor->message[0] = '\0';
    *report = (kith_report){show_problem, .user = editor};
    return true;
}

static void end_change(kith_editor *editor, bool changed)
{
    *kith_sim_report(kith_editor_sim(editor)) = editor->outer;
    if (!changed) return;
    if (!editor->edits.dragging) editor->list.frames_left = 0;
    kith_note_change(editor->app);
}

static void free_record(kith_edit_record *record)
{
    kith_checkpoint_destroy(record->other);
    kith_arena_destroy(record->arena);
}

void kith_drop_edits(kith_editor *editor, int first)
{
    kith_edit_stack *edits = &editor->edits;
    while (edits->records.count > first) free_record(&edits->records.items[--edits->records.count]);
    if (edits->done > first) edits->done = first;
}

static void drop_oldest(kith_edit_stack *edits, int count)
{
    if (count == 0) return;
    for (int i = 0; i < count; i++) free_record(&edits->records.items[i]);
    edits->records.count -= count;
    edits->done -= count;
    memmove(edits->records.items, edits->records.items + count,
            sizeof *edits->records.items * (size_t)edits->records.count);
}

// Leaves no more than `most` of the done records that hold a state.
static void limit_checkpoints(kith_edit_stack *edits, int most)
{
    int first = edits->done;
    while (first > 0 && (most -= edits->records.items[first - 1].other != NULL) >= 0) first--;
    drop_oldest(edits, first);
}

void kith_drop_checkpoint_edits(kith_editor *editor)
{
    kith_drop_edits(editor, editor->edits.done);
    limit_checkpoints(&editor->edits, 0);
}

static bool reserve_record(kith_editor *editor)
{
    if (KITH_RESERVE(&editor->app->allocator, &editor->edits.records, editor->edits.done + 1))
        return true;
    (void)KITH_OUT_OF_MEMORY(kith_sim_report(kith_editor_sim(editor)));
    return false;
}

static void push_record(kith_editor *editor, kith_edit_record record)
{
    kith_edit_stack *edits = &editor->edits;
    kith_drop_edits(editor, edits->done);
    KITH_ASSERT(edits->records.count < edits->records.capacity);
    edits->records.items[edits->done++] = record;
    edits->records.count = edits->done;
    drop_oldest(edits, edits->done > MOST_RECORDS);
    limit_checkpoints(edits,
                      1 + MOST_KEPT_ENTITIES / (kith_entity_count(kith_editor_sim(editor)) + 1));
}

bool kith_editor_get(kith_editor *editor, kith_arena *arena, kith_entity entity, const char *field,
                     kith_value *value)
{
    kith_sim *sim = kith_editor_sim(editor);
    if (!kith_alive(sim, entity)) return false;
    const kith_composition *composition = kith_composition_of(sim, entity);
    int number = kith_composition_field(composition, field);
    kith_converter converter = kith_live_converter(sim, arena);
    if (number >= 0)
        return kith_encode(&converter, composition->fields[number].type,
                           kith_get_field(sim, entity, number), value);
    kith_value undeclared = kith_undeclared_fields(sim, entity);
    const kith_value *found = kith_value_find(&undeclared, field);
    return found && kith_value_copy(arena, found, value);
}

static kith_edit_record *dragged_record(kith_editor *editor, const char *id, const char *field)
{
    kith_edit_stack *edits = &editor->edits;
    kith_edit_record *top =
        edits->dragging && edits->done > 0 ? &edits->records.items[edits->done - 1] : NULL;
    return top && top->field && kith_streq(top->id.text, id) && kith_streq(top->field, field)
               ? top
               : NULL;
}

void kith_editor_set(kith_editor *editor, kith_entity entity, const char *field, kith_value value)
{
    if (!begin_change(editor)) return;
    kith_sim *sim = kith_editor_sim(editor);
    kith_edit_record fresh = {.id = kith_entity_id(sim, entity)};
    kith_edit_record *record = dragged_record(editor, fresh.id.text, field);
    if (!record) {
        fresh.arena = kith_arena_create(&editor->app->allocator);
        fresh.field = fresh.arena ? kith_arena_string(fresh.arena, field) : NULL;
        if (fresh.field && reserve_record(editor) &&
            kith_editor_get(editor, fresh.arena, entity, field, &fresh.before) &&
            kith_value_copy(fresh.arena, &value, &fresh.after))
            record = &fresh;
        else
            (void)KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    }
    bool changed = record && kith_set(sim, entity, record->field, value) == KITH_OK;
    // The form that the field gave it is better, but without memory the one that was given does.
    kith_value stored;
    if (changed && kith_editor_get(editor, record->arena, entity, record->field, &stored))
        record->after = stored;
    if (changed && record == &fresh)
        push_record(editor, fresh);
    else
        free_record(&fresh);
    end_change(editor, changed);
    editor->edits.dragging = changed;
}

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

static bool perform(kith_app *app, kith_command command, kith_operands with)
{
    kith_sim *sim = app->def.sim;
    kith_entity made = KITH_NONE;
    switch (command) {
    case KITH_COMMAND_DELETE: return kith_despawn(sim, with.entity);
    case KITH_COMMAND_REPARENT:
        return kith_set_parent_in_place(sim, with.entity, with.parent) == KITH_OK;
    case KITH_COMMAND_ATTACH: return kith_attach(sim, with.entity, with.behavior) == KITH_OK;
    case KITH_COMMAND_DETACH: return kith_detach(sim, with.entity, with.behavior) == KITH_OK;
    case KITH_COMMAND_SPAWN: made = spawn_in_view(app, with.entry); break;
    case KITH_COMMAND_DUPLICATE:
        kith_copy_entities(sim, &with.entity, 1, &(kith_copy_options){.map = kith_map_same_id},
                           &made);
    }
    if (made) kith_app_select(app, made);
    return made;
}

static kith_checkpoint *keep_state(kith_sim *sim)
{
    kith_checkpoint *checkpoint = kith_checkpoint_create(sim);
    if (checkpoint && kith_checkpoint_take(checkpoint) == KITH_OK) return checkpoint;
    kith_checkpoint_destroy(checkpoint);
    return NULL;
}

static bool get_place(kith_editor *editor, kith_arena *arena, kith_entity entity, kith_value *place)
{
    static const char *const fields[] = {"parentID", "position", "rotation"};
    kith_map_builder map = kith_map_begin(arena, KITH_COUNT_OF(fields));
    for (int i = 0; i < KITH_COUNT_OF(fields); i++)
        if (!map.members ||
            !kith_editor_get(editor, arena, entity, fields[i], kith_map_add(&map, fields[i])))
            return false;
    *place = kith_map_end(&map);
    return true;
}

// The fields that it changes are kept, so that they can be written to the level.
static bool reparent(kith_editor *editor, kith_edit_record *record, kith_operands with)
{
    kith_sim *sim = kith_editor_sim(editor);
    if (!kith_entity_node(sim, with.entity))
        return perform(editor->app, KITH_COMMAND_REPARENT, with);
    record->id = kith_entity_id(sim, with.entity);
    record->arena = kith_arena_create(&editor->app->allocator);
    bool noted = record->arena && get_place(editor, record->arena, with.entity, &record->before);
    if (noted && !perform(editor->app, KITH_COMMAND_REPARENT, with)) return false;
    if (noted && get_place(editor, record->arena, with.entity, &record->after)) return true;
    if (!kith_alive(sim, with.entity)) return true;
    if (noted) kith_rollback(record->other);
    (void)KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    return false;
}

void kith_editor_run(kith_editor *editor, kith_command command, kith_operands operands)
{
    if (!begin_change(editor)) return;
    kith_edit_record record = {.other = keep_state(kith_editor_sim(editor))};
    bool changed = record.other && reserve_record(editor) &&
                   (command == KITH_COMMAND_REPARENT ? reparent(editor, &record, operands)
                                                     : perform(editor->app, command, operands));
    if (changed)
        push_record(editor, record);
    else
        free_record(&record);
    end_change(editor, changed);
}

// Exchanges the present state with the record's.
static bool swap_states(kith_editor *editor, kith_edit_record *record)
{
    kith_app *app = editor->app;
    int64_t now = kith_step_count(app->def.sim), then = kith_checkpoint_step(record->other);
    kith_checkpoint *present = keep_state(app->def.sim);
    bool done = present && kith_rollback(record->other) == KITH_OK;
    kith_checkpoint_destroy(done ? record->other : present);
    if (!done) return false;
    record->other = present;
    // The steps that led here are still the ones in the history.
    if (then <= now) app->history.timeline = kith_timeline(app->def.sim);
    if (then == now) return true;
    kith_app_set_paused(app, true);
    snprintf(editor->message, sizeof editor->message, "That went to step %lld.", (long long)then);
    return true;
}

static bool apply(kith_editor *editor, kith_edit_record *record, const kith_value *value)
{
    if (record->other) return swap_states(editor, record);
    record->settled = false;
    kith_sim *sim = kith_editor_sim(editor);
    kith_entity entity = kith_find(sim, record->id.text);
    if (entity) return kith_set(sim, entity, record->field, *value) == KITH_OK;
    snprintf(editor->message, sizeof editor->message, "%s is gone.", record->id.text);
    return false;
}

// A record that no longer applies is passed, so that it does not block those behind it. One that
// only lacked memory stays, to be tried again.
static void pass_record(kith_editor *editor, bool forwards)
{
    if (!begin_change(editor)) return;
    kith_edit_record *record = &editor->edits.records.items[editor->edits.done - !forwards];
    bool applied = apply(editor, record, forwards ? &record->after : &record->before);
    if (applied || kith_last_error(kith_editor_sim(editor))->code != KITH_ERROR_MEMORY)
        editor->edits.done += forwards ? 1 : -1;
    end_change(editor, applied);
}

void kith_editor_undo(kith_editor *editor)
{
    if (editor->edits.done > 0) pass_record(editor, false);
}

void kith_editor_redo(kith_editor *editor)
{
    if (editor->edits.done < editor->edits.records.count) pass_record(editor, true);
}

static void add_if_new(kith_map_builder *fields, const char *field, kith_value value)
{
    kith_value found = kith_map_end(fields);
    if (!kith_value_find(&found, field)) *kith_map_add(fields, field) = value;
}

static void add_fields(kith_map_builder *fields, const kith_edit_record *record, bool done)
{
    const kith_value *value = done ? &record->after : &record->before;
    if (record->field) add_if_new(fields, record->field, *value);
    for (int i = 0; !record->field && i < record->after.count; i++) {
        const kith_member *member = &value->as.members[i];
        if (kith_streq(member->key, "parentID") ||
            !kith_value_equal(&record->before.as.members[i].value,
                              &record->after.as.members[i].value))
            add_if_new(fields, member->key, member->value);
    }
}

// The latest value of each field that was edited; of one that was written and then undone, the
// first.
static kith_value edited_fields(kith_editor *editor, const char *id)
{
    const kith_edit_stack *edits = &editor->edits;
    kith_map_builder fields = kith_map_begin(editor->arena, edits->records.count + 2);
    for (int i = 0; fields.members && i < edits->records.count; i++) {
        bool done = i < edits->done;
        const kith_edit_record *record = &edits->records.items[done ? edits->done - 1 - i : i];
        if (kith_streq(record->id.text, id) && (done || record->written) && !record->settled)
            add_fields(&fields, record, done);
    }
    return kith_map_end(&fields);
}

void kith_editor_write_back(kith_editor *editor, kith_entity entity)
{
    kith_scene *scene = kith_scene_of(kith_editor_sim(editor));
    kith_id id = kith_entity_id(scene->sim, entity);
    kith_value fields = edited_fields(editor, id.text);
    kith_report report = {show_problem, .user = editor};
    if (kith_level_write_back(&editor->writer, scene, entity, &fields, &report) != KITH_OK) return;
    snprintf(editor->message, sizeof editor->message, "Wrote %d field%s to %s.", fields.count,
             fields.count == 1 ? "" : "s", scene->level->file + 1);
    for (int i = 0; i < editor->edits.done; i++)
        editor->edits.records.items[i].written |=
            kith_streq(editor->edits.records.items[i].id.text, id.text);
}
