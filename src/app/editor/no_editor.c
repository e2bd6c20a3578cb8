// What stands in for the editor in a packaged game, and in a build without Dear ImGui.
#include "app/app.h"

kith_editor *kith_editor_create(kith_app *app)
{
    kith_warn(&app->report, KITH_ERROR_UNSUPPORTED, NULL,
              "this build has no editor: it is a packaged game, or Kith was built without Dear "
              "ImGui (on Debian: libimgui-dev)");
    return NULL;
}

bool kith_editor_take_event(kith_editor *editor, const SDL_Event *event)
{
    (void)editor, (void)event;
    return false;
}

void kith_editor_update(kith_editor *editor)
{
    (void)editor;
}

void kith_editor_draw(kith_editor *editor)
{
    (void)editor;
}

void kith_editor_forget_sim(kith_editor *editor, const kith_sim *old)
{
    (void)editor, (void)old;
}

void kith_editor_destroy(kith_editor *editor)
{
    (void)editor;
}
