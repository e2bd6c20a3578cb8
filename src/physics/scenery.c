// The level's own colliders. Those that no entity has are looked at only when their nodes move.
#include "core/reflect/value_reader.h"
#include "physics/world.h"

static kith_status read_bits(const kith_path *path, const kith_model_node *node, const char *key,
                             int32_t *bits)
{
    const kith_value *value = kith_node_property(node, key);
    if (!value) return KITH_OK;
    kith_path inner = kith_path_key(path, key);
    int64_t number;
    KITH_TRY(kith_read_integer(&inner, value, INT32_MIN, UINT32_MAX, &number));
    *bits = (int32_t)(uint32_t)number;
    return KITH_OK;
}

static kith_status read_layers(const kith_path *path, const kith_model_node *node,
                               kith_makeup *makeup)
{
    KITH_TRY(read_bits(path, node, "collisionLayer", &makeup->layer));
    return read_bits(path, node, "collisionMask", &makeup->mask);
}

kith_status kith_check_scenery(const kith_level *level, kith_report *report)
{
    for (int i = 0; i < level->model.node_count; i++) {
        if (!level->nodes[i].collider) continue;
        kith_node_subject subject;
        KITH_TRY(read_layers(kith_node_path(&subject, report, level->model.nodes[i].name),
                             &level->model.nodes[i], &(kith_makeup){0}));
    }
    return KITH_OK;
}

static kith_object *object_for_node(kith_physics *physics, int node)
{
    kith_object_list *table = &physics->of_node;
    if (!KITH_RESERVE(physics->allocator, table, node + 1)) return NULL;
    while (table->count <= node) table->items[table->count++] = NULL;
    if (!table->items[node])
        table->items[node] = KITH_NEW(kith_sim_arena(physics->sim), kith_object, 1);
    kith_object *object = table->items[node];
    if (object && !object->key) {
        *object = (kith_object){.role = KITH_ROLE_SCENERY,
                                .node = node,
                                .order = (uint64_t)node,
                                .authored = &physics->scene->level->model.nodes[node],
                                .authored_shape = physics->scene->level->nodes[node].collider};
        object->key = kith_hash_text(object->authored->name, physics->level_hash + (uint64_t)node);
    }
    return object;
}

// It is made of what the body above it is made of, but for its own layers.
static kith_makeup find_makeup(const kith_physics *physics, const kith_object *scenery,
                               const kith_object *body)
{
    kith_makeup makeup = {.friction = 0.6F, .layer = 1, .mask = -1};
    kith_LayersView layers;
    if (body) {
        const kith_makeup *above = &body->makeup;
        makeup = (kith_makeup){.friction = above->friction,
                               .restitution = above->restitution,
                               .layer = above->layer,
                               .mask = above->mask,
                               .trigger = above->trigger};
    }
    if (scenery->entity && kith_Layers_of(physics->sim, scenery->entity, &layers)) {
        makeup.layer = kith_Layers_collisionLayer(layers);
        makeup.mask = kith_Layers_collisionMask(layers);
    }
    // The level lists its shapes in the order of Shape, after "none".
    makeup.shape = (int32_t)scenery->authored_shape - 1;
    kith_path unreported = kith_path_root(NULL, NULL, NULL);
    (void)read_layers(&unreported, scenery->authored, &makeup);
    return makeup;
}

void kith_read_scenery(kith_physics *physics, kith_object *scenery)
{
    const kith_object *body = kith_find_family(physics, scenery);
    kith_entity owner = kith_node_owner(physics->scene, scenery->node);
    bool enabled = !scenery->rank || kith_enabled(physics->sim, owner);
    if (scenery->mover && !kith_object_of(physics, owner)) owner = scenery->mover->entity;
    // With an owner it may need a hull.
    if (owner != scenery->entity) kith_drop_colliders(physics, &scenery->colliders);
    scenery->entity = owner;

    bool was_solid = scenery->solid_now;
    kith_placement placement = kith_object_placement(physics, scenery, KITH_NO_NODE);
    kith_makeup makeup = find_makeup(physics, scenery, body);
    makeup.scale = v_narrow(placement.scale);
    kith_update_object(physics, scenery, &makeup, &placement.pose);
    // A Body or a Character on a node of the level takes its collider's place.
    bool replaced = !scenery->rank &&
                    kith_object_of(physics, physics->scene->nodes.items[scenery->node].entity);
    if (!enabled || replaced || (body && !body->solid_now)) scenery->solid_now = false;
    kith_place_part(physics, scenery);
    scenery->moved = false;
    scenery->velocity = scenery->spin = DVEC_ZERO;
    scenery->before = scenery->pose;
    physics->disturbed |= was_solid != scenery->solid_now;
}

void kith_sync_scenery_node(kith_physics *physics, int node)
{
    kith_scene *scene = physics->scene;
    if (node >= scene->level_node_count || !scene->level->nodes[node].collider ||
        !kith_node_present(scene, node))
        return;
    kith_object *scenery = object_for_node(physics, node);
    physics->failed |= !scenery;
    if (scenery) kith_read_scenery(physics, scenery);
    physics->level_stale |= physics->failed;
}

static void list_owned(kith_physics *physics)
{
    physics->level_stale = false;
    physics->disturbed = true;
    for (int i = physics->first_prop; i < physics->owned_scenery.count; i++)
        kith_remove_object(physics, physics->owned_scenery.items[i]);
    physics->owned_scenery.count = 0;
    for (int node = 0; node < physics->scene->level_node_count; node++) {
        kith_sync_scenery_node(physics, node);
        kith_object *scenery = node < physics->of_node.count ? physics->of_node.items[node] : NULL;
        if (scenery && scenery->entity)
            KITH_PHYSICS_PUSH(physics, &physics->owned_scenery, scenery);
    }
    physics->first_prop = physics->owned_scenery.count;
    physics->level_stale |= physics->failed;
}

void kith_sync_scenery(kith_physics *physics)
{
    kith_scene *scene = physics->scene;
    if (physics->level_stale) list_owned(physics);
    kith_sync_props(physics);
    if (physics->of_node.count > 0 || !physics->stepping) kith_scene_flush(scene);
    for (int node; (node = kith_scene_dequeue(scene, KITH_QUEUE_COLLIDERS)) != KITH_NO_NODE;)
        if (node < physics->of_node.count && physics->of_node.items[node] &&
            !physics->of_node.items[node]->entity)
            kith_sync_scenery_node(physics, node);
    for (int i = 0; i < physics->owned_scenery.count; i++) {
        kith_object *scenery = physics->owned_scenery.items[i];
        if (i < physics->first_prop) kith_sync_scenery_node(physics, scenery->node);
        if (!scenery->solid_now) continue;
        kith_slot_info *slot = kith_slot_info_for(physics, scenery->entity);
        if (slot) slot->has_scenery = physics->sync;
        if (scenery->makeup.trigger) KITH_PHYSICS_PUSH(physics, &physics->triggers, scenery);
    }
}
