// Opening the editor, and the entity that is selected.
#include "app/app.h"

void kith_app_set_inspecting(kith_app *app, bool open)
{
    kith_inspector *inspector = &app->inspector;
    open = open && app->def.sim;
    if (open && !inspector->editor) inspector->editor = kith_editor_create(app);
    inspector->open = open && inspector->editor;
    if (inspector->open) kith_app_capture_mouse(app, false);
}

bool kith_app_inspecting(const kith_app *app)
{
    return app->inspector.open;
}

void kith_app_select(kith_app *app, kith_entity entity)
{
    app->inspector.selected = entity;
    app->inspector.selected_id =
        app->def.sim ? kith_entity_id(app->def.sim, entity) : (kith_id){""};
}

kith_entity kith_app_selected(const kith_app *app)
{
    return app->def.sim && kith_alive(app->def.sim, app->inspector.selected)
               ? app->inspector.selected
               : KITH_NONE;
}

bool kith_inspector_take_event(kith_app *app, const SDL_Event *event)
{
    if (event->type == SDL_KEYDOWN && event->key.keysym.scancode == SDL_SCANCODE_F1 &&
        app->def.inspector) {
        if (!event->key.repeat) kith_app_set_inspecting(app, !app->inspector.open);
        return true;
    }
    return app->inspector.editor && kith_editor_take_event(app->inspector.editor, event);
}

void kith_inspector_update(kith_app *app)
{
    kith_inspector *inspector = &app->inspector;
    if (!inspector->open) return;
    if (*inspector->selected_id.text && !kith_alive(app->def.sim, inspector->selected))
        inspector->selected = kith_find(app->def.sim, inspector->selected_id.text);
    kith_editor_update(inspector->editor);
}

void kith_inspector_draw(kith_app *app)
{
    if (app->inspector.open) kith_editor_draw(app->inspector.editor);
}

void kith_inspector_sim_replaced(kith_app *app, const kith_sim *old)
{
    app->inspector.selected = KITH_NONE;
    if (app->inspector.editor) kith_editor_forget_sim(app->inspector.editor, old);
}

void kith_inspector_free(kith_app *app)
{
    if (app->inspector.editor) kith_editor_destroy(app->inspector.editor);
}
