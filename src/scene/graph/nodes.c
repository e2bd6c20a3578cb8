#include "scene/graph/nodes.h"

#include "core/sim/plugin.h"
#include "scene/graph/level_state.h"

int kith_node_allocate(kith_scene *scene)
{
    KITH_ASSERT(scene->first_free != KITH_NO_NODE || scene->nodes.count < scene->reserved);
    int index = scene->first_free;
    if (index == KITH_NO_NODE) {
        index = scene->nodes.count++;
        scene->nodes.items[index] = (kith_scene_node){0};
    } else {
        scene->first_free = scene->nodes.items[index].next;
    }
    kith_scene_node *node = &scene->nodes.items[index];
    node->parent = node->first_child = node->last_child = node->previous = node->next =
        KITH_NO_NODE;
    node->flags = (node->flags & KITH_NODE_LISTED) | KITH_NODE_USED;
    return index;
}

void kith_node_free(kith_scene *scene, int node)
{
    kith_node_unlink(scene, node);
    kith_scene_node *freed = &scene->nodes.items[node];
    freed->flags &= KITH_NODE_LISTED;
    scene->node_meshes.items[node] = NULL;
    freed->mesh_stamp++;
    freed->next = scene->first_free;
    scene->first_free = node;
    kith_node_enqueue(scene, node);
}

static bool is_child(const kith_scene *scene, int node, int parent)
{
    return node != KITH_NO_NODE && scene->nodes.items[node].parent == parent &&
           (scene->nodes.items[node].flags & KITH_NODE_PARENTED);
}

// The child of `parent` that one of this rank goes after, if any. Children mostly arrive newest
// last. Among many that do not, the nearest sibling in insertion order is soon found, so the
// walk along the children also looks outward from the entity.
static int older_sibling(const kith_scene *scene, int parent, kith_entity rank)
{
    const kith_scene_node *nodes = scene->nodes.items;
    int first = nodes[parent].first_child;
    if (is_child(scene, first, parent) && nodes[first].entity > rank) return KITH_NO_NODE;
    int before = nodes[parent].last_child;
    int position = 0;
    for (int reach = 0; is_child(scene, before, parent) && nodes[before].entity > rank;
         reach++, before = nodes[before].previous) {
        if (reach == 0) position = kith_order_position(scene->sim, rank);
        if (reach == 0 || rank == KITH_NONE) continue;
        int older = kith_node_of(scene, kith_entity_at_position(scene->sim, position - reach));
        if (is_child(scene, older, parent)) return older;
        int newer = kith_node_of(scene, kith_entity_at_position(scene->sim, position + reach));
        if (is_child(scene, newer, parent)) return nodes[newer].previous;
    }
    return before;
}

// A body's shape depends on what hangs from it, and where it is on what it hangs from.
static void queue_link(kith_scene *scene, int node, int parent)
{
    kith_node_enqueue_on(scene, node, KITH_QUEUE_COLLIDERS);
    kith_node_enqueue_on(scene, parent, KITH_QUEUE_COLLIDERS);
}

void kith_node_link(kith_scene *scene, int node, int parent)
{
    KITH_ASSERT(node != parent && node >= 0 && node < scene->nodes.count &&
                parent < scene->nodes.count);
    kith_scene_node *nodes = scene->nodes.items;
    nodes[node].parent = parent;
    nodes[node].previous = nodes[node].next = KITH_NO_NODE;
    if (parent == KITH_NO_NODE) return;
    queue_link(scene, node, parent);

    kith_entity rank = nodes[node].flags & KITH_NODE_PARENTED ? nodes[node].entity : KITH_NONE;
    int before = older_sibling(scene, parent, rank);
    int first = nodes[parent].first_child;
    int after = before == KITH_NO_NODE ? first : nodes[before].next;
    nodes[node].previous = before;
    nodes[node].next = after;
    *(before == KITH_NO_NODE ? &nodes[parent].first_child : &nodes[before].next) = node;
    *(after == KITH_NO_NODE ? &nodes[parent].last_child : &nodes[after].previous) = node;
}

void kith_node_unlink(kith_scene *scene, int node)
{
    kith_scene_node *nodes = scene->nodes.items;
    int parent = nodes[node].parent;
    if (parent == KITH_NO_NODE) return;
    queue_link(scene, node, parent);
    int before = nodes[node].previous;
    int after = nodes[node].next;
    *(before == KITH_NO_NODE ? &nodes[parent].first_child : &nodes[before].next) = after;
    *(after == KITH_NO_NODE ? &nodes[parent].last_child : &nodes[after].previous) = before;
    nodes[node].parent = nodes[node].previous = nodes[node].next = KITH_NO_NODE;
}

int kith_node_walk(const kith_scene *scene, int root, int node, bool enter_children)
{
    const kith_scene_node *nodes = scene->nodes.items;
    if (enter_children && nodes[node].first_child != KITH_NO_NODE) return nodes[node].first_child;
    while (node != root && nodes[node].next == KITH_NO_NODE) node = nodes[node].parent;
    return node == root ? KITH_NO_NODE : nodes[node].next;
}

bool kith_node_within(const kith_scene *scene, int node, int ancestor)
{
    const kith_scene_node *nodes = scene->nodes.items;
    // A node is never further below its ancestor than that has descendants.
    for (int below = ancestor; node != KITH_NO_NODE && node != ancestor; node = nodes[node].parent)
        if ((below = kith_node_walk(scene, ancestor, below, true)) == KITH_NO_NODE) return false;
    return node == ancestor;
}

kith_entity kith_node_owner(const kith_scene *scene, int node)
{
    const kith_scene_node *nodes = scene->nodes.items;
    while (node != KITH_NO_NODE && nodes[node].entity == KITH_NONE) node = nodes[node].parent;
    return node == KITH_NO_NODE ? KITH_NONE : nodes[node].entity;
}

void kith_node_mark(kith_scene *scene, int node)
{
    for (int root = node; node != KITH_NO_NODE;) {
        uint16_t *flags = &scene->nodes.items[node].flags;
        bool was_fresh = !(*flags & KITH_NODE_STALE);
        if (!(*flags & KITH_NODE_LISTED)) scene->stale.items[scene->stale.count++] = node;
        *flags |= KITH_NODE_STALE | KITH_NODE_LISTED;
        node = kith_node_walk(scene, root, node, was_fresh);
    }
}

void kith_node_enqueue_on(kith_scene *scene, int node, kith_queue queue)
{
    uint8_t *queued = &scene->queued.items[node];
    if (*queued & 1U << queue) return;
    scene->queues[queue].items[scene->queues[queue].count++] = node;
    *queued |= (uint8_t)(1U << queue);
}

void kith_node_enqueue(kith_scene *scene, int node)
{
    unsigned queued = scene->queued.items[node];
    for (int i = 0; i < KITH_QUEUE_COUNT; i++)
        if (!(queued & 1U << i)) scene->queues[i].items[scene->queues[i].count++] = node;
    scene->queued.items[node] = (1U << KITH_QUEUE_COUNT) - 1;
}

int kith_scene_dequeue(kith_scene *scene, kith_queue queue)
{
    kith_node_list *list = &scene->queues[queue];
    if (list->count == 0) return KITH_NO_NODE;
    int node = list->items[--list->count];
    scene->queued.items[node] &= (uint8_t) ~(1U << queue);
    return node;
}

void kith_node_set_mesh(kith_scene *scene, int node, const kith_mesh *mesh, bool hidden)
{
    kith_scene_node *changed = &scene->nodes.items[node];
    scene->node_meshes.items[node] = mesh;
    changed->mesh_stamp++;
    changed->flags =
        (uint16_t)((changed->flags & ~KITH_NODE_HIDDEN) | (hidden ? KITH_NODE_HIDDEN : 0));
    kith_node_enqueue(scene, node);
}

static kith_transform with_authored_scale(const kith_scene *scene, int node, kith_pose pose)
{
    const kith_model_node *authored = kith_authored_node(scene, node);
    return (kith_transform){pose.position, pose.rotation,
                            authored ? authored->local.scale : (kith_vec3){1, 1, 1}};
}

kith_transform kith_node_unposed(const kith_scene *scene, int node)
{
    kith_entity entity = scene->nodes.items[node].entity;
    if (entity == KITH_NONE) return kith_node_rest_pose(scene, node).local;
    return with_authored_scale(scene, node, kith_stored_pose(scene->sim, entity));
}

static inline bool may_be_posed(const kith_scene *scene, int node)
{
    return node < scene->level_node_count || (scene->nodes.items[node].flags & KITH_NODE_POSED);
}

static inline kith_transform posed(const kith_scene *scene, int node, kith_transform local)
{
    if (KITH_LIKELY(!scene->poser) || !may_be_posed(scene, node)) return local;
    return scene->poser->adjust(scene->animation, node, local);
}

bool kith_node_undo_posing(const kith_scene *scene, int node, bool turning, kith_pose *pose)
{
    if (!scene->poser || !may_be_posed(scene, node)) return true;
    return scene->poser->undo(scene->animation, node, turning, pose);
}

kith_transform kith_node_local(const kith_scene *scene, int node)
{
    return posed(scene, node, kith_node_unposed(scene, node));
}

// `local` is unposed. The parent must be up to date.
static inline void update_world(kith_scene *scene, int index, kith_transform local)
{
    kith_scene_node *node = &scene->nodes.items[index];
    KITH_ASSERT(node->parent == KITH_NO_NODE ||
                !(scene->nodes.items[node->parent].flags & KITH_NODE_STALE));
    kith_mat4 matrix = kith_mat4_from_transform(posed(scene, index, local));
    node->world = node->parent == KITH_NO_NODE
                      ? matrix
                      : kith_mat4_multiply(&scene->nodes.items[node->parent].world, &matrix);
    node->position = local.position;
    node->rotation = local.rotation;
    node->flags &= (uint16_t)~KITH_NODE_STALE;
}

static void refresh(kith_scene *scene, int node)
{
    const kith_scene_node *nodes = scene->nodes.items;
    int count = 0;
    for (; node != KITH_NO_NODE && (nodes[node].flags & KITH_NODE_STALE); node = nodes[node].parent)
        scene->chain.items[count++] = node;
    while (count > 0) {
        node = scene->chain.items[--count];
        update_world(scene, node, kith_node_unposed(scene, node));
    }
}

// A computed transform can change with no write to say so. Asking its getter marks it if it has.
static void ask_getters(kith_scene *scene, int node)
{
    const kith_scene_node *asked = &scene->nodes.items[node];
    if (!(asked->flags & (KITH_NODE_COMPUTED | KITH_NODE_POSED)) || scene->asking) return;
    scene->asking = true;
    if (asked->flags & KITH_NODE_COMPUTED) kith_flush_computed_pose(scene->sim, asked->entity);
    if (asked->flags & KITH_NODE_POSED) scene->poser->compare(scene->animation, node);
    scene->asking = false;
}

static inline bool has_moved(const kith_scene_node *node, const kith_vec3 *position,
                             const kith_quat *rotation)
{
    return memcmp(position, &node->position, sizeof *position) != 0 ||
           memcmp(rotation, &node->rotation, sizeof *rotation) != 0;
}

static inline void prefetch_node(const kith_scene_node *node)
{
    __builtin_prefetch(&node->world.m[12]);
    __builtin_prefetch(&node->rotation);
    __builtin_prefetch(&node->entity);
}

static inline void place_lone_node(kith_scene *scene, int index, const kith_vec3 *position,
                                   const kith_quat *rotation)
{
    kith_scene_node *node = &scene->nodes.items[index];
    if (memcmp(rotation, &node->rotation, sizeof *rotation) != 0) {
        update_world(scene, index, (kith_transform){*position, *rotation, {1, 1, 1}});
        return;
    }
    node->position = *position;
    memcpy(&node->world.m[12], position, sizeof *position);
}

// A built node with no parent and no child is finished on the spot, while it is in the cache.
static void compare_poses(void *user, const kith_pose_run *run)
{
    enum { AHEAD = 8 };
    kith_scene *scene = user;
    kith_scene_node *nodes = scene->nodes.items;
    const int *node_of_slot = scene->node_of_slot.items;
    for (int i = 0; i < run->count; i++) {
        if (i + AHEAD < run->count && run->slots[i + AHEAD] != KITH_NO_SLOT)
            prefetch_node(&nodes[node_of_slot[run->slots[i + AHEAD]]]);
        if (run->slots[i] == KITH_NO_SLOT) continue;
        int index = node_of_slot[run->slots[i]];
        const kith_scene_node *node = &nodes[index];
        if (node->entity == KITH_NONE || (node->flags & KITH_NODE_STALE) ||
            !has_moved(node, &run->positions[i], &run->rotations[i]))
            continue;
        if (node->parent != KITH_NO_NODE || node->first_child != KITH_NO_NODE ||
            may_be_posed(scene, index)) {
            kith_node_mark(scene, index);
            continue;
        }
        place_lone_node(scene, index, &run->positions[i], &run->rotations[i]);
        kith_node_enqueue(scene, index);
    }
}

void kith_scene_find_moves(kith_scene *scene)
{
    if (*scene->unreported_moves) kith_report_moves(scene->sim, compare_poses, scene);
}

// One node needs only its ancestors compared, unless they are so many that finding every move once
// is the cheaper.
static void find_moves_above(kith_scene *scene, int node)
{
    enum { MAX_ANCESTORS = 16 };
    const kith_scene_node *nodes = scene->nodes.items;
    for (int depth = 0; node != KITH_NO_NODE; depth++, node = nodes[node].parent) {
        if (depth == MAX_ANCESTORS) {
            kith_scene_find_moves(scene);
            return;
        }
        if (nodes[node].entity == KITH_NONE || (nodes[node].flags & KITH_NODE_STALE)) continue;
        kith_pose pose = kith_stored_pose(scene->sim, nodes[node].entity);
        if (has_moved(&nodes[node], &pose.position, &pose.rotation)) kith_node_mark(scene, node);
    }
}

const kith_mat4 *kith_node_world(kith_scene *scene, int node)
{
    if (*scene->unreported_moves) find_moves_above(scene, node);
    for (int above = node; (scene->computed_count > 0 || scene->poser) && above != KITH_NO_NODE;
         above = kith_node_above(scene, above))
        ask_getters(scene, above);
    refresh(scene, node);
    return &scene->nodes.items[node].world;
}

kith_transform kith_node_unscaled_world(kith_scene *scene, int node)
{
    const float *world = kith_node_world(scene, node)->m;
    kith_transform result = kith_node_local(scene, node);
    int parent = scene->nodes.items[node].parent;
    if (parent == KITH_NO_NODE) return result;
    // Taking the node's own matrix apart would turn a mirror of its own into a half turn.
    kith_quat above = kith_mat4_to_transform(&scene->nodes.items[parent].world).rotation;
    result.position = (kith_vec3){world[12], world[13], world[14]};
    result.rotation = kith_quat_multiply(above, result.rotation);
    return result;
}

enum { FLUSH_BLOCK = 32 };

// Fetching a block's nodes, and then its poses, together lets their cache misses overlap.
static void flush_block(kith_scene *scene, const int *block, int count)
{
    kith_scene_node *nodes = scene->nodes.items;
    kith_entity entities[FLUSH_BLOCK];
    kith_pose poses[FLUSH_BLOCK];
    for (int i = 0; i < count; i++) {
        const kith_scene_node *node = &nodes[block[i]];
        entities[i] = node->flags & KITH_NODE_STALE ? node->entity : KITH_NONE;
        __builtin_prefetch(&node->world);
        if (node->parent == KITH_NO_NODE) continue;
        __builtin_prefetch(&nodes[node->parent].world);
        __builtin_prefetch(&nodes[node->parent].flags);
    }
    kith_stored_poses(scene->sim, entities, count, poses);
    for (int i = 0; i < count; i++) {
        kith_scene_node *node = &nodes[block[i]];
        if (entities[i] != KITH_NONE &&
            (node->parent == KITH_NO_NODE || !(nodes[node->parent].flags & KITH_NODE_STALE)))
            update_world(scene, block[i], with_authored_scale(scene, block[i], poses[i]));
        else
            refresh(scene, block[i]);
        node->flags &= (uint16_t)~KITH_NODE_LISTED;
        kith_node_enqueue(scene, block[i]);
    }
}

void kith_scene_flush(kith_scene *scene)
{
    for (int i = 0; scene->computed_count > 0 && i < scene->nodes.count; i++) ask_getters(scene, i);
    if (scene->poser && !scene->asking) {
        scene->asking = true;
        scene->poser->compare_all(scene->animation);
        scene->asking = false;
    }
    kith_scene_find_moves(scene);
    for (int first = 0; first < scene->stale.count; first += FLUSH_BLOCK) {
        int left = scene->stale.count - first;
        flush_block(scene, scene->stale.items + first, left < FLUSH_BLOCK ? left : FLUSH_BLOCK);
    }
    scene->stale.count = 0;
}
