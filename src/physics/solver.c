// One step of ODE's solver, over the bodies that are awake.
#include "physics/world.h"

#include <math.h>

#define FASTEST 1e4
#define FASTEST_SPIN 200.0

static void set_limited(dVector3 result, kith_vec3 vector, double limit)
{
    dAssignVector3(result, vector.x, vector.y, vector.z);
    double length = dCalcVectorLength3(result);
    if (length > limit) dScaleVector3(result, limit / length);
}

static kith_vec3 narrow_limited(const dReal *vector, double limit)
{
    double length = dCalcVectorLength3(vector);
    double factor = length > limit ? limit / length : 1;
    if (!isfinite(length)) return (kith_vec3){0, 0, 0};
    return (kith_vec3){(float)(vector[0] * factor), (float)(vector[1] * factor),
                       (float)(vector[2] * factor)};
}

// Returns the least moment of inertia.
static double set_mass(const kith_collider *collider)
{
    kith_vec3 size = collider->form.size;
    double total = kith_Body_mass(collider->self);
    kith_quat turn = collider->form.turn;
    int axis = turn.z != 0 ? 1 : turn.x != 0 ? 3 : 2;
    dMass mass;
    if (kith_Body_upright(collider->self))
        dMassSetSphereTotal(&mass, total, 1e8);
    else if (collider->form.shape == kith_Shape_sphere)
        dMassSetSphereTotal(&mass, total, size.x / 2);
    else if (collider->form.shape == kith_Shape_capsule)
        dMassSetCapsuleTotal(&mass, total, axis, size.x / 2, size.y - size.x);
    else if (collider->form.shape == kith_Shape_cylinder)
        dMassSetCylinderTotal(&mass, total, axis, size.x / 2, size.y);
    else
        dMassSetBoxTotal(&mass, total, size.x, size.y, size.z);

    // A needle's inertia is too lopsided to invert.
    double least = fmax(mass.I[0], fmax(mass.I[5], mass.I[10])) / 1000;
    for (int i = 0; i <= 10; i += 5) mass.I[i] = fmax(mass.I[i], least);
    dBodySetMass(collider->body, &mass);
    return fmin(mass.I[0], fmin(mass.I[5], mass.I[10]));
}

static void load_dynamics(const kith_collider *collider, kith_vec3 gravity, double dt)
{
    dBodyID body = collider->body;
    kith_Body self = collider->self;
    double mass = kith_Body_mass(self);
    double inertia = set_mass(collider);
    dVector3 v;
    set_limited(v, kith_Body_force(self), mass * FASTEST / dt);
    dBodySetForce(body, v[0], v[1], v[2]);
    set_limited(v, gravity, 1e4);
    dScaleVector3(v, mass * kith_Body_gravityScale(self));
    dBodyAddForce(body, v[0], v[1], v[2]);
    if (kith_Body_upright(self)) return;
    set_limited(v, kith_Body_torque(self), inertia * FASTEST_SPIN / dt);
    dBodySetTorque(body, v[0], v[1], v[2]);
    set_limited(v, kith_Body_angularVelocity(self), FASTEST_SPIN);
    dBodySetAngularVel(body, v[0], v[1], v[2]);
}

// ODE's results depend on the order in which its bodies were made, so the nth that moves always
// gets the nth of them.
static dBodyID take_body(kith_physics *physics, int number)
{
    if (number == physics->spare_bodies.count) {
        physics->failed |=
            !KITH_RESERVE(kith_sim_allocator(physics->sim), &physics->spare_bodies, number + 1);
        if (physics->failed) return NULL;
        dBodyID made = physics->spare_bodies.items[physics->spare_bodies.count++] =
            dBodyCreate(physics->world);
        dBodySetGyroscopicMode(made, 0);
        dBodySetMaxAngularSpeed(made, FASTEST_SPIN);
    }
    dBodyEnable(physics->spare_bodies.items[number]);
    return physics->spare_bodies.items[number];
}

static int load_movers(kith_physics *physics, kith_vec3 gravity)
{
    int count = 0;
    for (int i = 0; i < physics->bodies.count; i++) {
        kith_collider *collider = physics->bodies.items[i];
        dBodyID body = collider->body = collider->awake ? take_body(physics, count) : NULL;
        if (!body) continue;
        count++;
        const double *p = collider->centre.position;
        dVector3 v;
        set_limited(v, collider->velocity, FASTEST);
        dBodySetPosition(body, p[0], p[1], p[2]);
        dBodySetQuaternion(body, collider->centre.rotation);
        dBodySetLinearVel(body, v[0], v[1], v[2]);
        dBodySetAngularVel(body, 0, 0, 0);
        if (collider->dynamic) {
            load_dynamics(collider, gravity, kith_step_seconds(physics->sim));
        } else {
            dMass unit;
            dMassSetSphereTotal(&unit, 1, 1);
            dBodySetMass(body, &unit);
            dBodySetKinematic(body);
        }
    }
    return count;
}

static void add_joints(kith_physics *physics, const kith_meeting *meeting)
{
    const kith_collider *a = meeting->first;
    const kith_collider *b = meeting->second;
    if (!(a->dynamic && a->body) && !(b->dynamic && b->body)) return;
    dContact contact = {.surface = {.mode = dContactApprox1 | dContactBounce,
                                    .mu = sqrt((double)a->friction * b->friction),
                                    .bounce = kith_maxf(a->restitution, b->restitution),
                                    .bounce_vel = 1}};
    for (int i = 0; i < meeting->contact_count; i++) {
        contact.geom = physics->contacts.items[meeting->first_contact + i];
        dJointAttach(dJointCreateContact(physics->world, physics->joints, &contact), a->body,
                     b->body);
    }
}

static void take_result(kith_physics *physics, kith_collider *collider)
{
    const float still = 0.05F;
    // Without a little of this a ball would roll for ever.
    const float spin_kept = 1 - 0.3F * kith_minf(kith_step_seconds(physics->sim), 1);
    kith_Body self = collider->self;
    kith_body_pose start = collider->centre;
    kith_vec3 velocity = narrow_limited(dBodyGetLinearVel(collider->body), FASTEST);
    kith_vec3 spin = {0, 0, 0};
    memcpy(collider->centre.position, dBodyGetPosition(collider->body), sizeof start.position);
    if (!kith_Body_upright(self)) {
        memcpy(collider->centre.rotation, dBodyGetQuaternion(collider->body),
               sizeof start.rotation);
        spin = narrow_limited(dBodyGetAngularVel(collider->body), FASTEST_SPIN);
        if (kith_Body_touchingScenery(self) || kith_Body_touching(self).count > 0)
            spin = kith_vec3_scale(spin, spin_kept);
    }
    if (kith_pose_usable(&collider->centre)) {
        kith_sweep_body(physics, collider, &start);
    } else {
        collider->centre = start;
        velocity = spin = (kith_vec3){0, 0, 0};
    }

    // One that drifts, touching nothing, never sleeps.
    float speed = kith_maxf(kith_vec3_length(velocity), kith_vec3_length(spin));
    bool supported = kith_Body_touchingScenery(self) || kith_Body_touching(self).count > 0;
    collider->exact.idle =
        speed == 0 || (supported && speed < still) ? collider->exact.idle + 1 : 0;
    if (collider->exact.idle >= KITH_STEPS_TO_SLEEP) velocity = spin = (kith_vec3){0, 0, 0};
    kith_Body_set_velocity(self, velocity);
    kith_Body_set_angularVelocity(self, spin);
    collider->geometry_behind = true;
}

void kith_move_bodies(kith_physics *physics, kith_vec3 gravity)
{
    int count = load_movers(physics, gravity);
    if (count > 0 && !physics->failed) {
        for (int i = 0; i < physics->meetings.count; i++)
            add_joints(physics, &physics->meetings.items[i]);
        // The solver shuffles its rows. A seed from the step's number needs no saving.
        unsigned long others_seed = dRandGetSeed();
        dRandSetSeed((unsigned long)(uint32_t)kith_step_count(physics->sim));
        physics->failed |= !dWorldQuickStep(physics->world, kith_step_seconds(physics->sim));
        dRandSetSeed(others_seed);
        dJointGroupEmpty(physics->joints);
    }
    for (int i = 0; i < physics->bodies.count && !physics->failed; i++)
        if (physics->bodies.items[i]->dynamic && physics->bodies.items[i]->body)
            take_result(physics, physics->bodies.items[i]);
    for (int i = 0; i < count; i++) {
        dBodyID body = physics->spare_bodies.items[i];
        dBodySetForce(body, 0, 0, 0);
        dBodySetTorque(body, 0, 0, 0);
        dBodyDisable(body);
    }
}
