// An app taking up its simulation: the first, or one that a reload has made.
#include "app/app.h"

#include "scene/graph/nodes.h"

#include <kith/mesh_source.h>

kith_status kith_attach_scene(kith_app *app)
{
    kith_sim *sim = app->def.sim;
    app->render_scene =
        (kith_render_scene){.sim = sim,
                            .models = {.allocator = &app->allocator,
                                       .report = &app->report,
                                       .forget_part = kith_raster_forget_part,
                                       .forget_texture = kith_raster_forget_texture},
                            .fraction = 1,
                            .teleport_distance = app->def.teleport_distance};
    for (int i = 0; i < app->lasting_meshes.count; i++)
        kith_acquire_model(&app->render_scene.models, app->lasting_meshes.items[i]);
    kith_scene *scene = sim ? kith_scene_of(sim) : NULL;
    if (!scene) return KITH_OK;
    // An earlier app may have drained the queue.
    for (int i = 0; i < scene->nodes.count; i++) kith_node_enqueue_on(scene, i, KITH_QUEUE_UPLOAD);
    if (kith_add_meshes(sim, NULL) == KITH_OK) return KITH_OK;
    app->report.last_error = *kith_last_error(sim);
    return app->report.last_error.code;
}

void kith_app_replace_sim(kith_app *app, kith_sim *sim, kith_carry_fn *carry, void *user)
{
    kith_claim_context(app);
    kith_render_scene_free(&app->render_scene);
    kith_history_move(app, sim, carry, user);
    kith_drop_bindings(&app->devices);
    const kith_sim *old = app->def.sim;
    app->def.sim = sim;
    kith_inspector_sim_replaced(app, old);
    kith_reload_images(&app->canvas);
    // A sprite that was missing may have come.
    int kept = 0;
    for (int i = 0; i < app->sprites.count; i++)
        if (app->sprites.items[i].image) app->sprites.items[kept++] = app->sprites.items[i];
    app->sprites.count = kept;
    // Waiting keeps the meshes from blinking out for a frame.
    if (kith_attach_scene(app) == KITH_OK && kith_scene_of(sim)) kith_wait_for_meshes(sim);
}
