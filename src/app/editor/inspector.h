// The inspector overlay.
#ifndef KITH_APP_EDITOR_INSPECTOR_H
#define KITH_APP_EDITOR_INSPECTOR_H

#include "core/base/memory.h"
#include "core/sim/plugin.h"

#include <kith/app.h>
#include <kith/checkpoint.h>

#include <SDL.h>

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

// A reload has put a new simulation in the app, in which no handle of the old one stands.
void kith_inspector_sim_replaced(kith_app *app);

#endif
