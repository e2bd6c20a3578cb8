// A model, or one node of it with its descendants, together with the memory to pose it in. All the
// entities of a class share one, so a pose lasts until the next.
#ifndef KITH_SCENE_ANIMATION_FIGURE_H
#define KITH_SCENE_ANIMATION_FIGURE_H

#include "scene/animation/deform.h"
#include "scene/animation/sample.h"

typedef struct kith_figure {
    const kith_model *model;
    int root;         // -1 for the default scene
    kith_vec3 origin; // where the root rests in the file, which is where the entity is
    const int *order; // its nodes, their joints, and all that is above those; parents first
    int node_count;
    int *places;          // by node: one more than its place in `order`, or zero
    kith_mat4 *matrices;  // beside `order`: from that node to the figure's own space
    kith_mat4 **palettes; // by skin; null for one that it does not use
    int *chain;           // room for a node's ancestors
    kith_posed_part *parts;
    int part_count;
} kith_figure;

// In `arena`. The model must outlive it. False without memory.
bool kith_figure_init(kith_figure *figure, kith_arena *arena, const kith_model *model, int root);

// Whether the node is one of its own, and not only a joint or an ancestor of one.
bool kith_figure_has(const kith_figure *figure, int node);

// Fills `matrices`, `palettes` and `parts`. `world` places the parts.
void kith_pose_figure(kith_figure *figure, const kith_blend *blend, const kith_mat4 *world);

// Of a node that is in `order`, in the latest pose.
static inline const kith_mat4 *kith_posed_matrix(const kith_figure *figure, int node)
{
    return &figure->matrices[figure->places[node] - 1];
}

// One of `matrices`, bit for bit, for the price of that node's ancestors. It overwrites no pose.
kith_mat4 kith_figure_bone(const kith_figure *figure, const kith_blend *blend, int node);

#endif
