// The app's picture of the scene: an item for each node, kept up to date from the upload queue, and
// after those an item for each mesh that the game draws in this frame.
#ifndef KITH_APP_STAGE_H
#define KITH_APP_STAGE_H

#include "app/models.h"
#include "scene/scene.h"

#include <kith/app.h>

// As the shaders take it.
typedef struct kith_instance {
    float rows[3][4];
    kith_color tint;
    float opacity;
    kith_color glow;
    float unused;
} kith_instance;

typedef struct kith_item {
    kith_drawn_model *model; // null for nothing to draw
    kith_entity entity;
    uint32_t mesh_stamp;
    const kith_mesh *attached; // in place of the node's own
    kith_mat4 previous, latest;
    int look; // one more than its place in `looks`; zero for none
    bool hidden, moving;
    bool stale;   // what follows must be worked out again
    bool changed; // and has been, since it was last uploaded

    kith_mat4 world;
    kith_instance instance;
    kith_vec3 centre;
    float radius;
    bool mirrored;
} kith_item;

typedef struct kith_node_look {
    kith_look look;
    int node; // that it is relative to
} kith_node_look;

typedef struct kith_stage {
    kith_sim *sim; // may be null
    kith_models models;
    KITH_ARRAY(kith_item) items;
    int node_count; // the items after these last one frame
    kith_node_list queued;
    KITH_ARRAY(kith_node_look) looks;
    float fraction, teleport_distance;
    bool failed;  // memory ran out in this frame
    kith_box box; // around all that is drawn; `low` is above `high` for nothing
} kith_stage;

// Takes in what has changed. What a step has moved is interpolated, and the rest is not.
void kith_stage_catch_up(kith_stage *stage, bool after_step);

// Brings every item's `world` and `instance` up to date.
void kith_stage_prepare(kith_stage *stage);

// Drops this frame's looks and extra meshes.
void kith_stage_end_frame(kith_stage *stage);
void kith_stage_free(kith_stage *stage);

// Null if the entity has no node.
kith_item *kith_stage_item(kith_stage *stage, kith_entity entity);
kith_mat4 kith_item_matrix(const kith_stage *stage, const kith_item *item);

static inline bool kith_item_shown(const kith_item *item)
{
    return item->model && !item->hidden && item->instance.opacity > 0;
}

static inline kith_vec3 kith_mix(kith_vec3 from, kith_vec3 to, float fraction)
{
    return kith_vec3_add(from, kith_vec3_scale(kith_vec3_subtract(to, from), fraction));
}

static inline kith_vec3 kith_translation(const kith_mat4 *matrix)
{
    return (kith_vec3){matrix->m[12], matrix->m[13], matrix->m[14]};
}

#endif
