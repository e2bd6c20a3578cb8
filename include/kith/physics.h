// Rigid bodies, joints, characters, and queries about colliders. All of kith::physics; the
// behaviors' functions are generated into <kith/physics.kith.h>.
#ifndef KITH_PHYSICS_H
#define KITH_PHYSICS_H

#include <kith/camera.h>
#include <kith/physics.kith.h>
#include <kith/scene.h>

KITH_BEGIN_C

// Registers `Body`, `Layers`, `Joint` and `Character`, and simulates them and the level's colliders
// in the physics phase of each step. They rest in a level that does not say `physics`; with no
// level, gravity is 9.81 down y. Call it before entering a level. A second call does nothing.
kith_status kith_add_physics(kith_sim *sim);

// Moves one Character by one step, from its own fields, among the colliders as they now stand. The
// physics phase does this for each; a client calls it to predict its own. It pushes no body and
// sends no event. It is misuse in a hook, and fails for an entity that is no enabled, sound
// Character.
kith_status kith_move_character(kith_sim *sim, kith_entity entity);

// Which colliders a query is about. A null or zeroed filter takes all but triggers.
typedef struct kith_collider_filter {
    // A collider counts if its `collisionLayer` has some other bit. To use a mask, give `~mask`.
    int32_t skipped_layers;
    kith_entity ignore; // with all of its parts
    bool triggers;
    // Tests entities' colliders where they were this many steps before the latest. It may have a
    // fraction, and is clamped to what kith_keep_collider_history has kept.
    float steps_ago;
} kith_collider_filter;

// A box, sphere, capsule or cylinder, sized as a Body is. A rotation of zeros is the identity.
typedef struct kith_query_shape {
    kith_Shape shape;
    kith_vec3 size;
    kith_quat rotation;
} kith_query_shape;

// Where a cast met a collider.
typedef struct kith_collider_hit {
    kith_entity entity; // none for the level's scenery
    kith_vec3 point;    // on the collider
    kith_vec3 normal;   // out of it
    float distance;     // along the path; zero if the path starts in the collider
} kith_collider_hit;

// Finds the first collider on a ray, and returns whether there is one. `filter` and `hit` may be
// null. A number that is not finite hits nothing.
bool kith_cast_ray(kith_sim *sim, kith_ray ray, const kith_collider_filter *filter,
                   kith_collider_hit *hit);

// As kith_cast_ray, for a shape whose centre follows `path`. Any shape but a box, a sphere, a
// capsule or a cylinder is misuse.
bool kith_cast_shape(kith_sim *sim, kith_query_shape shape, kith_ray path,
                     const kith_collider_filter *filter, kith_collider_hit *hit);

// Writes the first `capacity` entities that the shape overlaps, in insertion order, and returns how
// many there are in all. The level's scenery comes first, as one entity that is none.
int kith_overlap_shape(kith_sim *sim, kith_query_shape shape, kith_vec3 position,
                       const kith_collider_filter *filter, kith_entity *entities, int capacity);

// Keeps where entities' colliders were in each of the last `steps` steps, up to 1,000, for a
// server's lag compensation. The history is not state: a load empties it.
kith_status kith_keep_collider_history(kith_sim *sim, int steps);

// Receives one line to draw, in world space.
typedef void kith_line_fn(void *user, kith_vec3 from, kith_vec3 to, kith_color color);

// Gives `line` the wireframe, in the world, of each collider and joint whose entity has
// `debugCollider` in its state, or of every one. It changes nothing.
void kith_trace_colliders(kith_sim *sim, bool every, kith_line_fn *line, void *user);

// Gives `line` the normal at each point where a body that was awake touched in the latest step.
void kith_trace_contacts(kith_sim *sim, kith_line_fn *line, void *user);

KITH_END_C

#endif
