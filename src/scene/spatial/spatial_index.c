#include "scene/spatial/spatial_index.h"

#include "scene/animation/parts.h"
#include "scene/graph/nodes.h"
#include "scene/meshes/class_mesh.h"

static const char plugin_name[] = "spatial index";

static const kith_allocator *allocator_of(const kith_spatial_index *index)
{
    return kith_sim_allocator(index->scene->sim);
}

static kith_mesh_bvh *new_tree(const kith_spatial_index *index, const kith_mesh *mesh)
{
    kith_mesh_bvh *tree = kith_allocate_zeroed(allocator_of(index), sizeof *tree);
    if (tree) tree->mesh = mesh;
    return tree;
}

static void free_tree(const kith_spatial_index *index, kith_mesh_bvh *tree)
{
    if (tree) kith_bvh_free(allocator_of(index), &tree->triangles);
    kith_free(allocator_of(index), tree);
}

kith_mesh_bvh *kith_fixed_tree(kith_spatial_index *index, const kith_mesh *mesh)
{
    uint64_t hash = kith_hash_bytes((const void *)&mesh, sizeof mesh, 0);
    for (kith_probe probe = kith_probe_for(&index->fixed_by_mesh, hash); kith_probe_next(&probe);)
        if (index->fixed_trees.items[probe.number]->mesh == mesh)
            return index->fixed_trees.items[probe.number];

    int number = index->fixed_trees.count;
    kith_mesh_bvh *tree = new_tree(index, mesh);
    if (!tree || !kith_index_reserve(allocator_of(index), &index->fixed_by_mesh, number + 1) ||
        !KITH_PUSH(allocator_of(index), &index->fixed_trees, tree)) {
        free_tree(index, tree);
        return NULL;
    }
    kith_index_insert(&index->fixed_by_mesh, hash, (uint32_t)number);
    return tree;
}

// False without memory.
static bool find_trees(kith_spatial_index *index, int number)
{
    kith_scene *scene = index->scene;
    const kith_scene_node *node = &scene->nodes.items[number];
    kith_indexed_node *indexed = &index->nodes.items[number];
    bool present = kith_node_present(scene, number);
    indexed->posed = present && kith_node_has_parts(scene, number);
    if (indexed->posed && number < scene->level_node_count) present = false; // its part stands in
    const kith_mesh *mesh = scene->node_meshes.items[number];
    const kith_mesh *fixed = present ? mesh : NULL;
    indexed->hidden = number < scene->level_node_count && (node->flags & KITH_NODE_HIDDEN);
    if (present && number >= scene->level_node_count) {
        const kith_entry *entry = kith_entry_of(scene->sim, node->entity);
        if (kith_class_mesh(scene, entry, &fixed) == KITH_ERROR_MEMORY) return false;
        indexed->hidden = entry->definition.mesh.hidden;
    }
    if (!indexed->fixed || indexed->fixed->mesh != fixed)
        indexed->fixed = fixed ? kith_fixed_tree(index, fixed) : NULL;

    bool loaded = present && mesh && mesh != fixed;
    if (!loaded || indexed->mesh_stamp != node->mesh_stamp) {
        free_tree(index, indexed->loaded);
        indexed->loaded = NULL;
    }
    if (loaded && !indexed->loaded) indexed->loaded = new_tree(index, mesh);
    indexed->mesh_stamp = node->mesh_stamp;
    return (!fixed || indexed->fixed) && (!loaded || indexed->loaded);
}

// Widens `box` round a node's posed parts, and makes what picking them needs. False without memory.
static bool cover_parts(kith_spatial_index *index, int number, kith_box *box)
{
    kith_posed_parts parts = kith_pose_parts(index->scene, number, NULL);
    for (int at = 0; at < parts.count; at++) {
        const kith_posed_part *part = &parts.items[at];
        const kith_mesh *mesh = part->node->mesh;
        if (!mesh) continue;
        *box = kith_box_union(
            *box, kith_box_transformed((kith_box){part->low, part->high}, &part->matrix));
        if (!part->rig && !kith_fixed_tree(index, mesh)) return false;
        for (int i = 0; part->rig && i < mesh->part_count; i++)
            if (!KITH_RESERVE(allocator_of(index), &index->deformed, mesh->parts[i].vertex_count))
                return false;
    }
    return true;
}

static bool place_mesh(kith_spatial_index *index, int number)
{
    kith_indexed_node *indexed = &index->nodes.items[number];
    kith_box box = kith_empty_box();
    if (!find_trees(index, number) || (indexed->posed && !cover_parts(index, number, &box)))
        return false;
    const kith_mesh_bvh *trees[] = {indexed->fixed, indexed->loaded};
    for (int i = 0; i < KITH_COUNT_OF(trees); i++)
        if (trees[i])
            box = kith_box_union(
                box, kith_box_transformed((kith_box){trees[i]->mesh->low, trees[i]->mesh->high},
                                          &index->scene->nodes.items[number].world));
    if (box.low.x <= box.high.x)
        kith_bvh_place(&index->meshes, &indexed->mesh_leaf, box, number);
    else
        kith_bvh_remove(&index->meshes, &indexed->mesh_leaf);
    return true;
}

static void place_point(kith_spatial_index *index, int number)
{
    const kith_scene_node *node = &index->scene->nodes.items[number];
    int *leaf = &index->nodes.items[number].point_leaf;
    kith_vec3 point = {node->world.m[12], node->world.m[13], node->world.m[14]};
    if (node->entity == KITH_NONE)
        kith_bvh_remove(&index->points, leaf);
    else
        kith_bvh_place(&index->points, leaf, (kith_box){point, point}, number);
}

// The trees of fixed meshes go, because the meshes do. Every node is about to be queued.
static void level_changed(void *user)
{
    kith_spatial_index *index = user;
    for (int i = 0; i < index->nodes.count; i++) {
        kith_indexed_node *indexed = &index->nodes.items[i];
        kith_bvh_remove(&index->meshes, &indexed->mesh_leaf);
        free_tree(index, indexed->loaded);
        indexed->fixed = indexed->loaded = NULL;
    }
    while (index->fixed_trees.count > 0)
        free_tree(index, index->fixed_trees.items[--index->fixed_trees.count]);
    kith_index_clear(&index->fixed_by_mesh);
}

static void destroy(void *user)
{
    kith_spatial_index *index = user;
    level_changed(index);
    kith_bvh_free(allocator_of(index), &index->points);
    kith_bvh_free(allocator_of(index), &index->meshes);
    kith_free(allocator_of(index), index->nodes.items);
    kith_free(allocator_of(index), (void *)index->fixed_trees.items);
    kith_index_free(allocator_of(index), &index->fixed_by_mesh);
    kith_free(allocator_of(index), index->deformed.items);
    kith_buffer_free(&index->found);
}

static kith_spatial_index *find_index(kith_scene *scene)
{
    kith_spatial_index *index = kith_plugin_user(scene->sim, plugin_name);
    if (index) return index;
    index = KITH_NEW(kith_sim_arena(scene->sim), kith_spatial_index, 1);
    if (!index) return NULL;
    *index =
        (kith_spatial_index){.scene = scene, .found.allocator = kith_sim_allocator(scene->sim)};
    static const kith_scene_hooks hooks = {.level_changed = level_changed};
    kith_plugin plugin = {.name = plugin_name, .user = index, .destroy = destroy, .scene = &hooks};
    return kith_add_scene_plugin(scene, &plugin) == KITH_OK ? index : NULL;
}

static bool catch_up(kith_spatial_index *index, bool *wanted)
{
    kith_scene *scene = index->scene;
    const kith_allocator *allocator = allocator_of(index);
    int count = scene->nodes.count;
    kith_scene_flush(scene);
    for (int i = 0; !*wanted && i < count; i++) kith_node_enqueue_on(scene, i, KITH_QUEUE_SPATIAL);
    *wanted = true;
    if (!KITH_RESERVE(allocator, &index->nodes, count) ||
        (index->has_points && !kith_bvh_reserve(allocator, &index->points, count)) ||
        (index->has_meshes && !kith_bvh_reserve(allocator, &index->meshes, count)))
        return false;
    while (index->nodes.count < count)
        index->nodes.items[index->nodes.count++] = (kith_indexed_node){0};

    for (int node; (node = kith_scene_dequeue(scene, KITH_QUEUE_SPATIAL)) != KITH_NO_NODE;) {
        if (index->has_points) place_point(index, node);
        if (!index->has_meshes || place_mesh(index, node)) continue;
        kith_node_enqueue_on(scene, node, KITH_QUEUE_SPATIAL);
        return false;
    }
    return true;
}

static kith_spatial_index *prepare(kith_sim *sim, bool meshes)
{
    if (!kith_scene_of(sim) || kith_check_lookup(sim, KITH_NONE) != KITH_OK) return NULL;
    kith_spatial_index *index = find_index(kith_scene_of(sim));
    if (index && index->filtering) {
        (void)KITH_MISUSE(sim, "a filter's function cannot pick or search space itself");
        return NULL;
    }
    if (index && catch_up(index, meshes ? &index->has_meshes : &index->has_points)) return index;
    kith_fail_step(sim, KITH_OUT_OF_MEMORY(kith_sim_report(sim)));
    return NULL;
}

kith_spatial_index *kith_index_for_points(kith_sim *sim)
{
    return prepare(sim, false);
}

kith_spatial_index *kith_index_for_meshes(kith_sim *sim)
{
    return prepare(sim, true);
}

bool kith_filter_accepts(kith_spatial_index *index, const kith_space_filter *filter,
                         kith_entity entity)
{
    kith_sim *sim = index->scene->sim;
    if (!filter) return true;
    if (entity == KITH_NONE) return !filter->entities_only;
    if (entity == filter->ignore || (filter->tag && !kith_has_tag(sim, entity, filter->tag)) ||
        (filter->behavior && !kith_view(sim, entity, filter->behavior, NULL)))
        return false;
    if (!filter->accept) return true;

    index->filtering = true;
    bool accepted = kith_call_filter(sim, filter->accept, filter->user, entity);
    index->filtering = false;
    return accepted;
}
