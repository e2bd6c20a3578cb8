// Which marker a name in a level's files refers to, and which entity that marker has made.
#ifndef KITH_SCENE_LEVEL_NAMING_H
#define KITH_SCENE_LEVEL_NAMING_H

#include "scene/graph/scene.h"

// Empty if it has none.
const char *kith_entry_display_name(const kith_level_entry *entry);

// For a marker that is being added. The index must have room.
void kith_index_display_name(kith_level *level, int marker);

// The node that `name` refers to, as seen from the node `from`, which may be -1. It gives -1 if
// none has the name, and fails if there is no telling which is meant.
kith_status kith_find_node_near(const kith_level *level, int from, const kith_path *path,
                                const char *name, const kith_origin *origin, int *node);

// The same for a marker, which goes by its node's name or path, or by its entry's `displayName`.
kith_status kith_find_marker(const kith_level *level, int from, const kith_path *path,
                             const char *name, const kith_origin *origin, int *marker);

// For a name that no marker goes by. Fails if it is near one that a marker does, and says which.
kith_status kith_refuse_misspelled_marker(const kith_level *level, const kith_path *path,
                                          const char *name, const kith_origin *origin);

// A save does not say which marker made an entity. This learns what display names tell of that.
// False without memory.
bool kith_recall_marker_ids(kith_scene *scene);

// The entity of a marker, or none.
kith_entity kith_marker_entity(const kith_scene *scene, int marker);

// The same for a link, which draws a warning at `path` if the entity may be alive but is not known.
kith_entity kith_linked_entity(const kith_scene *scene, int marker, const kith_path *path,
                               const kith_origin *origin);

// The marker whose entity this is, or -1.
int kith_marker_of(const kith_scene *scene, kith_entity entity);

#endif
