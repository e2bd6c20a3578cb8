#include "scene/graph/restore_check.h"

#include "scene/graph/level_state.h"

#include <stdio.h>

// Vertices are the level's nodes, then the staged slots. An adopting slot has no vertex of its own.
typedef struct forest {
    kith_sim *sim;
    const kith_level *level;
    const kith_value *entities; // may be null, for a save that was not read as a value
    kith_staging *staged;
    const kith_buffer *state;
    int level_node_count;
    int *vertex_of_slot; // -1 for a plain entity
    int *slot_of_vertex; // -1 for a node that nobody has adopted
    int *parent;
    int *walk; // the slot whose walk up first reached the vertex, or -1
} forest;

static kith_path slot_path(const forest *tree, int slot_number, kith_id *id)
{
    *id = kith_staged_id(tree->staged, slot_number);
    return kith_path_root(kith_sim_report(tree->sim),
                          kith_staged_entry(tree->staged, slot_number)->key, id->text);
}

static const kith_value *saved_state(const forest *tree, int slot_number)
{
    return kith_value_find(kith_value_at(tree->entities, slot_number), "state");
}

static const kith_origin *origin_of(const forest *tree, int slot_number, const char *field)
{
    const kith_value *value = kith_value_find(saved_state(tree, slot_number), field);
    return value ? value->origin : NULL;
}

static kith_status adopt(const forest *tree, int slot_number, const char *name, int *node)
{
    kith_id id;
    kith_path root = slot_path(tree, slot_number, &id);
    kith_path path = kith_path_key(&root, "nodeName");
    const kith_origin *origin = origin_of(tree, slot_number, "nodeName");
    KITH_TRY(kith_level_require_node(tree->level, &path, origin, name, node));
    if (tree->slot_of_vertex[*node] >= 0) {
        kith_id other;
        slot_path(tree, tree->slot_of_vertex[*node], &other);
        return KITH_FAIL_AT(&path, KITH_ERROR_DUPLICATE, origin,
                            "%s has already adopted the node \"%s\"", other.text, name);
    }

    const kith_value *state = saved_state(tree, slot_number);
    kith_transform resting = kith_level_rest_pose(tree->state, tree->level, *node).local;
    const kith_vec3 *position = kith_staged_field(tree->staged, slot_number, KITH_FIELD_POSITION);
    const kith_quat *rotation = kith_staged_field(tree->staged, slot_number, KITH_FIELD_ROTATION);
    if (state && !kith_value_find(state, "position")) position = &resting.position;
    if (state && !kith_value_find(state, "rotation")) rotation = &resting.rotation;
    kith_set_staged_pose(tree->staged, slot_number, (kith_pose){*position, *rotation});
    return KITH_OK;
}

static kith_status find_vertex(const forest *tree, int slot_number)
{
    if (!kith_staged_entry(tree->staged, slot_number)->definition.node) return KITH_OK;
    const char *name =
        kith_cell_str(kith_staged_field(tree->staged, slot_number, KITH_FIELD_NODE_NAME));
    int vertex = tree->level_node_count + slot_number;
    if (*name) KITH_TRY(adopt(tree, slot_number, name, &vertex));
    tree->vertex_of_slot[slot_number] = vertex;
    tree->slot_of_vertex[vertex] = slot_number;
    return KITH_OK;
}

static kith_status find_parent(const forest *tree, int slot_number)
{
    int vertex = tree->vertex_of_slot[slot_number];
    if (vertex < 0) return KITH_OK;
    kith_entity parent =
        *(const kith_entity *)kith_staged_field(tree->staged, slot_number, KITH_FIELD_PARENT);
    if (parent == KITH_NONE) return KITH_OK;
    tree->parent[vertex] = tree->vertex_of_slot[kith_slot_number(parent)];
    if (tree->parent[vertex] >= 0) return KITH_OK;

    kith_id id;
    kith_id parent_id;
    kith_path root = slot_path(tree, slot_number, &id);
    kith_path path = kith_path_key(&root, "parentID");
    slot_path(tree, (int)kith_slot_number(parent), &parent_id);
    return KITH_FAIL_AT(&path, KITH_ERROR_HIERARCHY, origin_of(tree, slot_number, "parentID"),
                        "the parent %s is not a node entity", parent_id.text);
}

static kith_status refuse_cycle(const forest *tree, int vertex)
{
    // The level's own nodes make no cycle, so some entity is in it.
    while (tree->slot_of_vertex[vertex] < 0) vertex = tree->parent[vertex];
    int first = vertex;
    char text[600] = "";
    for (int count = 0; count == 0 || vertex != first; count++, vertex = tree->parent[vertex]) {
        kith_id id;
        size_t length = strlen(text);
        if (count >= 5) {
            snprintf(text + length, sizeof text - length, "... > ");
            break;
        }
        if (tree->slot_of_vertex[vertex] >= 0)
            slot_path(tree, tree->slot_of_vertex[vertex], &id);
        else
            snprintf(id.text, sizeof id.text, "node \"%.80s\"",
                     tree->level->model.nodes[vertex].name);
        snprintf(text + length, sizeof text - length, "%s > ", id.text);
    }
    kith_id id;
    int slot_number = tree->slot_of_vertex[first];
    kith_path root = slot_path(tree, slot_number, &id);
    kith_path path = kith_path_key(&root, "parentID");
    return KITH_FAIL_AT(&path, KITH_ERROR_HIERARCHY, origin_of(tree, slot_number, "parentID"),
                        "its parents make a cycle: %s%s", text, id.text);
}

static kith_status find_cycle(const forest *tree, int slot_number)
{
    int vertex = tree->vertex_of_slot[slot_number];
    for (; vertex >= 0 && tree->walk[vertex] < 0; vertex = tree->parent[vertex])
        tree->walk[vertex] = slot_number;
    return vertex >= 0 && tree->walk[vertex] == slot_number ? refuse_cycle(tree, vertex) : KITH_OK;
}

static kith_status check_forest(const forest *tree)
{
    static kith_status (*const passes[])(const forest *, int) = {find_vertex, find_parent,
                                                                 find_cycle};
    for (int i = 0; i < tree->level_node_count; i++)
        tree->parent[i] = kith_level_rest_pose(tree->state, tree->level, i).parent;
    kith_status status = KITH_OK;
    for (int pass = 0; status == KITH_OK && pass < KITH_COUNT_OF(passes); pass++)
        for (int i = 0; i < kith_staged_count(tree->staged); i++)
            if (!kith_keep_going(kith_sim_report(tree->sim), &status, passes[pass](tree, i))) break;
    return status;
}

kith_status kith_stage_nodes(kith_scene *scene, const kith_level *level, const kith_value *snapshot,
                             kith_staging *staged)
{
    kith_sim *sim = scene->sim;
    int level_node_count = level ? level->model.node_count : 0;
    int entity_count = 0;
    for (int i = 0; i < kith_staged_count(staged); i++)
        entity_count += kith_staged_entry(staged, i)->definition.node;
    if (!kith_scene_reserve(scene, level_node_count + entity_count,
                            entity_count > 0 ? kith_staged_count(staged) : 0))
        return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    if (entity_count == 0) return KITH_OK;

    size_t count = (size_t)level_node_count + (size_t)kith_staged_count(staged);
    int *numbers = kith_resize(kith_sim_allocator(sim), NULL, 4 * count * sizeof *numbers);
    if (!numbers) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    memset(numbers, 0xff, 4 * count * sizeof *numbers);
    forest tree = {
        .sim = sim,
        .level = level,
        .entities = kith_value_find(snapshot, "entities"),
        .staged = staged,
        .state = kith_staged_state(staged, scene->plugin_number),
        .level_node_count = level_node_count,
        .vertex_of_slot = numbers,
        .slot_of_vertex = numbers + count,
        .parent = numbers + 2 * count,
        .walk = numbers + 3 * count,
    };
    kith_status status = check_forest(&tree);
    kith_free(kith_sim_allocator(sim), numbers);
    return status;
}
