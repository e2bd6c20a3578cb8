// The inside of the editor.
#ifndef KITH_APP_EDITOR_EDITOR_H
#define KITH_APP_EDITOR_EDITOR_H

#include "app/app.h"
#include "app/editor/ui.h"
#include "scene/level/write_back.h"

typedef enum kith_command {
    KITH_COMMAND_SET,
    KITH_COMMAND_SPAWN,
    KITH_COMMAND_DUPLICATE,
    KITH_COMMAND_DELETE,
    KITH_COMMAND_REPARENT,
    KITH_COMMAND_ATTACH,
    KITH_COMMAND_DETACH,
} kith_command;

// An entity that has been taken out of the game, with its descendants. Empty when zeroed.
typedef struct kith_removal {
    kith_arena *arena;
    kith_value entities; // as an export
    struct kith_lost_reference *references;
} kith_removal;

typedef struct kith_place {
    kith_id parent; // empty for none
    kith_pose pose;
} kith_place;

// One step of undo. It holds names and values, and no handles, so it outlasts a reload.
typedef struct kith_edit_record {
    kith_command command;
    kith_arena *arena;
    kith_id id;
    const char *class_name;
    const char *name;         // of the field or the behavior
    kith_value before, after; // a field's; an attachment has the undeclared fields in `before`
    kith_place from, to;      // for a change of parent
    kith_removal removal;     // while the entity that was made or deleted is out of the game
    bool written;             // to the level's file
    bool settled;             // the file has been read again since, and now has the last word
} kith_edit_record;

typedef struct kith_edit_stack {
    KITH_ARRAY(kith_edit_record) records;
    int done;      // the later ones can be redone
    bool dragging; // more edits of the latest field join its record
    // The simulation's, when the records were made. They mean nothing once either has changed.
    uint64_t restore_count;
    const char *level_file;
} kith_edit_stack;

typedef struct kith_entity_row {
    kith_entity entity;
    int depth;
    bool has_children;
} kith_entity_row;

typedef struct kith_entity_list {
    KITH_ARRAY(kith_entity_row) rows;
    KITH_ARRAY(kith_entity) folded;
    char search[256];
    int frames_left; // until the rows are made again
} kith_entity_list;

typedef struct kith_gizmo {
    int hovered, held; // a handle: 0 to 2 move along an axis, 3 to 5 turn about one; -1 for none
    kith_entity entity;
    kith_vec3 center;
    kith_pose start;
    float start_degrees; // of a 2D entity
    kith_mat4 to_parent; // from the world
    kith_vec2 pressed_at;
    kith_vec2 direction; // on the screen, in which dragging adds to a turn
    float along;         // how far along its axis a move was grabbed
} kith_gizmo;

enum { KITH_EVENT_LINES = 200 };

typedef struct kith_event_log {
    kith_subscription subscription;
    char lines[KITH_EVENT_LINES][160]; // a ring
    int64_t count;
} kith_event_log;

struct kith_editor {
    kith_app *app;
    kith_ui *ui;
    kith_image atlas;
    kith_arena *arena; // for one pass
    KITH_ARRAY(SDL_Event) events;
    int view; // of the left panel

    char message[KITH_MESSAGE_SIZE];
    kith_report outer; // the simulation's, while the editor has problems go to `message`

    kith_edit_stack edits;
    kith_entity_list list;
    kith_gizmo gizmo;
    kith_event_log log;
    kith_level_writer writer;
    bool profiles; // the editor started the profiler
};

static inline kith_sim *kith_editor_sim(const kith_editor *editor)
{
    return editor->app->def.sim;
}

// Formats into the pass's arena. Gives "" without memory.
KITH_PRINTF(2, 3) const char *kith_editor_format(kith_editor *editor, const char *format, ...);

// edits.c. Each puts what went wrong in `message`.

// A field, declared or not, in the form that a save gives it. False if it cannot be read.
bool kith_editor_get(kith_editor *editor, kith_arena *arena, kith_entity entity, const char *field,
                     kith_value *value);
void kith_editor_set(kith_editor *editor, kith_entity entity, const char *field, kith_value value);

// What a command needs, of these.
typedef struct kith_operands {
    kith_entity entity, parent;
    const kith_entry *entry;
    const kith_behavior *behavior;
} kith_operands;

// For any command but the first.
void kith_editor_run(kith_editor *editor, kith_command command, kith_operands operands);
void kith_editor_undo(kith_editor *editor);
void kith_editor_redo(kith_editor *editor);

// Drops the records from `first` on; or all, if there has been a load or a change of level.
void kith_drop_edits(kith_editor *editor, int first);
void kith_drop_stale_edits(kith_editor *editor, const kith_sim *sim);

// A kith_problem_fn that puts the problem in the `message` of the editor that is its `user`.
void kith_editor_show_problem(void *user, const kith_error *problem);

// commands.c. The first does what `record` is of, and fills it in. The second undoes or redoes it.
// Each is false if it has changed nothing.
bool kith_perform_command(kith_editor *editor, kith_edit_record *record, kith_operands with);
bool kith_apply_record(kith_editor *editor, kith_edit_record *record, bool forwards);

// removal.c. Each is false if it has changed nothing.
bool kith_remove_entity(kith_editor *editor, kith_entity entity, bool runs_hooks,
                        kith_removal *removal);
bool kith_put_back(kith_editor *editor, kith_removal *removal);
void kith_free_removal(kith_removal *removal);

// level_edits.c. Writes the entity's edited fields to the level's file.
void kith_editor_write_back(kith_editor *editor, kith_entity entity);

// controls.c. Shows a value that was encoded in the pass's arena. True if the user changed it.
bool kith_edit_value(kith_editor *editor, const char *name, const kith_type *type,
                     kith_value *value);

// A value on one short line, in the pass's arena.
const char *kith_summarize_value(kith_editor *editor, const kith_value *value);

// entity_list.c and entity_panel.c
void kith_show_entity_list(kith_editor *editor);
void kith_show_entity(kith_editor *editor, kith_entity entity);
void kith_show_fields(kith_editor *editor, kith_entity entity, int first_field);

// monitors.c
void kith_show_globals(kith_editor *editor);
void kith_show_timers(kith_editor *editor);
void kith_show_events(kith_editor *editor);
void kith_show_profile(kith_editor *editor);
void kith_show_network(kith_editor *editor);
void kith_stop_monitors(kith_editor *editor);

// gizmo.c. Using it is true if it has the pointer.
bool kith_use_gizmo(kith_editor *editor, kith_ui_pointer pointer, bool over_scene);
void kith_draw_gizmo(kith_editor *editor);

#endif
