// Contacts, four at a time. Every lane does the same arithmetic as it would alone.
#include "physics/solver/constraints.h"

#include <string.h>

// In metres a second: the greatest speed at which overlaps are pushed apart, and the restitution
// threshold.
#define MAX_PUSH_SPEED 3.0F
#define RESTITUTION_THRESHOLD 1.0F

// The points of a face that lands flat share the impact evenly only after a few iterations.
enum { IMPACT_ROUNDS = 6 };

#define IN_LINE __attribute__((always_inline)) static inline

typedef int32_t lane_mask __attribute__((vector_size(sizeof(lanes))));

IN_LINE lanes splat(float value)
{
    return (lanes){value, value, value, value};
}
IN_LINE lanes choose(lane_mask mask, lanes yes, lanes no)
{
    return (lanes)((mask & (lane_mask)yes) | (~mask & (lane_mask)no));
}
IN_LINE lanes lanes_max(lanes a, lanes b)
{
    return choose(a > b, a, b);
}
IN_LINE lanes lanes_min(lanes a, lanes b)
{
    return choose(a < b, a, b);
}
IN_LINE lanes root(lanes v)
{
    return (lanes){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])};
}
IN_LINE lanes inverse_or_zero(lanes v)
{
    return choose(v > 1e-30F, 1 / lanes_max(v, splat(1e-30F)), splat(0));
}
IN_LINE lanes dot(lanes3 a, lanes3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
IN_LINE lanes3 subtract(lanes3 a, lanes3 b)
{
    return (lanes3){a.x - b.x, a.y - b.y, a.z - b.z};
}
IN_LINE lanes3 add_scaled(lanes3 a, lanes3 b, lanes factor)
{
    return (lanes3){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}
IN_LINE lanes3 cross(lanes3 a, lanes3 b)
{
    return (lanes3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

IN_LINE void set_lane(lanes3 *to, int lane, dvec v)
{
    to->x[lane] = (float)v.x;
    to->y[lane] = (float)v.y;
    to->z[lane] = (float)v.z;
}

IN_LINE lanes3 transpose(lanes a, lanes b, lanes c, lanes d)
{
    lanes low_ab = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    lanes low_cd = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    lanes high_ab = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    lanes high_cd = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    return (lanes3){__builtin_shufflevector(low_ab, low_cd, 0, 1, 4, 5),
                    __builtin_shufflevector(low_ab, low_cd, 2, 3, 6, 7),
                    __builtin_shufflevector(high_ab, high_cd, 0, 1, 4, 5)};
}

IN_LINE void untranspose(lanes3 v, lanes *a, lanes *b, lanes *c, lanes *d)
{
    lanes low_xy = __builtin_shufflevector(v.x, v.y, 0, 4, 1, 5);
    lanes high_xy = __builtin_shufflevector(v.x, v.y, 2, 6, 3, 7);
    lanes low_z = __builtin_shufflevector(v.z, splat(0), 0, 4, 1, 5);
    lanes high_z = __builtin_shufflevector(v.z, splat(0), 2, 6, 3, 7);
    *a = __builtin_shufflevector(low_xy, low_z, 0, 1, 4, 5);
    *b = __builtin_shufflevector(low_xy, low_z, 2, 3, 6, 7);
    *c = __builtin_shufflevector(high_xy, high_z, 0, 1, 4, 5);
    *d = __builtin_shufflevector(high_xy, high_z, 2, 3, 6, 7);
}

#define GATHER(motions, at, member)                                                                \
    transpose((motions)[(at)[0]].member, (motions)[(at)[1]].member, (motions)[(at)[2]].member,     \
              (motions)[(at)[3]].member)
#define SCATTER(motions, at, member, value)                                                        \
    untranspose(value, &(motions)[(at)[0]].member, &(motions)[(at)[1]].member,                     \
                &(motions)[(at)[2]].member, &(motions)[(at)[3]].member)

typedef struct pair_motion {
    lanes3 velocity_a, velocity_b, spin_a, spin_b;
} pair_motion;

IN_LINE pair_motion gather(const kith_motion *motions, const kith_contact_vector *c)
{
    return (pair_motion){GATHER(motions, c->a, velocity), GATHER(motions, c->b, velocity),
                         GATHER(motions, c->a, spin), GATHER(motions, c->b, spin)};
}

// Static and kinematic bodies are shared between lanes and islands, so their results go to a spare
// motion at index -1.
IN_LINE void scatter(kith_motion *motions, const kith_contact_vector *c, const pair_motion *pair)
{
    int a[KITH_LANES], b[KITH_LANES];
    lane_mask fixed_a = c->inverse_mass_a == 0;
    lane_mask fixed_b = c->inverse_mass_b == 0;
    for (int i = 0; i < KITH_LANES; i++) {
        a[i] = c->a[i] | fixed_a[i];
        b[i] = c->b[i] | fixed_b[i];
    }
    SCATTER(motions, a, velocity, pair->velocity_a);
    SCATTER(motions, a, spin, pair->spin_a);
    SCATTER(motions, b, velocity, pair->velocity_b);
    SCATTER(motions, b, spin, pair->spin_b);
}

IN_LINE lanes turning_speed(const pair_motion *pair, const kith_contact_row *row)
{
    return dot(pair->spin_b, row->arm_b) - dot(pair->spin_a, row->arm_a);
}

IN_LINE void apply_angular(pair_motion *pair, const kith_contact_row *row, lanes impulse)
{
    pair->spin_a = add_scaled(pair->spin_a, row->turn_a, -impulse);
    pair->spin_b = add_scaled(pair->spin_b, row->turn_b, impulse);
}

IN_LINE void apply_linear(pair_motion *pair, const kith_contact_vector *c, lanes3 direction,
                          lanes impulse)
{
    pair->velocity_a = add_scaled(pair->velocity_a, direction, -impulse * c->inverse_mass_a);
    pair->velocity_b = add_scaled(pair->velocity_b, direction, impulse * c->inverse_mass_b);
}

// What only kith_prepare_contacts needs.
typedef struct contact_inputs {
    lanes3 inertia_a[3], inertia_b[3];
    lanes3 from_a[KITH_MANIFOLD_POINTS], from_b[KITH_MANIFOLD_POINTS];
    lanes present[KITH_MANIFOLD_POINTS], weights[KITH_MANIFOLD_POINTS];
    lanes3 friction;
} contact_inputs;

static void load_lane(const kith_substep *step, kith_contact_vector *c, int lane,
                      const kith_contact_constraint *contact, contact_inputs *inputs)
{
    const kith_manifold *manifold = &contact->manifold;
    const kith_solver_body *a = &step->bodies[c->a[lane] = contact->a];
    const kith_solver_body *b = &step->bodies[c->b[lane] = contact->b];
    float seconds = (float)step->seconds;
    c->inverse_mass_a[lane] = (float)a->inverse_mass;
    c->inverse_mass_b[lane] = (float)b->inverse_mass;
    c->friction[lane] = contact->friction;
    c->restitution[lane] = contact->restitution;
    c->bounces |= contact->restitution > 0;
    if (manifold->count > c->point_count) c->point_count = manifold->count;
    set_lane(&c->normal, lane, manifold->normal);
    set_lane(&c->tangents[0], lane, v_perpendicular(manifold->normal));
    for (int i = 0; i < 3; i++) {
        set_lane(&inputs->inertia_a[i], lane, a->inverse_inertia.axis[i]);
        set_lane(&inputs->inertia_b[i], lane, b->inverse_inertia.axis[i]);
    }
    // Friction acts at the points that touch, and not at the speculative ones.
    double least = d_max(kith_least_separation(manifold), 0);
    double led = v_dot(manifold->lead, manifold->normal);
    for (int i = 0; i < manifold->count; i++) {
        const kith_manifold_point *point = &manifold->points[i];
        dvec on_a = v_add_scaled(v_add(point->position, manifold->lead), manifold->normal,
                                 -d_max(point->separation + led, 0));
        set_lane(&inputs->from_a[i], lane, contact->a ? v_sub(on_a, a->centre) : DVEC_ZERO);
        set_lane(&inputs->from_b[i], lane, v_sub(point->position, b->centre));
        inputs->present[i][lane] = 1;
        inputs->weights[i][lane] = (float)d_clamp(1 - (point->separation - least) / 4e-3, 0, 1);
        c->points[i].first_separation[lane] = (float)point->separation;
        c->points[i].row.impulse[lane] = contact->forces.normal[i] * seconds;
    }
    set_lane(&inputs->friction, lane, v_scale(v_from(contact->forces.friction), seconds));
    c->twisting.impulse[lane] = contact->forces.twist * seconds;
}

// Returns the angular part of the row's inverse effective mass.
IN_LINE lanes set_arms(kith_contact_row *row, const contact_inputs *inputs, lanes3 arm_a,
                       lanes3 arm_b)
{
    const lanes3 *a = inputs->inertia_a;
    const lanes3 *b = inputs->inertia_b;
    row->arm_a = arm_a;
    row->arm_b = arm_b;
    row->turn_a = (lanes3){dot(a[0], arm_a), dot(a[1], arm_a), dot(a[2], arm_a)};
    row->turn_b = (lanes3){dot(b[0], arm_b), dot(b[1], arm_b), dot(b[2], arm_b)};
    return dot(arm_a, row->turn_a) + dot(arm_b, row->turn_b);
}

void kith_prepare_contacts(const kith_substep *step, kith_contact_vector *vector,
                           kith_contact_constraint *const *contacts)
{
    kith_contact_vector *c = vector;
    contact_inputs inputs;
    memset(c, 0, sizeof *c);
    memset(&inputs, 0, sizeof inputs);
    for (int lane = 0; lane < KITH_LANES; lane++)
        if (contacts[lane]) load_lane(step, c, lane, contacts[lane], &inputs);
    c->tangents[1] = cross(c->normal, c->tangents[0]);

    const lanes *weights = inputs.weights;
    lanes share = inverse_or_zero(weights[0] + weights[1] + weights[2] + weights[3]);
    lanes3 centre_a = {splat(0), splat(0), splat(0)};
    lanes3 centre_b = centre_a;
    for (int i = 0; i < KITH_MANIFOLD_POINTS; i++) {
        centre_a = add_scaled(centre_a, inputs.from_a[i], weights[i] * share);
        centre_b = add_scaled(centre_b, inputs.from_b[i], weights[i] * share);
    }
    pair_motion pair = gather(step->motions, c);
    lanes linear = c->inverse_mass_a + c->inverse_mass_b;
    lanes closing = dot(subtract(pair.velocity_b, pair.velocity_a), c->normal);
    for (int i = 0; i < KITH_MANIFOLD_POINTS; i++) {
        kith_normal_row *point = &c->points[i];
        lanes angular = set_arms(&point->row, &inputs, cross(inputs.from_a[i], c->normal),
                                 cross(inputs.from_b[i], c->normal));
        lanes3 lever = cross(subtract(inputs.from_b[i], centre_b), c->normal);
        point->mass = inputs.present[i] * inverse_or_zero(linear + angular);
        point->separation = point->first_separation;
        point->first_speed = closing + turning_speed(&pair, &point->row);
        point->lever = root(dot(lever, lever));
        c->impact = choose(point->first_speed < -RESTITUTION_THRESHOLD,
                           inputs.present[i] + c->impact, c->impact);
    }
    c->impact = lanes_min(c->impact, inputs.present[1]);
    c->has_impact = c->impact[0] + c->impact[1] + c->impact[2] + c->impact[3] > 0;
    // One mass for both tangents keeps a sliding body's friction exactly against its motion.
    lanes angular[2];
    for (int i = 0; i < 2; i++) {
        angular[i] = set_arms(&c->sliding[i], &inputs, cross(centre_a, c->tangents[i]),
                              cross(centre_b, c->tangents[i]));
        c->sliding[i].impulse = dot(inputs.friction, c->tangents[i]);
    }
    c->sliding_mass = inverse_or_zero(linear + lanes_max(angular[0], angular[1]));
    c->twisting_mass = inverse_or_zero(set_arms(&c->twisting, &inputs, c->normal, c->normal));
}

// A lane that lacks a point, or a bounce, adds zero for it. At most that changes the sign of a
// zero, which no later step depends on and no result keeps.

void kith_warm_start_contacts(const kith_substep *step, const kith_contact_vector *vectors,
                              int count)
{
    for (const kith_contact_vector *c = vectors; c < vectors + count; c++) {
        pair_motion pair = gather(step->motions, c);
        lanes total = splat(0);
        for (int i = 0; i < c->point_count; i++) {
            total += c->points[i].row.impulse;
            apply_angular(&pair, &c->points[i].row, c->points[i].row.impulse);
        }
        apply_linear(&pair, c, c->normal, total);
        for (int i = 0; i < 2; i++) {
            apply_linear(&pair, c, c->tangents[i], c->sliding[i].impulse);
            apply_angular(&pair, &c->sliding[i], c->sliding[i].impulse);
        }
        apply_angular(&pair, &c->twisting, c->twisting.impulse);
        scatter(step->motions, c, &pair);
    }
}

IN_LINE void solve_friction(kith_contact_vector *c, pair_motion *pair)
{
    lanes load = splat(0);
    lanes leverage = splat(0);
    for (int i = 0; i < c->point_count; i++) {
        load += c->points[i].row.impulse;
        leverage += c->points[i].row.impulse * c->points[i].lever;
    }
    lanes most = c->friction * leverage;
    lanes twist = c->twisting.impulse - c->twisting_mass * turning_speed(pair, &c->twisting);
    twist = lanes_max(lanes_min(twist, most), -most);
    apply_angular(pair, &c->twisting, twist - c->twisting.impulse);
    c->twisting.impulse = twist;

    lanes3 relative = subtract(pair->velocity_b, pair->velocity_a);
    lanes wanted[2];
    for (int i = 0; i < 2; i++)
        wanted[i] = c->sliding[i].impulse - c->sliding_mass * (dot(relative, c->tangents[i]) +
                                                               turning_speed(pair, &c->sliding[i]));
    lanes size = root(wanted[0] * wanted[0] + wanted[1] * wanted[1]);
    lanes scale = lanes_min(c->friction * load / lanes_max(size, splat(1e-20F)), splat(1));
    for (int i = 0; i < 2; i++) {
        lanes change = wanted[i] * scale - c->sliding[i].impulse;
        c->sliding[i].impulse = wanted[i] * scale;
        apply_linear(pair, c, c->tangents[i], change);
        apply_angular(pair, &c->sliding[i], change);
    }
}

// Adds `change` to a point's accumulated impulse, clamped at zero, and returns what was added.
IN_LINE lanes add_normal_impulse(kith_normal_row *point, pair_motion *pair, lanes change)
{
    lanes impulse = lanes_max(point->row.impulse + change, splat(0));
    change = impulse - point->row.impulse;
    point->row.impulse = impulse;
    point->peak = lanes_max(point->peak, impulse);
    apply_angular(pair, &point->row, change);
    return change;
}

// `part` is one in the lanes to solve, and zero in the others.
IN_LINE void solve_normals(const kith_substep *step, kith_contact_vector *c, pair_motion *pair,
                           bool pushing, lanes part)
{
    lanes linear = c->inverse_mass_a + c->inverse_mass_b;
    lanes closing = dot(subtract(pair->velocity_b, pair->velocity_a), c->normal);
    lanes total = splat(0);
    float rate = (float)(1 / step->seconds);
    for (int i = 0; i < c->point_count; i++) {
        kith_normal_row *point = &c->points[i];
        lanes speed = closing + total * linear + turning_speed(pair, &point->row);
        // A speculative point may close its gap within the substep, and no more.
        lanes change = -point->mass * (speed + lanes_max(point->separation, splat(0)) * rate);
        if (pushing) {
            lanes bias = lanes_max(point->separation * (float)step->contact.bias_rate,
                                   splat(-MAX_PUSH_SPEED));
            lanes soft = -point->mass * (float)step->contact.mass_scale * (speed + bias) -
                         (float)step->contact.impulse_scale * point->row.impulse;
            change = choose(point->separation > 0, change, soft);
        }
        total += add_normal_impulse(point, pair, change * part);
    }
    apply_linear(pair, c, c->normal, total);
}

void kith_push_contacts(const kith_substep *step, kith_contact_vector *vectors, int count)
{
    for (kith_contact_vector *c = vectors; c < vectors + count; c++) {
        pair_motion pair = gather(step->motions, c);
        solve_normals(step, c, &pair, true, splat(1));
        for (int i = 1; c->has_impact && i < IMPACT_ROUNDS; i++)
            solve_normals(step, c, &pair, true, c->impact);
        scatter(step->motions, c, &pair);
    }
}

void kith_relax_contacts(const kith_substep *step, kith_contact_vector *vectors, int count)
{
    kith_motion *motions = step->motions;
    for (kith_contact_vector *c = vectors; c < vectors + count; c++) {
        // The separation is linearised in the rotation, which is exact for a rolling ball and close
        // otherwise.
        pair_motion moved = {GATHER(motions, c->a, shift), GATHER(motions, c->b, shift),
                             GATHER(motions, c->a, sweep), GATHER(motions, c->b, sweep)};
        lanes parted = dot(subtract(moved.velocity_b, moved.velocity_a), c->normal);
        for (int i = 0; i < c->point_count; i++)
            c->points[i].separation =
                c->points[i].first_separation + parted + turning_speed(&moved, &c->points[i].row);

        pair_motion pair = gather(motions, c);
        solve_normals(step, c, &pair, false, splat(1));
        for (int i = 1; c->has_impact && i < IMPACT_ROUNDS; i++)
            solve_normals(step, c, &pair, false, c->impact);
        solve_friction(c, &pair);
        scatter(motions, c, &pair);
    }
}

void kith_apply_restitution(const kith_substep *step, kith_contact_vector *vectors, int count)
{
    for (kith_contact_vector *c = vectors; c < vectors + count; c++) {
        if (!c->bounces) continue;
        pair_motion pair = gather(step->motions, c);
        for (int i = 0; i < IMPACT_ROUNDS * c->point_count; i++) {
            kith_normal_row *point = &c->points[i % c->point_count];
            lanes speed = dot(subtract(pair.velocity_b, pair.velocity_a), c->normal) +
                          turning_speed(&pair, &point->row);
            lane_mask hit = (c->restitution > 0) & (point->first_speed < -RESTITUTION_THRESHOLD) &
                            (point->peak > 0);
            lanes change = -point->mass * (speed + c->restitution * point->first_speed);
            apply_linear(&pair, c, c->normal,
                         add_normal_impulse(point, &pair, choose(hit, change, splat(0))));
        }
        scatter(step->motions, c, &pair);
    }
}

// Never minus zero, and never a number that a save would refuse.
static float as_force(float impulse, float rate)
{
    float force = impulse * rate;
    return fabsf(force) < 1e30F ? force + 0 : 0;
}

void kith_finish_contacts(const kith_substep *step, const kith_contact_vector *vector,
                          kith_contact_constraint *const *contacts)
{
    const kith_contact_vector *c = vector;
    float rate = (float)(1 / step->seconds);
    lanes3 friction = {splat(0), splat(0), splat(0)};
    for (int i = 0; i < 2; i++)
        friction = add_scaled(friction, c->tangents[i], c->sliding[i].impulse);
    for (int lane = 0; lane < KITH_LANES; lane++) {
        kith_contact_constraint *contact = contacts[lane];
        if (!contact) continue;
        contact->pushed = false;
        for (int i = 0; i < KITH_MANIFOLD_POINTS; i++) {
            contact->forces.normal[i] = as_force(c->points[i].row.impulse[lane], rate);
            contact->pushed |= c->points[i].peak[lane] > 0;
        }
        contact->forces.friction =
            (kith_vec3){as_force(friction.x[lane], rate), as_force(friction.y[lane], rate),
                        as_force(friction.z[lane], rate)};
        contact->forces.twist = as_force(c->twisting.impulse[lane], rate);
    }
}
