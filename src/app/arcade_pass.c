// Drawing 2D entities on the canvas.
#include "app/app.h"

#include "arcade/arcade.h"
#include "core/base/text.h"
#include "core/os/files.h"

#include <kith/mesh_source.h>

#include <math.h>

static kith_rgba color_of(kith_i32_list channels, kith_rgba fallback)
{
    if (channels.count < 3) return fallback;
    const int32_t *c = channels.items;
    return kith_pack_rgba((const float[]){(float)c[0], (float)c[1], (float)c[2],
                                          channels.count > 3 ? (float)c[3] : 255});
}

static kith_image image_of(kith_app *app, const kith_value *texture)
{
    if (texture->kind != KITH_VALUE_STRING)
        return (kith_image)kith_clamp((float)kith_value_number(texture, 0), 0, 1e6F);
    const kith_arcade_scene *scene = kith_arcade_of(app->def.sim)->scene;
    const char *folder = scene->folder ? scene->folder : "";
    for (int i = 0; i < app->sprites.count; i++)
        if (kith_streq(app->sprites.items[i].path, texture->as.string) &&
            kith_streq(app->sprites.items[i].folder, folder))
            return app->sprites.items[i].image;

    kith_named_image named = {kith_arena_string(app->arena, texture->as.string),
                              kith_arena_string(app->arena, folder), 0};
    const char *path = named.path;
    kith_report finding = {0};
    if (path && (!scene->folder || kith_resolve_asset(app->arena, scene->asset_root, folder, path,
                                                      NULL, &path, &finding) == KITH_OK))
        named.image = kith_load_image(&app->canvas, path, true);
    else
        kith_warn(&app->report, KITH_ERROR_IO, NULL, "%s; drawing a chequer instead",
                  kith_problem_text(&finding.last_error));
    app->canvas.failed |=
        !named.path || !named.folder || !KITH_PUSH(&app->allocator, &app->sprites, named);
    return named.image;
}

static void draw_line(kith_canvas *canvas, const kith_Shape2D *shape, float thickness,
                      kith_rgba color)
{
    enum { MAX_DASHES = 10000 };
    kith_vec2 way = {shape->b.x - shape->a.x, shape->b.y - shape->a.y};
    float length = hypotf(way.x, way.y);
    float period = shape->dash.length + shape->dash.gap;
    if (!(shape->dash.length > 0 && shape->dash.gap > 0 && length / period < MAX_DASHES)) {
        kith_stroke_line(canvas, shape->a, shape->b, thickness, color);
        return;
    }
    for (int i = 0; (float)i * period < length; i++) {
        float from = (float)i * period / length;
        float to = fminf(from + shape->dash.length / length, 1);
        kith_stroke_line(canvas, (kith_vec2){shape->a.x + way.x * from, shape->a.y + way.y * from},
                         (kith_vec2){shape->a.x + way.x * to, shape->a.y + way.y * to}, thickness,
                         color);
    }
}

// A shape with no style at all is white.
static void draw_shape(kith_canvas *canvas, kith_ArcadeView view, kith_rect box)
{
    kith_Shape2D shape = kith_Arcade_shape(view);
    kith_Style2D style = kith_Arcade_style(view);
    kith_rgba stroke = color_of(style.stroke.color, 0);
    kith_rgba fill = color_of(style.fill.color, stroke ? 0 : 0xffffffff);
    float thickness = style.stroke.thickness;
    const kith_vec2 triangle[] = {{0, box.y}, {-box.x, -box.y}, {box.x, -box.y}};
    if (shape.kind == kith_ShapeKind_triangle) shape.points = (kith_vec2_list){triangle, 3};
    float radius = shape.radius > 0 ? shape.radius : fminf(box.width, box.height) / 2;

    if (shape.kind == kith_ShapeKind_line) {
        draw_line(canvas, &shape, thickness, stroke ? stroke : fill);
    } else if (shape.kind == kith_ShapeKind_rect) {
        if (fill) kith_fill_rect(canvas, box, shape.corner_radius, fill);
        if (stroke) kith_stroke_rect(canvas, box, shape.corner_radius, thickness, stroke);
    } else if (shape.kind == kith_ShapeKind_circle) {
        if (fill) kith_fill_circle(canvas, (kith_vec2){0, 0}, radius, fill);
        if (stroke) kith_stroke_circle(canvas, (kith_vec2){0, 0}, radius, thickness, stroke);
    } else {
        if (fill) kith_fill_polygon(canvas, shape.points.items, shape.points.count, fill);
        if (stroke)
            kith_stroke_path(canvas, shape.points.items, shape.points.count, true, thickness,
                             stroke);
    }
}

// Puts the canvas's origin at the entity's centre, and returns its box there.
static kith_rect enter_entity(kith_canvas *canvas, kith_ArcadeView view, kith_vec3 offset)
{
    kith_Transform2D transform = kith_Arcade_transform(view);
    float degrees = transform.rotation_deg + offset.z;
    kith_canvas_push(canvas);
    kith_canvas_translate(canvas, kith_vec2_add(transform.center, (kith_vec2){offset.x, offset.y}));
    if (degrees != 0) kith_canvas_rotate(canvas, degrees * (KITH_PI / 180));
    kith_Size2D size = transform.size;
    return (kith_rect){-size.width / 2, -size.height / 2, size.width, size.height};
}

static void draw_entity(kith_app *app, kith_entity entity, kith_ArcadeView view)
{
    kith_canvas *canvas = &app->canvas;
    kith_rect box = enter_entity(canvas, view, kith_arcade_offset(app, entity));
    kith_Sprite sprite = kith_Arcade_sprite(view);
    kith_Anim anim = kith_Arcade_anim(view);
    kith_Text2D text = kith_Arcade_text(view);
    if (anim.frames.count > 0)
        sprite.texture = anim.frames.items[(uint32_t)anim.frame % (uint32_t)anim.frames.count];

    if (sprite.texture.kind != KITH_VALUE_NULL) {
        kith_image image = image_of(app, &sprite.texture);
        kith_vec2 size = kith_image_size(canvas, image);
        if (box.width == 0 && box.height == 0)
            box = (kith_rect){-size.x / 2, -size.y / 2, size.x, size.y};
        kith_draw_sprite(canvas, image, NULL, box, color_of(sprite.tint, 0xffffffff));
    } else if (!*text.value) {
        draw_shape(canvas, view, box);
    }
    kith_align align = text.align == kith_TextAlign_left    ? KITH_ALIGN_LEFT
                       : text.align == kith_TextAlign_right ? KITH_ALIGN_RIGHT
                                                            : KITH_ALIGN_CENTER;
    kith_text_style style = {text.size, color_of(kith_Arcade_style(view).fill.color, 0xffffffff),
                             KITH_FONT_BOLD, .align = align};
    float x = align == KITH_ALIGN_CENTER ? 0 : align == KITH_ALIGN_LEFT ? box.x : -box.x;
    if (*text.value) kith_draw_text(canvas, text.value, (kith_vec2){x, -text.size / 2}, style);
    kith_canvas_pop(canvas);
}

static void enter_viewport(kith_app *app)
{
    kith_vec2 viewport = kith_arcade_viewport(app->def.sim);
    kith_canvas_push(&app->canvas);
    kith_canvas_set_resolution(&app->canvas, viewport.x, viewport.y);
}

static int list_entities(kith_app *app)
{
    kith_sim *sim = app->def.sim;
    if (!sim || !kith_arcade_of(sim)) return -1;
    if (KITH_RESERVE(&app->allocator, &app->draw_order, kith_entity_count(sim)))
        return kith_arcade_draw_order(sim, app->draw_order.items, app->draw_order.capacity);
    app->canvas.failed = true;
    return -1;
}

// The game may draw meshes later in the frame, so whether this stays is settled at its end.
static void draw_background(kith_app *app)
{
    bool solid = app->renderer == KITH_RENDERER_RASTER || app->renderer == KITH_RENDERER_RAYTRACE;
    if (app->background_end > 0) return;
    kith_vec2 size = kith_arcade_viewport(app->def.sim);
    app->background_first = app->canvas.vertices.count;
    kith_fill_rect(&app->canvas, (kith_rect){-1, -1, size.x + 2, size.y + 2}, 0,
                   kith_arcade_of(app->def.sim)->scene->background);
    if (solid) app->background_end = app->canvas.vertices.count;
}

bool kith_settle_arcade_background(kith_app *app)
{
    int end = app->background_end;
    app->background_end = 0;
    if (end == 0 || end > app->canvas.vertices.count) return false;
    const kith_scene *scene = kith_scene_of(app->def.sim);
    kith_box drawn = app->render_scene.box;
    if (!(drawn.low.x <= drawn.high.x) && kith_pending_meshes(app->def.sim) == 0 &&
        !(scene && scene->level_node_count > 0))
        return true;
    for (int i = app->background_first; i < end; i++) app->canvas.vertices.items[i].color = 0;
    return false;
}

void kith_app_draw_arcade(kith_app *app, int first_layer, int last_layer)
{
    int count = list_entities(app);
    if (count < 0) return;
    kith_sim *sim = app->def.sim;
    enter_viewport(app);
    if (first_layer <= 0) draw_background(app);
    for (int i = 0; i < count; i++) {
        kith_ArcadeView view;
        if (!kith_Arcade_of(sim, app->draw_order.items[i], &view)) continue;
        int layer = (int)kith_Arcade_render_layer(view);
        if (layer >= first_layer && layer <= last_layer)
            draw_entity(app, app->draw_order.items[i], view);
    }
    kith_canvas_pop(&app->canvas);
}

kith_entity kith_pick_arcade(kith_app *app, kith_vec2 pixel)
{
    kith_entity found = KITH_NONE;
    for (int i = list_entities(app); i-- > 0 && !found;) {
        kith_ArcadeView view;
        if (!kith_Arcade_of(app->def.sim, app->draw_order.items[i], &view)) continue;
        enter_viewport(app);
        kith_rect box = enter_entity(&app->canvas, view, (kith_vec3){0});
        kith_vec2 at = kith_canvas_from_pixels(&app->canvas, pixel);
        if (fabsf(at.x) <= box.width / 2 + 2 && fabsf(at.y) <= box.height / 2 + 2)
            found = app->draw_order.items[i];
        kith_canvas_pop(&app->canvas);
        kith_canvas_pop(&app->canvas);
    }
    return found;
}

bool kith_outline_arcade(kith_app *app, kith_entity entity, kith_rgba color)
{
    kith_ArcadeView view;
    if (!kith_Arcade_of(app->def.sim, entity, &view)) return false;
    enter_viewport(app);
    kith_rect box = enter_entity(&app->canvas, view, (kith_vec3){0});
    kith_stroke_rect(&app->canvas, (kith_rect){box.x - 2, box.y - 2, box.width + 4, box.height + 4},
                     0, 1.5F, color);
    kith_canvas_pop(&app->canvas);
    kith_canvas_pop(&app->canvas);
    return true;
}
