// Finds clips and bones by name.
#ifndef KITH_SCENE_ANIMATION_SUBJECT_H
#define KITH_SCENE_ANIMATION_SUBJECT_H

#include "core/base/error_path.h"
#include "scene/animation/figure.h"

// What an entity's clips and bones are those of.
typedef struct kith_subject {
    const kith_model *model; // null if it has neither a model nor an adopted node
    kith_figure *figure;     // null for a node of the level
    int root;                // -1 for the whole model
} kith_subject;

// By name, or else by its index in decimal. Null if there is none.
const kith_clip *kith_find_clip(const kith_subject *subject, const char *name);

// A node of the subject, or -1.
int kith_find_bone(const kith_subject *subject, const char *name);

// These report a name that is missing, with the nearest. An empty name is no mistake.
kith_status kith_require_clip(const kith_subject *subject, const kith_path *path,
                              const kith_origin *origin, const char *name);
kith_status kith_require_bone(const kith_subject *subject, const kith_path *path,
                              const kith_origin *origin, const char *name);

#endif
