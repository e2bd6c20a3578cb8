#include "scene/graph/nodes.h"

#include <kith/camera.h>

#include <math.h>

kith_camera kith_default_camera(void)
{
    return (kith_camera){.rotation = {0, 0, 0, 1},
                         .vertical_fov = KITH_PI / 3,
                         .half_height = 5,
                         .near_plane = 0.1F,
                         .far_plane = 1000};
}

static kith_quat look_along(kith_vec3 forward, kith_vec3 up)
{
    kith_vec3 z = kith_vec3_normalize(kith_vec3_scale(forward, -1));
    if (kith_vec3_dot(z, z) == 0) return (kith_quat){0, 0, 0, 1};
    kith_vec3 x = kith_vec3_cross(kith_vec3_normalize(up), z);
    if (kith_vec3_length(x) < 1e-5F) {
        // Any roll will do. Looking straight down, this one puts -z at the top, as on a map.
        kith_vec3 top = fabsf(z.y) > 0.5F ? (kith_vec3){0, 0, -z.y} : (kith_vec3){0, 1, 0};
        x = kith_vec3_cross(top, z);
    }
    kith_vec3 y = kith_vec3_normalize(kith_vec3_cross(z, x));
    x = kith_vec3_cross(y, z);
    kith_mat4 frame = {{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, 0, 0, 0, 1}};
    return kith_mat4_to_transform(&frame).rotation;
}

kith_quat kith_look_at(kith_vec3 eye, kith_vec3 target, kith_vec3 up)
{
    return look_along(kith_vec3_subtract(target, eye), up);
}

kith_mat4 kith_camera_view(const kith_camera *camera)
{
    kith_quat back = kith_quat_conjugate(kith_quat_normalize(camera->rotation));
    kith_vec3 position = kith_quat_rotate(back, kith_vec3_scale(camera->position, -1));
    return kith_mat4_from_transform((kith_transform){position, back, {1, 1, 1}});
}

// From the centre of the view to its top right corner: in perspective, one metre away.
static kith_vec2 half_view(const kith_camera *camera, kith_vec2 viewport)
{
    float height = camera->projection == KITH_ORTHOGRAPHIC ? camera->half_height
                                                           : kith_tan(camera->vertical_fov / 2);
    bool minimised = !(viewport.x > 0 && viewport.y > 0);
    return (kith_vec2){minimised ? height : height * viewport.x / viewport.y, height};
}

kith_mat4 kith_camera_projection(const kith_camera *camera, kith_vec2 viewport)
{
    kith_vec2 half = half_view(camera, viewport);
    float near = camera->near_plane, far = camera->far_plane;
    kith_mat4 matrix = {.m = {[0] = 1 / half.x, [5] = 1 / half.y}};
    if (camera->projection == KITH_ORTHOGRAPHIC) {
        matrix.m[10] = 2 / (near - far);
        matrix.m[14] = (far + near) / (near - far);
        matrix.m[15] = 1;
    } else {
        matrix.m[10] = isinf(far) ? -1 : (far + near) / (near - far);
        matrix.m[11] = -1;
        matrix.m[14] = isinf(far) ? -2 * near : 2 * near * (far / (near - far));
    }
    return matrix;
}

kith_mat4 kith_camera_view_projection(const kith_camera *camera, kith_vec2 viewport)
{
    kith_mat4 projection = kith_camera_projection(camera, viewport);
    kith_mat4 view = kith_camera_view(camera);
    kith_mat4 product = {0};
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            for (int i = 0; i < 4; i++)
                product.m[4 * column + row] += projection.m[4 * i + row] * view.m[4 * column + i];
    return product;
}

static kith_ray in_world(const kith_camera *camera, kith_vec3 origin, kith_vec3 direction,
                         float length)
{
    kith_quat rotation = kith_quat_normalize(camera->rotation);
    return (kith_ray){kith_vec3_add(camera->position, kith_quat_rotate(rotation, origin)),
                      kith_vec3_normalize(kith_quat_rotate(rotation, direction)), length};
}

kith_ray kith_screen_ray(const kith_camera *camera, kith_vec2 viewport, kith_vec2 position)
{
    kith_vec2 half = half_view(camera, viewport);
    float x = viewport.x > 0 ? (2 * position.x / viewport.x - 1) * half.x : 0;
    float y = viewport.y > 0 ? (1 - 2 * position.y / viewport.y) * half.y : 0;
    float depth = camera->far_plane - camera->near_plane;
    if (camera->projection == KITH_ORTHOGRAPHIC)
        return in_world(camera, (kith_vec3){x, y, -camera->near_plane}, (kith_vec3){0, 0, -1},
                        depth);
    kith_vec3 through = {x, y, -1};
    return in_world(camera, kith_vec3_scale(through, camera->near_plane), through,
                    depth * kith_vec3_length(through));
}

kith_ray kith_forward_ray(const kith_camera *camera)
{
    return in_world(camera, (kith_vec3){0, 0, 0}, (kith_vec3){0, 0, -1}, camera->far_plane);
}

bool kith_world_to_screen(const kith_camera *camera, kith_vec2 viewport, kith_vec3 point,
                          kith_vec2 *position)
{
    kith_quat back = kith_quat_conjugate(kith_quat_normalize(camera->rotation));
    kith_vec3 seen = kith_quat_rotate(back, kith_vec3_subtract(point, camera->position));
    if (!(seen.z < 0)) return false;
    kith_vec2 half = half_view(camera, viewport);
    float depth = camera->projection == KITH_ORTHOGRAPHIC ? 1 : -seen.z;
    *position = (kith_vec2){(1 + seen.x / (half.x * depth)) * viewport.x / 2,
                            (1 - seen.y / (half.y * depth)) * viewport.y / 2};
    return true;
}

bool kith_node_camera(kith_sim *sim, kith_node node, kith_camera *camera)
{
    kith_scene *scene = kith_scene_of(sim);
    if (!scene || node < 1 || !kith_node_present(scene, node - 1)) return false;
    const kith_model_node *authored = kith_authored_node(scene, node - 1);
    if (!authored || !authored->camera) return false;

    // Following the axes, and not taking the matrix apart, keeps the aim under a mirror or a shear.
    const float *world = kith_node_world(scene, node - 1)->m;
    const kith_model_camera *lens = authored->camera;
    *camera = kith_default_camera();
    camera->position = (kith_vec3){world[12], world[13], world[14]};
    camera->rotation = look_along((kith_vec3){-world[8], -world[9], -world[10]},
                                  (kith_vec3){world[4], world[5], world[6]});
    camera->near_plane = lens->near_plane;
    camera->far_plane = lens->far_plane > 0 ? lens->far_plane : INFINITY;
    if (lens->orthographic) {
        camera->projection = KITH_ORTHOGRAPHIC;
        camera->half_height = fabsf(lens->half_height);
    } else {
        camera->vertical_fov = lens->vertical_fov;
    }
    return true;
}

bool kith_level_camera(kith_sim *sim, kith_camera *camera)
{
    const kith_level *level = kith_current_level(sim);
    for (int i = 0; level && i < level->model.scene_node_count; i++)
        if (kith_node_camera(sim, level->model.scene_order[i] + 1, camera)) return true;
    return false;
}
