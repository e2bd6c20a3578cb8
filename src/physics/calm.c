// A step visits only the active objects. One that a step has left just as it found it is calm: the
// next would do nothing with it either, until it changes, or something that it touches does.
#include "physics/world.h"

#include <stdlib.h>

static void stop_relying(kith_physics *physics, kith_object *keeper)
{
    kith_reliance *all = physics->reliances.items;
    while (keeper->first_reliance) {
        int number = keeper->first_reliance;
        kith_reliance *gone = &all[number];
        keeper->first_reliance = gone->next_of_keeper;
        *(gone->previous ? &all[gone->previous].next
                         : &physics->slots.items[gone->slot].first_reliance) = gone->next;
        if (gone->next) all[gone->next].previous = gone->previous;
        gone->next = physics->spare_reliance;
        physics->spare_reliance = number;
    }
}

static void rely_on(kith_physics *physics, kith_object *keeper, kith_entity_list partners)
{
    for (int i = 0; i < partners.count; i++) {
        kith_slot_info *slot = kith_slot_info_for(physics, partners.items[i]);
        if (physics->reliances.count == 0)
            KITH_PHYSICS_PUSH(physics, &physics->reliances, (kith_reliance){0});
        if (!physics->spare_reliance) {
            physics->spare_reliance = physics->reliances.count;
            KITH_PHYSICS_PUSH(physics, &physics->reliances, (kith_reliance){0});
        }
        if (physics->failed) return;
        kith_reliance *all = physics->reliances.items;
        int number = physics->spare_reliance;
        physics->spare_reliance = all[number].next;
        all[number] = (kith_reliance){keeper, (int)kith_slot_number(partners.items[i]), 0,
                                      slot->first_reliance, keeper->first_reliance};
        if (slot->first_reliance) all[slot->first_reliance].previous = number;
        slot->first_reliance = keeper->first_reliance = number;
    }
}

void kith_activate(kith_physics *physics, kith_object *object)
{
    if (object->active) return;
    object->active = true;
    KITH_LIST_OBJECT(&physics->active, object);
    stop_relying(physics, object);
}

void kith_activate_below(kith_physics *physics, kith_object *object)
{
    kith_activate(physics, object);
    if (object->linked) kith_each_object_below(physics, object->node, kith_activate);
}

void kith_keep_restless(kith_physics *physics, kith_object *object)
{
    kith_activate(physics, object);
    object->restless = true;
}

void kith_disturb(kith_physics *physics, kith_entity entity)
{
    for (const kith_slot_info *slot = kith_slot_info_of(physics, entity); slot->first_reliance;)
        kith_activate(physics, physics->reliances.items[slot->first_reliance].keeper);
}

void kith_calm_down(kith_physics *physics)
{
    kith_object_list *active = &physics->active;
    int kept = 0;
    for (int i = 0; i < active->count; i++) {
        kith_object *object = active->items[i];
        object->restless |= kith_is_awake(object) || object->moved || object->first_joint >= 0;
        object->active = object->restless;
        if (object->active) {
            active->items[kept++] = object;
        } else if (object->role == KITH_ROLE_BODY && object->solid_now) {
            rely_on(physics, object, kith_Body_touching(kith_body_of(object)));
            rely_on(physics, object, kith_Body_overlapping(kith_body_of(object)));
        }
    }
    active->count = kept;
}

static int compare_objects(const void *first, const void *second)
{
    const kith_object *a = *(kith_object *const *)first, *b = *(kith_object *const *)second;
    return kith_object_before(b, a) - kith_object_before(a, b);
}

void kith_sort_objects(kith_object_list *list)
{
    int sorted = 1;
    while (sorted < list->count &&
           !kith_object_before(list->items[sorted], list->items[sorted - 1]))
        sorted++;
    if (sorted < list->count)
        qsort((void *)list->items, (size_t)list->count, sizeof *list->items, compare_objects);
}
