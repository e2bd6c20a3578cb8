// Objects' colliders: their memory, their places in the tree, and the inertia that they add up to.
#include "physics/world.h"

static kith_collider *new_collider(kith_physics *physics)
{
    kith_collider *collider = physics->spare_colliders;
    if (collider) {
        physics->spare_colliders = collider->next;
        collider->next = NULL;
        return collider;
    }
    int item = physics->colliders.count;
    if (KITH_RESERVE(physics->allocator, &physics->colliders, item + 1) &&
        kith_bvh_reserve(physics->allocator, &physics->tree, item + 1) &&
        kith_bvh_reserve(physics->allocator, &physics->trigger_tree, item + 1))
        collider = KITH_NEW(kith_sim_arena(physics->sim), kith_collider, 1);
    physics->failed |= !collider;
    if (!collider) return NULL;
    *collider = (kith_collider){.item = item};
    return physics->colliders.items[physics->colliders.count++] = collider;
}

kith_collider **kith_put_collider(kith_physics *physics, kith_object *object, kith_collider **link,
                                  const kith_solid *solid, const dpose *local)
{
    if (!*link) *link = new_collider(physics);
    kith_collider *collider = *link;
    if (!collider) return link;
    collider->object = object;
    collider->solid = *solid;
    collider->local = *local;
    collider->mass = kith_solid_mass(solid);
    return &collider->next;
}

static kith_bvh *tree_of(kith_physics *physics, const kith_collider *collider)
{
    return collider->object->def.trigger ? &physics->trigger_tree : &physics->tree;
}

void kith_drop_colliders(kith_physics *physics, kith_collider **link)
{
    while (*link) {
        kith_collider *collider = *link;
        *link = collider->next;
        kith_bvh_remove(tree_of(physics, collider), &collider->leaf);
        collider->next = physics->spare_colliders;
        physics->spare_colliders = collider;
    }
}

void kith_pose_object(kith_object *object, const dpose *pose)
{
    object->pose = *pose;
    object->centre = pose_apply(pose, object->local_centre);
    for (kith_collider *collider = object->colliders; collider; collider = collider->next) {
        dpose world = pose_mul(pose, &collider->local);
        kith_place_solid(&collider->solid, &world);
        collider->box = kith_solid_bounds(&collider->solid);
    }
}

void kith_set_reach(kith_physics *physics, kith_collider *collider, dbox reach)
{
    collider->reach = reach;
    kith_bvh_place(tree_of(physics, collider), &collider->leaf, box_narrow(reach), collider->item);
}

void kith_place_object(kith_physics *physics, kith_object *object, const dpose *pose)
{
    kith_pose_object(object, pose);
    for (kith_collider *collider = object->colliders; collider; collider = collider->next)
        kith_set_reach(physics, collider, collider->box);
}

typedef struct mass_sum {
    double volume;
    dvec moment;
    dmat second; // about the body's origin
} mass_sum;

static dpose in_body(const kith_object *part, const kith_collider *collider)
{
    return part->mover && part->mover != part ? pose_mul(&part->in_mover, &collider->local)
                                              : collider->local;
}

static void add_mass(mass_sum *sum, const kith_object *part)
{
    for (const kith_collider *collider = part->colliders; collider; collider = collider->next) {
        dpose pose = in_body(part, collider);
        dmat axes = m_from(pose.rotation);
        dvec centre = pose_apply(&pose, collider->mass.centre);
        double volume = d_max(collider->mass.volume, 1e-12);
        sum->volume += volume;
        sum->moment = v_add_scaled(sum->moment, centre, volume);
        sum->second = m_add_scaled(
            sum->second,
            m_add_scaled(m_transformed(&collider->mass.covariance, &axes), m_outer(centre), 1),
            volume);
    }
}

void kith_update_mass(kith_object *body)
{
    mass_sum sum = {0};
    add_mass(&sum, body);
    for (const kith_object *part = body->next_part; part; part = part->next_part)
        if (part->def.trigger == body->def.trigger) add_mass(&sum, part);
    double share = sum.volume > 0 ? 1 / sum.volume : 0;
    body->local_centre = v_scale(sum.moment, share);
    body->centre = pose_apply(&body->pose, body->local_centre);

    dmat spread = m_add_scaled(m_add_scaled(m_diagonal(DVEC_ZERO), sum.second, share),
                               m_outer(body->local_centre), -1);
    double trace = d_max(m_trace(&spread), 1e-7);
    dmat inertia = m_add_scaled(m_diagonal(v_all(trace)), spread, -1);
    // A needle's inertia tensor is too ill-conditioned to solve with.
    double determinant = v_dot(inertia.axis[0], v_cross(inertia.axis[1], inertia.axis[2]));
    if (!(determinant > 2e-3 * trace * trace * trace))
        inertia = m_add_scaled(inertia, m_diagonal(v_all(trace)), 2e-3);
    body->inverse_inertia = m_add_scaled(m_diagonal(DVEC_ZERO), m_inverse(&inertia),
                                         body->def.upright ? 0 : 1.0 / body->def.mass);

    // How far a turn of one radian can move the surface. A ball's does not move.
    body->radius = 0;
    body->thinnest = INFINITY;
    for (const kith_object *part = body; part; part = part->next_part) {
        for (const kith_collider *collider = part->colliders; collider; collider = collider->next) {
            dpose pose = in_body(part, collider);
            double offset =
                v_length(v_sub(pose_apply(&pose, collider->mass.centre), body->local_centre));
            body->thinnest = d_min(body->thinnest, collider->mass.inner);
            body->radius =
                d_max(body->radius, offset + collider->mass.outer - collider->solid.radius);
        }
    }
}
