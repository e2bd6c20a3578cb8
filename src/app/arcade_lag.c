// Lets a 2D entity glide to where a correction has put it. Its place is a vector of x, y and
// degrees.
#include "app/app.h"

#include "app/render/correction.h"
#include "arcade/arcade.h"

static kith_vec3 velocity_step(kith_sim *sim, kith_entity entity)
{
    kith_MovementView view;
    if (!kith_Movement_of(sim, entity, &view) || !kith_enabled(sim, entity)) return (kith_vec3){0};
    kith_Velocity2D velocity = kith_Movement_kinematic(view).velocity;
    return kith_vec3_scale((kith_vec3){velocity.vx, velocity.vy, 0}, kith_step_seconds(sim));
}

static void follow(kith_app *app, kith_arcade_lag *item, kith_entity entity, kith_ArcadeView view)
{
    kith_sim *sim = app->def.sim;
    kith_Transform2D transform = kith_Arcade_transform(view);
    kith_vec3 place = {transform.center.x, transform.center.y, transform.rotation_deg};
    kith_vec3 move =
        kith_vec3_subtract(kith_vec3_subtract(place, item->place), velocity_step(sim, entity));
    move.z = remainderf(move.z, 360);
    // A wrap or a respawn must not streak across the screen.
    kith_vec2 viewport = kith_arcade_viewport(sim);
    if (item->entity != entity ||
        !(fabsf(move.x) <= viewport.x / 4 && fabsf(move.y) <= viewport.y / 4 && isfinite(move.z))) {
        *item = (kith_arcade_lag){.entity = entity, .place = place};
        return;
    }
    item->lag = kith_vec3_scale(item->lag, app->render_scene.lag_kept);
    if (kith_vec3_length(item->lag) < 1e-3F) item->lag = (kith_vec3){0};
    if (app->render_scene.corrected)
        item->lag = kith_vec3_add(item->lag,
                                  kith_vec3_subtract(kith_steady_part(item->stride, move), move));
    item->place = place;
    item->stride = move;
}

void kith_follow_arcade(kith_app *app)
{
    kith_sim *sim = app->def.sim;
    if (app->render_scene.lag_kept == 0 || !kith_arcade_of(sim)) {
        app->arcade_lags.count = 0;
        return;
    }
    const kith_query query = {.behavior = &kith_Arcade_behavior};
    kith_ArcadeView view;
    for (kith_entity entity = kith_first(sim, &query); kith_Arcade_of(sim, entity, &view);
         entity = kith_next(sim, &query, entity)) {
        int slot = (int)kith_slot_number(entity);
        // Without memory, the rest are corrected at once.
        while (app->arcade_lags.count <= slot)
            if (!KITH_PUSH(&app->allocator, &app->arcade_lags, (kith_arcade_lag){0})) return;
        follow(app, &app->arcade_lags.items[slot], entity, view);
    }
}

kith_vec3 kith_arcade_offset(const kith_app *app, kith_entity entity)
{
    const kith_render_scene *scene = &app->render_scene;
    // Going back along the velocity interpolates, with nothing to remember and no streak on a wrap.
    kith_vec3 back = kith_vec3_scale(velocity_step(app->def.sim, entity), scene->fraction - 1);
    int slot = (int)kith_slot_number(entity);
    if (slot >= app->arcade_lags.count || app->arcade_lags.items[slot].entity != entity)
        return back;
    float left = 1 + (scene->lag_kept - 1) * scene->fraction;
    return kith_vec3_add(back, kith_vec3_scale(app->arcade_lags.items[slot].lag, left));
}
