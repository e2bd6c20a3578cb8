// The inspector overlay, and the history of recent steps that it scrubs through.
#ifndef KITH_APP_EDITOR_INSPECTOR_H
#define KITH_APP_EDITOR_INSPECTOR_H

#include "core/base/memory.h"
#include "core/sim/plugin.h"

#include <kith/app.h>
#include <kith/checkpoint.h>

#include <SDL.h>

// A ring with a checkpoint for each step count from `first` to `end` - 1.
typedef struct kith_history {
    kith_checkpoint_ring ring;
    int64_t first, end;
    uint64_t timeline; // the simulation's, after the history's own last rollback
} kith_history;

// Keeps the present state, and forgets any later ones.
void kith_history_record(kith_app *app);

// Goes to a step count that the history has. The latest is kept first, so one can come back.
bool kith_history_go(kith_app *app, int64_t step);

// The step counts that can be gone to.
void kith_history_span(kith_app *app, int64_t *first, int64_t *last);
void kith_history_free(kith_app *app);

enum { KITH_EDIT_SIZE = 1024, KITH_FIELD_NAME_SIZE = 128 };

typedef enum kith_focus { KITH_FOCUS_NONE, KITH_FOCUS_SEARCH, KITH_FOCUS_FIELD } kith_focus;

typedef struct kith_inspector {
    bool open;
    kith_entity selected;
    kith_id selected_id; // finds it again after a restore
    KITH_ARRAY(kith_entity) folded;
    float tree_scroll, field_scroll;

    kith_focus focus;
    char search[KITH_EDIT_SIZE], edit[KITH_EDIT_SIZE], field[KITH_FIELD_NAME_SIZE];
    bool replacing; // the next typing replaces all of `edit`
    char message[KITH_MESSAGE_SIZE];

    // What has happened since it was last drawn.
    kith_vec2 pointer, click;
    bool clicked, held, committed, scrubbing;
    float wheel;
    int steps_wanted; // by the Step button, for the next frame to run
} kith_inspector;

// True if the event was the inspector's, and is to reach nothing else.
bool kith_inspector_take_event(kith_app *app, const SDL_Event *event);

// Takes a click in the scene, and outlines the entity that is selected.
void kith_inspector_mark_selection(kith_app *app);
void kith_inspector_draw(kith_app *app);
void kith_inspector_free(kith_app *app);

// Tells the game that state has changed between steps.
void kith_note_change(kith_app *app);

#endif
