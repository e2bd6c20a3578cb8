// The inspector's events, selection and time controls.
#include "app/editor/widgets.h"

#include <kith/picking.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

void kith_app_set_inspecting(kith_app *app, bool open)
{
    app->inspector.open = open && app->def.sim;
    app->inspector.focus = KITH_FOCUS_NONE;
    if (app->inspector.open) kith_app_capture_mouse(app, false);
}

bool kith_app_inspecting(const kith_app *app)
{
    return app->inspector.open;
}

void kith_app_select(kith_app *app, kith_entity entity)
{
    kith_inspector *inspector = &app->inspector;
    inspector->selected = entity;
    inspector->selected_id = app->def.sim ? kith_entity_id(app->def.sim, entity) : (kith_id){""};
    inspector->focus = KITH_FOCUS_NONE;
    inspector->message[0] = '\0';
}

kith_entity kith_app_selected(const kith_app *app)
{
    return app->def.sim && kith_alive(app->def.sim, app->inspector.selected)
               ? app->inspector.selected
               : KITH_NONE;
}

void kith_inspector_sim_replaced(kith_app *app)
{
    app->inspector.selected = KITH_NONE;
    app->inspector.folded.count = 0;
}

void kith_inspector_free(kith_app *app)
{
    kith_free(&app->allocator, app->inspector.folded.items);
}

static void take_typing(kith_inspector *inspector, const SDL_Event *event)
{
    char *text = inspector->focus == KITH_FOCUS_SEARCH ? inspector->search : inspector->edit;
    SDL_Scancode key =
        event->type == SDL_KEYDOWN ? event->key.keysym.scancode : SDL_SCANCODE_UNKNOWN;
    if (inspector->replacing && (event->type == SDL_TEXTINPUT || key == SDL_SCANCODE_BACKSPACE))
        *text = '\0';
    if (!*text || key == SDL_SCANCODE_END || key == SDL_SCANCODE_RIGHT)
        inspector->replacing = false;
    size_t length = strlen(text);
    if (event->type == SDL_TEXTINPUT && length + strlen(event->text.text) < KITH_EDIT_SIZE)
        snprintf(text + length, KITH_EDIT_SIZE - length, "%s", event->text.text);
    if (key == SDL_SCANCODE_BACKSPACE) {
        while (length > 0 && (text[--length] & 0xc0) == 0x80) continue;
        text[length] = '\0';
    }
    bool entered = key == SDL_SCANCODE_RETURN || key == SDL_SCANCODE_KP_ENTER;
    inspector->committed |= entered;
    if (key == SDL_SCANCODE_ESCAPE || (entered && inspector->focus == KITH_FOCUS_SEARCH))
        inspector->focus = KITH_FOCUS_NONE;
}

static bool over_panel(const kith_app *app, kith_vec2 point)
{
    return kith_within(kith_tree_panel(app), point) || kith_within(kith_field_panel(app), point);
}

bool kith_inspector_take_event(kith_app *app, const SDL_Event *event)
{
    kith_inspector *inspector = &app->inspector;
    if (event->type == SDL_KEYDOWN && event->key.keysym.scancode == SDL_SCANCODE_F1 &&
        app->def.inspector) {
        if (!event->key.repeat) kith_app_set_inspecting(app, !inspector->open);
        return true;
    }
    if (event->type == SDL_MOUSEMOTION)
        inspector->pointer = (kith_vec2){(float)event->motion.x, (float)event->motion.y};
    if (event->type == SDL_MOUSEBUTTONUP) inspector->held = false;
    if (!inspector->open) return false;
    if (event->type == SDL_MOUSEBUTTONDOWN && event->button.button == SDL_BUTTON_LEFT) {
        inspector->click = inspector->pointer =
            (kith_vec2){(float)event->button.x, (float)event->button.y};
        return inspector->clicked = inspector->held = true;
    }
    if (event->type == SDL_MOUSEWHEEL && over_panel(app, inspector->pointer)) {
        inspector->wheel += (float)event->wheel.y;
        return true;
    }
    bool typed = inspector->focus != KITH_FOCUS_NONE &&
                 (event->type == SDL_KEYDOWN || event->type == SDL_TEXTINPUT);
    if (typed) take_typing(inspector, event);
    return typed;
}

static kith_entity pick(kith_app *app, kith_vec2 pixel)
{
    kith_entity flat = kith_pick_arcade(app, pixel);
    kith_camera camera = kith_app_camera(app);
    kith_hit hit;
    if (flat ||
        !kith_pick(app->def.sim, kith_screen_ray(&camera, kith_app_size(app), pixel), NULL, &hit))
        return flat;
    return hit.entity;
}

void kith_inspector_mark_selection(kith_app *app)
{
    kith_inspector *inspector = &app->inspector;
    if (!inspector->open) return;
    if (inspector->clicked && !over_panel(app, inspector->click)) {
        kith_app_select(app, pick(app, inspector->click));
        inspector->clicked = false;
    }
    if (*inspector->selected_id.text && !kith_alive(app->def.sim, inspector->selected))
        inspector->selected = kith_find(app->def.sim, inspector->selected_id.text);
    const kith_drawable *item = kith_get_drawable(&app->render_scene, inspector->selected);
    if (kith_outline_arcade(app, inspector->selected, KITH_ACCENT) || !item) return;

    const kith_mesh *mesh = item->model ? item->model->tree.mesh : NULL;
    kith_box box = kith_box_grown(mesh ? (kith_box){mesh->low, mesh->high} : (kith_box){.low.x = 0},
                                  mesh ? 0.02F : 0.25F);
    kith_mat4 world = kith_drawable_matrix(&app->render_scene, item);
    kith_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = kith_mat4_point(&world, (kith_vec3){i & 1 ? box.high.x : box.low.x,
                                                         i & 2 ? box.high.y : box.low.y,
                                                         i & 4 ? box.high.z : box.low.z});
    for (int i = 0; i < 8; i++)
        for (int bit = 1; bit < 8; bit *= 2)
            if (!(i & bit)) kith_app_draw_line(app, corners[i], corners[i | bit], KITH_ACCENT);
}

static void draw_scrubber(kith_app *app, kith_rect rect)
{
    kith_inspector *inspector = &app->inspector;
    int64_t first;
    int64_t last;
    kith_history_span(app, &first, &last);
    bool clicked = kith_take_click(app, rect);
    inspector->scrubbing = clicked || (inspector->scrubbing && inspector->held);
    if (inspector->scrubbing) {
        float along = kith_clamp((inspector->pointer.x - rect.x) / rect.width, 0, 1);
        kith_app_set_paused(app, true);
        kith_history_go(app, first + lroundf(along * (float)(last - first)));
    }
    float x = last > first ? rect.width * (float)(kith_step_count(app->def.sim) - first) /
                                 (float)(last - first)
                           : rect.width;
    float middle = rect.y + rect.height / 2;
    kith_fill_rect(&app->canvas, (kith_rect){rect.x, middle - 2, rect.width, 4}, 2, KITH_WELL);
    kith_fill_rect(&app->canvas, (kith_rect){rect.x, middle - 2, x, 4}, 2, KITH_ACCENT);
    kith_fill_circle(&app->canvas, (kith_vec2){rect.x + x, middle}, 6, KITH_INK);
}

static void draw_time_controls(kith_app *app, float width)
{
    float third = (width - 32) / 3;
    bool back = kith_push_button(app, (kith_rect){10, 10, third, 24}, "Back");
    if (kith_push_button(app, (kith_rect){16 + third, 10, third, 24},
                         app->paused ? "Play" : "Pause"))
        kith_app_set_paused(app, !app->paused);
    bool on = kith_push_button(app, (kith_rect){22 + 2 * third, 10, third, 24}, "Step");
    if (back || on) kith_app_set_paused(app, true);
    if (back) kith_history_go(app, kith_step_count(app->def.sim) - 1);
    if (on) app->inspector.steps_wanted++;
    draw_scrubber(app, (kith_rect){16, 40, width - 32, 20});

    char text[128];
    const kith_draw_counters *counters = &app->counters;
    snprintf(text, sizeof text, "step %" PRId64 "    %d entities", kith_step_count(app->def.sim),
             kith_entity_count(app->def.sim));
    kith_label(app, (kith_vec2){10, 62}, KITH_INK, text);
    snprintf(text, sizeof text, "%d draw calls    %d transforms sent", counters->draw_calls,
             counters->transforms_uploaded);
    kith_label(app, (kith_vec2){10, 80}, KITH_FAINT_INK, text);
    snprintf(text, sizeof text, "%d drawn    %d culled    %d ms", counters->instances,
             counters->culled, (int)(counters->seconds * 1000));
    kith_label(app, (kith_vec2){10, 98}, KITH_FAINT_INK, text);
}

void kith_inspector_draw(kith_app *app)
{
    kith_inspector *inspector = &app->inspector;
    if (inspector->open) {
        kith_rect panel = kith_tree_panel(app);
        kith_fill_rect(&app->canvas, panel, 0, KITH_PANEL);
        draw_time_controls(app, panel.width);
        if (kith_text_box(app, (kith_rect){10, 124, panel.width - 20, 24}, inspector->search,
                          "Search names, IDs and tags", inspector->focus == KITH_FOCUS_SEARCH)) {
            inspector->focus = KITH_FOCUS_SEARCH;
            inspector->replacing = true;
        }
        kith_draw_entity_tree(app, (kith_rect){0, 156, panel.width, panel.height - 156});
        kith_draw_fields(app, kith_field_panel(app));
    }
    if (inspector->clicked) inspector->focus = KITH_FOCUS_NONE;
    inspector->clicked = inspector->committed = false;
    inspector->wheel = 0;
}
