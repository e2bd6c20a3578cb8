// The public functions on parents and children.
#include "core/base/text.h"
#include "core/registry/state_reader.h"
#include "core/sim/field.h"
#include "core/sim/spawn.h"
#include "scene/graph/nodes.h"

kith_entity kith_parent(const kith_sim *sim, kith_entity entity)
{
    const kith_slot *slot = kith_store_slot(&sim->store, entity);
    if (!slot || !sim->archetypes.items[slot->archetype]->node) return KITH_NONE;
    kith_entity parent =
        *(const kith_entity *)kith_store_cell(&sim->store, slot, KITH_COLUMN_PARENT);
    return kith_store_slot(&sim->store, parent) ? parent : KITH_NONE;
}

static kith_status find_node_entity(kith_sim *sim, const char *call, kith_entity entity,
                                    kith_location *place)
{
    KITH_TRY(kith_locate_for_change(sim, call, entity, place));
    if (place->archetype->node) return KITH_OK;
    kith_id id;
    kith_path path = kith_location_path(sim, *place, &id);
    return KITH_FAIL_AT(&path, KITH_ERROR_HIERARCHY, NULL, "only a node entity can have a parent");
}

kith_status kith_set_parent(kith_sim *sim, kith_entity child, kith_entity parent)
{
    kith_location place;
    KITH_TRY(find_node_entity(sim, "kith_set_parent", child, &place));
    return kith_write_field(sim, place, KITH_COLUMN_PARENT, &parent);
}

kith_status kith_set_parent_in_place(kith_sim *sim, kith_entity child, kith_entity parent)
{
    kith_location place;
    KITH_TRY(find_node_entity(sim, "kith_set_parent_in_place", child, &place));
    if (parent == kith_parent(sim, child)) return KITH_OK;
    kith_scene *scene = kith_scene_of(sim);
    int node = kith_node_of(scene, child);
    kith_transform local = kith_node_unscaled_world(scene, node);
    KITH_TRY(kith_write_field(sim, place, KITH_COLUMN_PARENT, &parent));

    int parent_node = scene->nodes.items[node].parent;
    kith_mat4 inverse;
    if (parent_node != KITH_NO_NODE &&
        kith_mat4_invert(kith_node_world(scene, parent_node), &inverse)) {
        kith_quat above = kith_mat4_to_transform(kith_node_world(scene, parent_node)).rotation;
        local.position = kith_mat4_point(&inverse, local.position);
        local.rotation = kith_quat_multiply(kith_quat_conjugate(above), local.rotation);
    }
    KITH_TRY(kith_write_field(sim, place, KITH_COLUMN_POSITION, &local.position));
    return kith_write_field(sim, place, KITH_COLUMN_ROTATION, &local.rotation);
}

static kith_status spawn_child(kith_sim *sim, kith_entity parent, const char *name,
                               const kith_value *state, kith_entity *child)
{
    kith_path path = kith_path_root(&sim->report, NULL, NULL);
    const kith_entry *entry;
    KITH_TRY(kith_require_entry(sim->registry, &path, name ? name : "", NULL, &entry));
    path.key = entry->key;
    if (!entry->definition.node)
        return KITH_FAIL_AT(&path, KITH_ERROR_HIERARCHY, NULL,
                            "only a node entity can have a parent");
    if (!kith_alive(sim, parent))
        return KITH_FAIL_AT(&path, KITH_ERROR_HIERARCHY, NULL, "the parent is missing");
    if (state->kind != KITH_VALUE_NULL && state->kind != KITH_VALUE_MAP)
        return kith_spawn_entry(sim, entry, NULL, state, child);

    kith_id id = kith_entity_id(sim, parent);
    kith_value link = KITH_MAP(KITH_KEY("parentID", kith_value_string(id.text)));
    kith_value merged;
    if (!kith_merge_maps(sim->store.heap->arena, state, &link, &merged))
        return KITH_OUT_OF_MEMORY(&sim->report);
    return kith_spawn_entry(sim, entry, NULL, &merged, child);
}

kith_entity kith_spawn_child(kith_sim *sim, kith_entity parent, const char *name, kith_value state)
{
    kith_entity child = KITH_NONE;
    spawn_child(sim, parent, name, &state, &child);
    return child;
}

static bool has_display_name(kith_sim *sim, kith_location place, const char *wanted)
{
    int column = kith_archetype_column(place.archetype, "displayName");
    if (column >= 0)
        return place.archetype->columns[column].type->kind == KITH_KIND_STR &&
               kith_streq(kith_cell_str(kith_read_field(sim, place, column)), wanted);
    const kith_value *name =
        kith_value_find(kith_location_cell(sim, place, KITH_COLUMN_UNDECLARED), "displayName");
    return name && name->kind == KITH_VALUE_STRING && kith_streq(name->as.string, wanted);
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
        kith_location place = kith_locate_slot(scene->sim, kith_slot_number(child->entity));
        if ((!query->name || kith_streq(place.archetype->entry->key, query->name)) &&
            (!query->display_name || has_display_name(scene->sim, place, query->display_name)))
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
