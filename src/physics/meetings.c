// Which colliders meet in this step, and which sleepers that wakes.
#include "physics/world.h"

#include <math.h>
#include <stdlib.h>

static bool may_meet(const kith_collider *a, const kith_collider *b)
{
    if (a->entity == b->entity || (a->trigger && b->trigger)) return false;
    if (a->trigger || b->trigger) return a->is_body && b->is_body;
    return a->dynamic || b->dynamic;
}

static bool usable_contact(const dContactGeom *contact)
{
    double square = dCalcVectorLengthSquare3(contact->normal);
    return square > 0.99 && square < 1.01 && contact->depth >= 0 &&
           contact->depth < 4 * KITH_LARGEST_SIZE &&
           dCalcVectorLengthSquare3(contact->pos) < 16 * KITH_FARTHEST * KITH_FARTHEST;
}

// Returns the greatest depth, or a negative number if they do not meet.
static double add_meeting(kith_physics *physics, kith_collider *first, kith_collider *second)
{
    dContactGeom found[KITH_CONTACTS_OF_A_PAIR];
    int count = dCollide(first->geom, second->geom, KITH_CONTACTS_OF_A_PAIR, found, sizeof *found);
    kith_meeting meeting = {first, second, physics->contacts.count, 0};
    double depth = -1;
    for (int i = 0; i < count; i++) {
        if (!usable_contact(&found[i])) continue;
        depth = fmax(depth, found[i].depth);
        if (!first->trigger && !second->trigger)
            KITH_PHYSICS_PUSH(physics, &physics->contacts, found[i]);
    }
    meeting.contact_count = physics->contacts.count - meeting.first_contact;
    if (depth >= 0) KITH_PHYSICS_PUSH(physics, &physics->meetings, meeting);
    return depth;
}

static void search_around(kith_physics *physics, kith_collider *collider)
{
    const double resting_depth = 0.02;
    collider->step_searched = physics->step;
    kith_find_candidates(physics, collider->box);
    for (int i = 0; i < physics->candidates.count; i++) {
        kith_collider *other = physics->candidates.items[i];
        if (other->step_searched == physics->step || !may_meet(collider, other)) continue;
        double depth = collider->order < other->order ? add_meeting(physics, collider, other)
                                                      : add_meeting(physics, other, collider);
        bool rouses = collider->is_body ? collider->rousing && depth >= 0 : depth > resting_depth;
        if (!rouses || other->awake || !other->dynamic || collider->trigger || other->trigger)
            continue;
        other->awake = other->rousing = true;
        other->exact.idle = 1;
        KITH_PHYSICS_PUSH(physics, &physics->searching, other);
    }
}

static int compare_meetings(const void *first, const void *second)
{
    const kith_meeting *a = first;
    const kith_meeting *b = second;
    int order = a->first->order - b->first->order;
    return order ? order : a->second->order - b->second->order;
}

// The order of the search depends on the tree, but what it finds does not; that is then sorted.
void kith_find_meetings(kith_physics *physics)
{
    physics->meetings.count = physics->contacts.count = 0;
    for (int i = 0; i < physics->searching.count; i++)
        search_around(physics, physics->searching.items[i]);
    if (physics->meetings.count > 1)
        qsort(physics->meetings.items, (size_t)physics->meetings.count,
              sizeof *physics->meetings.items, compare_meetings);
}
