// From the fields of joints to the solver's constraints, and back.
#include "physics/world.h"

kith_object *kith_joint_mover(const kith_joint *joint, int end)
{
    return joint->ends[end] ? joint->ends[end]->mover : NULL;
}

int kith_next_joint(const kith_joint *joint, const kith_object *body)
{
    return joint->next[kith_joint_mover(joint, 1) == body];
}

bool kith_are_joined(const kith_physics *physics, const kith_object *body, const kith_object *other)
{
    for (int i = body->first_joint; i >= 0; i = kith_next_joint(&physics->joints.items[i], body)) {
        const kith_joint *joint = &physics->joints.items[i];
        const kith_object *far = joint->ends[kith_joint_mover(joint, 0) == body];
        if (far && (far->mover ? far->mover == other->mover : far->entity == other->entity))
            return true;
    }
    return false;
}

static dvec centre_of(const kith_object *object)
{
    if (object->dynamic || !object->colliders) return object->centre;
    return box_centre(object->colliders->box);
}

static void anchor(kith_physics *physics, kith_joint *joint, kith_object *const *bodies)
{
    kith_Joint self = joint->self;
    int node = kith_node_of(physics->scene, kith_Joint_entity(self));
    dpose world =
        node != KITH_NO_NODE
            ? kith_node_placement(physics->scene, node, KITH_NO_NODE).pose
            : kith_placement_from(
                  (kith_transform){kith_Joint_position(self), kith_Joint_rotation(self), {1, 1, 1}})
                  .pose;
    kith_pose frames[2];
    dvec points[2];
    for (int i = 0; i < 2; i++) {
        dpose body = bodies[i] ? bodies[i]->pose : DPOSE_IDENTITY;
        points[i] = bodies[i] && kith_Joint_kind(self) == kith_JointKind_distance
                        ? centre_of(bodies[i])
                        : world.position;
        frames[i] = (kith_pose){v_narrow(pose_unapply(&body, points[i])),
                                q_narrow(q_mul(q_inverse(body.rotation), world.rotation))};
    }
    joint->state = (kith_JointState){.anchored = true,
                                     .kind = kith_Joint_kind(self),
                                     .bodyA = kith_Joint_bodyA(self),
                                     .bodyB = kith_Joint_bodyB(self),
                                     .hasA = bodies[0] != NULL,
                                     .hasB = bodies[1] != NULL,
                                     .positionA = frames[0].position,
                                     .rotationA = frames[0].rotation,
                                     .positionB = frames[1].position,
                                     .rotationB = frames[1].rotation,
                                     .length = (float)v_length(v_sub(points[1], points[0]))};
    kith_Joint_set_jointState(self, joint->state);
    kith_Joint_set_travel(self, 0);
}

static double usable(float number)
{
    return fabsf(number) < 1e30F ? number : 0;
}

static void describe(kith_joint *joint)
{
    kith_Joint self = joint->self;
    const kith_JointState *state = &joint->state;
    kith_joint_constraint *c = &joint->constraint;
    c->type = (kith_joint_type)kith_Joint_kind(self);
    c->length = c->type != KITH_JOINT_DISTANCE ? 0
                : kith_Joint_length(self) > 0  ? kith_Joint_length(self)
                                               : d_clamp(usable(state->length), 0, KITH_FARTHEST);
    c->limited = kith_Joint_limited(self);
    c->lower = kith_Joint_lower(self);
    c->upper = kith_Joint_upper(self);
    c->motor_speed = kith_Joint_motorSpeed(self);
    c->motor_strength = kith_Joint_motorStrength(self);
    c->spring_frequency = kith_Joint_springFrequency(self);
    c->spring_damping = kith_Joint_springDamping(self);
    c->spring_target = kith_Joint_springTarget(self);
    c->break_force = kith_Joint_breakForce(self);
    c->travel = d_clamp(usable(kith_Joint_travel(self)), -1e6, 1e6);
    const float forces[KITH_JOINT_FORCES] = {state->linear.x,
                                             state->linear.y,
                                             state->linear.z,
                                             state->angular.x,
                                             state->angular.y,
                                             state->angular.z,
                                             c->spring_frequency > 0 ? state->spring : 0,
                                             c->motor_strength > 0 ? state->motor : 0,
                                             c->limited ? state->lower : 0,
                                             c->limited ? state->upper : 0};
    for (int i = 0; i < KITH_JOINT_FORCES; i++) c->forces[i] = usable(forces[i]);
}

// The joint is hashed into its bodies' `form`, so that they wake when it is added, removed or
// changed.
static void attach(kith_physics *physics, kith_joint *joint)
{
    const kith_joint_constraint *c = &joint->constraint;
    const double settings[] = {
        c->type,           c->length,        c->limited,        c->lower,
        c->upper,          c->motor_speed,   c->motor_strength, c->spring_frequency,
        c->spring_damping, c->spring_target, c->break_force};
    for (int end = 0; end < 2; end++) {
        kith_object *body = kith_joint_mover(joint, end);
        if (!body) continue;
        body->form = kith_hash_bytes(settings, sizeof settings,
                                     body->form + (joint->ends[!end] ? joint->ends[!end]->key : 0));
        kith_activate(physics, body);
        joint->next[end] = body->first_joint;
        body->first_joint = physics->joints.count;
    }
    physics->joints.count++;
}

static bool holds_together(const kith_joint *joint, kith_object *const *bodies)
{
    const kith_JointState *state = &joint->state;
    // A joint whose body has been despawned must not attach to the world instead.
    return state->hasA == (bodies[0] != NULL) && state->hasB == (bodies[1] != NULL) &&
           kith_within_world(v_scale(v_from(state->positionA), 0.25)) &&
           kith_within_world(v_scale(v_from(state->positionB), 0.25));
}

// Whether an end's body was despawned before the joint could be anchored.
static bool has_lost(bool had, kith_entity noted, kith_entity body)
{
    return had && noted == KITH_NONE && body == KITH_NONE;
}

// A reference to a despawned body reads as none, which stands for the world. So a joint that has
// yet to be anchored to its bodies notes that it has them, while they are still there.
static void note_bodies(kith_sim *sim, kith_entity entity)
{
    kith_Joint self = {kith_unguarded_view(sim, entity, &kith_Joint_behavior)};
    if (!self.as_kith_Joint.ports) return;
    kith_JointState old = kith_Joint_jointState(self), state = kith_JointState_default;
    state.bodyA = kith_Joint_bodyA(self);
    state.bodyB = kith_Joint_bodyB(self);
    if (old.bodyA == state.bodyA && old.bodyB == state.bodyB) return;
    state.hasA = state.bodyA || (!old.anchored && has_lost(old.hasA, old.bodyA, state.bodyA));
    state.hasB = state.bodyB || (!old.anchored && has_lost(old.hasB, old.bodyB, state.bodyB));
    kith_Joint_set_jointState(self, state);
}

void kith_Body_on_destroy(kith_Body self)
{
    const kith_query joints = {.behavior = &kith_Joint_behavior};
    kith_sim *sim = kith_Body_sim(self);
    kith_physics *physics = kith_physics_of(sim);
    kith_entity joint = kith_first(sim, &joints);
    if (!physics || !joint) return;
    kith_find_changed_joints(physics);
    for (int i = 0; i < physics->entities.count; i++) note_bodies(sim, physics->entities.items[i]);
    // The tracker must see these writes, or it would miss a rollback that undid them.
    if (physics->entities.count > 0) kith_find_changed_joints(physics);
    // Without the memory to tell which have changed, it takes them all.
    for (; physics->failed && joint; joint = kith_next(sim, &joints, joint))
        note_bodies(sim, joint);
}

static void load_joint(kith_physics *physics, kith_joint *joint)
{
    kith_Joint self = joint->self;
    const kith_entity entities[2] = {kith_Joint_bodyA(self), kith_Joint_bodyB(self)};
    kith_object *bodies[2];
    const char *flaw = kith_joint_flaw(self);
    bool present = true;
    for (int i = 0; i < 2; i++) {
        bodies[i] = kith_object_of(physics, entities[i]);
        if (entities[i] && (!bodies[i] || bodies[i]->role != KITH_ROLE_BODY))
            flaw = i ? "bodyB: has no Body" : "bodyA: has no Body";
        present = present && (!bodies[i] || bodies[i]->in_world);
    }
    if (flaw)
        kith_fail_step(physics->sim, kith_report_flaw(physics, kith_Joint_entity(self), flaw));
    if (flaw || !present || (!bodies[0] && !bodies[1])) return;

    joint->state = kith_Joint_jointState(self);
    const kith_JointState *state = &joint->state;
    if (!state->anchored && (has_lost(state->hasA, state->bodyA, entities[0]) ||
                             has_lost(state->hasB, state->bodyB, entities[1])))
        return;
    if (!state->anchored || state->kind != kith_Joint_kind(self) || state->bodyA != entities[0] ||
        state->bodyB != entities[1])
        anchor(physics, joint, bodies);
    // A lone body moves relative to the world, whichever field names it.
    joint->swapped = !bodies[1];
    joint->ends[joint->swapped] = bodies[0];
    joint->ends[!joint->swapped] = bodies[1];
    if (!holds_together(joint, bodies) || kith_joint_mover(joint, 0) == kith_joint_mover(joint, 1))
        return;
    describe(joint);
    attach(physics, joint);
}

void kith_load_joints(kith_physics *physics)
{
    const kith_query query = {.behavior = &kith_Joint_behavior};
    physics->joints.count = 0;
    for (kith_entity entity = kith_first(physics->sim, &query); entity;
         entity = kith_next(physics->sim, &query, entity)) {
        physics->failed |=
            !KITH_RESERVE(physics->allocator, &physics->joints, physics->joints.count + 1);
        if (physics->failed) return;
        kith_joint *joint = &physics->joints.items[physics->joints.count];
        joint->solved = false;
        if (kith_Joint_edit(physics->sim, entity, &joint->self) &&
            kith_enabled(physics->sim, entity) && !kith_Joint_broken(joint->self))
            load_joint(physics, joint);
    }
}

void kith_frame_joint(kith_joint *joint)
{
    const kith_JointState *state = &joint->state;
    const dpose locals[2] = {{v_from(state->positionA), q_unit(q_from(state->rotationA))},
                             {v_from(state->positionB), q_unit(q_from(state->rotationB))}};
    for (int end = 0; end < 2; end++) {
        dpose body = joint->ends[end] ? joint->ends[end]->pose : DPOSE_IDENTITY;
        *(end ? &joint->constraint.frame_b : &joint->constraint.frame_a) =
            pose_mul(&body, &locals[end != joint->swapped]);
    }
}

static void break_joint(kith_physics *physics, const kith_joint *joint)
{
    kith_Joint self = joint->self;
    kith_joint_broke_event data = {kith_Joint_entity(self), (float)joint->constraint.strain};
    const kith_entity targets[] = {data.joint, kith_Joint_bodyA(self), kith_Joint_bodyB(self)};
    kith_Joint_set_broken(self, true);
    kith_Joint_set_jointState(self, kith_JointState_default);
    for (int i = 0; i < KITH_COUNT_OF(targets); i++)
        if (targets[i])
            kith_fail_step(physics->sim,
                           kith_emit(physics->sim, &(kith_event){&kith_joint_broke_type, data.joint,
                                                                 targets[i], &data}));
}

// Never minus zero, and never a number that a save would refuse.
static float stored(double number)
{
    return fabs(number) < 1e30 ? (float)number + 0 : 0;
}

void kith_store_joints(kith_physics *physics)
{
    for (int i = 0; i < physics->joints.count; i++) {
        kith_joint *joint = &physics->joints.items[i];
        if (!joint->solved) continue;
        const double *forces = joint->constraint.forces;
        kith_JointState *state = &joint->state;
        state->linear = (kith_vec3){stored(forces[0]), stored(forces[1]), stored(forces[2])};
        state->angular = (kith_vec3){stored(forces[3]), stored(forces[4]), stored(forces[5])};
        state->spring = stored(forces[KITH_JOINT_SPRING]);
        state->motor = stored(forces[KITH_JOINT_MOTOR]);
        state->lower = stored(forces[KITH_JOINT_LOWER]);
        state->upper = stored(forces[KITH_JOINT_UPPER]);
        kith_Joint_set_jointState(joint->self, *state);
        kith_Joint_set_travel(joint->self, stored(joint->constraint.travel));
        if (joint->constraint.broken) break_joint(physics, joint);
    }
}
