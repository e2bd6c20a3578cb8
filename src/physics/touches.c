// Keeps each body's lists of what it touches and overlaps, and sends an event for each change.
#include "physics/world.h"

#include <stdlib.h>

static int compare_touches(const void *first, const void *second)
{
    const kith_touch *a = first;
    const kith_touch *b = second;
    return a->self == b->self ? a->other->order - b->other->order : a->self->order - b->self->order;
}

static int compare_entities(const void *first, const void *second)
{
    kith_entity a = *(const kith_entity *)first;
    kith_entity b = *(const kith_entity *)second;
    return (a > b) - (a < b);
}

static bool lists(const kith_entity *entities, int count, kith_entity entity)
{
    return count > 0 &&
           bsearch(&entity, entities, (size_t)count, sizeof entity, compare_entities) != NULL;
}

// The body of an entity, if it is in the world in this step.
static const kith_collider *body_of(const kith_physics *physics, kith_entity entity)
{
    const kith_collider *body = kith_collider_at(physics, 2 * (int)kith_slot_number(entity));
    return body && body->entity == entity && body->step_seen == physics->step ? body : NULL;
}

static void send(kith_physics *physics, const kith_type *type, kith_entity target, const void *data)
{
    kith_event event = {type, target, target, data};
    kith_fail_step(physics->sim, kith_emit(physics->sim, &event));
}

// An entity with only a level's collider keeps no list, so its partner speaks for it.
static void send_both(kith_physics *physics, const kith_type *type, kith_entity self,
                      kith_entity other)
{
    // These events all have this shape.
    kith_contact_ended_event data = {other};
    send(physics, type, self, &data);
    data.other = self;
    if (other != KITH_NONE && !kith_Body_of(physics->sim, other, NULL))
        send(physics, type, other, &data);
}

static void send_began(kith_physics *physics, const kith_touch *touch)
{
    const kith_meeting *meeting = touch->meeting;
    const dContactGeom *contact = &physics->contacts.items[meeting->first_contact];
    const dReal *p = contact->pos;
    const dReal *n = contact->normal;
    kith_vec3 normal = kith_vec3_scale((kith_vec3){(float)n[0], (float)n[1], (float)n[2]},
                                       touch->self == meeting->first ? 1 : -1);
    kith_vec3 closing = kith_vec3_subtract(touch->other->velocity, touch->self->velocity);
    kith_contact_began_event data = {touch->other->entity,
                                     {(float)p[0], (float)p[1], (float)p[2]},
                                     normal,
                                     kith_minf(kith_maxf(kith_vec3_dot(closing, normal), 0), 2e4F)};
    send(physics, &kith_contact_began_type, touch->self->entity, &data);
    if (data.other == KITH_NONE || kith_Body_of(physics->sim, data.other, NULL)) return;
    data.other = touch->self->entity;
    data.normal = kith_vec3_scale(normal, -1);
    send(physics, &kith_contact_began_type, touch->other->entity, &data);
}

typedef struct list_update {
    kith_physics *physics;
    kith_collider *body;
    const kith_touch *touches;
    int touch_count;
    bool overlaps; // the list is `overlapping`, not `touching`
} list_update;

// Two that both rest were not tested, and so still meet.
static bool still_meets(const list_update *update, kith_entity partner)
{
    const kith_collider *other = partner ? body_of(update->physics, partner) : NULL;
    return other && !update->body->awake && !other->awake;
}

// The body's own list is searched in a line, because a save may hold it in any order.
static bool was_listed(kith_entity_list old, kith_entity entity, int *hint)
{
    for (int i = 0; i < old.count; i++) {
        int at = (*hint + i) % old.count;
        if (old.items[at] != entity) continue;
        *hint = at;
        return true;
    }
    return false;
}

// Gathers the new list, and tells of each newcomer. Returns whether there is one.
static bool gather(const list_update *update, kith_entity_list old)
{
    kith_physics *physics = update->physics;
    bool grown = false;
    int hint = 0;
    physics->partners.count = 0;
    for (int i = 0; i < update->touch_count; i++) {
        const kith_touch *touch = &update->touches[i];
        kith_entity other = touch->other->entity;
        bool repeat = false;
        // One entity may have several colliders of the level; a body has one, and comes after
        // those.
        for (int j = i - 1; j >= 0 && !repeat; j--) {
            repeat = update->touches[j].other->entity == other;
            if (touch->other->is_body) break;
        }
        if (other == KITH_NONE || repeat ||
            (touch->meeting->contact_count == 0) != update->overlaps)
            continue;
        KITH_PHYSICS_PUSH(physics, &physics->partners, other);
        if (was_listed(old, other, &hint)) continue;
        grown = true;
        if (update->overlaps)
            send_both(physics, &kith_trigger_entered_type, update->body->entity, other);
        else
            send_began(physics, touch);
    }
    for (int i = 0; i < old.count; i++)
        if (still_meets(update, old.items[i]))
            KITH_PHYSICS_PUSH(physics, &physics->partners, old.items[i]);
    if (physics->partners.count > 1)
        qsort(physics->partners.items, (size_t)physics->partners.count, sizeof(kith_entity),
              compare_entities);
    return grown;
}

static void update_list(const list_update *update)
{
    kith_physics *physics = update->physics;
    kith_collider *body = update->body;
    kith_entity_list old =
        update->overlaps ? kith_Body_overlapping(body->self) : kith_Body_touching(body->self);
    if (old.count == 0 && update->touch_count == 0) return;
    bool changed = gather(update, old);
    kith_entity_list now = {physics->partners.items, physics->partners.count};
    for (int i = 0; i < old.count; i++) {
        if (lists(now.items, now.count, old.items[i])) continue;
        changed = true;
        send_both(physics, update->overlaps ? &kith_trigger_exited_type : &kith_contact_ended_type,
                  body->entity, old.items[i]);
        // What held a sleeper up may have gone.
        if (!update->overlaps && body->exact.idle >= KITH_STEPS_TO_SLEEP) body->exact.idle = 0;
    }
    if (changed)
        (update->overlaps ? kith_Body_set_overlapping : kith_Body_set_touching)(body->self, now);
}

static void update_scenery(const list_update *update)
{
    const kith_collider *body = update->body;
    if (!body->awake) return;
    const kith_touch *found = NULL;
    for (int i = 0; !found && i < update->touch_count; i++)
        if (update->touches[i].other->entity == KITH_NONE) found = &update->touches[i];
    if ((found != NULL) == kith_Body_touchingScenery(body->self)) return;
    kith_Body_set_touchingScenery(body->self, found != NULL);
    if (found)
        send_began(update->physics, found);
    else
        send_both(update->physics, &kith_contact_ended_type, body->entity, KITH_NONE);
}

void kith_tell_of_touches(kith_physics *physics)
{
    physics->touches.count = 0;
    for (int i = 0; i < physics->meetings.count; i++) {
        const kith_meeting *meeting = &physics->meetings.items[i];
        if (meeting->first->is_body)
            KITH_PHYSICS_PUSH(physics, &physics->touches,
                              (kith_touch){meeting->first, meeting->second, meeting});
        if (meeting->second->is_body)
            KITH_PHYSICS_PUSH(physics, &physics->touches,
                              (kith_touch){meeting->second, meeting->first, meeting});
    }
    const kith_touch *touches = physics->touches.items;
    int count = physics->touches.count;
    if (count > 1) qsort(physics->touches.items, (size_t)count, sizeof *touches, compare_touches);

    for (int i = 0, next = 0; i < physics->bodies.count; i++) {
        list_update update = {physics, physics->bodies.items[i], NULL, 0, false};
        for (; next < count && touches[next].self == update.body; next++)
            if (update.touch_count++ == 0) update.touches = &touches[next];
        update_scenery(&update);
        update_list(&update);
        update.overlaps = true;
        update_list(&update);
    }
}
