// Sorts the bodies that are awake into islands, solves those in groups, and puts still ones to
// sleep.
#include "physics/world.h"

enum { BODIES_PER_GROUP = 128, MIN_SUBSTEPS = 4, SUBSTEP_CHOICES = 3 };

static kith_island *island_of(const kith_physics *physics, const kith_object *body)
{
    kith_island *islands = physics->islands.items;
    int at = body->island;
    while (islands[at].parent != at) at = islands[at].parent = islands[islands[at].parent].parent;
    return &islands[at];
}

// Merges two bodies' islands. An island doubles its substeps, which stiffens its constraints, for a
// high mass ratio and for joints.
static void join(kith_physics *physics, const kith_object *a, kith_object *b, int doublings)
{
    kith_island *island = island_of(physics, b);
    b->supported = true;
    if (a && a->mover) {
        float ratio = kith_maxf(a->mover->def.mass / b->def.mass, b->def.mass / a->mover->def.mass);
        doublings += (ratio > 8) + (ratio > 64);
        kith_island *other = island_of(physics, a->mover);
        a->mover->supported = true;
        other->parent = island->parent;
        island->moving |= other->moving;
        if (other->doublings > doublings) doublings = other->doublings;
    } else if (a) {
        island->moving |= a->moved;
    }
    if (doublings > island->doublings)
        island->doublings = doublings < SUBSTEP_CHOICES ? doublings : SUBSTEP_CHOICES - 1;
}

static void find_islands(kith_physics *physics)
{
    for (int i = 0; i < physics->awake.count; i++) {
        physics->awake.items[i]->island = i;
        physics->islands.items[i] = (kith_island){.parent = i, .group = -1};
    }
    for (int i = 0; i < physics->contacts.count; i++) {
        const kith_contact *contact = physics->contacts.items[i];
        join(physics, contact->a, contact->b->mover, 0);
        if (contact->crowded) contact->a->mover->crowded = contact->b->mover->crowded = true;
    }
    for (int i = 0; i < physics->joints.count; i++) {
        kith_joint *joint = &physics->joints.items[i];
        int end = kith_joint_mover(joint, 1) != NULL;
        kith_object *body = kith_joint_mover(joint, end);
        joint->solved = body->awake;
        if (!joint->solved) continue;
        join(physics, joint->ends[!end], body, 1);
        body->sprung |= joint->constraint.spring_frequency > 0;
        island_of(physics, body)->moving |=
            joint->constraint.motor_strength > 0 && joint->constraint.motor_speed != 0;
    }
}

static int add_body(kith_physics *physics, kith_group *group, kith_object *object)
{
    kith_solver_group *solver = &group->solver;
    KITH_PHYSICS_PUSH(physics, &group->objects, object);
    physics->failed |= !KITH_RESERVE(physics->allocator, &solver->bodies, solver->bodies.count + 1);
    if (physics->failed) return 0;
    solver->bodies.items[solver->bodies.count].inverse_mass =
        object && object->dynamic ? 1.0 / object->def.mass : 0;
    return solver->bodies.count++;
}

static int open_group(kith_physics *physics, int doublings)
{
    if (physics->group_count == physics->groups.count)
        KITH_PHYSICS_PUSH(physics, &physics->groups, (kith_group){0});
    if (physics->failed) return -1;
    kith_group *group = &physics->groups.items[physics->group_count];
    kith_solver_group *solver = &group->solver;
    group->objects.count = group->contacts.count = solver->bodies.count = solver->contacts.count =
        solver->joints.count = 0;
    solver->seconds = physics->seconds;
    // No substep is longer than those of a step at 60 Hz.
    solver->substeps = (int)d_clamp(ceil(physics->seconds * 60 - 0.01), 1, 8) * MIN_SUBSTEPS
                       << doublings;
    add_body(physics, group, NULL);
    return physics->group_count++;
}

static int solver_index(kith_physics *physics, kith_group *group, kith_object *object)
{
    if (object && object->mover) return object->mover->solver_index;
    return object && object->moved ? add_body(physics, group, object) : 0;
}

static kith_group *group_of(const kith_physics *physics, const kith_object *body)
{
    return &physics->groups.items[island_of(physics, body)->group];
}

static void fill_groups(kith_physics *physics)
{
    int open[SUBSTEP_CHOICES] = {-1, -1, -1};
    for (int i = 0; i < physics->awake.count; i++) {
        kith_object *body = physics->awake.items[i];
        kith_island *island = island_of(physics, body);
        int *group = &open[island->doublings];
        if (island->group < 0 &&
            (*group < 0 || physics->groups.items[*group].objects.count >= BODIES_PER_GROUP))
            *group = open_group(physics, island->doublings);
        if (physics->failed) return;
        if (island->group < 0) island->group = *group;
        body->solver_index = add_body(physics, &physics->groups.items[island->group], body);
    }
    for (int i = 0; i < physics->contacts.count; i++) {
        kith_contact *contact = physics->contacts.items[i];
        kith_group *group = group_of(physics, contact->b->mover);
        contact->constraint.a = solver_index(physics, group, contact->a);
        contact->constraint.b = contact->b->mover->solver_index;
        KITH_PHYSICS_PUSH(physics, &group->solver.contacts, &contact->constraint);
        KITH_PHYSICS_PUSH(physics, &group->contacts, contact);
    }
    for (int i = 0; i < physics->joints.count; i++) {
        kith_joint *joint = &physics->joints.items[i];
        if (!joint->solved) continue;
        kith_group *group =
            group_of(physics, kith_joint_mover(joint, kith_joint_mover(joint, 1) != NULL));
        joint->constraint.a = solver_index(physics, group, joint->ends[0]);
        joint->constraint.b = solver_index(physics, group, joint->ends[1]);
        kith_frame_joint(joint);
        KITH_PHYSICS_PUSH(physics, &group->solver.joints, &joint->constraint);
    }
}

static void load_solver_body(const kith_physics *physics, const kith_object *object,
                             kith_solver_body *body)
{
    *body = (kith_solver_body){.inverse_mass = body->inverse_mass};
    if (!object) return;
    body->centre = object->centre;
    body->velocity = object->velocity;
    body->spin = object->spin;
    if (!object->dynamic) return;
    dmat axes = m_from(object->pose.rotation);
    body->inverse_inertia = m_transformed(&object->inverse_inertia, &axes);
    dvec gravity =
        v_scale(v_limited(v_from(physics->settings.gravity), 1e4), object->def.gravity_scale);
    body->acceleration = v_add(gravity, v_limited(v_scale(object->force, body->inverse_mass),
                                                  KITH_MAX_SPEED / physics->seconds));
    body->angular_acceleration = v_limited(m_apply(&body->inverse_inertia, object->torque),
                                           KITH_MAX_SPIN / physics->seconds);
}

void kith_pose_body(kith_object *body, const dpose *pose)
{
    kith_pose_object(body, pose);
    for (kith_object *part = body->next_part; part; part = part->next_part) {
        dpose placed = pose_mul(pose, &part->in_mover);
        kith_pose_object(part, &placed);
    }
}

static bool is_far_for(const kith_object *body, double distance)
{
    return distance > 0.2 * body->thinnest;
}

static void take_result(const kith_physics *physics, kith_object *object, kith_solver_body *body)
{
    // A body in free flight moves by one semi-implicit Euler step, as a game's own arithmetic
    // would.
    if (!object->supported) body->shift = v_scale(body->velocity, physics->seconds);
    // Bodies that start inside each other separate at a limited speed.
    const double separation_speed = 2;
    if (object->crowded) {
        double most =
            d_max(v_length(v_add_scaled(object->velocity, body->acceleration, physics->seconds)),
                  separation_speed);
        body->shift = v_limited(body->shift, (most + separation_speed) * physics->seconds);
        body->velocity = v_limited(body->velocity, most);
        body->spin = v_limited(body->spin, d_max(v_length(object->spin), separation_speed));
    }
    dpose pose = {.rotation = object->def.upright
                                  ? object->pose.rotation
                                  : q_unit(q_mul(body->turn, object->pose.rotation))};
    pose.position =
        v_sub(v_add(object->centre, body->shift), q_rotate(pose.rotation, object->local_centre));
    double swing = object->compound ? 2 * v_length(body->turn.v) * object->radius : 0;
    object->fast = (object->supported || object->thinnest > 0) &&
                   is_far_for(object, v_length(body->shift) + swing);
    if (kith_within_world(pose.position))
        kith_pose_body(object, &pose);
    else
        body->velocity = body->spin = DVEC_ZERO;
}

static void note_contacts(const kith_group *group)
{
    const kith_solver_body *results = group->solver.bodies.items;
    for (int i = 0; i < group->contacts.count; i++) {
        kith_contact *contact = group->contacts.items[i];
        const kith_contact_constraint *solved = &contact->constraint;
        double gap = kith_least_separation(&solved->manifold);
        contact->touching = solved->pushed || gap <= KITH_TOUCHING_GAP;
        double closing = v_length(v_sub(results[solved->a].shift, results[solved->b].shift));
        kith_object *bodies[2] = {contact->b->mover, contact->a->mover};
        for (int j = 0; j < 2 && bodies[j]; j++) {
            bodies[j]->rolling |= contact->touching;
            bodies[j]->fast |= is_far_for(bodies[j], closing - d_min(gap, 0));
        }
    }
}

// An island sleeps once none of its bodies has moved for a while. A body that drifts without
// support never sleeps.
static void update_sleep(const kith_physics *physics, const kith_group *group)
{
    // At a high rate only some steps count, or a pole would fall asleep as it began to topple.
    bool counts = kith_step_count(physics->sim) % ((kith_step_rate(physics->sim) + 59) / 60) == 0;
    kith_object **objects = group->objects.items;
    for (int i = 1; i < group->objects.count; i++) {
        kith_object *body = objects[i];
        const kith_solver_body *result = &group->solver.bodies.items[i];
        if (result->inverse_mass == 0) continue;
        // A soft spring moves slowly, and with the usual threshold would sleep well short of its
        // target.
        double still = body->sprung ? 0.005 : 0.05;
        double square = d_max(v_square(result->velocity), v_square(result->spin));
        bool idle = (square == 0 && v_is_zero(result->shift)) ||
                    (body->supported && square < still * still &&
                     v_length(result->shift) < still * physics->seconds);
        body->exact.idle = idle ? body->exact.idle + counts : 0;
        island_of(physics, body)->moving |= body->exact.idle < KITH_STEPS_TO_SLEEP;
    }
    for (int i = 1; i < group->objects.count; i++) {
        kith_object *body = objects[i];
        kith_solver_body *result = &group->solver.bodies.items[i];
        if (result->inverse_mass == 0) continue;
        if (!island_of(physics, body)->moving)
            result->velocity = result->spin = DVEC_ZERO;
        else if (body->exact.idle == KITH_STEPS_TO_SLEEP)
            body->exact.idle--;
        // Rolling resistance, without which a ball would roll for ever.
        if (body->rolling)
            result->spin = v_add_scaled(result->spin, v_limited(result->spin, 1),
                                        -0.3 * d_min(physics->seconds, 1));
        body->new_velocity = v_narrow(result->velocity);
        body->new_spin = v_narrow(result->spin);
    }
}

static void solve_group(void *user, int number)
{
    const kith_physics *physics = user;
    kith_group *group = &physics->groups.items[number];
    kith_solver_body *bodies = group->solver.bodies.items;
    kith_contact **contacts = group->contacts.items;
    for (int i = 0; i < group->objects.count; i++)
        load_solver_body(physics, group->objects.items[i], &bodies[i]);
    for (int i = 0; i < group->contacts.count; i++) {
        uint32_t pair = contacts[i]->pair;
        bool sole = (i == 0 || contacts[i - 1]->pair != pair) &&
                    (i + 1 == group->contacts.count || contacts[i + 1]->pair != pair);
        kith_load_warm_start(&physics->carried, contacts[i]->b->mover->key, pair, sole,
                             &contacts[i]->constraint);
    }
    kith_solve_group(&group->solver);
    for (int i = 1; i < group->objects.count; i++)
        if (bodies[i].inverse_mass > 0) take_result(physics, group->objects.items[i], &bodies[i]);
    note_contacts(group);
    update_sleep(physics, group);
}

static void note_touches(kith_physics *physics)
{
    for (int i = 0; i < physics->contacts.count; i++) {
        const kith_contact *contact = physics->contacts.items[i];
        const kith_manifold *manifold = &contact->constraint.manifold;
        if (!contact->touching) continue;
        kith_note_contact(physics, contact->a, contact->b,
                          v_add(manifold->points[0].position, manifold->lead), manifold->normal);
    }
}

void kith_solve_islands(kith_physics *physics)
{
    physics->group_count = physics->touches.count = 0;
    if (physics->awake.count == 0) return;
    physics->failed = !KITH_RESERVE(physics->allocator, &physics->islands, physics->awake.count);
    if (physics->failed) return;
    find_islands(physics);
    fill_groups(physics);
    for (int i = 0; i < physics->group_count && !physics->failed; i++)
        physics->failed = !kith_colour_group(physics->allocator, &physics->groups.items[i].solver);
    if (physics->failed) return;
    kith_workers_run(kith_sim_workers(physics->sim), solve_group, physics, physics->group_count);
    note_touches(physics);
}
