// The colliders in spawned models. Each is scenery of its own, which its entity has.
#include "physics/world.h"
#include "scene/animation/parts.h"

#include <stdlib.h>

static kith_object *claim_prop(kith_physics *physics, kith_object **link, kith_entity entity,
                               int rank)
{
    if (!*link) *link = KITH_NEW(kith_sim_arena(physics->sim), kith_object, 1);
    kith_object *prop = *link;
    if (!prop || prop->order == entity) return prop;
    kith_remove_object(physics, prop);
    prop->role = KITH_ROLE_SCENERY;
    prop->order = entity;
    prop->rank = rank;
    prop->key = kith_hash_text(kith_entity_id(physics->sim, entity).text, (uint64_t)rank);
    return prop;
}

// With `relisting`, every prop is added to the list; otherwise only those that are new.
static void read_props(kith_physics *physics, kith_entity entity, bool relisting)
{
    int node = kith_node_of(physics->scene, entity);
    kith_slot_info *slot =
        node >= physics->scene->level_node_count ? kith_slot_info_for(physics, entity) : NULL;
    if (!slot) return;
    kith_object **link = &slot->props;
    kith_model_colliders colliders = kith_pose_colliders(physics->scene, node);
    for (int i = 0; i < colliders.count; i++) {
        kith_object *prop = claim_prop(physics, link, entity, i + 1);
        physics->failed |= !prop;
        if (!prop) return;
        link = &prop->next_prop;
        if (relisting || prop->synced == 0)
            KITH_PHYSICS_PUSH(physics, &physics->owned_scenery, prop);
        if (physics->failed) return;
        prop->synced = physics->sync;
        prop->node = node;
        prop->authored = colliders.items[i].node;
        prop->authored_shape = colliders.items[i].shape;
        prop->in_entity = kith_placement_from(kith_mat4_to_transform(&colliders.items[i].matrix));
    }
    kith_object *prop = physics->slots.items[kith_slot_number(entity)].props;
    for (int i = 0; i < colliders.count; i++, prop = prop->next_prop)
        kith_read_scenery(physics, prop);
}

void kith_sync_props_of(kith_physics *physics, kith_entity entity)
{
    if (entity && kith_class_has_colliders(physics->scene, kith_entry_of(physics->sim, entity)))
        read_props(physics, entity, false);
}

static bool list_entity(void *user, kith_entity entity)
{
    kith_physics *physics = user;
    KITH_PHYSICS_PUSH(physics, &physics->entities, entity);
    return !physics->failed;
}

void kith_sync_props(kith_physics *physics)
{
    physics->entities.count = 0;
    const kith_archetype *archetype;
    for (int i = 0; (archetype = kith_archetype_at(physics->sim, i)) != NULL; i++)
        if (kith_class_has_colliders(physics->scene, kith_summarize_archetype(archetype).entry))
            kith_each_in_archetype(physics->sim, archetype, list_entity, physics);
    if (physics->entities.count > 1)
        qsort(physics->entities.items, (size_t)physics->entities.count, sizeof(kith_entity),
              kith_compare_entities);

    // The new list grows after the old, and then takes its place.
    kith_object_list *list = &physics->owned_scenery;
    int former_end = list->count;
    for (int i = 0; i < physics->entities.count; i++)
        read_props(physics, physics->entities.items[i], true);
    for (int i = physics->first_prop; i < former_end; i++)
        if (list->items[i]->synced != physics->sync) kith_remove_object(physics, list->items[i]);
    for (int i = former_end; i < list->count; i++)
        list->items[physics->first_prop + i - former_end] = list->items[i];
    list->count -= former_end - physics->first_prop;
}
