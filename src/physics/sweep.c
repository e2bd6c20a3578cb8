// Fast bodies. The largest sphere inside one is swept along its path, so that it cannot tunnel.
#include "physics/world.h"

#include <math.h>

typedef struct path {
    dGeomID probe;
    const double *start;
    dVector3 travel;
    double length, radius;
} path;

// Whether the sphere touches `other` in the first `fraction` of the path.
static bool touches_by(const path *way, double fraction, const kith_collider *other)
{
    const double *travel = way->travel;
    dMatrix3 along;
    dRFromZAxis(along, travel[0], travel[1], travel[2]);
    dGeomCapsuleSetParams(way->probe, way->radius, fmax(way->length * fraction, 1e-6));
    dGeomSetRotation(way->probe, along);
    dGeomSetPosition(way->probe, way->start[0] + travel[0] * fraction / 2,
                     way->start[1] + travel[1] * fraction / 2,
                     way->start[2] + travel[2] * fraction / 2);
    dContactGeom contact;
    return dCollide(way->probe, other->geom, 1, &contact, sizeof contact) > 0;
}

// A little past where it first touches, so that the next step finds the contact; 1 for never.
static double first_touch(const path *way, const kith_collider *other)
{
    if (!touches_by(way, 1, other) || touches_by(way, 0, other)) return 1;
    double clear = 0;
    double touching = 1;
    while ((touching - clear) * way->length > way->radius / 64) {
        double middle = (clear + touching) / 2;
        *(touches_by(way, middle, other) ? &touching : &clear) = middle;
    }
    return touching;
}

void kith_sweep_body(kith_physics *physics, kith_collider *collider, const kith_body_pose *start)
{
    kith_vec3 size = collider->form.size;
    double *end = collider->centre.position;
    path way = {.probe = physics->probe, .start = start->position};
    // A little smaller, so that what the body slides along is not in its way.
    way.radius = 0.45 * kith_minf(size.x, kith_minf(size.y, size.z));
    dSubtractVectors3(way.travel, end, start->position);
    way.length = dCalcVectorLength3(way.travel);
    if (way.length <= way.radius) return;

    kith_vec3 from = kith_pose_transform(start).position;
    kith_vec3 to = kith_pose_transform(&collider->centre).position;
    kith_box box = kith_box_union((kith_box){from, from}, (kith_box){to, to});
    kith_find_candidates(physics, kith_box_grown(box, (float)way.radius));

    double reached = 1;
    for (int i = 0; !collider->trigger && i < physics->candidates.count; i++) {
        const kith_collider *other = physics->candidates.items[i];
        // One that keeps pace with it is not where its geometry still stands.
        kith_vec3 closing = kith_vec3_subtract(collider->velocity, other->velocity);
        bool keeps_pace = other->dynamic &&
                          kith_vec3_length(closing) < way.radius / kith_step_seconds(physics->sim);
        if (other->entity != collider->entity && !other->trigger && !keeps_pace)
            reached = fmin(reached, first_touch(&way, other));
    }
    for (int i = 0; reached < 1 && i < 3; i++)
        end[i] = start->position[i] + way.travel[i] * reached;

    for (int i = 0; i < physics->candidates.count; i++) {
        kith_collider *other = physics->candidates.items[i];
        if (other->is_body && other->trigger != collider->trigger &&
            touches_by(&way, reached, other))
            KITH_PHYSICS_PUSH(physics, &physics->meetings,
                              (kith_meeting){.first = collider, .second = other});
    }
}
