// Cameras, as plain values. One looks along its own -z with +y up, as in glTF. A screen position is
// in pixels from the top left corner of a viewport, whose shape decides how wide the view is.
// Results have the same bits on every machine. Part of kith::scene.
#ifndef KITH_CAMERA_H
#define KITH_CAMERA_H

#include <kith/scene.h>

KITH_BEGIN_C

typedef enum kith_projection { KITH_PERSPECTIVE, KITH_ORTHOGRAPHIC } kith_projection;

// A camera's pose in the world, and its lens.
typedef struct kith_camera {
    kith_vec3 position;
    kith_quat rotation;
    kith_projection projection;
    float vertical_fov; // of a perspective camera: radians from the bottom edge to the top
    float half_height;  // of an orthographic one: metres from the centre to the top edge
    float near_plane;
    float far_plane; // a perspective camera may have INFINITY
} kith_camera;

// The points `origin + direction * distance`, with `direction` first brought to length 1, for
// distances from 0 to `length`, which may be INFINITY.
typedef struct kith_ray {
    kith_vec3 origin, direction;
    float length;
} kith_ray;

// Returns a perspective camera at the origin, which sees 60 degrees from 0.1 to 1000 metres.
kith_camera kith_default_camera(void);

// The rotation that points -z from `eye` at `target`, with +y as near to `up` as it can be. Looking
// straight along `up` is allowed. The identity if `eye` is at `target`.
kith_quat kith_look_at(kith_vec3 eye, kith_vec3 target, kith_vec3 up);

// The matrix from the world to the camera's space.
kith_mat4 kith_camera_view(const kith_camera *camera);

// The matrix from the camera's space to OpenGL's clip space, where depth is -1 at the near plane
// and 1 at the far. It is not affine, so kith_mat4_multiply cannot take it.
kith_mat4 kith_camera_projection(const kith_camera *camera, kith_vec2 viewport);

// As kith_camera_projection, from the world.
kith_mat4 kith_camera_view_projection(const kith_camera *camera, kith_vec2 viewport);

// The ray through a screen position: from the near plane to the far, with a direction of length 1.
// The centre of the first pixel is {0.5, 0.5}.
kith_ray kith_screen_ray(const kith_camera *camera, kith_vec2 viewport, kith_vec2 position);

// The ray from the camera's position straight ahead, as far as its far plane.
kith_ray kith_forward_ray(const kith_camera *camera);

// Where a point of the world is drawn, which may be outside the viewport. False, leaving `position`
// alone, if the point is not in front of the camera.
bool kith_world_to_screen(const kith_camera *camera, kith_vec2 viewport, kith_vec3 point,
                          kith_vec2 *position);

// The camera on a node of the level, where the node is now. False, leaving `camera` alone, if the
// node has none.
bool kith_node_camera(kith_sim *sim, kith_node node, kith_camera *camera);

// As kith_node_camera, for the level's first camera, depth first through its scene.
bool kith_level_camera(kith_sim *sim, kith_camera *camera);

KITH_END_C

#endif
