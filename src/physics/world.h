// The physics phase. All that lasts from one step to the next is in the bodies' own fields: the
// structures here are a cache, loaded from those in an order that no history affects. That is what
// makes a restore exact.
#ifndef KITH_PHYSICS_WORLD_H
#define KITH_PHYSICS_WORLD_H

#include "physics/form.h"
#include "scene/spatial/bvh.h"

#include <ode/ode.h>

enum { KITH_STEPS_TO_SLEEP = 30, KITH_CONTACTS_OF_A_PAIR = 16 };

// A body, or a collider of the level.
typedef struct kith_collider {
    kith_entity entity; // a body's, or the one that has the level's node; may be none
    kith_form form;
    dGeomID geom; // null while the collider is out of the world
    dTriMeshDataID triangles;
    void *mesh_memory;
    kith_body_pose centre;
    kith_box box;
    int leaf;
    bool geometry_behind; // `centre` has moved since `geom` was posed

    // This step's.
    int order; // the level's colliders by node, then the bodies in insertion order
    uint64_t step_seen, step_searched;
    bool is_body, dynamic, trigger;
    bool awake;   // is searched for contacts; if dynamic, is also moved
    bool rousing; // wakes what it touches
    float friction, restitution;
    kith_Body self;
    kith_ExactPose exact;
    kith_vec3 velocity; // before the step
    dBodyID body;
} kith_collider;

// Two colliders that meet, with `first` before `second` in order.
typedef struct kith_meeting {
    kith_collider *first, *second;
    int first_contact, contact_count; // none for a trigger
} kith_meeting;

typedef struct kith_touch {
    kith_collider *self, *other;
    const kith_meeting *meeting;
} kith_touch;

typedef KITH_ARRAY(kith_collider *) kith_collider_list;

typedef struct kith_physics_settings {
    bool enabled;
    kith_vec3 gravity;
} kith_physics_settings;

typedef struct kith_physics {
    kith_physics_settings settings;
    kith_sim *sim;
    kith_scene *scene;
    uint64_t step; // counts calls, to mark colliders with
    bool failed;   // memory ran out in this step
    bool level_unread;

    dWorldID world;
    dJointGroupID joints;
    dGeomID probe; // a capsule, for the paths of fast bodies
    KITH_ARRAY(dBodyID) spare_bodies;

    // Null where there is none. In the tree, slot n is item 2n, and node n is item 2n + 1.
    kith_collider_list of_slot, of_node;
    kith_bvh tree;
    int collider_count;
    kith_collider_list bodies, former_bodies, level_colliders, searching, candidates;
    KITH_ARRAY(kith_meeting) meetings;
    KITH_ARRAY(dContactGeom) contacts;
    KITH_ARRAY(kith_touch) touches;
    KITH_ARRAY(kith_entity) partners;
} kith_physics;

// Pushes, and notes a failure for the end of the step.
#define KITH_PHYSICS_PUSH(physics, array, ...)                                                     \
    ((physics)->failed |= !KITH_PUSH(kith_sim_allocator((physics)->sim), array, __VA_ARGS__))

// colliders.c: the geometry in the world.

// Finds or makes the collider that is item `item` of the tree. Null without memory.
kith_collider *kith_collider_for(kith_physics *physics, int item);
kith_collider *kith_collider_at(const kith_physics *physics, int item);
void kith_collider_place(kith_physics *physics, int item, const kith_form *form,
                         const kith_body_pose *centre);
void kith_collider_remove(kith_physics *physics, kith_collider *collider);
void kith_load_level_colliders(kith_physics *physics);

// Fills `candidates` with the colliders whose boxes touch `box`, in no fixed order.
void kith_find_candidates(kith_physics *physics, kith_box box);

// The parts of a step, in order.
void kith_load_bodies(kith_physics *physics);
void kith_find_meetings(kith_physics *physics);
void kith_move_bodies(kith_physics *physics, kith_vec3 gravity);
void kith_tell_of_touches(kith_physics *physics);
void kith_store_bodies(kith_physics *physics);

// Holds a body that has just moved from `start` at the first solid in its path, and adds meetings
// for the triggers that it passed.
void kith_sweep_body(kith_physics *physics, kith_collider *collider, const kith_body_pose *start);

#endif
