// A camera for looking around: the right button orbits, the middle one pans and the wheel zooms.
#include "app/app.h"

#include <math.h>

static float axis(const kith_app *app, const char *less, const char *more)
{
    return (float)(kith_app_down(app, more) - kith_app_down(app, less));
}

void kith_move_free_camera(kith_app *app)
{
    kith_mouse mouse = app->devices.mouse;
    bool orbiting = kith_app_down(app, "Mouse right");
    bool panning = kith_app_down(app, "Mouse middle");
    if (!orbiting && !panning && mouse.wheel == 0) return;
    kith_camera camera = kith_app_camera(app);
    kith_box box = app->render_scene.box;
    float distance = app->orbit_distance;
    if (distance == 0)
        distance =
            box.low.x <= box.high.x
                ? kith_vec3_distance(camera.position, kith_mix(box.low, box.high, 0.5F)) + 0.1F
                : 10;

    kith_vec3 shift = {0, 0, -distance};
    if (panning) {
        shift.x = -mouse.motion.x * distance / (float)app->height;
        shift.y = mouse.motion.y * distance / (float)app->height;
    }
    if (orbiting || panning) {
        kith_vec3 flight = {axis(app, "A", "D"), axis(app, "Q", "E"), axis(app, "W", "S")};
        shift = kith_vec3_add(shift, kith_vec3_scale(flight, distance * app->frame_seconds));
    }
    kith_vec3 focus = kith_vec3_add(camera.position, kith_quat_rotate(camera.rotation, shift));
    if (orbiting) {
        kith_quat yaw = kith_quat_from_axis_angle((kith_vec3){0, 1, 0}, -mouse.motion.x / 200);
        kith_quat pitch = kith_quat_from_axis_angle((kith_vec3){1, 0, 0}, -mouse.motion.y / 200);
        camera.rotation = kith_quat_normalize(
            kith_quat_multiply(yaw, kith_quat_multiply(camera.rotation, pitch)));
    }
    float zoom = powf(0.88F, mouse.wheel);
    app->orbit_distance = kith_clamp(distance * zoom, 0.01F, 1e5F);
    camera.half_height *= zoom;
    camera.position = kith_vec3_add(
        focus, kith_quat_rotate(camera.rotation, (kith_vec3){0, 0, app->orbit_distance}));
    kith_app_set_camera(app, &camera);
}
