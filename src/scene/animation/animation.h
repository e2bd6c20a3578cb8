// What the files of this folder share. None of it is state: every pose is worked out from the
// fields of `Animator`, `Socket` and `Scaled` when it is asked for.
#ifndef KITH_SCENE_ANIMATION_ANIMATION_H
#define KITH_SCENE_ANIMATION_ANIMATION_H

#include "scene/animation/parts.h"
#include "scene/animation/subject.h"
#include "scene/meshes/asset_cache.h"

typedef enum kith_pose_field {
    KITH_POSE_CLIP,
    KITH_POSE_TIME,
    KITH_POSE_SPEED,
    KITH_POSE_LOOP,
    KITH_POSE_FADING,
    KITH_POSE_LAYER_CLIP,
    KITH_POSE_LAYER_TIME,
    KITH_POSE_LAYER_SPEED,
    KITH_POSE_LAYER_LOOP,
    KITH_POSE_LAYER_WEIGHT,
    KITH_POSE_LAYER_BONES,
    KITH_POSE_SOCKET,
    KITH_POSE_SCALE,
    KITH_POSE_FIELD_COUNT,
} kith_pose_field;

// Where an archetype keeps those fields. Each is -1 where it lacks the behavior.
typedef struct kith_pose_layout {
    const kith_archetype *archetype;
    int16_t fields[KITH_POSE_FIELD_COUNT];
    bool any;
} kith_pose_layout;

// A class's model, or why it has none.
typedef struct kith_class_model {
    const kith_entry *entry;
    kith_arena *arena; // holds this
    kith_asset *asset;
    kith_figure figure;
    kith_model_collider *colliders;
    int collider_count;
    const kith_error *failure;
} kith_class_model;

typedef struct kith_node_animation {
    uint64_t fingerprint; // of its fields, as they were when the node was last marked
    bool listed;          // on `recheck`
    bool follows_level;   // its Socket is on a node of the level, so it stays there
} kith_node_animation;

// A page of entities with any of the three behaviors, as it was when it was last compared.
typedef struct kith_pose_page {
    uint64_t stamp;
    int count;
    kith_entity entities[KITH_ROWS_IN_PAGE];
} kith_pose_page;

typedef struct kith_posed_archetype {
    kith_pose_layout layout;
    KITH_ARRAY(kith_pose_page) pages;
} kith_posed_archetype;

// For a page of Animators: how each one's time moves, for as long as it only plays one clip on.
typedef struct kith_clock_page {
    uint64_t stamp; // of the fields that this follows from; zero if it is out of date
    bool still;     // no time moves, and there is nothing else to do
    float step[KITH_ROWS_IN_PAGE];
    float period[KITH_ROWS_IN_PAGE]; // infinite unless it loops
    float limit[KITH_ROWS_IN_PAGE];  // from here on there is more to do than to add
} kith_clock_page;

typedef struct kith_animated_archetype {
    kith_pose_layout layout;
    KITH_ARRAY(kith_clock_page) pages;
} kith_animated_archetype;

typedef struct kith_clocks {
    KITH_ARRAY(kith_animated_archetype) archetypes;
    int archetypes_seen;
    KITH_ARRAY(kith_entity) busy; // in this step, those with more to do
    int64_t played_step;          // the step count after they last ran
    kith_entity played_below;     // younger entities had not played by then
    bool in_replica;              // a client plays them, and no step does
} kith_clocks;

typedef struct kith_animation {
    kith_scene *scene;
    kith_sim *sim;
    kith_pose_layout layouts[61];          // a cache, by archetype number
    KITH_ARRAY(kith_class_model *) models; // by class number
    KITH_ARRAY(kith_node_animation) nodes;
    KITH_ARRAY(kith_posed_archetype) posed;
    int archetypes_seen;
    kith_node_list recheck; // nodes to compare, whatever their pages' stamps say
    int socket_depth;       // searches for a bone of the level that are in progress

    kith_clocks clocks;

    // Room to pose one skinned or morphed node of the level.
    KITH_ARRAY(kith_mat4) palette;
    KITH_ARRAY(float) weights;
    kith_posed_part level_part;
} kith_animation;

// Registers the three behaviors, and plugs in. A second call does nothing.
kith_status kith_add_animation(kith_scene *scene);

// Classes' models, in class_models.c

// Null for a class with no model. The file is read by the first call, because the simulation
// depends on it. The figure lasts until the level changes, and so does a failure.
kith_status kith_class_figure(kith_animation *animation, const kith_entry *entry,
                              kith_figure **figure, kith_report *report);

// Null if the node is not a built one with a model, or that cannot be read, which draws a warning.
kith_figure *kith_node_figure(kith_animation *animation, int node);

// `release` is false once the cache of files has gone.
void kith_forget_class_models(kith_animation *animation, bool release);

// Reading the fields, in playback.c

// It lasts until the next call.
const kith_pose_layout *kith_pose_layout_of(kith_animation *animation,
                                            const kith_archetype *archetype);

// Null if the node has no entity, or that lacks the field's behavior. It asks no getter.
const void *kith_pose_cell(kith_animation *animation, int node, kith_pose_field field);

kith_subject kith_subject_of(kith_animation *animation, int node);

// For a name that a spawn or an operation would have refused, and so comes from a write or from an
// older save: what `require` says of it becomes a warning, given once.
typedef kith_status kith_require_name_fn(const kith_subject *subject, const kith_path *path,
                                         const kith_origin *origin, const char *name);
void kith_warn_of_name(kith_sim *sim, kith_entity entity, const char *field,
                       const kith_subject *subject, kith_require_name_fn *require,
                       const char *name);

// The pose of the node's Animator, `lag` seconds before now; the rest pose if it has none.
kith_blend kith_read_blend(kith_animation *animation, int node, const kith_subject *subject,
                           float lag);

// The nearest node at or above one of the level's whose entity has an Animator. KITH_NO_NODE if
// there is none, or the level has no clips.
int kith_animating_node(kith_animation *animation, int node);

// Time passing, in animator.c and clocks.c

// One step of one Animator, with its fades, its layer and its events.
void kith_advance_animator(kith_sim *sim, kith_entity entity);

// For a replica, which is never stepped.
extern const kith_playback kith_animator_playback;

// The system that steps them all. `user` is the kith_animation.
void kith_run_clocks(void *user, kith_sim *sim);

// Whether the latest step moved the entity's Animator on.
bool kith_has_played(const kith_animation *animation, kith_entity entity);

// For when the clips may have changed.
void kith_free_clocks(kith_animation *animation);

// Checks, in checks.c

kith_status kith_check_animated_spawn(void *animation, const kith_path *path,
                                      const kith_pending_spawn *newcomer);

// The same for a node entity as it is now, and for its socket alone. `state`, which may be null, is
// what it was spawned with.
kith_status kith_check_animated_entity(kith_scene *scene, const kith_path *path,
                                       kith_entity entity);
kith_status kith_check_socket(kith_scene *scene, const kith_path *path, kith_entity entity,
                              const kith_value *state);

// Reads the models of the classes from number `first` on, and checks the clips and bones that their
// defaults name. Reports every problem if the simulation's report asks to keep going.
kith_status kith_check_class_models(kith_scene *scene, int first, int end);

// Finding changes, in pose_changes.c

// Adds a field to a hash, unless it is a speed, which the pose does not depend on.
uint64_t kith_hash_pose_cell(kith_pose_field field, const void *cell, uint64_t hash);

// These mark a node with KITH_NODE_POSED, or each of them, if its fields have changed. The second
// skips the pages that have not been written.
void kith_compare_pose(kith_animation *animation, int node);
void kith_compare_poses(kith_animation *animation);

// Has the next kith_compare_poses look at the node in any case.
void kith_recheck_pose(kith_animation *animation, int node);

void kith_free_pose_pages(kith_animation *animation);

// Placing nodes, in posing.c

// The node's entity may have gained one of the three behaviors.
void kith_watch_node(kith_animation *animation, int node);

// From the bone that the node's Socket follows to the node's parent. False unless that bone is a
// node of the level.
bool kith_find_level_socket(kith_animation *animation, int node, kith_mat4 *matrix);

// From a bone of the node to the node itself.
kith_mat4 kith_bone_in_node(kith_animation *animation, int node, const kith_subject *subject,
                            int bone);

#endif
