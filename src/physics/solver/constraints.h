// What the solver's own files share.
#ifndef KITH_PHYSICS_SOLVER_CONSTRAINTS_H
#define KITH_PHYSICS_SOLVER_CONSTRAINTS_H

#include "physics/solver/solver.h"

// Four floats: a lane for each of four contacts, or else one body's x, y and z.
enum { KITH_LANES = 4 };
typedef float lanes __attribute__((vector_size(KITH_LANES * sizeof(float))));

typedef struct lanes3 {
    lanes x, y, z;
} lanes3;

// A body during the step.
typedef struct kith_motion {
    lanes velocity, spin;
    lanes shift, sweep; // translation and rotation over the substeps so far
} kith_motion;

static inline lanes lanes_from(dvec v)
{
    return (lanes){(float)v.x, (float)v.y, (float)v.z, 0};
}
static inline dvec lanes_vector(lanes v)
{
    return (dvec){v[0], v[1], v[2]};
}

// A constraint as a damped spring, integrated implicitly.
typedef struct kith_softness {
    double bias_rate, mass_scale, impulse_scale;
} kith_softness;

static inline kith_softness kith_make_softness(double frequency, double damping, double substep)
{
    double omega = 6.283185307179586 * frequency;
    double rate = 2 * damping + substep * omega;
    double stiffness = substep * omega * rate;
    return (kith_softness){omega / rate, stiffness / (1 + stiffness), 1 / (1 + stiffness)};
}

// The angular part of one row of a Jacobian, and the spin that a unit of its impulse gives.
typedef struct kith_contact_row {
    lanes3 arm_a, arm_b, turn_a, turn_b;
    lanes impulse;
} kith_contact_row;

typedef struct kith_normal_row {
    kith_contact_row row;
    lanes mass; // zero where the manifold has no such point
    lanes first_separation, separation;
    lanes first_speed;
    lanes lever; // from the centre of friction
    lanes peak;  // its greatest impulse
} kith_normal_row;

// Four contacts. Friction acts at the centre of each manifold, in a circle, and against twisting.
typedef struct kith_contact_vector {
    int a[KITH_LANES], b[KITH_LANES];
    int point_count;
    bool bounces, has_impact;
    lanes impact; // one where the bodies close fast, and else zero
    lanes inverse_mass_a, inverse_mass_b, friction, restitution;
    lanes3 normal, tangents[2];
    kith_normal_row points[KITH_MANIFOLD_POINTS];
    kith_contact_row sliding[2], twisting;
    lanes sliding_mass, twisting_mass;
} kith_contact_vector;

typedef struct kith_substep {
    const kith_solver_body *bodies;
    kith_motion *motions;
    double seconds;
    kith_softness contact, joint;
} kith_substep;

// `contacts` has one for each lane, or null.
void kith_prepare_contacts(const kith_substep *step, kith_contact_vector *vector,
                           kith_contact_constraint *const *contacts);
void kith_warm_start_contacts(const kith_substep *step, const kith_contact_vector *vectors,
                              int count);
// The first solves with bias, which pushes overlaps apart. The second relaxes: it removes the
// velocity that the bias added, and solves friction. Friction in the first would keep a light body
// rocking under a heavy one.
void kith_push_contacts(const kith_substep *step, kith_contact_vector *vectors, int count);
void kith_relax_contacts(const kith_substep *step, kith_contact_vector *vectors, int count);
void kith_finish_contacts(const kith_substep *step, const kith_contact_vector *vector,
                          kith_contact_constraint *const *contacts);
void kith_apply_restitution(const kith_substep *step, kith_contact_vector *vectors, int count);

// Recomputes the rows from the bodies' present poses.
void kith_update_joint(const kith_substep *step, kith_joint_constraint *joint);
void kith_warm_start_joint(const kith_substep *step, kith_joint_constraint *joint);
void kith_solve_joint(const kith_substep *step, kith_joint_constraint *joint, bool pushing);
// Ends a substep of a step that is `seconds` long. Once a joint is broken, it applies no more
// force.
void kith_check_joint_break(const kith_substep *step, kith_joint_constraint *joint, double seconds);

#endif
