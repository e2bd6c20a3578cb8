#include "physics/solver/constraints.h"

#include <string.h>

// A contact for which no colour is left has a vector to itself, after all the others.
enum { COLOURS = 64, OVERFLOW_COLOUR = COLOURS };

typedef struct workspace {
    kith_motion *motions; // there is a spare one before the first
    kith_contact_vector *vectors;
    kith_contact_constraint **lanes; // each vector's contacts
} workspace;

static size_t workspace_size(const kith_solver_group *group)
{
    return sizeof(lanes) + (size_t)(group->bodies.count + 1) * sizeof(kith_motion) +
           (size_t)group->vector_count *
               (sizeof(kith_contact_vector) + KITH_LANES * sizeof(void *));
}

static workspace divide_memory(const kith_solver_group *group)
{
    char *start = group->memory.items + (-(uintptr_t)group->memory.items & (sizeof(lanes) - 1));
    workspace space = {.motions = (kith_motion *)(void *)start + 1};
    space.vectors = (void *)(space.motions + group->bodies.count);
    space.lanes = (void *)(space.vectors + group->vector_count);
    return space;
}

static int choose_colour(kith_solver_group *group, const kith_contact_constraint *contact)
{
    uint64_t *used = group->colours_of_body.items;
    uint64_t taken = used[contact->a] | used[contact->b];
    if (taken == UINT64_MAX) return OVERFLOW_COLOUR;
    // Contacts with static bodies are solved last, so that a load does not press a body through
    // one.
    bool against_fixed = group->bodies.items[contact->a].inverse_mass == 0;
    int colour = against_fixed ? COLOURS - 1 - __builtin_clzll(~taken) : __builtin_ctzll(~taken);
    if (!against_fixed) used[contact->a] |= (uint64_t)1 << colour;
    used[contact->b] |= (uint64_t)1 << colour;
    return colour;
}

bool kith_colour_group(const kith_allocator *allocator, kith_solver_group *group)
{
    int count = group->contacts.count;
    if (!KITH_RESERVE(allocator, &group->colours_of_body, group->bodies.count) ||
        !KITH_RESERVE(allocator, &group->places, count))
        return false;
    memset(group->colours_of_body.items, 0, (size_t)group->bodies.count * sizeof(uint64_t));
    int next[COLOURS + 1] = {0};
    int *places = group->places.items;
    for (int i = 0; i < count; i++) {
        KITH_ASSERT(group->bodies.items[group->contacts.items[i]->b].inverse_mass > 0);
        places[i] = choose_colour(group, group->contacts.items[i]);
        next[places[i]] += places[i] == OVERFLOW_COLOUR ? KITH_LANES : 1;
    }
    group->vector_count = 0;
    for (int colour = 0; colour <= COLOURS; colour++) {
        int vectors = (next[colour] + KITH_LANES - 1) / KITH_LANES;
        next[colour] = group->vector_count * KITH_LANES;
        group->vector_count += vectors;
    }
    for (int i = 0; i < count; i++) {
        int colour = places[i];
        places[i] = next[colour];
        next[colour] += colour == OVERFLOW_COLOUR ? KITH_LANES : 1;
    }
    size_t size = workspace_size(group);
    return size < INT32_MAX / 2 && KITH_RESERVE(allocator, &group->memory, (int)size);
}

static lanes limited(lanes v, float limit)
{
    lanes squares = v * v;
    float square = squares[0] + squares[1] + squares[2];
    if (square <= limit * limit) return v;
    return square < INFINITY ? v * (limit / sqrtf(square)) : (lanes){0, 0, 0, 0};
}

static void accelerate(const kith_solver_group *group, const kith_substep *step)
{
    for (int i = 1; i < group->bodies.count; i++) {
        const kith_solver_body *body = &group->bodies.items[i];
        step->motions[i].velocity += lanes_from(body->acceleration) * (float)step->seconds;
        step->motions[i].spin += lanes_from(body->angular_acceleration) * (float)step->seconds;
    }
}

static void advance(kith_solver_group *group, const kith_substep *step)
{
    for (int i = 1; i < group->bodies.count; i++) {
        kith_motion *motion = &step->motions[i];
        kith_solver_body *body = &group->bodies.items[i];
        motion->velocity = limited(motion->velocity, (float)KITH_MAX_SPEED);
        motion->spin = limited(motion->spin, (float)KITH_MAX_SPIN);
        motion->shift += motion->velocity * (float)step->seconds;
        motion->sweep += motion->spin * (float)step->seconds;
        body->turn = q_turned(body->turn, v_scale(lanes_vector(motion->spin), step->seconds));
    }
}

static void take_substep(kith_solver_group *group, const kith_substep *step,
                         kith_contact_vector *vectors)
{
    kith_joint_constraint **joints = group->joints.items;
    accelerate(group, step);
    for (int i = 0; i < group->joints.count; i++) kith_warm_start_joint(step, joints[i]);
    kith_warm_start_contacts(step, vectors, group->vector_count);
    for (int i = 0; i < group->joints.count; i++) kith_solve_joint(step, joints[i], true);
    kith_push_contacts(step, vectors, group->vector_count);
    advance(group, step);
    for (int i = 0; i < group->joints.count; i++) {
        kith_update_joint(step, joints[i]);
        kith_solve_joint(step, joints[i], false);
        kith_check_joint_break(step, joints[i], group->seconds);
    }
    kith_relax_contacts(step, vectors, group->vector_count);
}

// Adding zero turns minus zero into zero, since its sign may depend on a body's neighbours in a
// vector.
static dvec result_of(lanes v)
{
    return lanes_vector(v + 0.0F);
}

void kith_solve_group(kith_solver_group *group)
{
    workspace space = divide_memory(group);
    // The constraints are as stiff as the substep allows.
    double seconds = group->seconds / group->substeps;
    kith_substep step = {group->bodies.items, space.motions, seconds,
                         kith_make_softness(0.25 / seconds, 5, seconds),
                         kith_make_softness(0.25 / seconds, 2, seconds)};
    for (int i = 0; i < group->bodies.count; i++) {
        kith_solver_body *body = &group->bodies.items[i];
        space.motions[i] =
            (kith_motion){.velocity = lanes_from(body->velocity), .spin = lanes_from(body->spin)};
        body->turn = DQUAT_IDENTITY;
    }
    for (int i = 0; i < group->vector_count * KITH_LANES; i++) space.lanes[i] = NULL;
    for (int i = 0; i < group->contacts.count; i++)
        space.lanes[group->places.items[i]] = group->contacts.items[i];
    for (int i = 0; i < group->vector_count; i++)
        kith_prepare_contacts(&step, &space.vectors[i], &space.lanes[i * KITH_LANES]);
    for (int i = 0; i < group->joints.count; i++) {
        group->joints.items[i]->impulse = group->joints.items[i]->angular_impulse = DVEC_ZERO;
        group->joints.items[i]->broken = false;
        kith_update_joint(&step, group->joints.items[i]);
    }

    for (int i = 0; i < group->substeps; i++) take_substep(group, &step, space.vectors);

    // Restitution would spoil the next step's warm start, so it is applied after the forces are
    // stored.
    for (int i = 0; i < group->vector_count; i++)
        kith_finish_contacts(&step, &space.vectors[i], &space.lanes[i * KITH_LANES]);
    kith_apply_restitution(&step, space.vectors, group->vector_count);
    for (int i = 1; i < group->bodies.count; i++) {
        kith_solver_body *body = &group->bodies.items[i];
        body->velocity = result_of(limited(space.motions[i].velocity, (float)KITH_MAX_SPEED));
        body->spin = result_of(limited(space.motions[i].spin, (float)KITH_MAX_SPIN));
        body->shift = result_of(space.motions[i].shift);
    }
}

void kith_free_group(const kith_allocator *allocator, kith_solver_group *group)
{
    void *const blocks[] = {group->bodies.items,         (void *)group->contacts.items,
                            (void *)group->joints.items, group->colours_of_body.items,
                            group->places.items,         group->memory.items};
    for (int i = 0; i < KITH_COUNT_OF(blocks); i++) kith_free(allocator, blocks[i]);
    *group = (kith_solver_group){0};
}
