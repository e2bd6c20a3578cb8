// Keeps the lists of what bodies and characters touch and overlap, and sends an event for each
// change. The owner of a list is the object whose field it is. A pair in which nothing moves is not
// tested, and stays as it is listed.
#include "physics/world.h"

#include <stdlib.h>

static void add_touch(kith_physics *physics, kith_entity entity, kith_touch touch)
{
    kith_object *owner = kith_object_of(physics, entity);
    if (!owner) return;
    touch.next = owner->first_touch;
    KITH_PHYSICS_PUSH(physics, &physics->touches, touch);
    if (physics->failed) return;
    if (owner->first_touch < 0) KITH_LIST_OBJECT(&physics->touched, owner);
    owner->first_touch = physics->touches.count - 1;
}

static dvec velocity_at(const kith_object *object, dvec point)
{
    if (object->mover) object = object->mover;
    if (v_is_zero(object->spin)) return object->velocity;
    return v_add(
        object->velocity,
        v_cross(object->spin, v_sub(point, pose_apply(&object->before, object->local_centre))));
}

void kith_note_contact(kith_physics *physics, kith_object *a, kith_object *b, dvec point,
                       dvec normal)
{
    add_touch(physics, b->entity,
              (kith_touch){a->entity, 0, false, {b, a}, v_narrow(point), v_narrow(normal)});
    add_touch(physics, a->entity,
              (kith_touch){b->entity, 0, false, {a, b}, v_narrow(point), v_narrow(v_neg(normal))});
}

void kith_note_overlap(kith_physics *physics, kith_object *a, kith_object *b)
{
    add_touch(physics, a->entity, (kith_touch){.other = b->entity, .overlap = true});
    add_touch(physics, b->entity, (kith_touch){.other = a->entity, .overlap = true});
}

bool kith_entity_active(const kith_physics *physics, const kith_object *object)
{
    return kith_is_awake(object) || object->moved || object->role == KITH_ROLE_CHARACTER ||
           kith_slot_info_of(physics, object->entity)->scenery_moved == physics->sync;
}

bool kith_partner_left(const kith_physics *physics, kith_entity partner)
{
    const kith_object *object = kith_object_in_world(physics, partner);
    const kith_slot_info *info = kith_slot_info_of(physics, partner);
    if (info->scenery_moved == physics->sync) return true;
    return object ? object->moved || (object->mover && object->mover->moved)
                  : info->has_scenery != physics->sync;
}

typedef struct list_update {
    kith_physics *physics;
    kith_object *owner;
    bool overlaps; // the list is `overlapping`, not `touching`
} list_update;

static kith_entity_list old_list(const list_update *update)
{
    const kith_object *owner = update->owner;
    if (owner->role == KITH_ROLE_BODY)
        return update->overlaps ? kith_Body_overlapping(kith_body_of(owner))
                                : kith_Body_touching(kith_body_of(owner));
    kith_Character self = kith_character_of(owner);
    return update->overlaps ? kith_Character_overlapping(self) : kith_Character_touching(self);
}

// Quicker than the getter, but it may name entities that have gone.
static kith_entity_list stored_list(const list_update *update)
{
    return *(const kith_entity_list *)kith_stored_field(
        update->physics->sim, update->owner->entity, update->owner->list_fields[update->overlaps]);
}

static bool looks_for_contacts(const kith_object *object)
{
    return kith_is_awake(object) || object->role == KITH_ROLE_CHARACTER;
}

static bool went_untested(const list_update *update, kith_entity partner)
{
    const kith_physics *physics = update->physics;
    const kith_object *owner = update->owner, *other = kith_object_in_world(physics, partner);
    if (update->overlaps)
        return other && !kith_entity_active(physics, owner) && !kith_entity_active(physics, other);
    if (looks_for_contacts(owner) || owner->moved || kith_partner_left(physics, partner))
        return false;
    return other ? !looks_for_contacts(other) && (owner->mover || other->mover)
                 : owner->mover != NULL;
}

// By entity, and then the earliest touch first.
static int compare_partners(const void *first, const void *second)
{
    const kith_partner *a = first, *b = second;
    return a->entity == b->entity ? a->touch - b->touch : a->entity < b->entity ? -1 : 1;
}

static int compare_to_entity(const void *key, const void *item)
{
    kith_entity a = *(const kith_entity *)key, b = ((const kith_partner *)item)->entity;
    return (a > b) - (a < b);
}

// Fills `partners` with what the list should now hold, in order.
static void gather(const list_update *update, kith_entity_list old)
{
    kith_physics *physics = update->physics;
    physics->partners.count = 0;
    for (int i = update->owner->first_touch; i >= 0; i = physics->touches.items[i].next) {
        const kith_touch *touch = &physics->touches.items[i];
        if (touch->other && touch->overlap == update->overlaps)
            KITH_PHYSICS_PUSH(physics, &physics->partners, (kith_partner){touch->other, i, false});
    }
    for (int i = 0; i < old.count; i++)
        if (went_untested(update, old.items[i]))
            KITH_PHYSICS_PUSH(physics, &physics->partners, (kith_partner){old.items[i], -1, false});
    kith_partner *partners = physics->partners.items;
    int count = physics->partners.count;
    if (count < 2) return;
    qsort(partners, (size_t)count, sizeof *partners, compare_partners);
    physics->partners.count = 1;
    for (int i = 1; i < count; i++)
        if (partners[i].entity != partners[i - 1].entity)
            partners[physics->partners.count++] = partners[i];
}

static void send(kith_physics *physics, const kith_type *type, kith_entity target, const void *data)
{
    kith_event event = {type, target, target, data};
    kith_fail_step(physics->sim, kith_emit(physics->sim, &event));
}

// An entity that owns only scenery keeps no list, so its partner sends its events too.
static bool needs_proxy_events(const kith_physics *physics, kith_entity other)
{
    return other != KITH_NONE && !kith_object_of(physics, other);
}

static void send_both(kith_physics *physics, const kith_type *type, kith_entity self,
                      kith_entity other)
{
    // These events all have the same layout.
    send(physics, type, self, &(kith_contact_ended_event){other});
    if (needs_proxy_events(physics, other))
        send(physics, type, other, &(kith_contact_ended_event){self});
}

static void send_began(kith_physics *physics, kith_entity self, const kith_touch *touch)
{
    dvec point = v_from(touch->point);
    dvec closing =
        v_sub(velocity_at(touch->objects[1], point), velocity_at(touch->objects[0], point));
    float speed = (float)d_clamp(v_dot(closing, v_from(touch->normal)), 0, 2 * KITH_MAX_SPEED);
    send(physics, &kith_contact_began_type, self,
         &(kith_contact_began_event){touch->other, touch->point, touch->normal, speed});
    if (needs_proxy_events(physics, touch->other))
        send(physics, &kith_contact_began_type, touch->other,
             &(kith_contact_began_event){self, touch->point, kith_vec3_scale(touch->normal, -1),
                                         speed});
}

static void write_list(const list_update *update)
{
    kith_physics *physics = update->physics;
    physics->failed |=
        !KITH_RESERVE(physics->allocator, &physics->entities, physics->partners.count);
    if (physics->failed) return;
    for (int i = 0; i < physics->partners.count; i++)
        physics->entities.items[i] = physics->partners.items[i].entity;
    kith_keep_active(physics, update->owner);
    kith_entity_list now = {physics->entities.items, physics->partners.count};
    if (update->owner->role == KITH_ROLE_BODY)
        (update->overlaps ? kith_Body_set_overlapping
                          : kith_Body_set_touching)(kith_body_of(update->owner), now);
    else
        (update->overlaps ? kith_Character_set_overlapping
                          : kith_Character_set_touching)(kith_character_of(update->owner), now);
}

static kith_partner *find_partner(const kith_physics *physics, kith_entity entity)
{
    if (physics->partners.count == 0) return NULL;
    return bsearch(&entity, physics->partners.items, (size_t)physics->partners.count,
                   sizeof(kith_partner), compare_to_entity);
}

// Resets a sleeping body's timer, because a character that walks out from under it leaves it
// unsupported.
static void reset_sleep_timer(kith_physics *physics, kith_object *body)
{
    if (!body || body->awake) return;
    body->exact.idle = 0;
    kith_Body_set_exactPose(kith_body_of(body), body->exact);
    kith_keep_active(physics, body);
}

static void update_list(const list_update *update)
{
    kith_physics *physics = update->physics;
    kith_entity self = update->owner->entity;
    kith_entity_list old = old_list(update);
    gather(update, old);
    bool changed = false;
    for (int i = 0; i < old.count; i++) {
        kith_partner *partner = find_partner(physics, old.items[i]);
        if (partner) partner->listed = true;
    }
    for (int i = 0; i < physics->partners.count; i++) {
        const kith_partner *partner = &physics->partners.items[i];
        if (partner->listed) continue;
        changed = true;
        if (update->overlaps)
            send_both(physics, &kith_trigger_entered_type, self, partner->entity);
        else
            send_began(physics, self, &physics->touches.items[partner->touch]);
    }
    for (int i = 0; i < old.count; i++) {
        if (find_partner(physics, old.items[i])) continue;
        changed = true;
        send_both(physics, update->overlaps ? &kith_trigger_exited_type : &kith_contact_ended_type,
                  self, old.items[i]);
        if (!update->overlaps) reset_sleep_timer(physics, update->owner->mover);
    }
    if (changed) write_list(update);
}

// The earliest touch with scenery that no entity owns.
static const kith_touch *find_scenery(const kith_physics *physics, const kith_object *owner)
{
    const kith_touch *found = NULL;
    for (int i = owner->first_touch; i >= 0; i = physics->touches.items[i].next)
        if (physics->touches.items[i].other == KITH_NONE) found = &physics->touches.items[i];
    return found;
}

static bool touches_scenery(const kith_object *owner)
{
    return owner->role == KITH_ROLE_BODY ? kith_Body_touchingScenery(kith_body_of(owner))
                                         : kith_Character_touchingScenery(kith_character_of(owner));
}

static void update_scenery(kith_physics *physics, kith_object *owner)
{
    const kith_touch *found = find_scenery(physics, owner);
    if ((owner->mover && !owner->mover->awake) || (found != NULL) == touches_scenery(owner)) return;
    kith_keep_active(physics, owner);
    if (owner->role == KITH_ROLE_BODY)
        kith_Body_set_touchingScenery(kith_body_of(owner), found != NULL);
    else
        kith_Character_set_touchingScenery(kith_character_of(owner), found != NULL);
    if (found)
        send_began(physics, owner->entity, found);
    else
        send_both(physics, &kith_contact_ended_type, owner->entity, KITH_NONE);
}

static void mark_stale(kith_physics *physics, kith_object *owner)
{
    if (!owner || owner->lists_stale || !owner->in_world) return;
    owner->lists_stale = true;
    KITH_LIST_OBJECT(&physics->stale_lists, owner);
}

// `list.count` if it is not there.
static int place_in(kith_entity_list list, kith_entity entity)
{
    int at = 0;
    while (at < list.count && list.items[at] != entity) at++;
    return at;
}

// Marks a moving owner whose list is out of date, and the inactive bodies that it has stopped
// touching. Those are found by their own lists, since the game may have overwritten the owner's.
static void check_list(const list_update *update)
{
    enum { LONGEST = 64 };
    kith_physics *physics = update->physics;
    kith_entity_list old = stored_list(update);
    bool is_short = old.count < LONGEST;
    uint64_t listed = is_short ? ((uint64_t)1 << old.count) - 1 : 0, found = 0;
    int first = is_short ? update->owner->first_touch : -1;
    for (int i = first; i >= 0; i = physics->touches.items[i].next) {
        const kith_touch *touch = &physics->touches.items[i];
        if (touch->other && touch->overlap == update->overlaps)
            found |= (uint64_t)1 << place_in(old, touch->other);
    }
    if (!is_short || found != listed) mark_stale(physics, update->owner);

    int number = kith_slot_info_of(physics, update->owner->entity)->first_dependency;
    for (; number; number = physics->dependencies.items[number].next) {
        const kith_dependency *dependent = &physics->dependencies.items[number];
        if (dependent->overlaps == update->overlaps &&
            !(is_short && (found & listed) >> place_in(old, dependent->owner->entity) & 1))
            mark_stale(physics, dependent->owner);
    }
}

// Whether an inactive owner already lists all that touched it in this step. An unsorted list may
// give a false negative, which only costs an update.
static bool lists_its_touches(kith_physics *physics, kith_object *owner)
{
    const kith_entity_list lists[2] = {stored_list(&(list_update){physics, owner, false}),
                                       stored_list(&(list_update){physics, owner, true})};
    for (int i = owner->first_touch; i >= 0; i = physics->touches.items[i].next) {
        const kith_touch *touch = &physics->touches.items[i];
        kith_entity_list list = lists[touch->overlap];
        if (list.count == 0 || !bsearch(&touch->other, list.items, (size_t)list.count,
                                        sizeof *list.items, kith_compare_entities))
            return false;
    }
    return true;
}

static void find_stale_lists(kith_physics *physics)
{
    for (int i = 0; i < physics->active.count; i++) {
        kith_object *owner = physics->active.items[i];
        if (owner->role == KITH_ROLE_SCENERY || !owner->in_world) continue;
        bool in_motion = kith_entity_active(physics, owner);
        if (!in_motion || (find_scenery(physics, owner) != NULL) != touches_scenery(owner))
            mark_stale(physics, owner);
        if (!in_motion) continue;
        check_list(&(list_update){physics, owner, false});
        check_list(&(list_update){physics, owner, true});
    }
    for (int i = 0; i < physics->touched.count; i++) {
        kith_object *owner = physics->touched.items[i];
        if (!owner->active && !lists_its_touches(physics, owner)) mark_stale(physics, owner);
    }
}

void kith_report_touches(kith_physics *physics)
{
    find_stale_lists(physics);
    kith_sort_objects(&physics->stale_lists);
    for (int i = 0; i < physics->stale_lists.count && !physics->failed; i++) {
        kith_object *owner = physics->stale_lists.items[i];
        owner->lists_stale = false;
        update_scenery(physics, owner);
        update_list(&(list_update){physics, owner, false});
        update_list(&(list_update){physics, owner, true});
    }
    for (int i = 0; i < physics->touched.count; i++) physics->touched.items[i]->first_touch = -1;
    physics->stale_lists.count = physics->touched.count = 0;
}
