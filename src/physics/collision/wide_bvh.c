#include "physics/collision/wide_bvh.h"

enum { WIDTH = 4 };

typedef float lanes __attribute__((vector_size(WIDTH * sizeof(float))));
typedef int32_t lane_mask __attribute__((vector_size(sizeof(lanes))));

typedef struct kith_wide_node {
    float low[3][WIDTH], high[3][WIDTH]; // by axis; a lane with no child has an empty box
    int children[WIDTH];                 // a node, or the complement of an item
} node;

// Opens the tallest of the binary nodes until there are enough, keeping their order.
static int choose_children(const kith_bvh_node *nodes, int top, int *chosen)
{
    int count = 1;
    for (chosen[0] = top; count < WIDTH; count++) {
        int tallest = 0;
        for (int i = 1; i < count; i++)
            if (nodes[chosen[i]].height > nodes[chosen[tallest]].height) tallest = i;
        const kith_bvh_node *opened = &nodes[chosen[tallest]];
        if (opened->height == 0) break;
        for (int i = count; i > tallest + 1; i--) chosen[i] = chosen[i - 1];
        chosen[tallest] = opened->children[0];
        chosen[tallest + 1] = opened->children[1];
    }
    return count;
}

static bool add_node(const kith_allocator *allocator, kith_wide_bvh *wide, const kith_bvh *tree,
                     int top)
{
    const kith_bvh_node *nodes = tree->nodes.items;
    int chosen[WIDTH], count = choose_children(nodes, top, chosen), number = wide->nodes.count;
    node added = {0};
    if (!KITH_PUSH(allocator, &wide->nodes, added)) return false;
    for (int i = 0; i < WIDTH; i++) {
        kith_box box = i < count ? nodes[chosen[i]].box : kith_empty_box();
        added.low[0][i] = box.low.x;
        added.low[1][i] = box.low.y;
        added.low[2][i] = box.low.z;
        added.high[0][i] = box.high.x;
        added.high[1][i] = box.high.y;
        added.high[2][i] = box.high.z;
        if (i >= count) continue;
        bool leaf = nodes[chosen[i]].height == 0;
        added.children[i] = leaf ? ~nodes[chosen[i]].children[1] : wide->nodes.count;
        if (!leaf && !add_node(allocator, wide, tree, chosen[i])) return false;
    }
    wide->nodes.items[number] = added;
    return true;
}

bool kith_widen_bvh(const kith_allocator *allocator, kith_wide_bvh *wide, const kith_bvh *tree)
{
    return !tree->root || add_node(allocator, wide, tree, tree->root);
}

typedef struct search {
    const node *nodes;
    float low[3], high[3];
    kith_visit_fn *visit;
    void *user;
} search;

static void search_below(const search *self, const node *at)
{
    lane_mask touched = {1, 2, 4, 8};
    for (int axis = 0; axis < 3; axis++) {
        lanes low, high;
        memcpy(&low, at->low[axis], sizeof low);
        memcpy(&high, at->high[axis], sizeof high);
        touched &= (low <= self->high[axis]) & (high >= self->low[axis]);
    }
    unsigned lanes_touched = (unsigned)(touched[0] | touched[1] | touched[2] | touched[3]);
    for (unsigned left = lanes_touched; left; left &= left - 1) {
        int child = at->children[__builtin_ctz(left)];
        if (child < 0)
            self->visit(self->user, ~child);
        else
            search_below(self, &self->nodes[child]);
    }
}

void kith_wide_bvh_query(const kith_wide_bvh *wide, kith_box box, kith_visit_fn *visit, void *user)
{
    KITH_ASSERT(box.high.x < INFINITY);
    const search self = {wide->nodes.items,
                         {box.low.x, box.low.y, box.low.z},
                         {box.high.x, box.high.y, box.high.z},
                         visit,
                         user};
    if (wide->nodes.count > 0) search_below(&self, self.nodes);
}
