// A save knows a node by its name alone while no other has that. An edit to the level can bring
// namesakes, as a second instance of a collection does, so the save also lists the parents of such
// nodes.
#ifndef KITH_SCENE_LEVEL_SAVED_NAMES_H
#define KITH_SCENE_LEVEL_SAVED_NAMES_H

#include "scene/graph/scene.h"

// The "parents" of the level's section. False without memory.
bool kith_put_parents(const kith_scene *scene, kith_arena *arena, kith_value *list);

typedef struct kith_saved_names {
    const kith_level *level;
    // By the first node with a repeated name: the one that the save meant, or -1. It is null if the
    // level repeats no name.
    int *meant;
} kith_saved_names;

// `section` may be null. Free `names` whatever the outcome.
kith_status kith_read_saved_names(const kith_path *path, const kith_value *section,
                                  const kith_level *level, kith_saved_names *names);
void kith_free_saved_names(kith_saved_names *names);

// The node that the save's parents pick from several with this name, or -1.
int kith_recalled_node(const kith_saved_names *names, const char *name);

// The node that the save means, or -1. With nothing to go by it takes a likely one, and warns.
int kith_saved_node(const kith_saved_names *names, const kith_path *path, const char *name);

// Gives its node's path to each staged entity whose `nodeName` no longer says which.
kith_status kith_restage_node_names(const kith_saved_names *names, kith_report *report,
                                    kith_staging *staged);

#endif
