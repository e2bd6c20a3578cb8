// Joints. Each row is made orthogonal to those before it, in the metric of the bodies' masses, so
// one pass solves a joint exactly, and a motor or a spring feels the true inertia about the hinge.
#include "core/math/trigonometry.h"
#include "physics/solver/constraints.h"

#define FULL_TURN 6.283185307179586

// In metres, or radians, a second.
#define MAX_CORRECTION_SPEED 20.0

typedef struct row_builder {
    const kith_solver_body *a, *b;
    kith_joint_constraint *joint;
    dvec arm_a, arm_b; // from each centre of mass to its anchor
    dvec gap;          // from a's anchor to b's
    dquat relative;    // b's frame, relative to a's
    dmat axes;         // a's
    int count;
} row_builder;

static double coupling(const row_builder *builder, const kith_joint_row *row,
                       const kith_joint_row *other)
{
    return (builder->a->inverse_mass + builder->b->inverse_mass) *
               v_dot(row->linear, other->linear) +
           v_dot(row->angular_a, other->turn_a) + v_dot(row->angular_b, other->turn_b);
}

static void add_row(row_builder *builder, dvec linear, dvec angular_a, dvec angular_b, double error)
{
    KITH_ASSERT(builder->count < KITH_JOINT_LOCKS);
    kith_joint_row *rows = builder->joint->rows;
    kith_joint_row row = {linear,
                          angular_a,
                          angular_b,
                          m_apply(&builder->a->inverse_inertia, angular_a),
                          m_apply(&builder->b->inverse_inertia, angular_b),
                          0,
                          error};
    double alone = coupling(builder, &row, &row);
    for (const kith_joint_row *earlier = rows; earlier < rows + builder->count; earlier++) {
        double part = -coupling(builder, &row, earlier) * earlier->mass;
        row.linear = v_add_scaled(row.linear, earlier->linear, part);
        row.angular_a = v_add_scaled(row.angular_a, earlier->angular_a, part);
        row.angular_b = v_add_scaled(row.angular_b, earlier->angular_b, part);
        row.turn_a = v_add_scaled(row.turn_a, earlier->turn_a, part);
        row.turn_b = v_add_scaled(row.turn_b, earlier->turn_b, part);
        row.error += earlier->error * part;
    }
    double left = coupling(builder, &row, &row);
    row.mass = left > 1e-12 * alone && left > 1e-100 ? 1 / left : 0;
    rows[builder->count++] = row;
}

// Along a direction that is fixed in the world, or else one that turns with a.
static void add_linear(row_builder *builder, dvec direction, bool turns_with_a, double error)
{
    dvec arm_a = turns_with_a ? v_add(builder->arm_a, builder->gap) : builder->arm_a;
    add_row(builder, direction, v_cross(arm_a, direction), v_cross(builder->arm_b, direction),
            error);
}

static void add_angular(row_builder *builder, dvec axis, double error)
{
    add_row(builder, DVEC_ZERO, axis, axis, error);
}

static void lock_point(row_builder *builder)
{
    dmat world = m_diagonal(v_all(1));
    for (int i = 0; i < 3; i++) add_linear(builder, world.axis[i], false, v_at(builder->gap, i));
}

static void lock_rotation(row_builder *builder)
{
    dvec error = v_scale(builder->relative.v, 2 * d_sign(builder->relative.w));
    for (int i = 0; i < 3; i++) add_angular(builder, builder->axes.axis[i], v_at(error, i));
}

static void build_hinge(row_builder *builder)
{
    dquat relative = builder->relative;
    dvec axis = q_rotate(relative, (dvec){0, 1, 0});
    lock_point(builder);
    add_angular(builder, builder->axes.axis[0], axis.z);
    add_angular(builder, builder->axes.axis[2], -axis.x);
    add_angular(builder, builder->axes.axis[1], 0);
    double angle = 2 * kith_precise_atan2(relative.v.y, relative.w);
    builder->joint->travel =
        angle + FULL_TURN * floor((builder->joint->travel - angle) / FULL_TURN + 0.5);
}

// What a ball joint limits is its swing: the angle between the two frames' axes.
static void build_ball(row_builder *builder)
{
    dvec axis = q_rotate(builder->relative, (dvec){0, 1, 0});
    dvec across = {axis.z, 0, -axis.x};
    lock_point(builder);
    add_angular(builder, m_apply(&builder->axes, v_unit(across)), 0);
    builder->joint->travel = kith_precise_atan2(v_length(across), axis.y);
}

static void build_slider(row_builder *builder)
{
    const dvec *axes = builder->axes.axis;
    lock_rotation(builder);
    add_linear(builder, axes[0], true, v_dot(builder->gap, axes[0]));
    add_linear(builder, axes[2], true, v_dot(builder->gap, axes[2]));
    add_linear(builder, axes[1], true, 0);
    builder->joint->travel = v_dot(builder->gap, axes[1]);
}

static void build_distance(row_builder *builder)
{
    kith_joint_constraint *joint = builder->joint;
    joint->travel = v_length(builder->gap);
    joint->has_free_row =
        joint->limited || joint->spring_frequency > 0 || joint->motor_strength > 0;
    add_linear(builder, joint->travel > 1e-9 ? v_unit(builder->gap) : builder->axes.axis[1], false,
               joint->travel - joint->length);
}

void kith_update_joint(const kith_substep *step, kith_joint_constraint *joint)
{
    const kith_solver_body *a = &step->bodies[joint->a];
    const kith_solver_body *b = &step->bodies[joint->b];
    dquat rotation_a = q_mul(a->turn, joint->frame_a.rotation);
    row_builder builder = {
        .a = a,
        .b = b,
        .joint = joint,
        .arm_a = q_rotate(a->turn, v_sub(joint->frame_a.position, a->centre)),
        .arm_b = q_rotate(b->turn, v_sub(joint->frame_b.position, b->centre)),
        .relative = q_mul(q_inverse(rotation_a), q_mul(b->turn, joint->frame_b.rotation)),
        .axes = m_from(rotation_a),
    };
    dvec moved = v_sub(lanes_vector(step->motions[joint->b].shift),
                       lanes_vector(step->motions[joint->a].shift));
    builder.gap =
        v_add(v_sub(v_add(b->centre, builder.arm_b), v_add(a->centre, builder.arm_a)), moved);
    joint->arm_b = builder.arm_b;
    joint->has_free_row = joint->type != KITH_JOINT_FIXED;
    switch (joint->type) {
    case KITH_JOINT_FIXED:
        lock_point(&builder);
        lock_rotation(&builder);
        break;
    case KITH_JOINT_BALL: build_ball(&builder); break;
    case KITH_JOINT_HINGE: build_hinge(&builder); break;
    case KITH_JOINT_SLIDER: build_slider(&builder); break;
    case KITH_JOINT_DISTANCE: build_distance(&builder); break;
    }
    joint->lock_count = builder.count - joint->has_free_row;
}

static double row_speed(const kith_substep *step, const kith_joint_constraint *joint,
                        const kith_joint_row *row)
{
    const kith_motion *a = &step->motions[joint->a];
    const kith_motion *b = &step->motions[joint->b];
    return v_dot(row->linear, lanes_vector(b->velocity - a->velocity)) +
           v_dot(row->angular_b, lanes_vector(b->spin)) -
           v_dot(row->angular_a, lanes_vector(a->spin));
}

static void apply(const kith_substep *step, kith_joint_constraint *joint, const kith_joint_row *row,
                  double impulse)
{
    impulse = d_clamp(impulse, -1e20, 1e20);
    kith_motion *a = &step->motions[joint->a];
    kith_motion *b = &step->motions[joint->b];
    a->velocity -= lanes_from(v_scale(row->linear, impulse * step->bodies[joint->a].inverse_mass));
    b->velocity += lanes_from(v_scale(row->linear, impulse * step->bodies[joint->b].inverse_mass));
    a->spin -= lanes_from(v_scale(row->turn_a, impulse));
    b->spin += lanes_from(v_scale(row->turn_b, impulse));
    joint->impulse = v_add_scaled(joint->impulse, row->linear, impulse);
}

static double row_force(const kith_joint_constraint *joint, int row)
{
    const double *forces = joint->forces;
    if (row < joint->lock_count) return forces[row];
    return forces[KITH_JOINT_SPRING] + forces[KITH_JOINT_MOTOR] + forces[KITH_JOINT_LOWER] +
           forces[KITH_JOINT_UPPER];
}

static void apply_forces(const kith_substep *step, kith_joint_constraint *joint, double seconds)
{
    for (int i = 0; i < joint->lock_count + joint->has_free_row; i++)
        apply(step, joint, &joint->rows[i], row_force(joint, i) * seconds);
}

void kith_warm_start_joint(const kith_substep *step, kith_joint_constraint *joint)
{
    if (!joint->broken) apply_forces(step, joint, step->seconds);
}

// The impulse of the substep in which a joint breaks is undone, or a weak joint would stop a
// cannonball first.
void kith_check_joint_break(const kith_substep *step, kith_joint_constraint *joint, double seconds)
{
    if (joint->broken || joint->break_force == 0) return;
    for (int i = 0; i < joint->lock_count + joint->has_free_row; i++) {
        // A row turns b about its centre of mass, and what counts is the torque about the anchor.
        const kith_joint_row *row = &joint->rows[i];
        dvec couple = v_sub(row->angular_b, v_cross(joint->arm_b, row->linear));
        joint->angular_impulse =
            v_add_scaled(joint->angular_impulse, couple, row_force(joint, i) * step->seconds);
    }
    joint->strain = d_max(v_length(joint->impulse), v_length(joint->angular_impulse)) / seconds;
    joint->broken = joint->strain > joint->break_force;
    if (joint->broken) apply_forces(step, joint, -step->seconds);
}

// The target speed, softness and limits for one of a joint's forces.
typedef struct row_target {
    int force;
    double speed;
    kith_softness softness;
    double least, most;
} row_target;

static const kith_softness rigid = {0, 1, 0};

static void solve_row(const kith_substep *step, kith_joint_constraint *joint,
                      const kith_joint_row *row, row_target wanted)
{
    double *force = &joint->forces[wanted.force];
    double change = row->mass * wanted.softness.mass_scale *
                        (wanted.speed - row_speed(step, joint, row)) / step->seconds -
                    wanted.softness.impulse_scale * *force;
    double next = row->mass > 0 ? d_clamp(*force + change, wanted.least, wanted.most) : 0;
    apply(step, joint, row, (next - *force) * step->seconds);
    *force = next;
}

static row_target correct(int force, double error, kith_softness softness)
{
    return (row_target){
        force, d_clamp(-error * softness.bias_rate, -MAX_CORRECTION_SPEED, MAX_CORRECTION_SPEED),
        softness, -1e30, 1e30};
}

// `side` is 1 for the lower limit and -1 for the upper.
static void solve_limit(const kith_substep *step, kith_joint_constraint *joint, int side,
                        kith_softness softness)
{
    double error = joint->travel - (side > 0 ? joint->lower : joint->upper);
    row_target wanted = correct(side > 0 ? KITH_JOINT_LOWER : KITH_JOINT_UPPER, error, softness);
    if (error * side > 0) {
        wanted.speed = -error / step->seconds;
        wanted.softness = rigid;
    }
    *(side > 0 ? &wanted.least : &wanted.most) = 0;
    solve_row(step, joint, &joint->rows[joint->lock_count], wanted);
}

void kith_solve_joint(const kith_substep *step, kith_joint_constraint *joint, bool pushing)
{
    if (joint->broken) return;
    kith_softness softness = pushing ? step->joint : rigid;
    bool sprung = joint->spring_frequency > 0;
    kith_softness spring =
        sprung ? kith_make_softness(joint->spring_frequency, joint->spring_damping, step->seconds)
               : rigid;
    // A fixed joint has no free row, so its spring softens the whole of it.
    bool yields = sprung && !joint->has_free_row;
    for (int i = 0; i < joint->lock_count && (pushing || !yields); i++)
        solve_row(step, joint, &joint->rows[i],
                  correct(i, joint->rows[i].error, yields ? spring : softness));
    if (!joint->has_free_row) return;

    const kith_joint_row *row = &joint->rows[joint->lock_count];
    double stretch = joint->travel - joint->length - joint->spring_target;
    if (sprung && pushing)
        solve_row(
            step, joint, row,
            (row_target){KITH_JOINT_SPRING, -stretch * spring.bias_rate, spring, -1e30, 1e30});
    if (joint->motor_strength > 0)
        solve_row(step, joint, row,
                  (row_target){KITH_JOINT_MOTOR, joint->motor_speed, rigid, -joint->motor_strength,
                               joint->motor_strength});
    if (!joint->limited) return;
    if (joint->type != KITH_JOINT_BALL) solve_limit(step, joint, 1, softness);
    solve_limit(step, joint, -1, softness);
}
