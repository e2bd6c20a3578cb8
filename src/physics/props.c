// The colliders in spawned models. Each is a scenery object that the model's entity owns.
#include "physics/world.h"
#include "scene/animation/parts.h"

bool kith_model_has_colliders(kith_physics *physics, const kith_entry *entry)
{
    int count;
    physics->failed |= !kith_count_class_colliders(physics->scene, entry, &count);
    return count > 0;
}

static int count_colliders(kith_physics *physics, kith_entity entity)
{
    int node = kith_node_of(physics->scene, entity);
    return node >= physics->scene->level_node_count &&
                   kith_model_has_colliders(physics, kith_entry_of(physics->sim, entity))
               ? kith_pose_colliders(physics->scene, node).count
               : 0;
}

void kith_match_props(kith_physics *physics, kith_entity entity)
{
    kith_object *first = kith_slot_info_of(physics, entity)->props;
    if (!kith_alive(physics->sim, entity)) {
        for (kith_object *prop = first; prop; prop = prop->next_prop)
            if (prop->order == entity) kith_remove_object(physics, prop);
        return;
    }
    int count = first && first->order == entity ? 0 : count_colliders(physics, entity);
    kith_slot_info *slot = count > 0 ? kith_slot_info_for(physics, entity) : NULL;
    if (!slot) return;
    kith_object **link = &slot->props;
    for (int rank = 1; rank <= count; rank++) {
        if (!*link) *link = kith_new_object(physics);
        kith_object *prop = *link;
        if (!prop) return;
        kith_remove_object(physics, prop);
        prop->order = entity;
        prop->rank = rank;
        prop->key = kith_hash_text(kith_entity_id(physics->sim, entity).text, (uint64_t)rank) | 1;
        link = &prop->next_prop;
    }
}

void kith_pose_props(kith_physics *physics, kith_object *first)
{
    int node = kith_node_of(physics->scene, first->order);
    kith_model_colliders colliders = kith_pose_colliders(physics->scene, node);
    kith_object *prop = first;
    for (int i = 0; i < colliders.count; i++, prop = prop->next_prop) {
        prop->node = node;
        prop->authored = colliders.items[i].node;
        prop->authored_shape = colliders.items[i].shape;
        prop->in_entity = kith_placement_from(kith_mat4_to_transform(&colliders.items[i].matrix));
    }
}
