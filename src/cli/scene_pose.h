// Poses a glTF file for `kith scene`.
#ifndef KITH_CLI_SCENE_POSE_H
#define KITH_CLI_SCENE_POSE_H

#include "scene/gltf/model.h"

typedef struct scene_pose {
    const kith_mat4 *worlds; // by node
    kith_vec3 low, high;     // round the default scene's vertices; zero if it has none
} scene_pose;

// `clip` is an index or a name, or null for the rest pose. `time` is clamped to the clip.
kith_status pose_scene(kith_arena *arena, const kith_model *model, const char *clip, float time,
                       scene_pose *pose, kith_report *report);

#endif
