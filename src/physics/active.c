// The active set: the objects that a step visits. An object leaves it once a step has changed
// nothing about it. It comes back when it is written, or when an entity that it touches or overlaps
// moves, changes or goes. Dependencies lead from those entities back to it.
#include "physics/world.h"

#include <stdlib.h>

static void remove_dependencies(kith_physics *physics, kith_object *owner)
{
    kith_dependency *all = physics->dependencies.items;
    while (owner->first_dependency) {
        int number = owner->first_dependency;
        kith_dependency *gone = &all[number];
        owner->first_dependency = gone->next_of_owner;
        *(gone->previous ? &all[gone->previous].next
                         : &physics->slots.items[gone->slot].first_dependency) = gone->next;
        if (gone->next) all[gone->next].previous = gone->previous;
        gone->next = physics->spare_dependency;
        physics->spare_dependency = number;
    }
}

static void add_dependencies(kith_physics *physics, kith_object *owner, bool overlaps)
{
    kith_Body self = kith_body_of(owner);
    kith_entity_list partners = overlaps ? kith_Body_overlapping(self) : kith_Body_touching(self);
    for (int i = 0; i < partners.count; i++) {
        kith_slot_info *slot = kith_slot_info_for(physics, partners.items[i]);
        if (physics->dependencies.count == 0)
            KITH_PHYSICS_PUSH(physics, &physics->dependencies, (kith_dependency){0});
        if (!physics->spare_dependency) {
            physics->spare_dependency = physics->dependencies.count;
            KITH_PHYSICS_PUSH(physics, &physics->dependencies, (kith_dependency){0});
        }
        if (physics->failed) return;
        kith_dependency *all = physics->dependencies.items;
        int number = physics->spare_dependency;
        physics->spare_dependency = all[number].next;
        all[number] = (kith_dependency){owner,
                                        (int)kith_slot_number(partners.items[i]),
                                        0,
                                        slot->first_dependency,
                                        owner->first_dependency,
                                        overlaps};
        if (slot->first_dependency) all[slot->first_dependency].previous = number;
        slot->first_dependency = owner->first_dependency = number;
    }
}

void kith_activate(kith_physics *physics, kith_object *object)
{
    if (object->active) return;
    object->active = true;
    KITH_LIST_OBJECT(&physics->active, object);
    remove_dependencies(physics, object);
}

void kith_activate_below(kith_physics *physics, kith_object *object)
{
    kith_activate(physics, object);
    if (object->in_hierarchy) kith_each_object_below(physics, object->node, kith_activate);
}

void kith_keep_active(kith_physics *physics, kith_object *object)
{
    kith_activate(physics, object);
    object->stays_active = true;
}

void kith_activate_dependents(kith_physics *physics, kith_entity entity)
{
    for (const kith_slot_info *slot = kith_slot_info_of(physics, entity); slot->first_dependency;)
        kith_activate(physics, physics->dependencies.items[slot->first_dependency].owner);
}

void kith_prune_active(kith_physics *physics)
{
    kith_object_list *active = &physics->active;
    int kept = 0;
    for (int i = 0; i < active->count; i++) {
        kith_object *object = active->items[i];
        object->stays_active |= kith_is_awake(object) || object->moved || object->first_joint >= 0;
        object->active = object->stays_active;
        if (object->active) {
            active->items[kept++] = object;
        } else if (object->role == KITH_ROLE_BODY && object->in_world) {
            add_dependencies(physics, object, false);
            add_dependencies(physics, object, true);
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
