// The public functions on parents and children.
#include "core/base/text.h"
#include "core/registry/state_reader.h"
#include "core/sim/plugin.h"
#include "scene/graph/nodes.h"

kith_entity kith_parent(const kith_sim *sim, kith_entity entity)
{
    return kith_stored_parent(sim, entity);
}

static kith_status check_node_entity(kith_sim *sim, const char *call, kith_entity entity)
{
    KITH_TRY(kith_check_may_change_entity(sim, call, entity));
    if (kith_entry_of(sim, entity)->definition.node) return KITH_OK;
    kith_id id;
    kith_path path = kith_entity_path(sim, entity, &id);
    return KITH_FAIL_AT(&path, KITH_ERROR_HIERARCHY, NULL, "only a node entity can have a parent");
}

kith_status kith_set_parent(kith_sim *sim, kith_entity child, kith_entity parent)
{
    KITH_TRY(check_node_entity(sim, "kith_set_parent", child));
    return kith_set_field(sim, child, KITH_FIELD_PARENT, &parent);
}

kith_status kith_set_parent_in_place(kith_sim *sim, kith_entity child, kith_entity parent)
{
    KITH_TRY(check_node_entity(sim, "kith_set_parent_in_place", child));
    if (parent == kith_parent(sim, child)) return KITH_OK;
    kith_scene *scene = kith_scene_of(sim);
    int node = kith_node_of(scene, child);
    kith_transform local = kith_node_unscaled_world(scene, node);
    KITH_TRY(kith_set_field(sim, child, KITH_FIELD_PARENT, &parent));

    int parent_node = scene->nodes.items[node].parent;
    kith_mat4 frame = kith_identity(), bone, inverse;
    if (parent_node != KITH_NO_NODE) frame = *kith_node_world(scene, parent_node);
    if (scene->poser && scene->poser->find_socket(scene->animation, node, &bone))
        frame = kith_mat4_multiply(&frame, &bone);
    if (parent_node != KITH_NO_NODE && kith_mat4_invert(&frame, &inverse)) {
        kith_quat above = kith_mat4_to_transform(&frame).rotation;
        local.position = kith_mat4_point(&inverse, local.position);
        local.rotation = kith_quat_multiply(kith_quat_conjugate(above), local.rotation);
    }
    KITH_TRY(kith_set_field(sim, child, KITH_FIELD_POSITION, &local.position));
    return kith_set_field(sim, child, KITH_FIELD_ROTATION, &local.rotation);
}

static kith_status spawn_child(kith_sim *sim, kith_entity parent, const char *name,
                               const kith_value *state, kith_entity *child)
{
    kith_path path = kith_path_root(kith_sim_report(sim), NULL, NULL);
    const kith_entry *entry;
    KITH_TRY(kith_require_entry(kith_registry_of(sim), &path, name ? name : "", NULL, &entry));
    path.key = entry->key;
    if (!entry->definition.node)
        return KITH_FAIL_AT(&path, KITH_ERROR_HIERARCHY, NULL,
                            "only a node entity can have a parent");
    if (!kith_alive(sim, parent))
        return KITH_FAIL_AT(&path, KITH_ERROR_HIERARCHY, NULL, "the parent is missing");
    if (state->kind != KITH_VALUE_NULL && state->kind != KITH_VALUE_MAP)
        return kith_spawn_entry(sim, entry, NULL, state, NULL, child);

    kith_id id = kith_entity_id(sim, parent);
    kith_value link = KITH_MAP(KITH_KEY("parentID", kith_value_string(id.text)));
    kith_value merged;
    if (!kith_merge_maps(kith_step_arena(sim), state, &link, &merged))
        return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    return kith_spawn_entry(sim, entry, NULL, &merged, NULL, child);
}

kith_entity kith_spawn_child(kith_sim *sim, kith_entity parent, const char *name, kith_value state)
{
    kith_entity child = KITH_NONE;
    spawn_child(sim, parent, name, &state, &child);
    return child;
}

static bool has_display_name(kith_sim *sim, kith_entity entity, const char *wanted)
{
    const char *name = kith_text_field(sim, entity, "displayName");
    return name && kith_streq(name, wanted);
}

// The next match after `node`, which starts as the root.
static int next_match(kith_scene *scene, int root, int node, const kith_child_query *query)
{
    bool enter = node == root || query->descendants;
    while ((node = kith_node_walk(scene, root, node, enter)) != KITH_NO_NODE) {
        const kith_scene_node *child = &scene->nodes.items[node];
        bool parented = (child->flags & KITH_NODE_PARENTED) != 0;
        enter = parented && query->descendants;
        if (!parented) continue;
        if ((!query->name ||
             kith_streq(kith_entity_name(scene->sim, child->entity), query->name)) &&
            (!query->display_name ||
             has_display_name(scene->sim, child->entity, query->display_name)))
            break;
    }
    return node;
}

static int find_children(kith_sim *sim, kith_entity parent, const kith_child_query *query,
                         kith_entity *children, int capacity, int enough)
{
    static const kith_child_query direct = {0};
    kith_scene *scene = kith_scene_of(sim);
    int root = kith_node_of(scene, parent);
    if (root == KITH_NO_NODE || kith_check_lookup(sim, parent) != KITH_OK) return 0;
    int count = 0;
    for (int node = root; count < enough; count++) {
        node = next_match(scene, root, node, query ? query : &direct);
        if (node == KITH_NO_NODE) break;
        if (count < capacity) children[count] = scene->nodes.items[node].entity;
    }
    return count;
}

kith_entity kith_find_child(kith_sim *sim, kith_entity parent, const kith_child_query *query)
{
    kith_entity child = KITH_NONE;
    find_children(sim, parent, query, &child, 1, 1);
    return child;
}

int kith_find_children(kith_sim *sim, kith_entity parent, const kith_child_query *query,
                       kith_entity *children, int capacity)
{
    return find_children(sim, parent, query, children, capacity, KITH_MAX_ENTITIES);
}
