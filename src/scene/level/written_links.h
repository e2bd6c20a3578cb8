// Keeps the references in a level's file right as an edit is written to it. An ID means nothing in
// a new game, so the file must say the same thing by names.
#ifndef KITH_SCENE_LEVEL_WRITTEN_LINKS_H
#define KITH_SCENE_LEVEL_WRITTEN_LINKS_H

#include "scene/graph/scene.h"

typedef struct kith_level_edit {
    kith_scene *scene;
    // The scene's level as its file is now, which earlier edits may have been written to. Its
    // markers have the same numbers.
    const kith_level *level;
    kith_entity entity;
    int marker; // -1 for a global
    kith_arena *arena;
    kith_report *report;
} kith_level_edit;

// Replaces each ID in a field's value with the name that the file knows that entity by.
kith_status kith_name_links(const kith_level_edit *edit, kith_member *field);

// Refuses a position or a rotation that is relative to another parent than the file gives, and a
// parent that would make a cycle there. `fields` are the edited ones, with their IDs.
kith_status kith_check_written_parent(const kith_level_edit *edit, const kith_value *fields);

// Refuses a `displayName` that changes what any name in the level refers to. `renamed` is the level
// with the edit.
kith_status kith_check_written_name(const kith_level_edit *edit, const kith_level *renamed);

#endif
