// Deriving the nodes again, after a restore, a rollback or a change of level.
#include "scene/graph/level_state.h"
#include "scene/graph/node_hooks.h"
#include "scene/graph/nodes.h"

static void forget_links(kith_scene *scene)
{
    for (int i = 0; i < scene->nodes.count; i++) {
        kith_scene_node *node = &scene->nodes.items[i];
        node->first_child = node->last_child = KITH_NO_NODE;
    }
}

static void drop_departed(kith_scene *scene, bool everyone)
{
    for (int i = 0; i < scene->nodes.count; i++) {
        kith_scene_node *node = &scene->nodes.items[i];
        if (node->entity == KITH_NONE || (!everyone && kith_alive(scene->sim, node->entity)))
            continue;
        kith_scene_unbind(scene, i);
        node->flags |= KITH_NODE_TOUCHED;
        if (i < scene->level_node_count) continue;
        node->parent = KITH_NO_NODE;
        kith_node_free(scene, i);
    }
}

// Numbers that the old level used stay in the array, so that the queues can say that they have
// gone.
static void install_level(kith_scene *scene)
{
    const kith_level *level = scene->next_level;
    scene->previous_level = scene->level;
    scene->level = scene->next_level;
    scene->next_level = NULL;
    scene->leaving_all_levels = false;
    scene->level_node_count = level ? level->model.node_count : 0;
    while (scene->nodes.count < scene->level_node_count)
        scene->nodes.items[scene->nodes.count++] = (kith_scene_node){0};

    scene->first_free = KITH_NO_NODE;
    for (int i = scene->nodes.count; i-- > 0;) {
        kith_scene_node *node = &scene->nodes.items[i];
        node->parent = KITH_NO_NODE;
        if (!level || i >= scene->level_node_count) {
            kith_node_free(scene, i);
            continue;
        }
        bool disposed = level->nodes[i].disposed;
        scene->node_meshes.items[i] = disposed ? NULL : level->model.nodes[i].mesh;
        node->mesh_stamp++;
        node->flags = (uint16_t)((node->flags & KITH_NODE_LISTED) | KITH_NODE_USED |
                                 KITH_NODE_TOUCHED | (disposed ? KITH_NODE_DISPOSED : 0) |
                                 (level->nodes[i].hidden ? KITH_NODE_HIDDEN : 0));
    }
}

static void relink(kith_scene *scene, int index, kith_entity parent)
{
    kith_scene_node *node = &scene->nodes.items[index];
    int parent_node = kith_scene_parent_node(scene, index, parent);
    kith_transform local = kith_node_unposed(scene, index);
    if (parent_node != node->parent ||
        memcmp(&local.position, &node->position, sizeof local.position) != 0 ||
        memcmp(&local.rotation, &node->rotation, sizeof local.rotation) != 0)
        node->flags |= KITH_NODE_TOUCHED;
    node->flags =
        (uint16_t)((node->flags & ~KITH_NODE_PARENTED) | (parent ? KITH_NODE_PARENTED : 0));
    kith_node_link(scene, index, parent_node);
}

static void bind_if_new(void *user, kith_entity entity)
{
    kith_scene *scene = user;
    if (kith_node_of(scene, entity) != KITH_NO_NODE) return;
    int node = kith_scene_bind(scene, entity);
    scene->nodes.items[node].flags |= KITH_NODE_TOUCHED | KITH_NODE_NEW;
}

static void relink_entity(void *user, kith_entity entity)
{
    kith_scene *scene = user;
    int node = kith_node_of(scene, entity);
    kith_entity parent = kith_stored_parent(scene->sim, entity);
    if (parent != KITH_NONE || node >= scene->level_node_count) relink(scene, node, parent);
}

static void announce(void *user, kith_entity entity)
{
    kith_scene *scene = user;
    int node = kith_node_of(scene, entity);
    if (!(scene->nodes.items[node].flags & KITH_NODE_NEW)) return;
    scene->nodes.items[node].flags &= (uint16_t)~KITH_NODE_NEW;
    kith_scene_notify_added(scene, node);
}

// Frees the slot's node if its entity has gone, and unlinks it if it may have another parent.
static void let_go(kith_scene *scene, uint32_t slot)
{
    kith_scene_node *nodes = scene->nodes.items;
    int node =
        (int)slot < scene->node_of_slot.count ? scene->node_of_slot.items[slot] : KITH_NO_NODE;
    if (node == KITH_NO_NODE || nodes[node].entity == KITH_NONE ||
        kith_slot_number(nodes[node].entity) != slot)
        return;
    kith_entity entity = nodes[node].entity;
    bool alive = kith_alive(scene->sim, entity);
    bool parented = nodes[node].flags & KITH_NODE_PARENTED;
    int parent = nodes[node].parent;
    bool orphaned = parented && parent == KITH_NO_NODE;
    if (alive && !orphaned &&
        kith_stored_parent(scene->sim, entity) == (parented ? nodes[parent].entity : KITH_NONE))
        return;

    kith_node_unlink(scene, node);
    nodes[node].flags |= KITH_NODE_TOUCHED;
    if (alive) return;
    // Each of these children has gone too, or has another parent, so its own turn will come.
    for (int child; (child = nodes[node].last_child) != KITH_NO_NODE &&
                    (nodes[child].flags & KITH_NODE_PARENTED);)
        kith_node_unlink(scene, child);
    kith_scene_unbind(scene, node);
    if (node >= scene->level_node_count)
        kith_node_free(scene, node);
    else
        scene->chain.items[scene->chain.count++] = node;
}

static void settle(kith_scene *scene, int node)
{
    if (node == KITH_NO_NODE || !(scene->nodes.items[node].flags & KITH_NODE_TOUCHED)) return;
    relink(scene, node, kith_stored_parent(scene->sim, scene->nodes.items[node].entity));
    scene->nodes.items[node].flags &= (uint16_t)~KITH_NODE_TOUCHED;
    kith_node_mark(scene, node);
}

// Follows a rollback by visiting only the slots that it has changed. All that must come apart does
// so before anything is linked, so that there is never a cycle. Moves are found later, as a hook's
// are. `chain` lists the level's nodes that have lost their entities.
static void follow_rollback(kith_scene *scene, const uint32_t *slots, int count)
{
    for (int i = 0; i < count; i++) let_go(scene, slots[i]);
    for (int i = 0; i < count; i++) {
        kith_entity entity = kith_node_entity_in_slot(scene->sim, slots[i]);
        if (entity == KITH_NONE || kith_node_of(scene, entity) != KITH_NO_NODE) continue;
        bind_if_new(scene, entity);
        kith_node_unlink(scene, kith_node_of(scene, entity));
    }
    while (scene->chain.count > 0) settle(scene, scene->chain.items[--scene->chain.count]);
    for (int i = 0; i < count; i++)
        settle(scene, kith_node_of(scene, kith_node_entity_in_slot(scene->sim, slots[i])));
    for (int i = 0; i < count; i++) {
        kith_entity entity = kith_node_entity_in_slot(scene->sim, slots[i]);
        if (entity != KITH_NONE) announce(scene, entity);
    }
    KITH_ASSERT(scene->entity_count == kith_node_entity_count(scene->sim));
}

void kith_scene_rebuild(kith_scene *scene)
{
    bool new_level = scene->next_level || scene->leaving_all_levels;
    const uint32_t *slots;
    int count;
    if (!new_level && kith_rolled_back_slots(scene->sim, scene->plugin_number, &slots, &count)) {
        follow_rollback(scene, slots, count);
        return;
    }
    drop_departed(scene, new_level);
    if (new_level) install_level(scene);
    bool any_new = scene->entity_count < kith_node_entity_count(scene->sim);
    if (any_new) kith_each_node_entity(scene->sim, bind_if_new, scene);

    forget_links(scene);
    for (int i = 0; i < scene->level_node_count; i++)
        if (kith_stored_parent(scene->sim, scene->nodes.items[i].entity) == KITH_NONE)
            relink(scene, i, KITH_NONE);
    kith_each_node_entity(scene->sim, relink_entity, scene);
    for (int i = 0; i < scene->nodes.count; i++) {
        if (!(scene->nodes.items[i].flags & KITH_NODE_TOUCHED)) continue;
        scene->nodes.items[i].flags &= (uint16_t)~KITH_NODE_TOUCHED;
        kith_node_mark(scene, i);
    }

    if (new_level) {
        KITH_EACH_SCENE_HOOK (scene->sim, plugin, level_changed) {
            plugin->scene->level_changed(plugin->user);
        }
    }
    if (any_new) kith_each_node_entity(scene->sim, announce, scene);
    KITH_ASSERT(scene->entity_count == kith_node_entity_count(scene->sim));
}
