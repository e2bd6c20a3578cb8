// Where entities' colliders were in recent steps, for lag compensation.
#include "physics/world.h"

enum { LONGEST_HISTORY = 1000 };

void kith_forget_history(kith_physics *physics)
{
    for (int i = 0; i < physics->objects.count; i++) {
        kith_free(physics->allocator, physics->objects.items[i]->past);
        physics->objects.items[i]->past = NULL;
    }
    physics->history_from = INT64_MAX;
}

kith_status kith_keep_collider_history(kith_sim *sim, int steps)
{
    kith_physics *physics = kith_physics_of(sim);
    if (!physics) return KITH_MISUSE(sim, "kith_keep_collider_history needs kith_add_physics");
    if (steps < 0 || steps > LONGEST_HISTORY)
        return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_VALUE, NULL,
                         "the history of colliders may be from 0 to %d steps", LONGEST_HISTORY);
    kith_forget_history(physics);
    physics->history_length = steps ? steps + 1 : 0;
    return KITH_OK;
}

static void record(kith_physics *physics, kith_object *object)
{
    int64_t step = physics->history_step;
    if (!object->past || object->past_to < step - 1 || object->past_from > step)
        object->past_from = step;
    object->past_to = step - 1;
    if (!object->past)
        object->past = kith_resize(physics->allocator, NULL,
                                   (size_t)physics->history_length * sizeof *object->past);
    physics->failed |= !object->past;
    if (!object->past || !object->in_world) return;
    object->past[step % physics->history_length] = object->pose;
    object->past_to = step;
}

void kith_record_history(kith_physics *physics)
{
    if (physics->history_length == 0) return;
    int64_t step = physics->history_step = kith_step_count(physics->sim);
    if (physics->history_from > step) physics->history_from = step;
    if (physics->history_from <= step - physics->history_length)
        physics->history_from = step - physics->history_length + 1;
    for (int i = 0; i < physics->objects.count; i++)
        if (physics->objects.items[i]->entity) record(physics, physics->objects.items[i]);
}

bool kith_past_pose(const kith_physics *physics, const kith_object *object, double steps_ago,
                    dpose *pose)
{
    *pose = object->pose;
    if (physics->history_from > physics->history_step) return true;
    double back = d_min(steps_ago, (double)(physics->history_step - physics->history_from));
    int64_t later = physics->history_step - (int64_t)back;
    double fraction = back - floor(back);
    if (!object->past || later < object->past_from || later > object->past_to) return false;
    *pose = object->past[later % physics->history_length];
    if (fraction == 0 || later == object->past_from) return true;
    const dpose *earlier = &object->past[(later - 1) % physics->history_length];
    dquat a = pose->rotation, b = earlier->rotation;
    double side = d_sign(v_dot(a.v, b.v) + a.w * b.w);
    pose->position = v_lerp(pose->position, earlier->position, fraction);
    pose->rotation = q_unit(
        (dquat){v_lerp(a.v, v_scale(b.v, side), fraction), a.w + (b.w * side - a.w) * fraction});
    return true;
}
