// The start and the end of a step: finds what has moved and what is awake, and then writes the
// results back into fields.
#include "core/math/trigonometry.h"
#include "physics/world.h"

#include <stdlib.h>
#include <string.h>

static dpose exact_pose(const kith_ExactPose *exact)
{
    return (dpose){{exact->x, exact->y, exact->z}, {{exact->qx, exact->qy, exact->qz}, exact->qw}};
}

static void mark_awake(kith_physics *physics, kith_object *body)
{
    body->awake = true;
    kith_activate_below(physics, body);
    body->wave = INT32_MAX;
    body->supported = body->sprung = body->rolling = body->crowded = false;
    for (kith_object *part = body; part; part = part->next_part) part->before = part->pose;
    if (body->exact.idle >= KITH_STEPS_TO_SLEEP) body->exact.idle = 0;
    KITH_PHYSICS_PUSH(physics, &physics->awake, body);
}

// Wakes the bodies that are joined to the newly awake ones, which are `awake` from `first` on.
static void wake_joined(kith_physics *physics, int first)
{
    for (int i = first; i < physics->awake.count; i++) {
        const kith_object *body = physics->awake.items[i];
        for (int j = body->first_joint; j >= 0;
             j = kith_next_joint(&physics->joints.items[j], body)) {
            for (int end = 0; end < 2; end++) {
                kith_object *other = kith_joint_mover(&physics->joints.items[j], end);
                if (other && !other->awake) mark_awake(physics, other);
            }
        }
    }
}

void kith_wake(kith_physics *physics, kith_object *body)
{
    if (body->awake) return;
    int first = physics->awake.count;
    mark_awake(physics, body);
    wake_joined(physics, first);
}

// A static object that has been moved travels there during the step, and so carries what rests on
// it. If that would be too fast, it teleports.
static void begin_kinematic_move(kith_physics *physics, kith_object *object, dpose from)
{
    const double teleport_speed = 50;
    object->moved = true;
    kith_activate_dependents(physics, object->entity);
    object->target = object->pose;
    KITH_PHYSICS_PUSH(physics, &physics->moved, object);
    if (!kith_within_world(from.position)) return;
    from.rotation = q_unit(from.rotation);
    dquat turn = q_mul(object->pose.rotation, q_inverse(from.rotation));
    double angle = 2 * kith_precise_atan2(v_length(turn.v), fabs(turn.w));
    dvec velocity = v_scale(v_sub(object->pose.position, from.position), 1 / physics->seconds);
    if (v_length(velocity) >= teleport_speed || angle >= teleport_speed * physics->seconds) return;
    object->velocity = velocity;
    object->spin = v_scale(v_unit(turn.v), d_sign(turn.w) * angle / physics->seconds);
    object->before = from;
    kith_place_object(physics, object, &from);
}

static bool is_zero(kith_vec3 v)
{
    return v_is_zero(v_from(v));
}

static void load_body(kith_physics *physics, kith_object *body)
{
    kith_Body self = kith_body_of(body);
    kith_ExactPose *exact = &body->exact;
    // 48 bits, so that any JSON reader keeps it exact.
    int64_t form = (int64_t)((body->form ^ physics->level_hash) >> 16) | 1;
    dpose left = exact_pose(exact);
    bool is_part = body->mover && body->mover != body;
    bool changed =
        form != exact->form || (!is_part && memcmp(&left, &body->pose, sizeof left) != 0);
    bool is_new = exact->form == 0;
    exact->form = form;
    body->velocity = body->spin = DVEC_ZERO;
    body->before = body->pose;
    if (!body->dynamic) {
        if (changed && !is_part) begin_kinematic_move(physics, body, is_new ? body->pose : left);
        return;
    }
    body->velocity = v_limited(v_from(kith_Body_velocity(self)), KITH_MAX_SPEED);
    if (!body->def.upright)
        body->spin = v_limited(v_from(kith_Body_angularVelocity(self)), KITH_MAX_SPIN);
    bool asleep = exact->idle >= KITH_STEPS_TO_SLEEP;
    body->force = v_from(kith_Body_force(self));
    body->torque = v_from(kith_Body_torque(self));
    bool pushed = !v_is_zero(body->force) || !v_is_zero(body->torque) ||
                  (asleep && !(v_is_zero(body->velocity) && v_is_zero(body->spin)));
    body->moved = changed;
    for (const kith_object *part = changed ? body : NULL; part; part = part->next_part)
        kith_activate_dependents(physics, part->entity);
    if (!asleep || changed || pushed) mark_awake(physics, body);
    if (changed || pushed || exact->idle < 0) exact->idle = 0;
}

static bool is_pushed(const kith_object *body)
{
    return !is_zero(kith_Body_force(kith_body_of(body))) ||
           !is_zero(kith_Body_torque(kith_body_of(body)));
}

static void list_owned_scenery(kith_physics *physics)
{
    kith_object_list *list = &physics->owned_scenery;
    int kept = 0;
    for (int i = 0; i < list->count; i++) {
        list->items[i]->owned = list->items[i]->entity != KITH_NONE;
        if (list->items[i]->owned) list->items[kept++] = list->items[i];
    }
    list->count = kept;
    kith_sort_objects(list);
}

// `last` is null for scenery that no entity owned in the last step.
static void load_piece_of_scenery(kith_physics *physics, kith_object *scenery,
                                  const kith_scenery_record *last)
{
    kith_slot_info *slot = kith_slot_info_for(physics, scenery->entity);
    if (!slot) return;
    if (scenery->in_world) slot->has_scenery = physics->sync;
    kith_scenery_record now = kith_record_scenery(scenery);
    if (scenery->mover || (last ? memcmp(last, &now, sizeof now) == 0 : !scenery->in_world)) return;

    kith_object *owner = kith_object_of(physics, scenery->entity);
    if (owner && slot->scenery_moved != physics->sync) kith_activate_below(physics, owner);
    slot->scenery_moved = physics->sync;
    kith_activate(physics, scenery);
    if (scenery->in_world)
        begin_kinematic_move(physics, scenery, last && last->form ? last->pose : scenery->pose);
    else
        kith_activate_dependents(physics, scenery->entity);
}

// Returns whether some of the level's scenery has been adopted.
static bool load_scenery(kith_physics *physics)
{
    if (physics->carried.scenery.count > 0) kith_index_clear(&physics->carried.scenery);
    list_owned_scenery(physics);
    bool adopted = false;
    for (int i = 0, next = 0; i < physics->owned_scenery.count; i++) {
        kith_object *scenery = physics->owned_scenery.items[i];
        const kith_scenery_record *last = kith_find_scenery_record(physics, scenery->key, &next);
        adopted |= !last && !scenery->rank;
        load_piece_of_scenery(physics, scenery, last);
    }
    return adopted;
}

static bool is_sleeping_body(const kith_object *object)
{
    return object->role == KITH_ROLE_BODY && object->mover && !object->mover->awake;
}

// Wakes the sleeping bodies whose support may have gone or moved.
static void wake_unsupported(kith_physics *physics, bool scenery_adopted)
{
    for (int i = 0; scenery_adopted && i < physics->objects.count; i++) {
        kith_object *part = physics->objects.items[i];
        if (is_sleeping_body(part) && kith_Body_touchingScenery(kith_body_of(part)))
            kith_activate(physics, part);
    }
    kith_sort_objects(&physics->active);
    for (int i = 0, count = physics->active.count; i < count; i++) {
        const kith_object *part = physics->active.items[i];
        if (!is_sleeping_body(part)) continue;
        kith_entity_list touching = kith_Body_touching(kith_body_of(part));
        bool left = scenery_adopted && kith_Body_touchingScenery(kith_body_of(part));
        for (int j = 0; j < touching.count && !left; j++)
            left = kith_partner_left(physics, touching.items[j]);
        if (left) mark_awake(physics, part->mover);
    }
}

// A body that is disabled or invalid is out of the world. Zeroing its `form` wakes it when it
// returns.
static void exclude_from_world(kith_physics *physics, kith_object *object)
{
    if (object->flaw && kith_enabled(physics->sim, object->entity))
        kith_fail_step(physics->sim, kith_report_flaw(physics, object->entity, object->flaw));
    if (object->role != KITH_ROLE_BODY || object->exact.form == 0) return;
    object->exact.form = 0;
    object->stays_active = true;
    kith_Body_set_exactPose(kith_body_of(object), object->exact);
}

void kith_load_bodies(kith_physics *physics)
{
    physics->awake.count = physics->moved.count = physics->characters.count = 0;
    kith_sort_objects(&physics->active);
    for (int i = 0, count = physics->active.count; i < count; i++) {
        kith_object *object = physics->active.items[i];
        if (object->role == KITH_ROLE_SCENERY) continue;
        if (!object->in_world)
            exclude_from_world(physics, object);
        else if (object->role == KITH_ROLE_BODY)
            load_body(physics, object);
        else
            KITH_PHYSICS_PUSH(physics, &physics->characters, object);
    }
    wake_unsupported(physics, load_scenery(physics));
    for (int i = 0; i < physics->joints.count; i++) {
        const kith_joint *joint = &physics->joints.items[i];
        for (int end = 0; end < 2; end++) {
            kith_object *body = kith_joint_mover(joint, end);
            if (body && !body->awake && joint->ends[!end] && joint->ends[!end]->moved)
                mark_awake(physics, body);
        }
    }
    wake_joined(physics, 0);
}

// Sets each collider's `reach` to its swept box, by which triggers and characters then find it.
static void set_swept_reach(kith_physics *physics, kith_object *object)
{
    dvec back = v_sub(object->before.position, object->pose.position);
    for (kith_collider *collider = object->colliders; collider; collider = collider->next)
        kith_set_reach(physics, collider, box_swept(collider->box, back));
}

void kith_finish_moves(kith_physics *physics)
{
    for (int i = 0; i < physics->moved.count; i++) {
        kith_object *object = physics->moved.items[i];
        kith_pose_object(object, &object->target);
        set_swept_reach(physics, object);
    }
    for (int i = 0; i < physics->awake.count; i++)
        for (kith_object *part = physics->awake.items[i]; part; part = part->next_part)
            set_swept_reach(physics, part);
}

static bool same_exact_pose(const kith_ExactPose *a, const kith_ExactPose *b)
{
    dpose poses[2] = {exact_pose(a), exact_pose(b)};
    kith_pose fields[2] = {{a->position, a->rotation}, {b->position, b->rotation}};
    return memcmp(&poses[0], &poses[1], sizeof *poses) == 0 &&
           memcmp(&fields[0], &fields[1], sizeof *fields) == 0 && a->parent == b->parent &&
           a->form == b->form && a->idle == b->idle;
}

static void store_body(kith_physics *physics, kith_object *body)
{
    kith_Body self = kith_body_of(body);
    kith_pose local, old = {kith_Body_position(self), kith_Body_rotation(self)};
    if (body->dynamic && kith_local_pose(physics->scene, body->node, &body->pose, true, &local) &&
        memcmp(&local, &old, sizeof old) != 0) {
        kith_Body_set_position(self, local.position);
        kith_Body_set_rotation(self, local.rotation);
        body->stays_active = true;
    }
    if (body->awake) {
        kith_Body_set_velocity(self, body->new_velocity);
        kith_Body_set_angularVelocity(self, body->new_spin);
    }
    if (is_pushed(body)) {
        kith_Body_set_force(self, (kith_vec3){0, 0, 0});
        kith_Body_set_torque(self, (kith_vec3){0, 0, 0});
        body->stays_active = true;
    }
    const dpose *pose = &body->pose;
    kith_ExactPose exact = {
        pose->position.x,         pose->position.y,
        pose->position.z,         pose->rotation.v.x,
        pose->rotation.v.y,       pose->rotation.v.z,
        pose->rotation.w,         kith_Body_position(self),
        kith_Body_rotation(self), kith_stored_parent(physics->sim, body->entity),
        body->exact.form,         body->exact.idle};
    if (!body->awake) {
        kith_ExactPose stored = kith_Body_exactPose(self);
        if (same_exact_pose(&stored, &exact)) return;
    }
    body->exact = exact;
    body->stays_active = true;
    kith_Body_set_exactPose(self, exact);
}

static int compare_depths(const void *first, const void *second)
{
    return (*(kith_object *const *)first)->wave - (*(kith_object *const *)second)->wave;
}

// Parents are written before their children, whatever their insertion order.
void kith_store_bodies(kith_physics *physics)
{
    const kith_scene_node *nodes = physics->scene->nodes.items;
    kith_object_list *children = &physics->children;
    children->count = 0;
    for (int i = 0; i < physics->active.count; i++) {
        kith_object *body = physics->active.items[i];
        if (body->role != KITH_ROLE_BODY || !body->in_world) continue;
        if (!body->in_hierarchy || !kith_has_parent_node(physics->scene, body->node)) {
            store_body(physics, body);
            continue;
        }
        body->wave = 0;
        for (int node = body->node; node != KITH_NO_NODE; node = nodes[node].parent) body->wave++;
        KITH_LIST_OBJECT(children, body);
    }
    if (children->count > 1)
        qsort((void *)children->items, (size_t)children->count, sizeof *children->items,
              compare_depths);
    for (int i = 0; i < children->count; i++) store_body(physics, children->items[i]);
}
