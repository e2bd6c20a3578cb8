// Reading a level from its files.
#ifndef KITH_SCENE_LEVEL_FILE_H
#define KITH_SCENE_LEVEL_FILE_H

#include "scene/graph/level.h"

// As kith_level_read, but gives whatever could be read even when it fails, so that a check can look
// further. `*level` is null only without memory.
kith_status kith_level_read_partly(const char *path, const char *asset_root,
                                   const kith_allocator *allocator, kith_report *report,
                                   kith_level **level);

// The same, as if the level named no scene.
kith_status kith_level_read_without_scene(const char *path, const char *asset_root,
                                          const kith_allocator *allocator, kith_report *report,
                                          kith_level **level);

// Reads `text` in place of the level's file. The result borrows the level's scene, and must be
// destroyed whatever the outcome.
kith_status kith_level_read_edited(const kith_level *level, const kith_buffer *text,
                                   kith_report *report, kith_level **edited);

// Finds the markers and colliders of a level whose entries and model have been read.
kith_status kith_level_find_markers(kith_level *level, kith_report *report);

#endif
