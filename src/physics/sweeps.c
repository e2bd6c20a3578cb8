// What is found along the paths that things took in this step: walls that were passed, and
// triggers.
#include "physics/world.h"

static dvec moved_by(const kith_object *object)
{
    if (kith_is_awake(object) || object->role == KITH_ROLE_CHARACTER)
        return v_sub(object->pose.position, object->before.position);
    return DVEC_ZERO;
}

typedef struct path {
    kith_physics *physics;
    const kith_collider *collider;
    kith_solid core; // where it began
    dvec motion;
    dbox box;
} path;

static void test_obstacle(void *user, int item)
{
    const path *way = user;
    const kith_collider *other = way->physics->colliders.items[item];
    kith_object *own = way->collider->object;
    const kith_object *theirs = other->object;
    bool under_way = kith_is_awake(theirs) || (theirs->moved && !theirs->mover);
    if (!boxes_touch(under_way ? &other->reach : &other->box, &way->box) ||
        !kith_may_meet(own, theirs) || theirs->role == KITH_ROLE_CHARACTER ||
        kith_are_joined(way->physics, own->mover, theirs) ||
        (theirs->mover && way->collider->mass.inner == 0))
        return;
    // Seen from the other as it now stands: a moving body has arrived, and a platform has yet to.
    kith_solid core = way->core;
    core.origin = v_add(core.origin, moved_by(theirs));
    kith_cast cast = kith_plain_cast(
        v_sub(way->motion, theirs->mover || !theirs->moved ? moved_by(theirs) : theirs->travel));
    kith_cast_hit hit;
    if (kith_cast_solid(&other->solid, &core, &cast, &hit) && hit.fraction > 0)
        own->mover->stop = d_min(own->mover->stop, hit.fraction);
}

// Contacts stop a body that was already heading for a wall. This stops one that the step itself
// threw, by sweeping a sphere well inside it, which nothing that it slides along can reach.
static void sweep_core(kith_physics *physics, const kith_collider *collider)
{
    const kith_object *part = collider->object;
    double radius = d_max(0.5 * collider->mass.inner, 1e-4);
    dvec centre = pose_apply(&collider->local, collider->mass.centre);
    dvec start = pose_apply(&part->before, centre);
    dvec motion = v_sub(pose_apply(&part->pose, centre), start);
    if (v_square(motion) < radius * radius) return;
    path way = {physics, collider, kith_primitive_solid(KITH_SOLID_SPHERE, v_all(2 * radius)),
                motion, box_swept(box_around(start, v_all(radius)), motion)};
    way.core.origin = start;
    kith_bvh_query(&physics->tree, box_narrow(way.box), test_obstacle, &way);
}

void kith_stop_tunnelling(kith_physics *physics)
{
    for (int i = 0; i < physics->awake.count; i++)
        for (const kith_object *part = physics->awake.items[i]->thrown ? physics->awake.items[i]
                                                                       : NULL;
             part; part = part->next_part)
            for (const kith_collider *collider = part->colliders; collider && !part->makeup.trigger;
                 collider = collider->next)
                sweep_core(physics, collider);
    for (int i = 0; i < physics->awake.count; i++) {
        kith_object *body = physics->awake.items[i];
        if (!body->thrown || body->stop == 1) continue;
        dvec centre =
            v_lerp(pose_apply(&body->before, body->local_centre), body->centre, body->stop);
        kith_pose_body(body, &(dpose){v_add(body->pose.position, v_sub(centre, body->centre)),
                                      body->pose.rotation});
    }
}

typedef struct overlap_search {
    kith_physics *physics;
    const kith_collider *collider; // of an entity that is in motion
} overlap_search;

static bool passes_through(const kith_collider *trigger, const kith_collider *visitor)
{
    dvec motion = v_sub(moved_by(visitor->object), moved_by(trigger->object));
    dbox passed = box_swept(visitor->box, v_neg(motion));
    if (!boxes_touch(&passed, &trigger->box)) return false;
    kith_gap gap;
    if (kith_nearest_gap(&trigger->solid, &visitor->solid, 0, &gap)) return true;
    if (trigger->solid.kind == KITH_SOLID_MESH &&
        kith_mesh_holds(&trigger->solid, box_centre(visitor->box)))
        return true;
    if (v_is_zero(motion)) return false;
    // One that has only just left is out.
    kith_solid start = visitor->solid;
    start.origin = v_sub(start.origin, motion);
    kith_cast cast = kith_plain_cast(motion);
    kith_cast_hit hit;
    return kith_cast_solid(&trigger->solid, &start, &cast, &hit) && hit.fraction > 0;
}

// Where both are in motion, it is the trigger that finds the pair. The level's scenery sets off no
// trigger, unless it is part of a body.
static void test_overlap(void *user, int item)
{
    const overlap_search *search = user;
    kith_physics *physics = search->physics;
    const kith_collider *found = physics->colliders.items[item];
    bool found_trigger = found->object->makeup.trigger;
    const kith_object *keeper = kith_object_of(physics, found->object->entity);
    if (!keeper || !kith_may_meet(search->collider->object, found->object) ||
        (found_trigger && kith_entity_active(physics, keeper)))
        return;
    const kith_collider *trigger = found_trigger ? found : search->collider;
    const kith_collider *visitor = found_trigger ? search->collider : found;
    if (passes_through(trigger, visitor))
        kith_note_overlap(physics, trigger->object, visitor->object);
}

void kith_find_overlaps(kith_physics *physics)
{
    for (int i = 0; physics->trigger_tree.root && i < physics->active.count; i++) {
        const kith_object *object = physics->active.items[i];
        const kith_object *keeper = kith_object_of(physics, object->entity);
        if (!object->solid_now || !keeper || !kith_entity_active(physics, keeper)) continue;
        for (const kith_collider *collider = object->colliders; collider; collider = collider->next)
            kith_bvh_query(object->makeup.trigger ? &physics->tree : &physics->trigger_tree,
                           box_narrow(box_swept(collider->box, v_neg(moved_by(object)))),
                           test_overlap, &(overlap_search){physics, collider});
    }
}
