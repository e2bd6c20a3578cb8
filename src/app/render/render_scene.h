// The app's picture of the scene, as a list of items. First comes one for each node, kept up to
// date from the upload queue; then one for each mesh and light of the nodes' posed models; then one
// for each mesh that the game draws in this frame.
#ifndef KITH_APP_RENDER_RENDER_SCENE_H
#define KITH_APP_RENDER_RENDER_SCENE_H

#include "app/render/model_cache.h"
#include "scene/animation/parts.h"

#include <kith/app.h>

// As the shaders take it.
typedef struct kith_instance {
    float rows[3][4];
    kith_color tint;
    float opacity;
    kith_color glow;
    float pose; // where its joints and morph weights start on the GPU; negative for none
} kith_instance;

// A small change of pose, in the world. `turn` is an axis, as long as the angle.
typedef struct kith_shift {
    kith_vec3 move, turn;
} kith_shift;

typedef struct kith_drawable {
    kith_drawn_model *model; // null for nothing to draw
    kith_entity entity;
    uint32_t mesh_stamp;
    const kith_mesh *attached; // in place of the node's own
    kith_mat4 previous, latest;
    kith_shift stride; // how far the step before the latest moved it
    // From each of those places to where it is shown, after a correction.
    kith_shift previous_lag, lag;
    int look; // one more than its place in `looks`; zero for none
    bool hidden, moving;
    bool animating; // the latest step changed its pose
    int next_part;  // of a node, its first: one more than the place among the parts; zero for none
    kith_posed_part *posed; // of a part: its own copy, with room for its weights and palette
    bool stale;             // what follows must be worked out again
    bool changed;           // and has been, since it was last uploaded

    kith_mat4 world;
    kith_instance instance;
    kith_box box; // before `world`
    kith_vec3 centre;
    float radius;
    bool mirrored;
} kith_drawable;

typedef struct kith_node_look {
    kith_look look;
    int node; // that it is relative to
} kith_node_look;

typedef struct kith_render_scene {
    kith_sim *sim; // may be null
    kith_models models;
    KITH_ARRAY(kith_drawable) items;
    int node_count, part_count; // the items after these last one frame
    int free_part;              // as `next_part`
    bool poses_changed;         // since they were last uploaded
    kith_node_list lights;      // the parts that have one, as places in `items`
    kith_node_list queued;
    KITH_ARRAY(kith_node_look) looks;
    bool warned_of_dim_lights, warned_of_many_lights;
    float fraction, teleport_distance;
    float lag_kept; // by each step
    bool corrected; // the latest step began with a rollback
    bool failed;    // memory ran out in this frame
    kith_box box;   // around all that is drawn; `low` is above `high` for nothing
} kith_render_scene;

// Takes in what has changed. What a step has moved is interpolated, and the rest is not.
void kith_render_scene_catch_up(kith_render_scene *render_scene, bool after_step);

// Brings every item's `world` and `instance` up to date.
void kith_render_scene_prepare(kith_render_scene *render_scene);

// Drops this frame's looks and extra meshes.
void kith_render_scene_end_frame(kith_render_scene *render_scene);
void kith_render_scene_free(kith_render_scene *render_scene);

// Null if the entity has no node.
kith_drawable *kith_get_drawable(kith_render_scene *render_scene, kith_entity entity);
kith_mat4 kith_drawable_matrix(const kith_render_scene *render_scene, const kith_drawable *item);

// Gives a node its parts, or takes them away. The first sets `failed` without memory, and moves the
// items.
void kith_add_parts(kith_render_scene *render_scene, int node);
void kith_remove_parts(kith_render_scene *render_scene, int node);

// Poses a node's parts as they are at this frame's moment between two steps.
void kith_pose_node(kith_render_scene *render_scene, int node);

// Round a node's mesh and its parts as they are posed, in the node's own space. It may be empty.
kith_box kith_node_box(kith_render_scene *render_scene, const kith_drawable *node);

// Makes `count` zeroed items at `place`, and moves the later ones up. False without memory.
bool kith_insert_items(kith_render_scene *render_scene, int place, int count);

static inline int kith_lasting_items(const kith_render_scene *render_scene)
{
    return render_scene->node_count + render_scene->part_count;
}

// Its vertices are skinned or morphed.
static inline bool kith_drawable_deformed(const kith_drawable *item)
{
    return item->posed && item->posed->rig;
}

static inline bool kith_drawable_shown(const kith_drawable *item)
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
