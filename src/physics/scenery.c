// The level's own colliders, and what they share with those of models.
#include "core/reflect/value_reader.h"
#include "physics/world.h"
#include "scene/meshes/problems.h"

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
                               kith_object_def *def)
{
    kith_status layer = read_bits(path, node, "collisionLayer", &def->layer);
    kith_status mask = read_bits(path, node, "collisionMask", &def->mask);
    return layer != KITH_OK ? layer : mask;
}

kith_status kith_check_scenery(const kith_level *level, kith_report *report)
{
    for (int i = 0; i < level->model.node_count; i++) {
        if (!level->nodes[i].collider) continue;
        kith_node_subject subject;
        KITH_TRY(read_layers(kith_node_path(&subject, report, level->model.nodes[i].name),
                             &level->model.nodes[i], &(kith_object_def){0}));
    }
    return KITH_OK;
}

void kith_add_level_colliders(kith_physics *physics)
{
    const kith_scene *scene = physics->scene;
    kith_object_list *table = &physics->of_node;
    for (int node = 0; node < scene->level_node_count; node++) {
        if (!scene->level->nodes[node].collider || !kith_node_present(scene, node)) continue;
        physics->failed |= !KITH_RESERVE(physics->allocator, table, node + 1);
        if (physics->failed) return;
        while (table->count <= node) table->items[table->count++] = NULL;
        if (!table->items[node]) table->items[node] = kith_new_object(physics);
        kith_object *object = table->items[node];
        if (!object || object->key) continue;
        object->node = node;
        object->order = (uint64_t)node;
        object->authored = &scene->level->model.nodes[node];
        object->authored_shape = scene->level->nodes[node].collider;
        object->key =
            kith_hash_text(object->authored->name, physics->level_hash + (uint64_t)node) | 1;
    }
}

// A level with bad layers is refused. A model is read by the scene, which knows no layers, so warn
// here.
static void warn_of_layers(kith_sim *sim, const kith_model_node *node)
{
    kith_report report = {0};
    kith_node_subject subject;
    (void)read_layers(kith_node_path(&subject, &report, node->name), node, &(kith_object_def){0});
    kith_warn_once(sim, &report.last_error);
}

// Scenery takes the material and layers of the body above it, unless it has layers of its own.
static kith_object_def find_def(const kith_physics *physics, const kith_object *scenery,
                                const kith_object *body)
{
    kith_object_def def = {.friction = 0.6F, .layer = 1, .mask = -1};
    if (body) {
        const kith_object_def *above = &body->def;
        def = (kith_object_def){.friction = above->friction,
                                .restitution = above->restitution,
                                .layer = above->layer,
                                .mask = above->mask,
                                .trigger = above->trigger};
    }
    kith_read_layers(physics, scenery->entity, &def);
    // The level lists its shapes in the order of Shape, after "none".
    def.shape = (int32_t)scenery->authored_shape - 1;
    kith_path unreported = kith_path_root(NULL, NULL, NULL);
    if (read_layers(&unreported, scenery->authored, &def) != KITH_OK)
        warn_of_layers(physics->sim, scenery->authored);
    return def;
}

void kith_read_scenery(kith_physics *physics, kith_object *scenery)
{
    if (scenery->rank == 1) kith_pose_props(physics, scenery);
    const kith_object *body = kith_find_family(physics, scenery);
    kith_entity owner = kith_node_owner(physics->scene, scenery->node);
    bool enabled = !scenery->rank || kith_enabled(physics->sim, owner);
    if (scenery->mover && !kith_object_of(physics, owner)) owner = scenery->mover->entity;
    if (owner != scenery->entity) {
        // Reshape it, because scenery with an owner may need a hull.
        kith_drop_colliders(physics, &scenery->colliders);
        kith_activate_dependents(physics, scenery->entity);
    }
    scenery->entity = owner;
    if (owner && !scenery->owned) KITH_LIST_OBJECT(&physics->owned_scenery, scenery);
    scenery->owned |= owner != KITH_NONE;

    kith_placement placement = kith_object_placement(physics, scenery, KITH_NO_NODE);
    kith_object_def def = find_def(physics, scenery, body);
    def.scale = v_narrow(placement.scale);
    kith_update_object(physics, scenery, &def, &placement.pose);
    // A Body or a Character on a node of the level takes its collider's place.
    bool replaced = !scenery->rank &&
                    kith_object_of(physics, physics->scene->nodes.items[scenery->node].entity);
    if (!enabled || replaced || (body && !body->in_world)) scenery->in_world = false;
    scenery->moved = scenery->stays_active = false;
    scenery->velocity = scenery->spin = DVEC_ZERO;
    scenery->before = scenery->pose;
}
