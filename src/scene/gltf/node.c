// Reads the nodes, and works out their world transforms and the default scene without recursion.
#include "scene/gltf/reader.h"

#include <math.h>

// Whether two axes are further from square than rounding explains.
static bool is_sheared(const kith_mat4 *matrix)
{
    kith_vec3 axes[3];
    for (int i = 0; i < 3; i++) {
        const float *column = &matrix->m[4 * i];
        axes[i] = kith_vec3_normalize((kith_vec3){column[0], column[1], column[2]});
    }
    for (int i = 0; i < 3; i++)
        if (fabsf(kith_vec3_dot(axes[i], axes[(i + 1) % 3])) > 1e-3F) return true;
    return false;
}

bool kith_gltf_make_affine(kith_mat4 *matrix)
{
    float *m = matrix->m;
    if (fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1) > 1e-4F) return false;
    m[3] = m[7] = m[11] = 0;
    m[15] = 1;
    return true;
}

static kith_status read_matrix(const gltf_object *object, kith_model_node *node)
{
    KITH_TRY(kith_gltf_numbers(object, "matrix", 16, node->world.m));
    if (!kith_gltf_make_affine(&node->world))
        return GLTF_FAIL(object, "matrix", KITH_ERROR_VALUE,
                         "its last row must be 0, 0, 0, 1; was it written row by row?");
    if (gltf_has(object, "translation") || gltf_has(object, "rotation") ||
        gltf_has(object, "scale"))
        GLTF_WARN(object, "matrix", KITH_ERROR_DUPLICATE,
                  "used instead of the node's translation, rotation and scale");
    if (is_sheared(&node->world))
        GLTF_WARN(object, "matrix", KITH_ERROR_UNSUPPORTED,
                  "it has shear, which a node's position, rotation and scale cannot keep");
    node->local = kith_mat4_to_transform(&node->world);
    return KITH_OK;
}

// Leaves the local matrix in `world`, until the parents are known.
static kith_status read_transform(const gltf_object *object, kith_model_node *node)
{
    if (gltf_has(object, "matrix")) return read_matrix(object, node);
    float position[3] = {0, 0, 0}, turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    KITH_TRY(kith_gltf_numbers(object, "translation", 3, position));
    KITH_TRY(kith_gltf_numbers(object, "rotation", 4, turn));
    KITH_TRY(kith_gltf_numbers(object, "scale", 3, scale));

    // A rotation that is already of length 1 keeps the bits that its author gave it.
    kith_quat rotation = {turn[0], turn[1], turn[2], turn[3]};
    double squared = 0;
    for (int i = 0; i < 4; i++) squared += (double)turn[i] * turn[i];
    if (squared == 0)
        GLTF_WARN(object, "rotation", KITH_ERROR_VALUE, "all zeros; no rotation is used instead");
    if (fabs(squared - 1) > 1e-6) rotation = kith_quat_normalize(rotation);
    node->local = (kith_transform){
        {position[0], position[1], position[2]}, rotation, {scale[0], scale[1], scale[2]}};
    node->world = kith_mat4_from_transform(node->local);
    return KITH_OK;
}

static kith_status read_contents(gltf_reader *reader, const gltf_object *object,
                                 kith_model_node *node)
{
    gltf_object extensions, lights;
    int mesh, camera, light;
    KITH_TRY(kith_gltf_reference(object, "mesh", &reader->lists.meshes, &mesh));
    KITH_TRY(kith_gltf_reference(object, "camera", &reader->lists.cameras, &camera));
    KITH_TRY(kith_gltf_child(object, "extensions", &extensions));
    KITH_TRY(kith_gltf_child(&extensions, "KHR_lights_punctual", &lights));
    KITH_TRY(kith_gltf_reference(&lights, "light", &reader->lists.lights, &light));
    if (mesh >= 0) node->mesh = &reader->model->meshes[mesh];
    if (camera >= 0) node->camera = &reader->cameras[camera];
    if (light >= 0) node->light = &reader->lights[light];
    return KITH_OK;
}

static kith_status read_children(gltf_reader *reader, const gltf_object *object,
                                 kith_model_node *nodes, int index)
{
    gltf_list list;
    KITH_TRY(kith_gltf_list(object, "children", &list));
    int *children = KITH_NEW(reader->arena, int, list.count);
    if (!children) return KITH_OUT_OF_MEMORY(reader->report);
    for (int i = 0; i < list.count; i++) {
        KITH_TRY(kith_gltf_reference_at(&list, i, &reader->lists.nodes, &children[i]));
        kith_model_node *child = &nodes[children[i]];
        if (child->parent >= 0)
            return GLTF_FAIL(object, "children", KITH_ERROR_HIERARCHY,
                             "nodes[%d] is already a child of nodes[%d]", children[i],
                             child->parent);
        child->parent = index;
    }
    nodes[index].children = children;
    nodes[index].child_count = list.count;
    return KITH_OK;
}

static kith_status refuse_cycle(gltf_reader *reader, const kith_model_node *nodes)
{
    // A node that no root reaches hangs from a cycle, so going up for long enough ends inside one.
    int index = 0;
    while (nodes[index].in_scene) index++;
    for (int i = 0; i < reader->lists.nodes.count; i++) index = nodes[index].parent;
    gltf_object object = kith_gltf_item(&reader->lists.nodes, index);
    return GLTF_FAIL(&object, NULL, KITH_ERROR_HIERARCHY,
                     "the node \"%.100s\" is its own ancestor, through nodes[%d]",
                     nodes[index].name, nodes[index].parent);
}

// Adds a node and all below it to `order`, depth first, and marks them as `in_scene`.
static void walk(kith_model_node *nodes, int root, int *order, int *count, int *stack)
{
    int waiting = 0;
    stack[waiting++] = root;
    while (waiting > 0) {
        int index = stack[--waiting];
        nodes[index].in_scene = true;
        order[(*count)++] = index;
        for (int i = nodes[index].child_count - 1; i >= 0; i--)
            stack[waiting++] = nodes[index].children[i];
    }
}

static kith_status compose_transforms(gltf_reader *reader, kith_model_node *nodes, const int *order)
{
    for (int i = 0; i < reader->model->node_count; i++) {
        kith_model_node *node = &nodes[order[i]];
        if (node->parent >= 0)
            node->world = kith_mat4_multiply(&nodes[node->parent].world, &node->world);
        for (int cell = 0; cell < 16; cell++) {
            if (isfinite(node->world.m[cell])) continue;
            int written = order[i] < reader->lists.nodes.count ? order[i] : node->parent;
            gltf_object object = kith_gltf_item(&reader->lists.nodes, written);
            return GLTF_FAIL(&object, NULL, KITH_ERROR_VALUE,
                             "the world transform of \"%.100s\" is too large for an f32",
                             node->name);
        }
    }
    return KITH_OK;
}

static kith_status rank_nodes(gltf_reader *reader, kith_model_node *nodes, const int *order)
{
    kith_model *model = reader->model;
    for (int i = model->node_count; i-- > 0;) {
        kith_model_node *node = &nodes[order[i]];
        node->rank = i;
        node->rank_end =
            node->child_count > 0 ? nodes[node->children[node->child_count - 1]].rank_end : i + 1;
    }
    model->tree_order =
        kith_arena_copy(reader->arena, order, (size_t)model->node_count * sizeof *order);
    return model->tree_order ? KITH_OK : KITH_OUT_OF_MEMORY(reader->report);
}

// Narrows `order`, which comes holding every node, to those of the scene. Against the
// specification, exporters list nodes that have a parent; one that is also reached through that
// parent is visited there alone.
static kith_status select_scene(gltf_reader *reader, const gltf_object *scene,
                                kith_model_node *nodes, int *order, int *stack)
{
    kith_model *model = reader->model;
    const char *name;
    gltf_list list;
    KITH_TRY(kith_gltf_keep_labels(reader, scene, &name, &model->scene_extras));
    KITH_TRY(kith_gltf_list(scene, "nodes", &list));
    int *roots = KITH_NEW(reader->scratch, int, list.count);
    bool *included = KITH_NEW(reader->scratch, bool, model->node_count);
    if (!roots || !included) return KITH_OUT_OF_MEMORY(reader->report);
    for (int i = 0; i < list.count; i++) {
        KITH_TRY(kith_gltf_reference_at(&list, i, &reader->lists.nodes, &roots[i]));
        included[roots[i]] = true;
    }
    for (int i = 0; i < model->node_count; i++) {
        kith_model_node *node = &nodes[order[i]];
        if (node->parent >= 0 && included[node->parent]) included[order[i]] = true;
        node->in_scene = false;
    }

    model->scene_node_count = 0;
    for (int i = 0; i < list.count; i++) {
        const kith_model_node *root = &nodes[roots[i]];
        if (!root->in_scene && (root->parent < 0 || !included[root->parent]))
            walk(nodes, roots[i], order, &model->scene_node_count, stack);
    }
    return KITH_OK;
}

// A file that names no scene gets its first, and one with no scenes gets every node.
static kith_status arrange(gltf_reader *reader, kith_model_node *nodes)
{
    kith_model *model = reader->model;
    int *order = KITH_NEW(reader->arena, int, model->node_count);
    int *stack = KITH_NEW(reader->scratch, int, model->node_count);
    if (!order || !stack) return KITH_OUT_OF_MEMORY(reader->report);
    for (int i = 0; i < model->node_count; i++)
        if (nodes[i].parent < 0) walk(nodes, i, order, &model->scene_node_count, stack);
    if (model->scene_node_count < model->node_count) return refuse_cycle(reader, nodes);
    KITH_TRY(compose_transforms(reader, nodes, order));
    KITH_TRY(rank_nodes(reader, nodes, order));

    int chosen;
    KITH_TRY(kith_gltf_reference(&reader->root, "scene", &reader->lists.scenes, &chosen));
    if (reader->lists.scenes.count > 0) {
        gltf_object scene = kith_gltf_item(&reader->lists.scenes, chosen < 0 ? 0 : chosen);
        KITH_TRY(select_scene(reader, &scene, nodes, order, stack));
    }
    model->scene_order = order;
    for (int i = 0; i < model->scene_node_count; i++) {
        const kith_mesh *mesh = nodes[order[i]].mesh;
        if (mesh) model->scene_triangle_count += reader->mesh_triangles[mesh - model->meshes];
    }
    return KITH_OK;
}

kith_status kith_gltf_read_nodes(gltf_reader *reader)
{
    int count = reader->lists.nodes.count;
    kith_model_node *nodes = KITH_NEW(reader->arena, kith_model_node, count);
    if (!nodes) return KITH_OUT_OF_MEMORY(reader->report);
    reader->model->nodes = reader->nodes = nodes;
    reader->model->node_count = count;
    for (int i = 0; i < count; i++) nodes[i].parent = -1;
    for (int i = 0; i < count; i++) {
        gltf_object object = kith_gltf_item(&reader->lists.nodes, i);
        KITH_TRY(kith_gltf_keep_labels(reader, &object, &nodes[i].name, &nodes[i].extras));
        KITH_TRY(read_transform(&object, &nodes[i]));
        KITH_TRY(read_contents(reader, &object, &nodes[i]));
        KITH_TRY(read_children(reader, &object, nodes, i));
    }
    KITH_TRY(kith_gltf_add_instances(reader));
    return arrange(reader, reader->nodes);
}
