// The constraint solver: substeps of soft constraints, warm started and then relaxed. It solves a
// group of whole islands. Constraints are coloured so that none in one vector shares a body, and a
// constraint's colour depends on its own island alone, so neither the width of a vector nor the
// grouping of islands changes a bit of the result.
#ifndef KITH_PHYSICS_SOLVER_SOLVER_H
#define KITH_PHYSICS_SOLVER_SOLVER_H

#include "physics/collision/manifold.h"

#define KITH_MAX_SPEED 1e4
#define KITH_MAX_SPIN 200.0

typedef struct kith_solver_body {
    // One with no inverse mass is moved by its velocities alone.
    double inverse_mass;
    dmat inverse_inertia; // in the world
    dvec centre;          // of mass
    dvec acceleration, angular_acceleration;
    dvec velocity, spin; // in and out
    dvec shift;          // out: how far it has moved
    dquat turn;          // out: and turned
} kith_solver_body;

// A contact's forces in its last substep, in newtons, which warm start the next step.
typedef struct kith_contact_forces {
    float normal[KITH_MANIFOLD_POINTS];
    kith_vec3 friction;
    float twist;
} kith_contact_forces;

typedef struct kith_contact_constraint {
    kith_manifold manifold;
    int a, b; // among the group's bodies
    float friction, restitution;
    kith_contact_forces forces; // in and out
    bool pushed;                // out
} kith_contact_constraint;

typedef enum kith_joint_type {
    KITH_JOINT_FIXED,
    KITH_JOINT_BALL,
    KITH_JOINT_HINGE,
    KITH_JOINT_SLIDER,
    KITH_JOINT_DISTANCE,
} kith_joint_type;

// A joint's forces: one for each degree of freedom that it locks, then those on the one that it
// leaves free.
enum {
    KITH_JOINT_LOCKS = 6,
    KITH_JOINT_SPRING = KITH_JOINT_LOCKS,
    KITH_JOINT_MOTOR,
    KITH_JOINT_LOWER,
    KITH_JOINT_UPPER,
    KITH_JOINT_FORCES
};

// One degree of freedom of two bodies' relative motion.
typedef struct kith_joint_row {
    dvec linear, angular_a, angular_b; // the Jacobian; `linear` is b's, and a's is its opposite
    dvec turn_a, turn_b;               // the spin that a unit of impulse gives each
    double mass, error;
} kith_joint_row;

typedef struct kith_joint_constraint {
    kith_joint_type type;
    int a, b;
    dpose frame_a, frame_b; // in the world, as the step begins; y is the axis
    double length;          // of a distance joint
    bool limited;
    double lower, upper, motor_speed, motor_strength;
    double spring_frequency, spring_damping, spring_target;
    double break_force;               // zero for none
    double forces[KITH_JOINT_FORCES]; // in and out
    double travel; // in and out: an angle or a distance; a hinge's counts whole turns
    double strain; // out, if it broke: the greater of its force and torque, as means over the step
    bool broken;   // out

    // The solver's own.
    kith_joint_row rows[KITH_JOINT_LOCKS];
    int lock_count; // if there is a free row it comes next
    bool has_free_row;
    dvec arm_b; // from b's centre of mass to its anchor
    dvec impulse, angular_impulse;
} kith_joint_constraint;

// Body zero represents all static bodies. A zeroed group is empty.
typedef struct kith_solver_group {
    KITH_ARRAY(kith_solver_body) bodies;
    KITH_ARRAY(kith_contact_constraint *) contacts;
    KITH_ARRAY(kith_joint_constraint *) joints;
    int substeps;
    double seconds;

    // The solver's own.
    KITH_ARRAY(uint64_t) colours_of_body;
    KITH_ARRAY(int) places; // each contact's vector and lane
    KITH_ARRAY(char) memory;
    int vector_count;
} kith_solver_group;

// Colours the contacts and makes room. It needs to know of each body only whether it has an inverse
// mass. False without memory.
bool kith_colour_group(const kith_allocator *allocator, kith_solver_group *group);

// Takes one step. It allocates nothing, and may run beside other groups.
void kith_solve_group(kith_solver_group *group);

void kith_free_group(const kith_allocator *allocator, kith_solver_group *group);

#endif
