// What lets a model move: skins, morph targets and animation clips. Read-only, as the model is.
#ifndef KITH_SCENE_GLTF_RIG_H
#define KITH_SCENE_GLTF_RIG_H

#include <kith/maths.h>

enum {
    KITH_MAX_JOINTS = 4096,        // in one skin
    KITH_MAX_MORPH_TARGETS = 1024, // of one mesh
    KITH_INFLUENCE_SETS = 2,       // so a vertex follows up to eight joints
};

typedef struct kith_skin {
    const int *joints; // nodes
    const kith_mat4 *inverse_binds;
    int joint_count;
} kith_skin;

// Four of the joints that a vertex follows. Over all its sets, its weights add up to 1. A joint
// with no weight is joint 0, so it is always safe to fetch.
typedef struct kith_influence {
    uint16_t joints[4];
    float weights[4];
} kith_influence;

// What a weight of 1 adds to each vertex. Either may be null.
typedef struct kith_morph_target {
    const kith_vec3 *positions, *normals;
} kith_morph_target;

// For each vertex of one kith_mesh_part.
typedef struct kith_part_rig {
    // The second is null unless it is needed. The first is null only if the mesh has no joints.
    const kith_influence *influences[KITH_INFLUENCE_SETS];
    const kith_morph_target *targets; // the mesh's `target_count`
} kith_part_rig;

// `low` is above `high` for a joint that no vertex follows.
typedef struct kith_joint_box {
    kith_vec3 low, high;
} kith_joint_box;

typedef struct kith_mesh_rig {
    const kith_part_rig *parts;        // beside the mesh's own
    int joint_count;                   // one more than the highest that a vertex follows
    const kith_joint_box *joint_boxes; // round each joint's vertices, as the mesh has them
    int target_count;
    const float *weights;          // of the targets, at rest
    const kith_vec3 *target_reach; // the most that each moves a vertex along each axis
} kith_mesh_rig;

typedef enum kith_channel_path {
    KITH_CHANNEL_TRANSLATION,
    KITH_CHANNEL_ROTATION,
    KITH_CHANNEL_SCALE,
    KITH_CHANNEL_WEIGHTS,
} kith_channel_path;

typedef enum kith_interpolation {
    KITH_INTERPOLATION_LINEAR,
    KITH_INTERPOLATION_STEP,
    KITH_INTERPOLATION_CUBIC,
} kith_interpolation;

// The keys of one property of one node.
typedef struct kith_clip_channel {
    int node;
    kith_channel_path path;
    kith_interpolation interpolation;
    int key_count, width; // at least one key; `width` is the floats in a value
    const float *times;   // never falling
    const float *values;  // a cubic key has three: its in-tangent, its value and its out-tangent
} kith_clip_channel;

typedef struct kith_clip {
    const char *name; // "" for none
    float seconds;
    const kith_clip_channel *channels; // sorted by node, then by path
    int channel_count;
} kith_clip;

#endif
