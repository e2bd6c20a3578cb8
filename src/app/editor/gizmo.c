// Arrows that move the selected entity along the world's axes, and rings that turn it about them.
// A 2D entity has the three that lie in its plane.
#include "app/editor/editor.h"

#include <kith/arcade.h>

#include <math.h>

enum { HANDLES = 6, RING_POINTS = 48 };

// In pixels.
static const float arrow_length = 80, ring_radius = 52, reach = 7;

typedef struct gizmo_view {
    kith_camera camera;
    kith_vec2 size;
    kith_vec3 center;
    float metres_per_pixel;
    bool flat;
    kith_Transform2D transform; // if it is flat
} gizmo_view;

static kith_vec3 axis_of(int handle)
{
    return (kith_vec3){handle % 3 == 0, handle % 3 == 1, handle % 3 == 2};
}

static kith_vec3 beyond(kith_vec3 from, kith_vec3 direction, float distance)
{
    return kith_vec3_add(from, kith_vec3_scale(direction, distance));
}

// Sees the plane z = 0 as the 2D pass draws its viewport, with y pointing down.
static kith_camera flat_camera(kith_vec2 viewport, kith_vec2 size)
{
    kith_camera camera = kith_default_camera();
    camera.projection = KITH_ORTHOGRAPHIC;
    camera.half_height = fmaxf(viewport.y, viewport.x * size.y / size.x) / 2;
    camera.position = (kith_vec3){viewport.x / 2, viewport.y / 2, -1};
    camera.rotation = (kith_quat){1, 0, 0, 0};
    return camera;
}

// False if nothing that has a place is selected and in front of the camera.
static bool find_view(kith_app *app, gizmo_view *view)
{
    kith_sim *sim = app->def.sim;
    kith_entity entity = kith_app_selected(app);
    kith_ArcadeView arcade;
    if (app->forbids_edits) return false;
    *view = (gizmo_view){.size = kith_app_size(app), .flat = kith_Arcade_of(sim, entity, &arcade)};
    if (view->flat) {
        view->camera = flat_camera(kith_arcade_viewport(sim), view->size);
        view->transform = kith_Arcade_transform(arcade);
        view->center = (kith_vec3){view->transform.center.x, view->transform.center.y, 0};
    } else {
        if (app->renderer == KITH_RENDERER_UI || !kith_entity_node(sim, entity)) return false;
        view->camera = kith_app_camera(app);
        view->center = kith_world_position(sim, entity);
    }
    kith_vec3 up = kith_quat_rotate(kith_quat_normalize(view->camera.rotation), axis_of(1));
    kith_vec2 low, high;
    if (!kith_world_to_screen(&view->camera, view->size, view->center, &low) ||
        !kith_world_to_screen(&view->camera, view->size, beyond(view->center, up, 1), &high))
        return false;
    view->metres_per_pixel = 1 / hypotf(high.x - low.x, high.y - low.y);
    return isfinite(view->metres_per_pixel);
}

// The handle's line on the screen. Returns how many points it has.
static int trace(const gizmo_view *view, int handle, kith_vec2 points[RING_POINTS + 1])
{
    if (view->flat && (handle % 3 == 2) == (handle < 3)) return 0;
    int count = handle < 3 ? 2 : RING_POINTS + 1;
    for (int i = 0; i < count; i++) {
        float angle = 6.2831853F * (float)i / RING_POINTS;
        kith_vec3 offset =
            handle < 3 ? kith_vec3_scale(axis_of(handle), i ? arrow_length : 2 * reach)
                       : beyond(kith_vec3_scale(axis_of(handle + 1), ring_radius * cosf(angle)),
                                axis_of(handle + 2), ring_radius * sinf(angle));
        if (!kith_world_to_screen(&view->camera, view->size,
                                  beyond(view->center, offset, view->metres_per_pixel), &points[i]))
            return 0;
    }
    return count;
}

// The handle under `at`, or -1; and the way that its line runs there. Arrows beat rings.
static int find_handle(const gizmo_view *view, kith_vec2 at, kith_vec2 *direction)
{
    int found = -1;
    float nearest = reach;
    for (int handle = 0; handle < HANDLES && (handle != 3 || found < 0); handle++) {
        kith_vec2 points[RING_POINTS + 1];
        int count = trace(view, handle, points);
        for (int i = 1; i < count; i++) {
            kith_vec2 from = points[i - 1], run = {points[i].x - from.x, points[i].y - from.y};
            float length = hypotf(run.x, run.y);
            if (length < 1) continue;
            run = (kith_vec2){run.x / length, run.y / length};
            float along = kith_clamp((at.x - from.x) * run.x + (at.y - from.y) * run.y, 0, length);
            float distance = hypotf(from.x + run.x * along - at.x, from.y + run.y * along - at.y);
            if (distance >= nearest) continue;
            nearest = distance;
            found = handle;
            *direction = run;
        }
    }
    return found;
}

// How far along the held axis the pointer's ray passes nearest.
static float distance_along(const kith_gizmo *gizmo, const gizmo_view *view, kith_vec2 pointer)
{
    kith_ray ray = kith_screen_ray(&view->camera, view->size, pointer);
    kith_vec3 axis = axis_of(gizmo->held), offset = kith_vec3_subtract(ray.origin, gizmo->center);
    float cosine = kith_vec3_dot(axis, ray.direction);
    return (kith_vec3_dot(offset, axis) - cosine * kith_vec3_dot(offset, ray.direction)) /
           fmaxf(1 - cosine * cosine, 1e-4F);
}

static void grab(kith_editor *editor, const gizmo_view *view, kith_vec2 pointer)
{
    kith_sim *sim = kith_editor_sim(editor);
    kith_gizmo *gizmo = &editor->gizmo;
    gizmo->held = gizmo->hovered;
    gizmo->entity = kith_app_selected(editor->app);
    gizmo->center = view->center;
    gizmo->pressed_at = pointer;
    gizmo->along = distance_along(gizmo, view, pointer);
    gizmo->start_degrees = view->transform.rotation_deg;
    if (view->flat) return;
    gizmo->start = kith_stored_pose(sim, gizmo->entity);
    kith_node_info node;
    kith_mat4 parent = kith_world_matrix(sim, KITH_NONE);
    if (kith_describe_node(sim, kith_entity_node(sim, gizmo->entity), &node) &&
        kith_describe_node(sim, node.parent, &node))
        parent = node.world;
    if (!kith_mat4_invert(&parent, &gizmo->to_parent)) gizmo->held = -1;
}

static void set_cell(kith_editor *editor, const char *field, const kith_type *type,
                     const void *cell)
{
    kith_value value;
    if (kith_encode(&(kith_converter){.arena = editor->arena}, type, cell, &value))
        kith_editor_set(editor, editor->gizmo.entity, field, value);
}

static void drag_flat(kith_editor *editor, kith_Transform2D transform, float distance, float angle)
{
    const kith_gizmo *gizmo = &editor->gizmo;
    if (gizmo->held == 0) transform.center.x = gizmo->center.x + distance;
    if (gizmo->held == 1) transform.center.y = gizmo->center.y + distance;
    if (gizmo->held == 5) transform.rotation_deg = gizmo->start_degrees + angle * (180 / KITH_PI);
    set_cell(editor, "transform", &kith_Transform2D_type, &transform);
}

static void drag(kith_editor *editor, const gizmo_view *view, kith_vec2 pointer)
{
    const kith_gizmo *gizmo = &editor->gizmo;
    kith_vec2 moved = {pointer.x - gizmo->pressed_at.x, pointer.y - gizmo->pressed_at.y};
    if (moved.x == 0 && moved.y == 0 && !editor->edits.dragging) return;
    float distance = distance_along(gizmo, view, pointer) - gizmo->along;
    float angle = (moved.x * gizmo->direction.x + moved.y * gizmo->direction.y) / ring_radius;
    if (view->flat) {
        drag_flat(editor, view->transform, distance, angle);
        return;
    }
    kith_vec3 axis = kith_mat4_direction(&gizmo->to_parent, axis_of(gizmo->held));
    kith_vec3 position = beyond(gizmo->start.position, axis, distance);
    kith_quat rotation = kith_quat_normalize(
        kith_quat_multiply(kith_quat_from_axis_angle(axis, angle), gizmo->start.rotation));
    if (gizmo->held < 3)
        set_cell(editor, "position", &kith_type_vec3, &position);
    else
        set_cell(editor, "rotation", &kith_type_quat, &rotation);
}

bool kith_use_gizmo(kith_editor *editor, kith_ui_pointer pointer, bool over_scene)
{
    kith_gizmo *gizmo = &editor->gizmo;
    gizmo_view view;
    bool shown = find_view(editor->app, &view);
    if (!shown || !pointer.down || gizmo->entity != kith_app_selected(editor->app))
        gizmo->held = -1;
    if (gizmo->held >= 0) {
        drag(editor, &view, pointer.position);
        return true;
    }
    gizmo->hovered =
        shown && over_scene ? find_handle(&view, pointer.position, &gizmo->direction) : -1;
    if (gizmo->hovered >= 0 && pointer.pressed) grab(editor, &view, pointer.position);
    return gizmo->hovered >= 0;
}

void kith_draw_gizmo(kith_editor *editor)
{
    static const kith_rgba colors[] = {0xff5a5aff, 0x6fdc5aff, 0x5a9cffff};
    kith_canvas *canvas = &editor->app->canvas;
    gizmo_view view;
    if (!find_view(editor->app, &view)) return;
    for (int handle = HANDLES - 1; handle >= 0; handle--) {
        kith_vec2 points[RING_POINTS + 1];
        int count = trace(&view, handle, points);
        kith_rgba color = handle == editor->gizmo.hovered ? 0xffffffff : colors[handle % 3];
        kith_stroke_path(canvas, points, count, false, handle < 3 ? 3 : 1.75F, color);
        if (count == 2) kith_fill_circle(canvas, points[1], 6, color);
    }
}
