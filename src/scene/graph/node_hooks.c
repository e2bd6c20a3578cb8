#include "scene/graph/node_hooks.h"

#include "core/sim/plugin.h"
#include "scene/graph/level_state.h"
#include "scene/graph/nodes.h"

#include <math.h>

static kith_status check_parent(const kith_scene *scene, const kith_path *path, kith_entity parent)
{
    const kith_sim *sim = scene->sim;
    if (parent == KITH_NONE) return KITH_OK;

    if (!kith_alive(sim, parent))
        return KITH_FAIL_AT(path, KITH_ERROR_HIERARCHY, NULL, "the parent is missing");
    if (kith_is_dying(sim, parent))
        return KITH_FAIL_AT(path, KITH_ERROR_HIERARCHY, NULL, "the parent %s is being despawned",
                            kith_entity_id(sim, parent).text);
    if (kith_node_of(scene, parent) != KITH_NO_NODE) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_HIERARCHY, NULL, "the parent %s is not a node entity",
                        kith_entity_id(sim, parent).text);
}

int kith_scene_parent_node(const kith_scene *scene, int node, kith_entity parent)
{
    if (parent != KITH_NONE) return kith_node_of(scene, parent);
    return node < scene->level_node_count ? kith_node_rest_pose(scene, node).parent : KITH_NO_NODE;
}

static kith_status check_cycle(const kith_scene *scene, const kith_path *path, int node,
                               kith_entity parent)
{
    int parent_node = kith_scene_parent_node(scene, node, parent);
    if (parent_node == KITH_NO_NODE || parent_node == scene->nodes.items[node].parent ||
        !kith_node_within(scene, parent_node, node))
        return KITH_OK;
    if (parent == KITH_NONE)
        return KITH_FAIL_AT(path, KITH_ERROR_HIERARCHY, NULL,
                            "going back to its authored parent \"%s\" would make a cycle",
                            kith_authored_node(scene, parent_node)->name);
    return KITH_FAIL_AT(path, KITH_ERROR_HIERARCHY, NULL,
                        "that would make a cycle: %s is this entity or lies below it",
                        kith_entity_id(scene->sim, parent).text);
}

static kith_status admit_adoption(kith_scene *scene, const kith_path *root,
                                  const void *const *supplied, const void **fields)
{
    const char *name = kith_cell_str(fields[KITH_FIELD_NODE_NAME]);
    kith_path path = kith_path_key(root, "nodeName");
    int node;
    KITH_TRY(kith_level_require_node(scene->level, &path, NULL, name, &node));
    kith_entity holder = scene->nodes.items[node].entity;
    if (holder != KITH_NONE)
        return KITH_FAIL_AT(&path, KITH_ERROR_DUPLICATE, NULL,
                            "%s has already adopted the node \"%s\"",
                            kith_entity_id(scene->sim, holder).text, name);
    path = kith_path_key(root, "parentID");
    KITH_TRY(check_cycle(scene, &path, node, *(const kith_entity *)fields[KITH_FIELD_PARENT]));

    scene->adopting = kith_node_rest_pose(scene, node).local;
    if (!supplied || !supplied[KITH_FIELD_POSITION])
        fields[KITH_FIELD_POSITION] = &scene->adopting.position;
    if (!supplied || !supplied[KITH_FIELD_ROTATION])
        fields[KITH_FIELD_ROTATION] = &scene->adopting.rotation;
    return KITH_OK;
}

static kith_status admit(void *user, const kith_path *root, const void *const *supplied,
                         const void **fields)
{
    kith_scene *scene = user;
    kith_path path = kith_path_key(root, "parentID");
    KITH_TRY(check_parent(scene, &path, *(const kith_entity *)fields[KITH_FIELD_PARENT]));
    if (*kith_cell_str(fields[KITH_FIELD_NODE_NAME]))
        KITH_TRY(admit_adoption(scene, root, supplied, fields));
    if (kith_scene_reserve(scene, scene->level_node_count + scene->entity_count + 1,
                           kith_slot_count(scene->sim) + 1))
        return KITH_OK;
    return KITH_OUT_OF_MEMORY(root->report);
}

// Activating a computation always counts as a move, so no node that has one is missed.
static void note_computed(kith_scene *scene, kith_scene_node *node, bool computed)
{
    if (computed == ((node->flags & KITH_NODE_COMPUTED) != 0)) return;
    node->flags ^= KITH_NODE_COMPUTED;
    scene->computed_count += computed ? 1 : -1;
}

int kith_scene_bind(kith_scene *scene, kith_entity entity)
{
    KITH_ASSERT(kith_node_of(scene, entity) == KITH_NO_NODE);
    const char *name = kith_stored_node_name(scene->sim, entity);
    int node = *name ? kith_level_first_named(scene->level, name) : kith_node_allocate(scene);
    scene->nodes.items[node].entity = entity;
    scene->node_of_slot.items[kith_slot_number(entity)] = node;
    scene->entity_count++;
    return node;
}

void kith_scene_unbind(kith_scene *scene, int node)
{
    KITH_ASSERT(scene->nodes.items[node].entity != KITH_NONE && scene->entity_count > 0);
    KITH_EACH_SCENE_HOOK (scene->sim, plugin, removed) {
        plugin->scene->removed(plugin->user, node);
    }
    note_computed(scene, &scene->nodes.items[node], false);
    scene->nodes.items[node].entity = KITH_NONE;
    scene->entity_count--;
}

void kith_scene_notify_added(kith_scene *scene, int node)
{
    KITH_EACH_SCENE_HOOK (scene->sim, plugin, added) {
        plugin->scene->added(plugin->user, node);
    }
}

static void set_node_parent(kith_scene *scene, int node, kith_entity parent)
{
    uint16_t *flags = &scene->nodes.items[node].flags;
    kith_node_unlink(scene, node);
    *flags = (uint16_t)((*flags & ~KITH_NODE_PARENTED) | (parent ? KITH_NODE_PARENTED : 0));
    kith_node_link(scene, node, kith_scene_parent_node(scene, node, parent));
    kith_node_mark(scene, node);
}

static void added(void *user, kith_entity entity)
{
    kith_scene *scene = user;
    int node = kith_scene_bind(scene, entity);
    set_node_parent(scene, node, kith_stored_parent(scene->sim, entity));
    kith_scene_notify_added(scene, node);
}

void kith_tell_if_shown(kith_scene *scene, kith_entity entity)
{
    const kith_class *definition = &kith_entry_of(scene->sim, entity)->definition;
    if (kith_node_of(scene, entity) < scene->level_node_count ||
        (definition->model && !definition->mesh.source))
        kith_run_mesh_loaded(scene->sim, entity);
}

static void created(void *user, kith_entity entity)
{
    kith_scene *scene = user;
    int node = kith_node_of(scene, entity);
    KITH_EACH_SCENE_HOOK (scene->sim, plugin, created) {
        plugin->scene->created(plugin->user, node);
    }
    kith_tell_if_shown(scene, entity);
}

static void moved(void *user, uint32_t slot_number, bool computed)
{
    kith_scene *scene = user;
    int node = scene->node_of_slot.items[slot_number];
    note_computed(scene, &scene->nodes.items[node], computed);
    if (!(scene->nodes.items[node].flags & KITH_NODE_STALE)) kith_node_mark(scene, node);
}

static kith_status reparent(void *user, const kith_path *path, kith_entity entity,
                            kith_entity parent)
{
    kith_scene *scene = user;
    int node = kith_node_of(scene, entity);
    if (parent == kith_stored_parent(scene->sim, entity)) return KITH_OK;
    KITH_TRY(check_parent(scene, path, parent));
    KITH_TRY(check_cycle(scene, path, node, parent));
    set_node_parent(scene, node, parent);
    scene->relinks++;
    return KITH_OK;
}

static int first_living_child(const kith_scene *scene, int node)
{
    const kith_scene_node *nodes = scene->nodes.items;
    int child = nodes[node].first_child;
    while (child != KITH_NO_NODE && (!(nodes[child].flags & KITH_NODE_PARENTED) ||
                                     kith_is_dying(scene->sim, nodes[child].entity)))
        child = nodes[child].next;
    return child;
}

// Despawns from the leaves up, so that no despawn has a child left to recurse into.
static void despawning(void *user, kith_entity entity)
{
    kith_scene *scene = user;
    int root = kith_node_of(scene, entity);
    for (int node = root;;) {
        int child = first_living_child(scene, node);
        if (child != KITH_NO_NODE) {
            node = child;
            continue;
        }
        if (node == root) return;
        kith_entity parent = scene->nodes.items[scene->nodes.items[node].parent].entity;
        uint64_t relinks = scene->relinks;
        kith_despawn(scene->sim, scene->nodes.items[node].entity);
        // Its hooks may have despawned its parent, or moved that out of this tree.
        node = kith_node_of(scene, parent);
        if (node == KITH_NO_NODE || relinks != scene->relinks) node = root;
    }
}

// An adopted node stays where the entity had it in the world.
static void leave_adopted(kith_scene *scene, int node)
{
    kith_transform place = kith_node_unposed(scene, node);
    bool detached = kith_node_rest_pose(scene, node).parent == KITH_NO_NODE;
    if (scene->nodes.items[node].flags & KITH_NODE_PARENTED) {
        place = kith_node_unscaled_world(scene, node);
        detached = true;
    }
    // With its entity gone, nothing could mend a value that a save must refuse.
    kith_vec3 position = place.position;
    kith_quat rotation = place.rotation;
    if (!isfinite(position.x * 0 + position.y * 0 + position.z * 0 + rotation.x * 0 +
                  rotation.y * 0 + rotation.z * 0 + rotation.w * 0))
        place = kith_node_rest_pose(scene, node).local;
    kith_leave_node(kith_live_level_state(scene), scene->level, node, place.position,
                    place.rotation, detached);
}

static void removed(void *user, kith_entity entity)
{
    kith_scene *scene = user;
    int node = kith_node_of(scene, entity);
    // Any child that is left is itself being despawned, further up the stack.
    for (int child = scene->nodes.items[node].last_child;
         child != KITH_NO_NODE && (scene->nodes.items[child].flags & KITH_NODE_PARENTED);
         child = scene->nodes.items[node].last_child) {
        kith_node_unlink(scene, child);
        kith_node_mark(scene, child);
    }
    bool adopted = node < scene->level_node_count;
    // A spawn that is being taken back leaves the node as it found it.
    if (adopted && kith_is_dying(scene->sim, entity)) leave_adopted(scene, node);
    kith_scene_unbind(scene, node);
    if (adopted)
        set_node_parent(scene, node, KITH_NONE);
    else
        kith_node_free(scene, node);
}

static bool awaits_upload(void *user, uint32_t slot_number)
{
    kith_scene *scene = user;
    kith_scene_find_moves(scene);
    int node = scene->node_of_slot.items[slot_number];
    return (scene->nodes.items[node].flags & KITH_NODE_LISTED) ||
           (scene->queued.items[node] & 1U << KITH_QUEUE_UPLOAD);
}

static int children(void *user, kith_entity entity, kith_entity *found, int capacity)
{
    return kith_find_children(((kith_scene *)user)->sim, entity, NULL, found, capacity);
}

static const char *level_file(void *user)
{
    const kith_level *level = ((const kith_scene *)user)->level;
    return level ? level->file : NULL;
}

static bool world_pose(void *user, kith_entity entity, kith_pose *pose)
{
    kith_scene *scene = user;
    int node = kith_node_of(scene, entity);
    if (scene->nodes.items[node].parent == KITH_NO_NODE) return false;
    kith_transform world = kith_node_unscaled_world(scene, node);
    *pose = (kith_pose){world.position, world.rotation};
    return true;
}

static bool find_level_node(void *user, const char *name, kith_entity *adopter)
{
    const kith_scene *scene = user;
    kith_path quiet = kith_path_root(NULL, NULL, NULL);
    int node;
    if (kith_level_require_node(scene->level, &quiet, NULL, name, &node) != KITH_OK) return false;
    *adopter = scene->nodes.items[node].entity;
    return true;
}

const kith_node_hooks kith_scene_node_hooks = {
    admit,      added,      created,        despawning, removed,
    moved,      reparent,   awaits_upload,  children,   kith_set_parent_in_place,
    level_file, world_pose, find_level_node};
