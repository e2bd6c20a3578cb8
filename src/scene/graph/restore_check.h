// Checks that a restore's entities make a tree with the level's nodes, before anything is replaced.
#ifndef KITH_SCENE_GRAPH_RESTORE_CHECK_H
#define KITH_SCENE_GRAPH_RESTORE_CHECK_H

#include "scene/graph/scene.h"

// Checks the staged entities' parents and adopted nodes against `level`, which may be null, and
// puts each adopted node that the snapshot gives no place where it rests.
kith_status kith_stage_nodes(kith_scene *scene, const kith_level *level, const kith_value *snapshot,
                             kith_staging *staged);

#endif
