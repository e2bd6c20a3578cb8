// What a ray or a moving sphere hits, and which entities are near. Part of kith::scene. Hooks may
// use all of it, apart from `create`, and get the same answers on every machine and after a
// restore.
#ifndef KITH_PICKING_H
#define KITH_PICKING_H

#include <kith/camera.h>

KITH_BEGIN_C

// Which entities a search considers. One passes if it meets every member that is set. A null filter
// passes all.
typedef struct kith_space_filter {
    const char *tag;
    const kith_behavior *behavior;
    kith_entity ignore;
    // Must change nothing, and must not call the functions below.
    bool (*accept)(void *user, kith_entity entity);
    void *user;
    bool entities_only; // rays pass through the level's scenery, which otherwise always stops them
    bool hidden_too;    // rays hit meshes that are not visible
} kith_space_filter;

// Where a ray or a sphere met a mesh.
typedef struct kith_hit {
    kith_entity entity; // that has the node, or its nearest ancestor; none for scenery
    kith_node node;
    kith_vec3 point;
    kith_vec3 normal; // has length 1, and faces the ray
    float distance;   // along the ray
} kith_hit;

// Finds the nearest triangle on a ray, from either side, and returns whether there is one. Make the
// ray with kith_screen_ray or kith_forward_ray to pick by a screen position or a camera. `hit` may
// be null. In a step, an entity has its class's `mesh`, loaded at once if need be; outside one, it
// has what its mesh source gave.
bool kith_pick(kith_sim *sim, kith_ray ray, const kith_space_filter *filter, kith_hit *hit);

// Writes the nearest hit on each node, nearest first, up to `capacity`. Returns how many there are.
int kith_pick_all(kith_sim *sim, kith_ray ray, const kith_space_filter *filter, kith_hit *hits,
                  int capacity);

// As kith_pick, for a sphere whose centre follows `path`. One that starts touching hits at once.
bool kith_sweep_sphere(kith_sim *sim, kith_ray path, float radius, const kith_space_filter *filter,
                       kith_hit *hit);

// Finds the node entities whose world position is within `radius` of `centre`. Writes the first
// `capacity` in insertion order, and returns how many there are in all.
int kith_find_in_radius(kith_sim *sim, kith_vec3 centre, float radius,
                        const kith_space_filter *filter, kith_entity *entities, int capacity);

// As kith_find_in_radius, for those inside the box or on its edge.
int kith_find_in_box(kith_sim *sim, kith_vec3 low, kith_vec3 high, const kith_space_filter *filter,
                     kith_entity *entities, int capacity);

KITH_END_C

#endif
