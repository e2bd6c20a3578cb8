// What the app knows of its editor, which is there only in a build with Dear ImGui.
#ifndef KITH_APP_EDITOR_INSPECTOR_H
#define KITH_APP_EDITOR_INSPECTOR_H

#include <kith/app.h>

#include <SDL.h>

typedef struct kith_editor kith_editor;

typedef struct kith_inspector {
    bool open;
    kith_entity selected;
    kith_id selected_id; // finds it again after a restore
    int steps_wanted;    // by the Step button, for the next frame to run
    char network[1024];  // lines of figures, from whoever runs the network
    kith_editor *editor; // null until it is first opened
    const char *notice;  // the host's, which the panels would hide; may be null
} kith_inspector;

// True if the event was the editor's, and is to reach nothing else.
bool kith_inspector_take_event(kith_app *app, const SDL_Event *event);

// Acts on the events since the last frame, and outlines the entity that is selected.
void kith_inspector_update(kith_app *app);
void kith_inspector_draw(kith_app *app);

// Call just before the app's simulation is destroyed in favour of another.
void kith_inspector_sim_replaced(kith_app *app, const kith_sim *old);
void kith_inspector_free(kith_app *app);

// Null, after a warning, if there can be none.
kith_editor *kith_editor_create(kith_app *app);
bool kith_editor_take_event(kith_editor *editor, const SDL_Event *event);
void kith_editor_update(kith_editor *editor);
void kith_editor_draw(kith_editor *editor);
void kith_editor_forget_sim(kith_editor *editor, const kith_sim *old);
void kith_editor_destroy(kith_editor *editor);

#endif
