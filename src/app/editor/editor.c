// The editor's frames: its events, its layout and the controls of time.
#include "app/editor/editor.h"

#include "app/canvas/fonts.h"

#include <kith/picking.h>

#include <math.h>
#include <stdio.h>

static kith_image make_atlas(kith_canvas *canvas, kith_ui *ui)
{
    int width, height;
    const uint8_t *coverage = kith_ui_atlas(ui, &width, &height);
    kith_image atlas = kith_canvas_add_image(canvas, width, height);
    for (int i = 0; atlas && i < width * height; i++)
        canvas->images.items[atlas].picture.pixels[i] = coverage[i] * 0x01010101U;
    return atlas;
}

kith_editor *kith_editor_create(kith_app *app)
{
    kith_editor *editor = kith_allocate_zeroed(&app->allocator, sizeof *editor);
    if (editor) {
        const kith_font_file *font = &kith_builtin_fonts[KITH_FONT_SANS];
        editor->app = app;
        editor->gizmo.hovered = editor->gizmo.held = -1;
        editor->arena = kith_arena_create(&app->allocator);
        editor->ui = kith_ui_create(font->bytes, font->size);
        editor->atlas = make_atlas(&app->canvas, editor->ui);
        if (editor->arena && editor->atlas) return editor;
        kith_editor_destroy(editor);
    }
    kith_warn(&app->report, KITH_ERROR_MEMORY, NULL, "there is no memory for the editor");
    return NULL;
}

void kith_editor_forget_sim(kith_editor *editor, const kith_sim *old)
{
    editor->log.subscription = 0; // it was the old simulation's
    kith_stop_monitors(editor);
    kith_drop_stale_edits(editor, old);
    editor->edits.restore_count = kith_restore_count(kith_editor_sim(editor));
    editor->edits.level_file = kith_level_file(kith_editor_sim(editor));
    for (int i = 0; i < editor->edits.records.count; i++)
        editor->edits.records.items[i].settled = editor->edits.records.items[i].written;
    editor->list.rows.count = editor->list.folded.count = editor->list.frames_left = 0;
    editor->gizmo.held = -1;
}

void kith_editor_destroy(kith_editor *editor)
{
    const kith_allocator *allocator = &editor->app->allocator;
    kith_stop_monitors(editor);
    kith_drop_edits(editor, 0);
    kith_ui_destroy(editor->ui);
    kith_arena_destroy(editor->arena);
    kith_free(allocator, editor->events.items);
    kith_free(allocator, editor->edits.records.items);
    kith_free(allocator, editor->list.rows.items);
    kith_free(allocator, editor->list.folded.items);
    kith_free(allocator, editor);
}

const char *kith_editor_format(kith_editor *editor, const char *format, ...)
{
    char text[KITH_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *copy = kith_arena_string(editor->arena, text);
    return copy ? copy : "";
}

static bool is_shortcut(const SDL_Event *event)
{
    SDL_Keycode key = event->type == SDL_KEYDOWN ? event->key.keysym.sym : SDLK_UNKNOWN;
    return key == SDLK_DELETE || ((key == SDLK_z || key == SDLK_y || key == SDLK_d) &&
                                  (event->key.keysym.mod & KMOD_CTRL));
}

static void run_shortcut(kith_editor *editor, SDL_Keysym key)
{
    kith_operands selection = {.entity = kith_app_selected(editor->app)};
    if (key.sym == SDLK_y || (key.sym == SDLK_z && (key.mod & KMOD_SHIFT)))
        kith_editor_redo(editor);
    else if (key.sym == SDLK_z)
        kith_editor_undo(editor);
    else if (selection.entity)
        kith_editor_run(editor, key.sym == SDLK_d ? KITH_COMMAND_DUPLICATE : KITH_COMMAND_DELETE,
                        selection);
}

bool kith_editor_take_event(kith_editor *editor, const SDL_Event *event)
{
    kith_app *app = editor->app;
    if (!app->inspector.open) {
        // What was held as it shut must not stay held.
        if (event->type == SDL_KEYUP || event->type == SDL_MOUSEBUTTONUP)
            kith_ui_take_event(editor->ui, event);
        kith_stop_monitors(editor);
        return false;
    }
    bool from_user = event->type >= SDL_KEYDOWN && event->type <= SDL_MOUSEWHEEL;
    if (from_user && !KITH_PUSH(&app->allocator, &editor->events, *event)) return false;
    switch (event->type) {
    case SDL_MOUSEBUTTONDOWN:
        return event->button.button == SDL_BUTTON_LEFT || kith_ui_has_mouse(editor->ui);
    case SDL_MOUSEWHEEL: return kith_ui_has_mouse(editor->ui);
    case SDL_KEYDOWN:
    case SDL_TEXTINPUT: return kith_ui_has_keyboard(editor->ui) || is_shortcut(event);
    default: return false;
    }
}

static void show_time_controls(kith_editor *editor)
{
    kith_app *app = editor->app;
    int64_t first, last, now = kith_step_count(app->def.sim), wanted = now;
    kith_history_span(app, &first, &last);
    wanted -= kith_ui_button("Back");
    kith_ui_same_line();
    if (kith_ui_button(app->paused ? "Play###play" : "Pause###play"))
        kith_app_set_paused(app, !app->paused);
    kith_ui_same_line();
    bool steps = kith_ui_button("Step");
    kith_ui_share_line(1, 0);
    kith_ui_slider("##time", &wanted, first, last);
    if (steps || wanted != now) kith_app_set_paused(app, true);
    app->inspector.steps_wanted += steps;
    if (wanted != now && kith_history_go(app, wanted)) editor->list.frames_left = 0;
}

static void show_commands(kith_editor *editor)
{
    kith_ui_begin_disabled(editor->edits.done == 0);
    if (kith_ui_button("Undo")) kith_editor_undo(editor);
    kith_ui_end_disabled();
    kith_ui_same_line();
    kith_ui_begin_disabled(editor->edits.done == editor->edits.records.count);
    if (kith_ui_button("Redo")) kith_editor_redo(editor);
    kith_ui_end_disabled();
    kith_ui_same_line();
    if (!kith_ui_begin_menu("Spawn")) return;
    const kith_registry *registry = kith_sim_registry(kith_editor_sim(editor));
    for (int i = 0; i < registry->entries.count; i++)
        if (!registry->entries.items[i]->definition.global &&
            kith_ui_option(registry->entries.items[i]->key, false))
            kith_editor_run(editor, KITH_COMMAND_SPAWN,
                            (kith_operands){.entry = registry->entries.items[i]});
    kith_ui_end_menu();
}

static void show_left_panel(kith_editor *editor)
{
    static const struct {
        const char *name;
        void (*show)(kith_editor *editor);
    } views[] = {
        {"Entities", kith_show_entity_list}, {"Globals", kith_show_globals},
        {"Timers", kith_show_timers},        {"Events", kith_show_events},
        {"Profile", kith_show_profile},      {"Network", kith_show_network},
    };
    kith_ui_begin_disabled(editor->app->forbids_edits);
    show_time_controls(editor);
    show_commands(editor);
    kith_ui_end_disabled();
    kith_ui_share_line(1, 0);
    if (kith_ui_begin_choice("##view", views[editor->view].name)) {
        for (int i = 0; i < KITH_COUNT_OF(views); i++)
            if (kith_ui_option(views[i].name, i == editor->view)) editor->view = i;
        kith_ui_end_choice();
    }
    const char *message = editor->app->forbids_edits ? editor->app->forbids_edits : editor->message;
    const char *notice = editor->app->inspector.notice;
    if (notice && strcmp(notice, message) != 0)
        message = kith_editor_format(editor, "%s%s%s", message, *message ? "\n" : "", notice);
    kith_ui_begin_scroll(views[editor->view].name,
                         *message ? kith_ui_paragraph_height(message) : 0);
    views[editor->view].show(editor);
    kith_ui_end_scroll();
    if (*message) kith_ui_paragraph(KITH_UI_STRONG, message);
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

static void run_pass(kith_editor *editor, float seconds)
{
    kith_app *app = editor->app;
    kith_vec2 size = kith_app_size(app);
    kith_arena_reset(editor->arena);
    kith_ui_begin_pass(editor->ui, size, seconds);
    kith_ui_pointer pointer = kith_ui_get_pointer();
    bool over_scene = !kith_ui_has_mouse(editor->ui);
    if (pointer.pressed) editor->message[0] = '\0';
    if (!kith_use_gizmo(editor, pointer, over_scene) && over_scene && pointer.pressed)
        kith_app_select(app, pick(app, pointer.position));

    float left = floorf(fminf(size.x * 0.28F, 19 * kith_ui_unit()));
    kith_ui_begin_panel("##left", (kith_rect){0, 0, left, size.y});
    show_left_panel(editor);
    kith_ui_end_panel();
    if (kith_app_selected(app)) {
        float right = floorf(fminf(size.x * 0.38F, 25 * kith_ui_unit()));
        kith_ui_begin_panel("##right", (kith_rect){size.x - right, 0, right, size.y});
        kith_show_entity(editor, kith_app_selected(app));
        kith_ui_end_panel();
    }
    editor->edits.dragging &= pointer.down;
    kith_ui_end_pass();
}

static void outline_selection(kith_app *app)
{
    kith_entity selected = app->inspector.selected;
    const kith_drawable *item = kith_get_drawable(&app->render_scene, selected);
    if (kith_outline_arcade(app, selected, KITH_UI_ACCENT) || !item) return;

    kith_box box = kith_node_box(&app->render_scene, item);
    box = box.low.x <= box.high.x ? kith_box_grown(box, 0.02F)
                                  : kith_box_grown((kith_box){.low.x = 0}, 0.25F);
    kith_mat4 world = kith_drawable_matrix(&app->render_scene, item);
    kith_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = kith_mat4_point(&world, (kith_vec3){i & 1 ? box.high.x : box.low.x,
                                                         i & 2 ? box.high.y : box.low.y,
                                                         i & 4 ? box.high.z : box.low.z});
    for (int i = 0; i < 8; i++)
        for (int bit = 1; bit < 8; bit *= 2)
            if (!(i & bit)) kith_app_draw_line(app, corners[i], corners[i | bit], KITH_UI_ACCENT);
}

// Each press and release gets a pass of its own, so that none is lost in a slow frame.
void kith_editor_update(kith_editor *editor)
{
    editor->list.frames_left--;
    kith_drop_stale_edits(editor, kith_editor_sim(editor));
    bool moved = false;
    for (int i = 0; i < editor->events.count; i++) {
        const SDL_Event *event = &editor->events.items[i];
        bool moves = event->type == SDL_MOUSEMOTION;
        if (moved && !moves) run_pass(editor, 0);
        moved = moves;
        if (is_shortcut(event) && !kith_ui_has_keyboard(editor->ui))
            run_shortcut(editor, event->key.keysym);
        kith_ui_take_event(editor->ui, event);
        if (!moves) run_pass(editor, 0);
    }
    editor->events.count = 0;
    run_pass(editor, editor->app->frame_seconds);
    outline_selection(editor->app);
}

static void paint(void *user, kith_rect clip, const kith_ui_vertex *vertices,
                  const uint16_t *indices, int index_count)
{
    kith_editor *editor = user;
    kith_canvas *canvas = &editor->app->canvas;
    kith_vec2 size = kith_image_size(canvas, editor->atlas);
    kith_canvas_push(canvas);
    kith_canvas_clip(canvas, clip);
    if (!kith_canvas_reserve(canvas, editor->atlas, index_count, index_count / 3)) index_count = 0;
    for (int i = 0; i < index_count; i++) {
        const kith_ui_vertex *vertex = &vertices[indices[i]];
        const uint8_t *color = vertex->color;
        int last = canvas->vertices.count++;
        canvas->vertices.items[last] = (kith_canvas_vertex){
            vertex->position,
            {vertex->uv.x * size.x, vertex->uv.y * size.y},
            (kith_rgba)color[0] << 24 | color[1] << 16 | color[2] << 8 | color[3]};
        if (i % 3 == 2) kith_canvas_add_triangle(canvas, last - 2, last - 1, last);
    }
    kith_canvas_pop(canvas);
}

void kith_editor_draw(kith_editor *editor)
{
    kith_draw_gizmo(editor);
    kith_ui_paint(editor->ui, paint, editor);
}
