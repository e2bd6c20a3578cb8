// The administrator's editor. It only sends requests: the zone changes when the server sends it
// back.
#include "view/view.h"

static void request(view *window, Edit edit)
{
    editor *state = &window->edit;
    state->draft.id = state->chosen;
    ask(window->link, &EditZone_type, &(EditZone){edit, state->draft});
}

static void draw_ring(view *window, kith_vec3 centre, float radius, kith_rgba color)
{
    enum { SIDES = 32 };
    for (int i = 0; i < SIDES; i++)
        kith_app_draw_line(
            window->app, along(centre, heading((float)i * 2 * KITH_PI / SIDES, 0), radius),
            along(centre, heading((float)(i + 1) * 2 * KITH_PI / SIDES, 0), radius), color);
}

// Camps, triggers and the like have no model.
static void mark_unseen(view *window)
{
    const zone *land = window->link->land;
    for (int i = 0; i < land->count; i++) {
        const zone_object *object = &land->objects[i];
        kith_vec2 at;
        if (is_scenery(object->place.prefab)) continue;
        draw_ring(window, object_position(object), fmaxf(object_radius(object), 0.8F), 0x70d0ffff);
        if (project(window, object_position(object), &at))
            write_at(window, at, text_style(15, 0xa0e0ffff, KITH_ALIGN_CENTER), "%s",
                     object->place.id);
    }
}

static void draw_palette(view *window)
{
    editor *state = &window->edit;
    kith_vec2 size = kith_canvas_size(window->canvas);
    draw_plate(window, (kith_rect){14, 70, 160, (float)(Prefab_type.choice_count + 1) * 25 + 14});
    for (int i = -1; i < Prefab_type.choice_count; i++) {
        if (!button(window, (kith_rect){22, 78 + 25 * (float)(i + 1), 144, 23},
                    i < 0 ? "Select" : Prefab_type.choices[i], state->tool == i))
            continue;
        state->tool = i;
        state->draft = (Placement){.scale = 1};
    }
    write_at(window, (kith_vec2){size.x / 2, 12}, text_style(22, GOLD, KITH_ALIGN_CENTER),
             "Editor%s%s", *state->chosen ? ": " : "", state->chosen);
    write_at(window, (kith_vec2){size.x - 14, size.y - 130},
             text_style(16, PAPER, KITH_ALIGN_RIGHT),
             "Click to place or select, drag to move\nClick again for the next object there\n"
             "R turn   [ ] scale   C copy   Delete remove\nZ undo   Y redo   F5 reload the file\n"
             "Wheel or - = zoom\nTab leave");
}

static void choose(editor *state, const zone_object *object)
{
    snprintf(state->chosen, sizeof state->chosen, "%s", object ? object->place.id : "");
}

static void zoom(view *window)
{
    const kith_app *app = window->app;
    float notches = kith_app_mouse(app).wheel + (float)kith_app_pressed(app, "=") -
                    (float)kith_app_pressed(app, "-");
    window->edit.distance = clamp(window->edit.distance * powf(0.85F, notches), 6, 100);
}

// True if the draft changed.
static bool turn_and_scale(view *window)
{
    Placement *draft = &window->edit.draft;
    bool turns = kith_app_pressed(window->app, "R");
    int grows = kith_app_pressed(window->app, "]") - kith_app_pressed(window->app, "[");
    if (turns) draft->yaw = roundf(wrap_angle(draft->yaw + KITH_PI / 8) * 100) / 100;
    if (grows) draft->scale = clamp(roundf(draft->scale * 10 + (float)grows) / 10, 0.1F, 20);
    return turns || grows;
}

static void show_draft(view *window, kith_vec3 point, const zone_object *model)
{
    Placement *draft = &window->edit.draft;
    draft->x = roundf(point.x * 10) / 10;
    draft->z = roundf(point.z * 10) / 10;
    zone_object ghost = model ? *model : (zone_object){0};
    ghost.place = *draft;
    ghost.place.id = "";
    window->brush.opacity = 0.6F;
    draw_object(window, &ghost);
    window->brush.opacity = 1;
    draw_ring(window, object_position(&ghost), fmaxf(object_radius(&ghost), 1), GOLD);
}

static void work_on(view *window, const zone_object *chosen, kith_vec3 point)
{
    editor *state = &window->edit;
    kith_app *app = window->app;
    if (!state->dragging) state->draft = chosen->place;
    draw_ring(window, object_position(chosen), fmaxf(object_radius(chosen), 1.6F), GOLD);
    bool changed = turn_and_scale(window);
    if (state->dragging) {
        bool moved = flat_distance(point, state->grip) > 0.3F;
        if (moved)
            show_draft(
                window,
                kith_vec3_add(object_position(chosen), kith_vec3_subtract(point, state->grip)),
                chosen);
        state->dragging = kith_app_down(app, "Mouse left");
        changed = moved && !state->dragging;
        if (!moved && !state->dragging && state->was_chosen)
            choose(state, pick_object(window->link->land, point, chosen));
    }
    if (changed) request(window, Edit_move);
    if (kith_app_pressed(app, "Delete") || kith_app_pressed(app, "Backspace"))
        request(window, Edit_delete);
    if (kith_app_pressed(app, "C")) state->tool = (int)chosen->place.prefab;
}

void run_editor(view *window)
{
    editor *state = &window->edit;
    kith_app *app = window->app;
    mark_unseen(window);
    draw_palette(window);
    const zone_object *chosen = find_object(window->link->land, state->chosen);
    bool was_typing = state->prop != NULL;
    run_props_panel(window, state->tool < 0 ? chosen : NULL);
    state->dragging &= !state->prop;
    if (was_typing || state->prop) return;
    zoom(window);
    if (kith_app_pressed(app, "Z")) request(window, Edit_undo);
    if (kith_app_pressed(app, "Y")) request(window, Edit_redo);
    if (kith_app_pressed(app, "F5")) request(window, Edit_reload);

    kith_ray ray =
        kith_screen_ray(&window->camera, kith_app_size(app), kith_app_mouse(app).position);
    if (ray.direction.y >= 0) return;
    kith_vec3 point = along(ray.origin, ray.direction, -ray.origin.y / ray.direction.y);
    bool clicked = kith_app_pressed(app, "Mouse left") && !window->click_taken;
    if (state->tool >= 0) {
        state->draft.prefab = (Prefab)state->tool;
        turn_and_scale(window);
        if (!window->click_taken)
            show_draft(window, point,
                       chosen && chosen->place.prefab == state->draft.prefab ? chosen : NULL);
        if (clicked) request(window, Edit_place);
        return;
    }
    if (clicked) {
        // A click on the same spot keeps what is chosen, so that one under another can be dragged.
        state->was_chosen = chosen && flat_distance(point, state->grip) < 0.5F;
        if (!state->was_chosen) chosen = pick_object(window->link->land, point, NULL);
        state->dragging = chosen != NULL;
        state->grip = point;
        if (chosen) state->draft = chosen->place;
    }
    choose(state, chosen);
    if (chosen) work_on(window, chosen, point);
}
