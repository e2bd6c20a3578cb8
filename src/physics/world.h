// The physics of one simulation. What lasts from step to step is in the entities' fields and in the
// plug-in's state (see carried.h). All that is here is derived from those, and is used in an order
// that no history affects. That is what makes a restore exact.
//
// An object is a Body, a Character, or scenery: a collider node of the level, or of a spawned
// model, when it is a prop. A static body or scenery under a dynamic body is a part of that body.
#ifndef KITH_PHYSICS_WORLD_H
#define KITH_PHYSICS_WORLD_H

#include "core/os/workers.h"
#include "physics/carried.h"
#include "physics/placement.h"
#include "physics/tracker.h"

#include <kith/physics.h>

#define KITH_SMALLEST_SIZE 1e-3
#define KITH_LARGEST_SIZE 1e5

// Shapes within the margin are given to the solver. Those within the gap, or that it pushes on, are
// touching.
#define KITH_CONTACT_MARGIN 0.02
#define KITH_TOUCHING_GAP 0.005

enum { KITH_STEPS_TO_SLEEP = 30 };

typedef struct kith_object kith_object;

// One shape of an object.
typedef struct kith_collider {
    dbox reach; // its box, swept over the whole step
    kith_object *object;
    struct kith_collider *next;
    int number;        // in its object
    int item, leaf;    // in the tree
    int first_contact; // for kith_hide_dynamic_seams
    kith_solid solid;
    dbox box;
    dpose local;
    kith_mass_data mass;
} kith_collider;

typedef enum kith_role { KITH_ROLE_SCENERY, KITH_ROLE_BODY, KITH_ROLE_CHARACTER } kith_role;

// All that an object's shapes and mass are made from, beside its meshes. It has no padding.
typedef struct kith_object_def {
    kith_vec3 size, scale;
    float mass, friction, restitution, gravity_scale;
    int32_t shape, layer, mask;
    int16_t upright, trigger;
} kith_object_def;

// A Body, a Character, or a collider of the level or of a model. Its memory is reused, never freed.
struct kith_object {
    kith_entity entity; // for scenery, the owner of its node; may be none
    uint64_t order;     // the level's by node, then entities in insertion order
    uint64_t key;       // identifies it in the plug-in's state; zero while it is not in use
    const kith_archetype *archetype;
    kith_self self;
    uint8_t exact_field, list_fields[2]; // their numbers: touching, then overlapping
    bool has_layers;
    kith_object *mover; // the dynamic body that it is, or is a part of; null if it is static
    int first_touch, first_joint, first_dependency;
    kith_role role;
    bool dirty, active, owned, lists_stale; // it is on that list
    bool stays_active;                      // the next step must visit it too
    bool in_hierarchy; // other nodes, a model or a pose affect its place or its shape
    bool in_world;     // it is enabled, has no flaw, and has been placed
    bool awake;        // is moved by the solver in this step
    bool moved;        // something other than the solver has moved or changed it
    bool dynamic, compound;
    bool fits_nodes;              // its shape depends on what hangs from it, or did when last made
    bool was_in_world, had_mover; // as the last sync left it

    int node;
    int wave; // of the search for contacts; later, its depth in the hierarchy
    // The dynamic body that it is or is a part of, or else the character that it is or is below.
    // Objects of one family never collide.
    kith_object *family;
    kith_object *next_part;
    kith_collider *colliders;
    kith_object_def def;
    const char *flaw; // why it cannot be simulated, or null
    uint64_t shape_hash;
    uint64_t form; // `shape_hash`, mixed with its parts and joints; a change wakes it

    dpose pose;
    dpose before, target; // its pose as the step began; where a static one is going
    dpose in_mover;       // a part's
    dvec velocity, spin;  // as the step began
    dvec travel;          // how far it is expected to go in the step
    dvec centre;          // of mass, in the world
    kith_ExactPose exact;

    // A dynamic body's, with its parts.
    dvec local_centre;
    dmat inverse_inertia;
    double radius;
    double thinnest; // the least inner radius of its shapes
    int island, solver_index;
    dvec force, torque;
    kith_vec3 new_velocity, new_spin;
    bool supported; // by a contact or a joint
    bool sprung;    // a joint's spring moves it
    bool rolling;   // it touches something
    bool crowded;   // it is deep inside another body
    bool fast;      // its move may have taken some shape of it through a wall
    dvec setback;   // the correction from the solver's position back to the first wall hit

    // Scenery's: its node in a file, and its shape. That of a spawned model is a prop, whose `node`
    // is its entity's.
    const kith_model_node *authored;
    kith_collider_shape authored_shape;
    int rank; // among the props of its entity, from one
    kith_placement in_entity;
    kith_object *next_prop;

    kith_object *ground; // a character's
    bool held;           // a server has no input for it in this step
    dpose *past;         // a ring, by step
    int64_t past_from, past_to;
};

typedef KITH_ARRAY(kith_object *) kith_object_list;
typedef KITH_ARRAY(kith_collider *) kith_collider_list;

typedef struct kith_contact {
    kith_contact_constraint constraint;
    kith_object *a, *b;          // b is dynamic, or a part of what is
    kith_collider *colliders[2]; // a's and b's
    int next[2];                 // among the contacts of each
    bool hidden;
    uint32_t pair; // a hash of the two colliders
    bool crowded;  // the two are deep inside each other
    bool touching; // once it has been solved
} kith_contact;

// A manifold with one convex piece: a collider, or a triangle of one.
typedef struct kith_piece {
    kith_manifold manifold;
    kith_collider *other;
    int triangle; // -1 for none
} kith_piece;

// Finds the contacts of some objects. It may run on a worker, which cannot allocate, so if it runs
// out of room it records how much it needs and is run again.
typedef struct kith_search {
    struct kith_physics *physics;
    int first, end; // in `awake`
    bool done;
    kith_collider_list candidates;
    KITH_ARRAY(kith_piece) pieces;
    KITH_ARRAY(kith_contact) contacts;
} kith_search;

typedef struct kith_joint {
    kith_Joint self;
    kith_object *ends[2]; // null for the world
    int next[2];          // among the joints of each end's mover
    bool swapped;         // the ends are bodyB, then bodyA
    bool solved;
    kith_JointState state;
    kith_joint_constraint constraint;
} kith_joint;

typedef struct kith_island {
    int parent; // in the union-find
    int doublings, group;
    bool moving; // or else it falls asleep
} kith_island;

typedef struct kith_group {
    kith_solver_group solver;
    // Beside the solver's bodies and contacts.
    kith_object_list objects;
    KITH_ARRAY(kith_contact *) contacts;
} kith_group;

// A contact or an overlap in this step, as one of its two objects sees it.
typedef struct kith_touch {
    kith_entity other;
    int next;
    bool overlap;
    const kith_object *objects[2]; // the owner's, then the other's
    kith_vec3 point, normal;
} kith_touch;

typedef struct kith_partner {
    kith_entity entity;
    int touch; // -1 if it was not tested in this step
    bool listed;
} kith_partner;

// What physics knows of the entity in a slot.
typedef struct kith_slot_info {
    kith_object *object, *props;
    uint64_t has_scenery, scenery_moved; // the last sync of a step in which that was so
    int first_dependency;
} kith_slot_info;

typedef struct kith_node_cache {
    uint64_t invalidated_at; // the last sync that invalidated the objects above it
    kith_entity adopter;     // as it was last seen
} kith_node_cache;

// An inactive body, the owner, touches or overlaps the entity in a slot. Zero ends a chain.
typedef struct kith_dependency {
    kith_object *owner;
    int slot;
    int previous, next; // among those on that slot
    int next_of_owner;
    bool overlaps; // the owner lists it in `overlapping`, not `touching`
} kith_dependency;

typedef struct kith_geometry {
    const kith_mesh *source;
    kith_triangle_mesh triangles;
    bool has_triangles;
    kith_hull *hull;
} kith_geometry;

typedef struct kith_physics_settings {
    bool enabled;
    kith_vec3 gravity;
} kith_physics_settings;

typedef struct kith_physics {
    kith_sim *sim;
    kith_scene *scene;
    const kith_allocator *allocator;
    kith_physics_settings settings;
    uint64_t level_hash;
    double seconds;
    bool stepping, syncing;
    bool failed; // memory has run out

    // Following changes.
    uint64_t sync;
    int64_t synced_moment; // see kith_sync_for_query
    int frozen;            // how many column queries that may move colliders are running
    kith_entity wanted;    // is read in this sync, whatever has changed
    bool level_stale;
    kith_tracker shapes, motions, joint_ends;
    int archetypes_tracked;
    KITH_ARRAY(const kith_archetype *) unused_models; // with a model, and as yet no entity
    int hierarchy_count;
    KITH_ARRAY(kith_node_cache) nodes;
    KITH_ARRAY(kith_dependency) dependencies;
    int spare_dependency;

    KITH_ARRAY(kith_slot_info) slots;
    kith_object_list of_node; // null where a node of the level has no collider
    kith_object_list objects; // all that were ever made, in no set order
    // Each of these has room for every object.
    kith_object_list dirty, active, owned_scenery, children, touched, stale_lists;
    KITH_ARRAY(kith_entity) entities;
    kith_collider_list colliders; // by item
    kith_collider *spare_colliders;
    kith_bvh tree, trigger_tree;
    KITH_ARRAY(kith_geometry *) geometry;
    kith_index geometry_index;

    // Valid during one step.
    kith_object_list awake, moved, characters;
    KITH_ARRAY(kith_search) searches;
    int search_count;
    KITH_ARRAY(kith_contact *) contacts;
    KITH_ARRAY(kith_joint) joints;
    KITH_ARRAY(kith_island) islands;
    KITH_ARRAY(kith_group) groups;
    int group_count;
    KITH_ARRAY(kith_touch) touches;
    KITH_ARRAY(kith_partner) partners;
    kith_carried carried;

    int history_length;
    int64_t history_from, history_step; // the first and the last that are kept
} kith_physics;

// Pushes, and notes a failure for the end of the step.
#define KITH_PHYSICS_PUSH(physics, array, ...)                                                     \
    ((physics)->failed |= !KITH_PUSH((physics)->allocator, array, __VA_ARGS__))

// For a list that has room for every object.
#define KITH_LIST_OBJECT(list, object)                                                             \
    (KITH_ASSERT((list)->count < (list)->capacity),                                                \
     (void)((list)->items[(list)->count++] = (object)))

// Null if the simulation has none.
kith_physics *kith_physics_of(const kith_sim *sim);

static inline kith_Body kith_body_of(const kith_object *object)
{
    return (kith_Body){object->self};
}
static inline kith_Character kith_character_of(const kith_object *object)
{
    return (kith_Character){object->self};
}
static inline bool kith_is_awake(const kith_object *object)
{
    return object->mover && object->mover->awake;
}
static inline uint64_t kith_mix(uint64_t hash, uint64_t more)
{
    return kith_hash_bytes(&more, sizeof more, hash);
}

// All zero for none.
static inline const kith_slot_info *kith_slot_info_of(const kith_physics *physics,
                                                      kith_entity entity)
{
    static const kith_slot_info nothing;
    int slot = (int)kith_slot_number(entity);
    return entity && slot < physics->slots.count ? &physics->slots.items[slot] : &nothing;
}

// The Body or Character of an entity, as of the latest sync.
static inline kith_object *kith_object_of(const kith_physics *physics, kith_entity entity)
{
    kith_object *object = kith_slot_info_of(physics, entity)->object;
    return object && object->entity == entity ? object : NULL;
}

// The same, unless it is out of the world. The level's colliders under a disabled Character remain,
// and must act as if it had no object.
static inline const kith_object *kith_object_in_world(const kith_physics *physics,
                                                      kith_entity entity)
{
    const kith_object *object = kith_object_of(physics, entity);
    return object && object->in_world ? object : NULL;
}

// Whether families and layers allow a collision. Triggers and joints are not considered.
static inline bool kith_may_meet(const kith_object *a, const kith_object *b)
{
    return a->in_world && b->in_world && a->entity != b->entity &&
           (!a->family || a->family != b->family) && (a->def.layer & b->def.mask) &&
           (b->def.layer & a->def.mask);
}

static inline bool kith_object_before(const kith_object *a, const kith_object *b)
{
    return a->order != b->order ? a->order < b->order : a->rank < b->rank;
}

static inline bool kith_comes_before(const kith_collider *a, const kith_collider *b)
{
    return a->object == b->object ? a->number < b->number
                                  : kith_object_before(a->object, b->object);
}

// geometry_cache.c. Their results last until the level changes. Null without memory.
const kith_triangle_mesh *kith_triangles_of(kith_physics *physics, const kith_mesh *mesh);
const kith_hull *kith_hull_of(kith_physics *physics, const kith_mesh *mesh);
void kith_clear_geometry(kith_physics *physics);

// colliders.c. Sets the collider at `*link`, making one if need be, and returns the next link.
kith_collider **kith_put_collider(kith_physics *physics, kith_object *object, kith_collider **link,
                                  const kith_solid *solid, const dpose *local);
void kith_drop_colliders(kith_physics *physics, kith_collider **link);
// The first moves an object's shapes, and may run on a worker. The second also tells the tree.
void kith_pose_object(kith_object *object, const dpose *pose);
void kith_place_object(kith_physics *physics, kith_object *object, const dpose *pose);
void kith_set_reach(kith_physics *physics, kith_collider *collider, dbox reach);
// Works out a dynamic body's inertia and centre of mass from its shapes and its parts'.
void kith_update_mass(kith_object *body);

// shapes.c. Gives an object the colliders that its def and its meshes ask for. It may set its flaw.
void kith_shape_object(kith_physics *physics, kith_object *object);
kith_solid kith_sized_solid(kith_Shape shape, dvec size);

static inline bool kith_fits_meshes(const kith_object_def *def)
{
    return v_is_zero(v_from(def->size)) || def->shape >= kith_Shape_mesh;
}

// A size of zeros is the default, as it is for an entity that was a Body when it was saved.
static inline kith_vec3 kith_character_size(kith_Character self)
{
    kith_vec3 size = kith_Character_size(self);
    return v_is_zero(v_from(size)) ? (kith_vec3){0.6F, 1.8F, 0.6F} : size;
}

// flaws.c: why an entity cannot be simulated, or null.
const char *kith_def_flaw(const kith_object_def *def);
const char *kith_body_flaw(kith_Body self);
const char *kith_character_flaw(kith_Character self);
const char *kith_joint_flaw(kith_Joint self);
kith_status kith_report_flaw(kith_physics *physics, kith_entity entity, const char *flaw);

// changes.c. None of these, nor those of the next three files, writes a field.
typedef void kith_object_fn(kith_physics *physics, kith_object *object);
// These bring the objects up to date. After the first query in a step, or between two steps, later
// ones skip the fields that no answer depends on, such as `velocity`.
void kith_sync_for_step(kith_physics *physics);
void kith_sync_for_query(kith_physics *physics);
// As for a query, and reads all of one entity's fields.
void kith_sync_entity(kith_physics *physics, kith_entity entity);
// Syncs before a column query that may move or change colliders, and then suspends syncing until it
// ends.
void kith_freeze_for_runs(void *user, const kith_column_query *query, bool before);
// During a sync: marks dirty the objects at a node, and those that they may be parts of.
void kith_invalidate_node(kith_physics *physics, int node);
void kith_each_object_below(kith_physics *physics, int root, kith_object_fn *visit);
// Fills `entities` with the joints whose bodies or state may have changed since the last call.
void kith_find_changed_joints(kith_physics *physics);
// For when the scene has rebuilt all of its links.
void kith_invalidate_hierarchy(kith_physics *physics);

// objects.c. The first three give null without memory.
kith_slot_info *kith_slot_info_for(kith_physics *physics, kith_entity entity);
kith_object *kith_new_object(kith_physics *physics);
// Makes or removes the entity's object, which it returns. `archetype` is null if it has gone.
kith_object *kith_match_object(kith_physics *physics, kith_entity entity,
                               const kith_archetype *archetype);
void kith_remove_object(kith_physics *physics, kith_object *object);
void kith_clear_objects(kith_physics *physics);
// Reads those that are dirty, and makes them active.
void kith_read_objects(kith_physics *physics);
// Leaves the def as it is if the entity has no Layers.
void kith_read_layers(const kith_physics *physics, kith_entity entity, kith_object_def *def);
// Shapes and places an object whose def and pose have been read.
void kith_update_object(kith_physics *physics, kith_object *object, const kith_object_def *def,
                        const dpose *pose);
// Finds an object's family. Returns the nearest Body above it, or null.
kith_object *kith_find_family(kith_physics *physics, kith_object *object);
kith_placement kith_object_placement(kith_physics *physics, const kith_object *object,
                                     int ancestor);

// scenery.c and props.c
kith_status kith_check_scenery(const kith_level *level, kith_report *report);
void kith_add_level_colliders(kith_physics *physics);
void kith_read_scenery(kith_physics *physics, kith_object *scenery);
// Makes or removes the props of an entity that has come or gone.
void kith_match_props(kith_physics *physics, kith_entity entity);
// Notes a failure if there is no memory to read the class's model.
bool kith_model_has_colliders(kith_physics *physics, const kith_entry *entry);
// Finds where each of an entity's props is in its model.
void kith_pose_props(kith_physics *physics, kith_object *first);

// active.c. Makes the step visit an object, which must be up to date.
void kith_activate(kith_physics *physics, kith_object *object);
// The same, with all of its descendants.
void kith_activate_below(kith_physics *physics, kith_object *object);
// The same, in the next step too.
void kith_keep_active(kith_physics *physics, kith_object *object);
// Activates the inactive bodies that list an entity which has moved, changed or gone.
void kith_activate_dependents(kith_physics *physics, kith_entity entity);
void kith_sort_objects(kith_object_list *list);

// The parts of a step, in order.
void kith_load_joints(kith_physics *physics);
void kith_load_bodies(kith_physics *physics);
void kith_find_grounds(kith_physics *physics);
void kith_find_contacts(kith_physics *physics);
void kith_index_records(kith_physics *physics);
void kith_solve_islands(kith_physics *physics);
void kith_stop_tunnelling(kith_physics *physics);
void kith_finish_moves(kith_physics *physics);
void kith_store_bodies(kith_physics *physics);
void kith_store_joints(kith_physics *physics);
void kith_move_characters(kith_physics *physics);
void kith_find_overlaps(kith_physics *physics);
void kith_store_carried(kith_physics *physics);
void kith_report_touches(kith_physics *physics);
void kith_prune_active(kith_physics *physics);
void kith_record_history(kith_physics *physics);

// bodies.c. Wakes a dynamic body, and those joined to it.
void kith_wake(kith_physics *physics, kith_object *body);

// carried.c. The last step's record of some scenery, or null. `*next` is a guess at its index.
const kith_scenery_record *kith_find_scenery_record(kith_physics *physics, uint64_t key, int *next);
kith_scenery_record kith_record_scenery(const kith_object *scenery);

// islands.c. Poses a dynamic body with its parts.
void kith_pose_body(kith_object *body, const dpose *pose);

// joints.c. Puts the constraint's frames where its bodies are.
void kith_frame_joint(kith_joint *joint);
bool kith_are_joined(const kith_physics *physics, const kith_object *body,
                     const kith_object *other);
kith_object *kith_joint_mover(const kith_joint *joint, int end);
int kith_next_joint(const kith_joint *joint, const kith_object *body);

// seams.c. Drops the pieces that are ghost collisions of `collider`.
void kith_hide_seams(kith_search *search, const kith_collider *collider);
// The same for the step's contacts, where a dynamic body is on either side of the seam.
void kith_hide_dynamic_seams(kith_physics *physics);

// touches.c. `normal` points from a to b.
void kith_note_contact(kith_physics *physics, kith_object *a, kith_object *b, dvec point,
                       dvec normal);
void kith_note_overlap(kith_physics *physics, kith_object *a, kith_object *b);
// Whether anything of a Body's or a Character's entity moves in this step.
bool kith_entity_active(const kith_physics *physics, const kith_object *object);
// Whether an entity that a sleeper touches has gone, or has been moved.
bool kith_partner_left(const kith_physics *physics, kith_entity partner);

// character.c. Moves one, and if `in_step` also rides, pushes and notes what it touches.
void kith_walk_character(kith_physics *physics, kith_object *character, bool in_step);

// queries.c
typedef struct kith_world_query {
    kith_collider_filter filter;
    const kith_object *asker;   // only what may collide with it counts; may be null
    const kith_object *ignored; // may be null
    bool skips_characters;
} kith_world_query;

// The first collider that the moving shape meets, or null.
kith_collider *kith_cast_in_world(kith_physics *physics, const kith_world_query *query,
                                  const kith_solid *solid, const kith_cast *cast,
                                  kith_cast_hit *hit);

// Visits, in no fixed order, each collider within `margin` of the shape.
typedef void kith_gap_fn(void *user, kith_collider *collider, const kith_gap *gap);
void kith_visit_near(kith_physics *physics, const kith_world_query *query, const kith_solid *solid,
                     double margin, kith_gap_fn *visit, void *user);

// Where the object was `steps_ago`. False if it was not in the world then.
bool kith_past_pose(const kith_physics *physics, const kith_object *object, double steps_ago,
                    dpose *pose);
void kith_forget_history(kith_physics *physics);

#endif
