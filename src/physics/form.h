// The shape and size of a collider, and where it is. Nothing here knows of ODE.
#ifndef KITH_PHYSICS_FORM_H
#define KITH_PHYSICS_FORM_H

#include "scene/graph/scene.h"

#include <kith/physics.h>

// ODE aborts on numbers that overflow, so what it is given stays within these.
#define KITH_SMALLEST_SIZE 1e-3F
#define KITH_LARGEST_SIZE 1e5F
#define KITH_FARTHEST 1e7

typedef struct kith_form {
    kith_Shape shape;
    kith_vec3 size;   // a sphere's is its diameter; a capsule's and a cylinder's x and z are equal
    kith_vec3 offset; // of its centre, in the axes of its pose
    kith_quat turn;   // lays a fitted capsule or cylinder along the mesh's length
    // Of the mesh shape alone: its vertices are multiplied by `scale`.
    const kith_mesh *mesh;
    kith_vec3 scale;
} kith_form;

typedef struct kith_body_pose {
    double position[3];
    double rotation[4]; // w first, as ODE has it
} kith_body_pose;

// `mesh` may be null unless the shape is a mesh. A `size` of zero fits the mesh under `scale`.
kith_form kith_make_form(kith_Shape shape, kith_vec3 size, const kith_mesh *mesh, kith_vec3 scale);
bool kith_same_form(const kith_form *a, const kith_form *b);

// The world transform of a node, with any mirror left in the scale.
kith_transform kith_node_placement(kith_scene *scene, int node);

// These find the form of a level's collider and of a body, and fail with the reason.
kith_form kith_level_form(kith_scene *scene, int node, kith_vec3 scale);
kith_status kith_body_form(kith_scene *scene, kith_BodyView body, kith_vec3 scale, kith_form *form);

// Where a body's node, or else its own fields, put it.
kith_transform kith_body_placement(kith_scene *scene, kith_BodyView body);

// A rotation of length zero is taken as the identity.
kith_body_pose kith_pose_of(kith_transform transform);
kith_transform kith_pose_transform(const kith_body_pose *pose);
void kith_pose_normalize(kith_body_pose *pose);

// Whether it is finite and near enough for ODE.
bool kith_pose_usable(const kith_body_pose *pose);

// Moves a pose by `sign` times `offset` in its own axes.
kith_body_pose kith_pose_shifted(kith_body_pose pose, kith_vec3 offset, double sign);

#endif
