// The stack of edits: making one, undoing it and redoing it.
#include "app/editor/editor.h"

#include "core/base/text.h"

#include <stdio.h>

enum { MAX_RECORDS = 200 };

void kith_editor_show_problem(void *user, const kith_error *problem)
{
    kith_editor *editor = user;
    snprintf(editor->message, sizeof editor->message, "%s", kith_problem_text(problem));
}

// Refusals go to the panel, and not to the game's log.
static bool begin_change(kith_editor *editor)
{
    if (editor->app->forbids_edits) return false;
    kith_drop_stale_edits(editor, kith_editor_sim(editor));
    kith_report *report = kith_sim_report(kith_editor_sim(editor));
    editor->outer = *report;
    editor->message[0] = '\0';
    *report = (kith_report){kith_editor_show_problem, .user = editor};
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
    kith_free_removal(&record->removal);
    kith_arena_destroy(record->arena);
}

void kith_drop_edits(kith_editor *editor, int first)
{
    kith_edit_stack *edits = &editor->edits;
    while (edits->records.count > first) free_record(&edits->records.items[--edits->records.count]);
    if (edits->done > first) edits->done = first;
}

void kith_drop_stale_edits(kith_editor *editor, const kith_sim *sim)
{
    kith_edit_stack *edits = &editor->edits;
    if (edits->restore_count != kith_restore_count(sim) ||
        edits->level_file != kith_level_file(sim))
        kith_drop_edits(editor, 0);
    edits->restore_count = kith_restore_count(sim);
    edits->level_file = kith_level_file(sim);
}

// Takes the memory that pushing it will need. The caller frees the record whatever the outcome.
static bool begin_record(kith_editor *editor, kith_edit_record *record, kith_entity entity,
                         const char *class_name)
{
    const kith_allocator *allocator = &editor->app->allocator;
    record->id = kith_entity_id(kith_editor_sim(editor), entity);
    record->arena = kith_arena_create(allocator);
    record->class_name = record->arena ? kith_arena_string(record->arena, class_name) : NULL;
    return record->class_name &&
           KITH_RESERVE(allocator, &editor->edits.records, editor->edits.done + 1);
}

static void push_record(kith_editor *editor, kith_edit_record record)
{
    kith_edit_stack *edits = &editor->edits;
    kith_drop_edits(editor, edits->done);
    KITH_ASSERT(edits->records.count < edits->records.capacity);
    if (edits->done == MAX_RECORDS) {
        free_record(&edits->records.items[0]);
        memmove(edits->records.items, edits->records.items + 1, sizeof record * --edits->done);
    }
    edits->records.items[edits->done++] = record;
    edits->records.count = edits->done;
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
    return top && top->command == KITH_COMMAND_SET && kith_streq(top->id.text, id) &&
                   kith_streq(top->name, field)
               ? top
               : NULL;
}

void kith_editor_set(kith_editor *editor, kith_entity entity, const char *field, kith_value value)
{
    kith_sim *sim = kith_editor_sim(editor);
    if (!kith_alive(sim, entity) || !begin_change(editor)) return;
    kith_edit_record fresh = {.command = KITH_COMMAND_SET};
    kith_edit_record *record = dragged_record(editor, kith_entity_id(sim, entity).text, field);
    if (!record) {
        if (begin_record(editor, &fresh, entity, kith_entity_name(sim, entity)) &&
            (fresh.name = kith_arena_string(fresh.arena, field)) &&
            kith_editor_get(editor, fresh.arena, entity, field, &fresh.before) &&
            kith_value_copy(fresh.arena, &value, &fresh.after))
            record = &fresh;
        else
            (void)KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    }
    bool changed = record && kith_set(sim, entity, field, value) == KITH_OK;
    // The form that the field gave it is better, but without memory the one that was given does.
    kith_value stored;
    if (changed && kith_editor_get(editor, record->arena, entity, field, &stored))
        record->after = stored;
    if (changed && record == &fresh)
        push_record(editor, fresh);
    else
        free_record(&fresh);
    end_change(editor, changed);
    editor->edits.dragging = changed;
}

void kith_editor_run(kith_editor *editor, kith_command command, kith_operands operands)
{
    kith_sim *sim = kith_editor_sim(editor);
    const char *class_name =
        operands.entry ? operands.entry->key : kith_entity_name(sim, operands.entity);
    if (!class_name || !begin_change(editor)) return;
    kith_edit_record record = {.command = command};
    bool ready = begin_record(editor, &record, operands.entity, class_name);
    if (!ready) (void)KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    bool changed = ready && kith_perform_command(editor, &record, operands);
    if (changed)
        push_record(editor, record);
    else
        free_record(&record);
    end_change(editor, changed);
}

// A record that no longer applies is passed, so that it does not block those behind it. One that
// only lacked memory stays, to be tried again.
static void pass_record(kith_editor *editor, bool forwards)
{
    kith_edit_stack *edits = &editor->edits;
    if (!begin_change(editor)) return;
    bool has_record = edits->done != (forwards ? edits->records.count : 0);
    bool applied =
        has_record &&
        kith_apply_record(editor, &edits->records.items[edits->done - !forwards], forwards);
    if (applied ||
        (has_record && kith_last_error(kith_editor_sim(editor))->code != KITH_ERROR_MEMORY))
        edits->done += forwards ? 1 : -1;
    end_change(editor, applied);
}

void kith_editor_undo(kith_editor *editor)
{
    pass_record(editor, false);
}

void kith_editor_redo(kith_editor *editor)
{
    pass_record(editor, true);
}
