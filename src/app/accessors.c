// What a game asks of its app, and tells it, between the frame's two ends.
#include "app/app.h"

#include "scene/graph/nodes.h"

const kith_error *kith_app_last_error(const kith_app *app)
{
    return &app->report.last_error;
}

kith_sim *kith_app_sim(const kith_app *app)
{
    return app->def.sim;
}

kith_canvas *kith_app_canvas(kith_app *app)
{
    return &app->canvas;
}

kith_renderer kith_app_renderer(const kith_app *app)
{
    return app->renderer;
}

bool kith_app_has_window(const kith_app *app)
{
    return app->has_window;
}

kith_vec2 kith_app_size(const kith_app *app)
{
    return (kith_vec2){(float)app->width, (float)app->height};
}

void kith_app_quit(kith_app *app)
{
    app->quitting = true;
}

float kith_app_frame_seconds(const kith_app *app)
{
    return app->frame_seconds;
}

float kith_app_fraction(const kith_app *app)
{
    return app->render_scene.fraction;
}

void kith_app_set_paused(kith_app *app, bool paused)
{
    if (app->forbids_edits) return;
    app->paused = paused;
    if (paused) app->render_scene.fraction = 1;
}

bool kith_app_paused(const kith_app *app)
{
    return app->paused;
}

kith_draw_counters kith_app_counters(const kith_app *app)
{
    return app->counters;
}

void kith_app_set_atmosphere(kith_app *app, const kith_atmosphere *atmosphere)
{
    app->atmosphere = *atmosphere;
}

void kith_app_set_camera(kith_app *app, const kith_camera *camera)
{
    app->has_camera = camera != NULL;
    if (camera) app->camera = *camera;
}

kith_camera kith_app_camera(kith_app *app)
{
    kith_camera camera = app->camera;
    if (app->has_camera || (app->def.sim && kith_level_camera(app->def.sim, &camera)))
        return camera;
    kith_claim_context(app);
    kith_render_scene_prepare(&app->render_scene);
    return kith_framing_camera(app->render_scene.box, (float)app->width / (float)app->height);
}

static kith_drawable *item_of(kith_app *app, kith_entity entity)
{
    kith_claim_context(app);
    return kith_get_drawable(&app->render_scene, entity);
}

kith_mat4 kith_app_drawn_matrix(kith_app *app, kith_entity entity)
{
    const kith_drawable *item = item_of(app, entity);
    return item ? kith_drawable_matrix(&app->render_scene, item)
                : kith_mat4_from_transform(kith_default_look().transform);
}

kith_vec3 kith_app_drawn_position(kith_app *app, kith_entity entity)
{
    kith_mat4 matrix = kith_app_drawn_matrix(app, entity);
    return kith_translation(&matrix);
}

void kith_app_snap(kith_app *app, kith_entity entity)
{
    if (!item_of(app, entity)) return;
    const kith_scene *scene = kith_scene_of(app->def.sim);
    int root = kith_node_of(scene, entity);
    for (int node = root; node != KITH_NO_NODE; node = kith_node_walk(scene, root, node, true)) {
        app->render_scene.items.items[node].moving = false;
        app->render_scene.items.items[node].animating = false;
        app->render_scene.items.items[node].stale = true;
    }
}

// Returns its number for an item, or zero without memory.
static int add_look(kith_app *app, const kith_look *look, int node)
{
    if (KITH_PUSH(&app->allocator, &app->render_scene.looks, (kith_node_look){*look, node}))
        return app->render_scene.looks.count;
    app->render_scene.failed = true;
    return 0;
}

void kith_app_set_look(kith_app *app, kith_entity entity, const kith_look *look)
{
    if (!item_of(app, entity)) return;
    const kith_scene *scene = kith_scene_of(app->def.sim);
    int root = kith_node_of(scene, entity);
    int number = add_look(app, look, root);
    for (int node = root; node != KITH_NO_NODE;) {
        kith_drawable *item = &app->render_scene.items.items[node];
        bool own =
            node == root || scene->nodes.items[node].entity == KITH_NONE || look->descendants;
        // A descendant's own look wins, whichever was set first.
        int earlier = item->look ? app->render_scene.looks.items[item->look - 1].node : root;
        if (own && (earlier == root || !kith_node_within(scene, earlier, root)))
            item->look = number;
        node = kith_node_walk(scene, root, node, own);
    }
}

void kith_app_draw_mesh(kith_app *app, const kith_mesh *mesh, const kith_mat4 *world,
                        const kith_look *look)
{
    kith_render_scene *render_scene = &app->render_scene;
    if (!mesh) return;
    // Its address may be that of a node's mesh which has gone, and must be forgotten first.
    kith_claim_context(app);
    if (render_scene->items.count == kith_lasting_items(render_scene))
        kith_render_scene_catch_up(render_scene, false);
    kith_drawable item = {.model = kith_acquire_model(&render_scene->models, mesh),
                          .latest = *world,
                          .look = look ? add_look(app, look, KITH_NO_NODE) : 0,
                          .stale = true,
                          .changed = true};
    if (item.model && KITH_PUSH(&app->allocator, &render_scene->items, item)) return;
    kith_release_model(&render_scene->models, item.model);
    render_scene->failed = true;
}

void kith_app_draw_light(kith_app *app, kith_vec3 position, kith_color color, float range)
{
    if (!(range > 0)) return;
    kith_lamp lamp = {position,         range, color, .outer_cosine = -2, .inner_cosine = -1,
                      .softness = 0.25F};
    app->render_scene.failed |= !KITH_PUSH(&app->allocator, &app->lamps, lamp);
}

void kith_app_draw_line(kith_app *app, kith_vec3 from, kith_vec3 to, kith_rgba color)
{
    app->render_scene.failed |=
        !KITH_PUSH(&app->allocator, &app->lines, (kith_world_line){from, to, color});
}

kith_renderer kith_app_attach_mesh(kith_app *app, kith_entity entity, const kith_mesh *mesh)
{
    kith_drawable *item = item_of(app, entity);
    if (!item) return KITH_RENDERER_NONE;
    if (item->attached == mesh) return app->renderer;
    kith_release_model(&app->render_scene.models, item->model);
    item->model = NULL;
    item->attached = mesh;
    kith_scene *scene = kith_scene_of(app->def.sim);
    kith_node_enqueue_on(scene, kith_node_of(scene, entity), KITH_QUEUE_UPLOAD);
    return app->renderer;
}

// Its model is never released, so it is uploaded once however seldom it is drawn.
const kith_mesh *kith_app_mesh(kith_app *app, const kith_mesh_def *def)
{
    const kith_scene *scene = app->def.sim ? kith_scene_of(app->def.sim) : NULL;
    const char *root = scene ? kith_scene_asset_root(scene) : ".";
    kith_cached_mesh *cached;
    if (!def->source || kith_acquire_mesh(&app->meshes, def, (kith_asset_place){root, root},
                                          &cached, &app->report) != KITH_OK)
        return NULL;
    kith_claim_context(app);
    kith_render_scene_catch_up(&app->render_scene, false);
    const kith_mesh *mesh = kith_cached_mesh_of(cached);
    for (int i = 0; i < app->lasting_meshes.count; i++)
        if (app->lasting_meshes.items[i] == mesh) return mesh;
    bool kept = kith_acquire_model(&app->render_scene.models, mesh) &&
                KITH_PUSH(&app->allocator, &app->lasting_meshes, mesh);
    return kept ? mesh : NULL;
}
