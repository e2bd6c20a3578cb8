// Samples clips and blends them, a node at a time. It has the same bits on every machine.
#ifndef KITH_SCENE_ANIMATION_SAMPLE_H
#define KITH_SCENE_ANIMATION_SAMPLE_H

#include "scene/gltf/model.h"

enum { KITH_MAX_FADES = 3, KITH_MAX_LAYER_BONES = 16 };

// A null clip stands for the rest pose.
typedef struct kith_track {
    const kith_clip *clip;
    float time;
    float weight; // against all the tracks before it
} kith_track;

// All that decides a pose. Zeroed, it is the rest pose.
typedef struct kith_blend {
    kith_track tracks[KITH_MAX_FADES + 1]; // oldest first; the first has no use for a weight
    int track_count;
    kith_track layer;
    int layer_bones[KITH_MAX_LAYER_BONES]; // with all below them; none for the whole model
    int layer_bone_count;
} kith_blend;

// The node's transform, relative to its parent.
kith_transform kith_blend_node(const kith_model *model, const kith_blend *blend, int node);

// The weights of the node's morph targets, of which it must have some.
void kith_blend_weights(const kith_model *model, const kith_blend *blend, int node, float *weights);

// Where a clip that has played to `time` is: gone round if it loops, and otherwise held at an end.
float kith_clip_time(const kith_clip *clip, float time, bool loop);

// Whether the clip has a channel for `root`, or for a node below it.
bool kith_clip_moves(const kith_model *model, const kith_clip *clip, int root);

#endif
