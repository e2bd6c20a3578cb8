// The bytes are: the level's name; a flag for each marker; then the left nodes, sorted.
#include "scene/graph/level_state.h"

#include "core/reflect/validate.h"

enum { NAME_SIZE = KITH_MAX_NAME_LENGTH + 1 };

typedef struct left_node {
    int32_t node, detached;
    kith_vec3 position;
    kith_quat rotation;
} left_node;

static size_t fixed_size(const kith_level *level)
{
    return NAME_SIZE + ((size_t)level->marker_count + 3) / 4 * 4;
}

static left_node *left_nodes(const kith_buffer *state, const kith_level *level)
{
    return (left_node *)(void *)(state->data + fixed_size(level));
}

bool kith_level_state_reset(kith_buffer *state, const kith_level *level)
{
    size_t size = fixed_size(level);
    if (!kith_buffer_reserve(state, size + (size_t)level->model.node_count * sizeof(left_node)))
        return false;
    kith_buffer_clear(state);
    char *bytes = memset(kith_buffer_extend(state, size), 0, size);
    memcpy(bytes, level->name, strlen(level->name) + 1);
    return true;
}

bool kith_marker_seen(const kith_buffer *state, int marker)
{
    return state->data[NAME_SIZE + marker];
}

void kith_mark_seen(kith_buffer *state, int marker)
{
    state->data[NAME_SIZE + marker] = 1;
}

int kith_left_node_count(const kith_buffer *state, const kith_level *level)
{
    return (int)((state->size - fixed_size(level)) / sizeof(left_node));
}

int kith_left_node_at(const kith_buffer *state, const kith_level *level, int index)
{
    return left_nodes(state, level)[index].node;
}

// Where the node is in the list, or would go.
static int search(const kith_buffer *state, const kith_level *level, int node, bool *found)
{
    const left_node *left = left_nodes(state, level);
    int count = kith_left_node_count(state, level);
    int low = 0;
    for (int high = count; low < high;) {
        int middle = low + (high - low) / 2;
        if (left[middle].node < node)
            low = middle + 1;
        else
            high = middle;
    }
    *found = low < count && left[low].node == node;
    return low;
}

kith_rest_pose kith_level_rest_pose(const kith_buffer *state, const kith_level *level, int node)
{
    const kith_model_node *authored = &level->model.nodes[node];
    kith_rest_pose resting = {authored->local, authored->parent};
    bool found;
    const left_node *left = left_nodes(state, level) + search(state, level, node, &found);
    if (!found) return resting;
    resting.local.position = left->position;
    resting.local.rotation = left->rotation;
    if (left->detached) resting.parent = KITH_NO_NODE;
    return resting;
}

void kith_leave_node(kith_buffer *state, const kith_level *level, int node, kith_vec3 position,
                     kith_quat rotation, bool detached)
{
    const kith_model_node *authored = &level->model.nodes[node];
    left_node untouched = {node, false, authored->local.position, authored->local.rotation};
    left_node record = {node, detached && authored->parent >= 0, position, rotation};
    bool found;
    int at = search(state, level, node, &found);
    left_node *left = left_nodes(state, level) + at;
    size_t later = (size_t)(kith_left_node_count(state, level) - at - found) * sizeof record;

    if (memcmp(&record, &untouched, sizeof record) == 0) {
        if (found) memmove(left, left + 1, later);
        if (found) state->size -= sizeof record;
        return;
    }
    if (!found) {
        kith_buffer_extend(state, sizeof record);
        memmove(left + 1, left, later);
    }
    *left = record;
}
