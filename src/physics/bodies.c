// From the bodies' fields to their colliders, and back.
#include "physics/world.h"
#include "scene/graph/nodes.h"

#include <math.h>
#include <stdlib.h>

static bool finite_vector(kith_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static bool is_zero(kith_vec3 v)
{
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static bool within(float value, float low, float high)
{
    return value >= low && value <= high;
}

// Why the body cannot be simulated, or null.
static const char *find_flaw(kith_Body self)
{
    float mass = kith_Body_mass(self);
    kith_vec3 size = kith_Body_size(self);
    kith_quat rotation = kith_Body_rotation(self);
    if (mass != 0 && !within(mass, 1e-4F, 1e8F)) return "mass: must be 0, or from 0.0001 to 1e8";
    if ((unsigned)kith_Body_shape(self) > kith_Shape_mesh) return "shape: is not a shape";
    if (!within(size.x, 0, KITH_LARGEST_SIZE) || !within(size.y, 0, KITH_LARGEST_SIZE) ||
        !within(size.z, 0, KITH_LARGEST_SIZE))
        return "size: must be from 0 to 100000";
    if (!within(kith_Body_friction(self), 0, 1000)) return "friction: must be from 0 to 1000";
    if (!within(kith_Body_restitution(self), 0, 1)) return "restitution: must be from 0 to 1";
    if (!within(kith_Body_gravityScale(self), -1000, 1000))
        return "gravityScale: must be from -1000 to 1000";
    if (!finite_vector(kith_Body_position(self))) return "position: is not finite";
    if (!finite_vector((kith_vec3){rotation.x, rotation.y, rotation.z}) || !isfinite(rotation.w))
        return "rotation: is not finite";
    if (!finite_vector(kith_Body_velocity(self))) return "velocity: is not finite";
    if (!finite_vector(kith_Body_angularVelocity(self))) return "angularVelocity: is not finite";
    if (!finite_vector(kith_Body_force(self))) return "force: is not finite";
    return finite_vector(kith_Body_torque(self)) ? NULL : "torque: is not finite";
}

static void refuse(kith_physics *physics, kith_entity entity, const char *flaw)
{
    kith_sim *sim = physics->sim;
    kith_id id;
    kith_path path = kith_entity_path(sim, entity, &id);
    kith_fail_step(sim, KITH_FAIL_AT(&path, KITH_ERROR_VALUE, NULL, "%s", flaw));
}

static int64_t hash_form(const kith_collider *collider, const kith_form *form)
{
    const float numbers[] = {(float)form->shape,
                             form->size.x,
                             form->size.y,
                             form->size.z,
                             kith_Body_mass(collider->self),
                             collider->trigger,
                             kith_Body_gravityScale(collider->self)};
    // Short enough for any program that reads JSON to keep it whole.
    return (int64_t)(kith_hash_bytes(numbers, sizeof numbers, 0) >> 16) | 1;
}

static kith_body_pose exact_pose(const kith_ExactPose *exact)
{
    return (kith_body_pose){{exact->x, exact->y, exact->z},
                            {exact->qw, exact->qx, exact->qy, exact->qz}};
}

static void keep_pose(kith_ExactPose *exact, const kith_body_pose *pose)
{
    exact->x = pose->position[0];
    exact->y = pose->position[1];
    exact->z = pose->position[2];
    exact->qw = pose->rotation[0];
    exact->qx = pose->rotation[1];
    exact->qy = pose->rotation[2];
    exact->qz = pose->rotation[3];
}

// Where the body is: as it was left, but for what has been written since.
static kith_body_pose choose_pose(kith_physics *physics, kith_collider *collider,
                                  kith_transform placement)
{
    const kith_ExactPose *exact = &collider->exact;
    kith_body_pose pose = exact_pose(exact);
    kith_body_pose placed = kith_pose_of(placement);
    kith_vec3 position = kith_Body_position(collider->self);
    kith_quat rotation = kith_Body_rotation(collider->self);
    bool follows = !collider->dynamic || exact->form == 0 ||
                   exact->parent != kith_parent(physics->sim, collider->entity);
    if (follows || memcmp(&position, &exact->position, sizeof position) != 0)
        memcpy(pose.position, placed.position, sizeof pose.position);
    if (follows || memcmp(&rotation, &exact->rotation, sizeof rotation) != 0)
        memcpy(pose.rotation, placed.rotation, sizeof pose.rotation);
    kith_pose_normalize(&pose);
    return pose;
}

static void decide_waking(kith_physics *physics, kith_collider *collider,
                          const kith_body_pose *pose, int64_t form)
{
    kith_ExactPose *exact = &collider->exact;
    kith_body_pose before = exact_pose(exact);
    kith_Body self = collider->self;
    bool changed = form != exact->form || memcmp(pose, &before, sizeof before) != 0;
    collider->velocity = kith_Body_velocity(self);
    if (collider->dynamic) {
        bool pushed = !is_zero(kith_Body_force(self)) || !is_zero(kith_Body_torque(self)) ||
                      (exact->idle >= KITH_STEPS_TO_SLEEP &&
                       !(is_zero(collider->velocity) && is_zero(kith_Body_angularVelocity(self))));
        if (changed || pushed || exact->idle < 0) exact->idle = 0;
        collider->awake = exact->idle < KITH_STEPS_TO_SLEEP;
        collider->rousing = exact->idle == 0;
    } else {
        // What rests on it is carried along, unless it has jumped.
        const float fastest_ride = 50;
        if (exact->form == 0 || !kith_pose_usable(&before)) before = *pose;
        kith_vec3 moved = kith_vec3_subtract(kith_pose_transform(pose).position,
                                             kith_pose_transform(&before).position);
        kith_vec3 velocity = kith_vec3_scale(moved, 1 / kith_step_seconds(physics->sim));
        collider->velocity =
            kith_vec3_length(velocity) < fastest_ride ? velocity : (kith_vec3){0, 0, 0};
        collider->awake = collider->rousing = changed;
    }
    exact->form = form;
    keep_pose(exact, pose);
}

static void load_body(kith_physics *physics, kith_entity entity, kith_Body self)
{
    int item = 2 * (int)kith_slot_number(entity);
    kith_transform placement =
        kith_body_placement(physics->scene, kith_BodyView_from(self.as_kith_Body));
    kith_form form;
    const char *flaw = find_flaw(self);
    kith_status status = flaw
                             ? KITH_OK
                             : kith_body_form(physics->scene, kith_BodyView_from(self.as_kith_Body),
                                              placement.scale, &form);
    kith_fail_step(physics->sim, status);
    if (status != KITH_OK) return;
    if (!flaw && form.shape == kith_Shape_mesh && !form.mesh)
        flaw = "shape: \"mesh\" needs a class with a mesh, or an adopted node with one";
    kith_collider *collider = flaw ? NULL : kith_collider_for(physics, item);
    if (flaw) refuse(physics, entity, flaw);
    if (!collider) return;

    collider->entity = entity;
    collider->self = self;
    collider->is_body = true;
    collider->dynamic = kith_Body_mass(self) > 0;
    collider->trigger = kith_Body_trigger(self);
    collider->friction = kith_Body_friction(self);
    collider->restitution = kith_Body_restitution(self);
    collider->exact = kith_Body_exactPose(self);
    collider->body = NULL;
    kith_body_pose pose = choose_pose(physics, collider, placement);
    kith_body_pose centre = kith_pose_shifted(pose, form.offset, 1);
    kith_collider_place(physics, item, &form, &centre);
    if (!collider->geom) return;

    decide_waking(physics, collider, &pose, hash_form(collider, &form));
    collider->order = physics->scene->level_node_count + physics->bodies.count;
    collider->step_seen = physics->step;
    KITH_PHYSICS_PUSH(physics, &physics->bodies, collider);
    if (collider->awake) KITH_PHYSICS_PUSH(physics, &physics->searching, collider);
}

// A disabled body leaves the world. Forgetting its form wakes it, and its neighbours, on its
// return.
static void set_aside(kith_Body self)
{
    kith_ExactPose exact = kith_Body_exactPose(self);
    if (exact.form == 0) return;
    exact.form = 0;
    kith_Body_set_exactPose(self, exact);
}

void kith_load_bodies(kith_physics *physics)
{
    kith_sim *sim = physics->sim;
    kith_collider_list former = physics->bodies;
    physics->bodies = physics->former_bodies;
    physics->former_bodies = former;
    physics->bodies.count = 0;

    const kith_query query = {.behavior = &kith_Body_behavior};
    kith_Body self;
    for (kith_entity entity = kith_first(sim, &query); entity;
         entity = kith_next(sim, &query, entity)) {
        if (!kith_Body_edit(sim, entity, &self)) continue;
        if (kith_enabled(sim, entity))
            load_body(physics, entity, self);
        else
            set_aside(self);
    }
    for (int i = 0; i < former.count; i++)
        if (former.items[i]->step_seen != physics->step)
            kith_collider_remove(physics, former.items[i]);
}

// Gives the node the local transform that puts it where the body is.
static void write_transform(kith_physics *physics, const kith_collider *collider)
{
    kith_scene *scene = physics->scene;
    kith_body_pose pose = exact_pose(&collider->exact);
    kith_transform local = kith_pose_transform(&pose);
    int node = kith_node_of(scene, collider->entity);
    int parent = node == KITH_NO_NODE ? KITH_NO_NODE : scene->nodes.items[node].parent;
    if (parent != KITH_NO_NODE) {
        kith_mat4 inverse;
        if (!kith_mat4_invert(kith_node_world(scene, parent), &inverse)) return;
        kith_quat above = kith_quat_normalize(kith_node_placement(scene, parent).rotation);
        local.position = kith_mat4_point(&inverse, local.position);
        local.rotation = kith_quat_multiply(kith_quat_conjugate(above), local.rotation);
        if (!finite_vector(local.position)) return;
    }
    kith_Body_set_position(collider->self, local.position);
    kith_Body_set_rotation(collider->self, local.rotation);
}

static bool has_parent_node(const kith_physics *physics, const kith_collider *collider)
{
    int node = kith_node_of(physics->scene, collider->entity);
    return node != KITH_NO_NODE && physics->scene->nodes.items[node].parent != KITH_NO_NODE;
}

static void store_body(kith_physics *physics, kith_collider *collider)
{
    kith_Body self = collider->self;
    if (collider->dynamic && (collider->awake || has_parent_node(physics, collider)))
        write_transform(physics, collider);
    collider->exact.position = kith_Body_position(self);
    collider->exact.rotation = kith_Body_rotation(self);
    collider->exact.parent = kith_parent(physics->sim, collider->entity);
    kith_Body_set_exactPose(self, collider->exact);
    kith_Body_set_force(self, (kith_vec3){0, 0, 0});
    kith_Body_set_torque(self, (kith_vec3){0, 0, 0});
}

static int depth_of(const kith_physics *physics, const kith_collider *collider)
{
    int depth = 0;
    for (int node = kith_node_of(physics->scene, collider->entity); node != KITH_NO_NODE;
         node = physics->scene->nodes.items[node].parent)
        depth++;
    return depth;
}

static int compare_depths(const void *first, const void *second)
{
    return (*(kith_collider *const *)first)->order - (*(kith_collider *const *)second)->order;
}

// A body under another is written after it, however they were spawned.
void kith_store_bodies(kith_physics *physics)
{
    kith_collider_list *children = &physics->searching;
    children->count = 0;
    for (int i = 0; i < physics->bodies.count; i++) {
        kith_collider *collider = physics->bodies.items[i];
        if (collider->dynamic && collider->awake) {
            kith_body_pose pose = kith_pose_shifted(collider->centre, collider->form.offset, -1);
            keep_pose(&collider->exact, &pose);
        }
        if (collider->dynamic && has_parent_node(physics, collider)) {
            collider->order = depth_of(physics, collider);
            KITH_PHYSICS_PUSH(physics, children, collider);
        } else {
            store_body(physics, collider);
        }
    }
    if (children->count > 1)
        qsort((void *)children->items, (size_t)children->count, sizeof *children->items,
              compare_depths);
    for (int i = 0; i < children->count; i++) store_body(physics, children->items[i]);
}
