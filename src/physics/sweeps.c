// Continuous collision: sweeps along the paths that objects took in this step, to find the walls
// and the triggers that they passed through.
#include "physics/world.h"

static dvec moved_by(const kith_object *object)
{
    if (kith_is_awake(object) || object->role == KITH_ROLE_CHARACTER)
        return v_sub(object->pose.position, object->before.position);
    return DVEC_ZERO;
}

typedef struct path {
    kith_physics *physics;
    bool among_movers; // or else among what stands still
    const kith_collider *collider;
    kith_solid core; // where it began
    dvec motion;
    dbox box;

    const kith_collider *obstacle; // the first so far, or null
    double fraction;
    dvec setback;
} path;

// Once the core has been stopped at a wall, a smaller one keeps the centre from going through. The
// centre of a ring is outside its shape, and is not stopped.
static bool cast_core(const path *way, const kith_solid *other, kith_solid core, dvec motion,
                      kith_cast_hit *hit)
{
    kith_cast cast = kith_plain_cast(motion);
    if (!kith_cast_solid(other, &core, &cast, hit)) return false;
    if (hit->fraction > 0) return true;
    core.radius *= 0.25;
    cast.may_leave = true;
    return way->collider->mass.inner > 0 && kith_cast_solid(other, &core, &cast, hit) &&
           hit->gap.distance > -core.radius;
}

static void test_obstacle(void *user, int item)
{
    path *way = user;
    const kith_collider *other = way->physics->colliders.items[item];
    const kith_object *own = way->collider->object, *theirs = other->object;
    bool moving = kith_is_awake(theirs) || (theirs->moved && !theirs->mover);
    if (moving != way->among_movers ||
        !boxes_touch(moving ? &other->reach : &other->box, &way->box) ||
        !kith_may_meet(own, theirs) || theirs->role == KITH_ROLE_CHARACTER ||
        kith_are_joined(way->physics, own->mover, theirs) ||
        (theirs->mover && (way->collider->mass.inner == 0 || own->mover->crowded)))
        return;
    // Relative to the other's present pose: a dynamic body has already moved, and a platform has
    // not.
    kith_solid core = way->core;
    core.origin = v_add(core.origin, moved_by(theirs));
    dvec motion = v_sub(way->motion, moving && !theirs->mover ? theirs->travel : moved_by(theirs));
    kith_cast_hit hit;
    if (!cast_core(way, &other->solid, core, motion, &hit) ||
        (way->obstacle &&
         (hit.fraction != way->fraction ? hit.fraction > way->fraction
                                        : !kith_comes_before(other, way->obstacle))))
        return;
    way->obstacle = other;
    way->fraction = hit.fraction;
    way->setback = v_scale(motion, hit.fraction - 1);
}

// Contacts stop a body that was already heading for a wall. This stops one that gained its speed in
// this step, or that spun past its contacts. It sweeps a sphere well inside each of the body's
// shapes, so surfaces that the body slides along do not count.
static dvec find_setback(kith_physics *physics, const kith_object *body, bool among_movers)
{
    path way = {.physics = physics, .among_movers = among_movers};
    for (const kith_object *part = body; part; part = part->next_part) {
        for (way.collider = part->def.trigger ? NULL : part->colliders; way.collider;
             way.collider = way.collider->next) {
            double radius = d_max(0.5 * way.collider->mass.inner, 1e-4);
            dvec centre = pose_apply(&way.collider->local, way.collider->mass.centre);
            way.core = kith_primitive_solid(KITH_SOLID_SPHERE, v_all(2 * radius));
            way.core.origin = pose_apply(&part->before, centre);
            way.motion = v_sub(pose_apply(&part->pose, centre), way.core.origin);
            way.box = box_swept(box_around(way.core.origin, v_all(radius)), way.motion);
            kith_bvh_query(&physics->tree, box_narrow(way.box), test_obstacle, &way);
        }
    }
    return way.setback;
}

static void set_back(kith_physics *physics, bool among_movers)
{
    for (int i = 0; i < physics->awake.count; i++) {
        kith_object *body = physics->awake.items[i];
        if (body->fast) body->setback = find_setback(physics, body, among_movers);
    }
    for (int i = 0; i < physics->awake.count; i++) {
        kith_object *body = physics->awake.items[i];
        if (!body->fast || v_is_zero(body->setback)) continue;
        dpose pose = {v_add(body->pose.position, body->setback), body->pose.rotation};
        if (kith_within_world(pose.position)) kith_pose_body(body, &pose);
    }
}

// Static obstacles come last, so that a moving one pushes nothing through them.
void kith_stop_tunnelling(kith_physics *physics)
{
    set_back(physics, true);
    set_back(physics, false);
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
        kith_mesh_contains(&trigger->solid, box_centre(visitor->box)))
        return true;
    if (v_is_zero(motion)) return false;
    // A visitor that started inside the trigger has left it, and has not passed through.
    kith_solid start = visitor->solid;
    start.origin = v_sub(start.origin, motion);
    kith_cast cast = kith_plain_cast(motion);
    kith_cast_hit hit;
    return kith_cast_solid(&trigger->solid, &start, &cast, &hit) && hit.fraction > 0;
}

// Where both are in motion, it is the trigger that finds the pair. The level's scenery activates no
// trigger, unless it is part of a body.
static void test_overlap(void *user, int item)
{
    const overlap_search *search = user;
    kith_physics *physics = search->physics;
    const kith_collider *found = physics->colliders.items[item];
    bool found_trigger = found->object->def.trigger;
    const kith_object *owner = kith_object_in_world(physics, found->object->entity);
    if (!owner || !kith_may_meet(search->collider->object, found->object) ||
        (found_trigger && kith_entity_active(physics, owner)))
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
        const kith_object *owner = kith_object_in_world(physics, object->entity);
        if (!object->in_world || !owner || !kith_entity_active(physics, owner)) continue;
        for (const kith_collider *collider = object->colliders; collider; collider = collider->next)
            kith_bvh_query(object->def.trigger ? &physics->tree : &physics->trigger_tree,
                           box_narrow(box_swept(collider->box, v_neg(moved_by(object)))),
                           test_overlap, &(overlap_search){physics, collider});
    }
}
