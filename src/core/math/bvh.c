#include "core/math/bvh.h"

#include <math.h>

#define MARGIN 0.2F

static float axis_of(kith_vec3 vector, int axis)
{
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

static float area_of(kith_box box)
{
    kith_vec3 size = kith_vec3_subtract(box.high, box.low);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static bool contains(kith_box outer, kith_box inner)
{
    return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y && outer.low.z <= inner.low.z &&
           outer.high.x >= inner.high.x && outer.high.y >= inner.high.y &&
           outer.high.z >= inner.high.z;
}

kith_box kith_box_transformed(kith_box box, const kith_mat4 *matrix)
{
    const float *m = matrix->m;
    kith_vec3 centre = kith_mat4_point(matrix, kith_box_centre(box));
    kith_vec3 half = kith_vec3_scale(kith_vec3_subtract(box.high, box.low), 0.5F);
    kith_vec3 reach = {fabsf(m[0]) * half.x + fabsf(m[4]) * half.y + fabsf(m[8]) * half.z,
                       fabsf(m[1]) * half.x + fabsf(m[5]) * half.y + fabsf(m[9]) * half.z,
                       fabsf(m[2]) * half.x + fabsf(m[6]) * half.y + fabsf(m[10]) * half.z};
    return (kith_box){kith_vec3_subtract(centre, reach), kith_vec3_add(centre, reach)};
}

bool kith_bvh_reserve(const kith_allocator *allocator, kith_bvh *tree, int leaves)
{
    if (!KITH_RESERVE(allocator, &tree->nodes, 2 * leaves + 1)) return false;
    if (tree->nodes.count == 0) tree->nodes.count = 1;
    return true;
}

void kith_bvh_free(const kith_allocator *allocator, kith_bvh *tree)
{
    kith_free(allocator, tree->nodes.items);
    *tree = (kith_bvh){0};
}

static int allocate_node(kith_bvh *tree)
{
    int node = tree->first_free;
    if (!node) return tree->nodes.count++;
    tree->first_free = tree->nodes.items[node].parent;
    return node;
}

static void free_node(kith_bvh *tree, int node)
{
    tree->nodes.items[node].parent = tree->first_free;
    tree->first_free = node;
}

static void join(kith_bvh_node *nodes, int node, int first, int second)
{
    nodes[node].children[0] = first;
    nodes[node].children[1] = second;
    nodes[first].parent = nodes[second].parent = node;
    nodes[node].box = kith_box_union(nodes[first].box, nodes[second].box);
    int taller = nodes[first].height > nodes[second].height ? first : second;
    nodes[node].height = nodes[taller].height + 1;
}

static void replace_child(kith_bvh *tree, int parent, int old, int replacement)
{
    kith_bvh_node *nodes = tree->nodes.items;
    nodes[replacement].parent = parent;
    if (parent)
        nodes[parent].children[nodes[parent].children[1] == old] = replacement;
    else
        tree->root = replacement;
}

// A tree rotation. Swaps a child with a grandchild under its sibling, if the node is unbalanced or
// if that makes the sibling's box smaller.
static void rotate(kith_bvh_node *nodes, int node)
{
    enum { MAX_IMBALANCE = 4 };
    int best_side = -1;
    int best_grandchild = 0;
    float best_gain = 0;
    for (int side = 0; side < 2; side++) {
        const kith_bvh_node *child = &nodes[nodes[node].children[side]];
        const kith_bvh_node *sibling = &nodes[nodes[node].children[!side]];
        for (int i = 0; sibling->height > 0 && i < 2; i++) {
            const kith_bvh_node *raised = &nodes[sibling->children[i]];
            const kith_bvh_node *left = &nodes[sibling->children[!i]];
            float gain = area_of(sibling->box) - area_of(kith_box_union(child->box, left->box));
            if (sibling->height - child->height > MAX_IMBALANCE)
                gain = raised->height >= left->height ? INFINITY : 0;
            else if (child->height + 1 - raised->height > MAX_IMBALANCE)
                gain = 0;
            if (!(gain > best_gain)) continue;
            best_gain = gain;
            best_side = side;
            best_grandchild = i;
        }
    }
    int child = nodes[node].children[best_side == 1];
    int sibling = nodes[node].children[best_side != 1];
    if (best_side < 0) {
        join(nodes, node, child, sibling);
        return;
    }
    int raised = nodes[sibling].children[best_grandchild];
    join(nodes, sibling, child, nodes[sibling].children[!best_grandchild]);
    join(nodes, node, raised, sibling);
}

static void refit_upwards(kith_bvh_node *nodes, int node)
{
    for (; node; node = nodes[node].parent) rotate(nodes, node);
}

typedef struct sibling_search {
    const kith_bvh_node *nodes;
    kith_box box;
    float area;
    int best, visits_left;
    float best_cost;
} sibling_search;

// `growth` is the area that the node's ancestors would gain, and `joined` the area of the union of
// the node and the box.
static void search_for_sibling(sibling_search *search, int node, float growth, float joined)
{
    const kith_bvh_node *nodes = search->nodes;
    if (nodes[node].height < 4 && (!search->best || growth + joined < search->best_cost)) {
        search->best = node;
        search->best_cost = growth + joined;
    }
    if (nodes[node].height == 0) return;
    growth += joined - area_of(nodes[node].box);
    const int *children = nodes[node].children;
    float areas[2], costs[2];
    for (int i = 0; i < 2; i++) {
        const kith_bvh_node *child = &nodes[children[i]];
        areas[i] = area_of(kith_box_union(child->box, search->box));
        costs[i] = areas[i] - (child->height > 0 ? area_of(child->box) - search->area : 0);
    }
    bool second = costs[0] == costs[1] ? nodes[children[1]].height < nodes[children[0]].height
                                       : costs[1] < costs[0];
    for (int i = 0; i < 2; i++, second = !second)
        if (!search->best ||
            (growth + costs[second] < search->best_cost && search->visits_left-- > 0))
            search_for_sibling(search, children[second], growth, areas[second]);
}

// Finds, by branch and bound, the node near the leaves beside which the box adds least area.
// Greedily taking the child that grows less would send everything towards a terrain, whose box
// contains all the rest.
static int choose_sibling(const kith_bvh *tree, kith_box box)
{
    enum { MAX_VISITS = 48 };
    sibling_search search = {tree->nodes.items, box, area_of(box), 0, MAX_VISITS, 0};
    search_for_sibling(&search, tree->root, 0,
                       area_of(kith_box_union(search.nodes[tree->root].box, box)));
    return search.best;
}

void kith_bvh_remove(kith_bvh *tree, int *leaf)
{
    if (!*leaf) return;
    kith_bvh_node *nodes = tree->nodes.items;
    int parent = nodes[*leaf].parent;
    if (parent) {
        int above = nodes[parent].parent;
        replace_child(tree, above, parent,
                      nodes[parent].children[nodes[parent].children[0] == *leaf]);
        free_node(tree, parent);
        refit_upwards(nodes, above);
    } else {
        tree->root = 0;
    }
    free_node(tree, *leaf);
    *leaf = 0;
}

void kith_bvh_place(kith_bvh *tree, int *leaf, kith_box box, int item)
{
    kith_bvh_node *nodes = tree->nodes.items;
    if (*leaf && contains(nodes[*leaf].box, box) &&
        contains(kith_box_grown(box, 8 * MARGIN), nodes[*leaf].box))
        return;
    // Only a leaf that has moved before gets a fat box, since it is likely to move again.
    float margin = *leaf ? MARGIN : 0;
    kith_bvh_remove(tree, leaf);
    kith_vec3 sum = kith_vec3_add(box.low, box.high);
    if (!isfinite(sum.x + sum.y + sum.z)) return;

    *leaf = allocate_node(tree);
    nodes[*leaf] = (kith_bvh_node){.box = kith_box_grown(box, margin), .children = {0, item}};
    if (!tree->root) {
        tree->root = *leaf;
        return;
    }
    int sibling = choose_sibling(tree, nodes[*leaf].box);
    int parent = allocate_node(tree);
    replace_child(tree, nodes[sibling].parent, sibling, parent);
    join(nodes, parent, sibling, *leaf);
    refit_upwards(nodes, nodes[parent].parent);
}

// Splits the leaves at the middle of their centres' longest side, or in half where that fails.
static int build_range(kith_bvh *tree, int first, int end, int depth)
{
    enum { DEEPEST_SPLIT_BY_PLACE = 40 };
    kith_bvh_node *nodes = tree->nodes.items;
    if (end - first == 1) return first;
    kith_box spread = {kith_box_centre(nodes[first].box), kith_box_centre(nodes[first].box)};
    for (int i = first + 1; i < end; i++)
        spread = kith_box_union(
            spread, (kith_box){kith_box_centre(nodes[i].box), kith_box_centre(nodes[i].box)});
    kith_vec3 size = kith_vec3_subtract(spread.high, spread.low);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;

    int middle = first;
    for (int i = first; i < end; i++) {
        if (!(axis_of(kith_box_centre(nodes[i].box), axis) <
              axis_of(kith_box_centre(spread), axis)))
            continue;
        kith_bvh_node swapped = nodes[i];
        nodes[i] = nodes[middle];
        nodes[middle++] = swapped;
    }
    if (middle == first || middle == end || depth > DEEPEST_SPLIT_BY_PLACE)
        middle = (first + end) / 2;
    int node = allocate_node(tree);
    int low = build_range(tree, first, middle, depth + 1);
    join(nodes, node, low, build_range(tree, middle, end, depth + 1));
    return node;
}

bool kith_bvh_build(const kith_allocator *allocator, kith_bvh *tree, int count,
                    kith_box (*box_of)(const void *user, int item), const void *user)
{
    if (!kith_bvh_reserve(allocator, tree, count)) return false;
    for (int i = 0; i < count; i++)
        tree->nodes.items[allocate_node(tree)] =
            (kith_bvh_node){.box = box_of(user, i), .children = {0, i}};
    if (count > 0) tree->root = build_range(tree, 1, count + 1, 0);
    return true;
}

static void query_below(const kith_bvh_node *nodes, int node, const kith_box *box,
                        kith_visit_fn *visit, void *user)
{
    while (kith_boxes_touch(nodes[node].box, *box)) {
        if (nodes[node].height == 0) {
            visit(user, nodes[node].children[1]);
            return;
        }
        query_below(nodes, nodes[node].children[0], box, visit, user);
        node = nodes[node].children[1];
    }
}

void kith_bvh_query(const kith_bvh *tree, kith_box box, kith_visit_fn *visit, void *user)
{
    if (tree->root) query_below(tree->nodes.items, tree->root, &box, visit, user);
}

typedef struct sweeping {
    const kith_bvh_node *nodes;
    const kith_sweep *sweep;
    double inverse[3];
    kith_visit_fn *visit;
    void *user;
} sweeping;

// The distance along the sweep at which it enters the box; infinite if it misses. The box is grown
// by more than the rounding error, so that the tree's shape never changes an answer.
static double entry_distance(const sweeping *self, const kith_box *box)
{
    double entry = 0;
    double exit = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double origin = axis_of(self->sweep->origin, axis);
        double low = axis_of(box->low, axis);
        double high = axis_of(box->high, axis);
        double slack = self->sweep->radius + 1e-5 * (1 + fabs(origin) + fabs(low) + fabs(high));
        double first = (low - slack - origin) * self->inverse[axis];
        double last = (high + slack - origin) * self->inverse[axis];
        double near = first < last ? first : last;
        double far = first < last ? last : first;
        if (near > entry) entry = near;
        if (far < exit) exit = far;
    }
    return entry <= exit ? entry : INFINITY;
}

static void sweep_below(const sweeping *self, int node, double entry)
{
    if (isinf(entry) || entry > self->sweep->length) return;
    const int *children = self->nodes[node].children;
    if (self->nodes[node].height == 0) {
        self->visit(self->user, children[1]);
        return;
    }
    double entries[2] = {entry_distance(self, &self->nodes[children[0]].box),
                         entry_distance(self, &self->nodes[children[1]].box)};
    int nearer = entries[1] < entries[0];
    sweep_below(self, children[nearer], entries[nearer]);
    sweep_below(self, children[!nearer], entries[!nearer]);
}

void kith_bvh_sweep(const kith_bvh *tree, const kith_sweep *sweep, kith_visit_fn *visit, void *user)
{
    sweeping self = {.nodes = tree->nodes.items, .sweep = sweep, .visit = visit, .user = user};
    for (int axis = 0; axis < 3; axis++) {
        double along = axis_of(sweep->direction, axis);
        self.inverse[axis] = along == 0 ? 1e300 : 1 / along;
    }
    if (tree->root)
        sweep_below(&self, tree->root, entry_distance(&self, &self.nodes[tree->root].box));
}
