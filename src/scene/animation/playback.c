// Turns an entity's fields into the clips, bones and times of a pose.
#include "core/registry/inheritance.h"
#include "scene/animation/animation.h"
#include "scene/graph/nodes.h"
#include "scene/meshes/problems.h"

#include <kith/animation.h>

static bool has_behavior(const kith_composition *composition, const kith_behavior *behavior)
{
    for (int i = 0; i < composition->part_count; i++)
        if (kith_descends_from(composition->parts[i], behavior)) return true;
    return false;
}

const kith_pose_layout *kith_pose_layout_of(kith_animation *animation,
                                            const kith_archetype *archetype)
{
    static const char *const names[KITH_POSE_FIELD_COUNT] = {
        "clip",       "time",      "speed",      "loop",      "fadingClips",
        "layerClip",  "layerTime", "layerSpeed", "layerLoop", "layerWeight",
        "layerBones", "socket",    "scale"};
    kith_archetype_summary summary = kith_summarize_archetype(archetype);
    kith_pose_layout *layout =
        &animation->layouts[summary.number % KITH_COUNT_OF(animation->layouts)];
    if (layout->archetype == archetype) return layout;

    *layout = (kith_pose_layout){.archetype = archetype};
    for (int i = 0; i < KITH_POSE_FIELD_COUNT; i++) {
        const kith_behavior *declarer = i == KITH_POSE_SOCKET  ? &kith_Socket_behavior
                                        : i == KITH_POSE_SCALE ? &kith_Scaled_behavior
                                                               : &kith_Animator_behavior;
        bool present = has_behavior(summary.composition, declarer);
        layout->fields[i] =
            (int16_t)(present ? kith_composition_field(summary.composition, names[i]) : -1);
        layout->any |= present;
    }
    return layout;
}

const void *kith_pose_cell(kith_animation *animation, int node, kith_pose_field field)
{
    kith_entity entity = animation->scene->nodes.items[node].entity;
    if (entity == KITH_NONE) return NULL;
    int number =
        kith_pose_layout_of(animation, kith_archetype_of(animation->sim, entity))->fields[field];
    return number < 0 ? NULL : kith_stored_field(animation->sim, entity, number);
}

kith_subject kith_subject_of(kith_animation *animation, int node)
{
    const kith_scene *scene = animation->scene;
    if (node != KITH_NO_NODE && node < scene->level_node_count)
        return (kith_subject){&scene->level->model, NULL, node};
    kith_figure *figure = node == KITH_NO_NODE ? NULL : kith_node_figure(animation, node);
    return figure ? (kith_subject){figure->model, figure, figure->root} : (kith_subject){0};
}

void kith_warn_of_name(kith_sim *sim, kith_entity entity, const char *field,
                       const kith_subject *subject, kith_require_name_fn *require, const char *name)
{
    kith_report report = {0};
    kith_path root = kith_path_root(&report, kith_entity_name(sim, entity), NULL);
    kith_path path = kith_path_key(&root, field);
    if (require(subject, &path, NULL, name) != KITH_OK) kith_warn_once(sim, &report.last_error);
}

// `back` is how far to go back in the clip. One that has come to its end stays there.
static kith_track make_track(const kith_subject *subject, const char *name, float time, bool loop,
                             float back)
{
    const kith_clip *clip = kith_find_clip(subject, name);
    bool held = clip && !loop && (back > 0 ? time >= clip->seconds : time <= 0);
    return (kith_track){clip, kith_clip_time(clip, held ? time : time - back, loop), 1};
}

static float within_unit(float number)
{
    return number > 0 ? (number < 1 ? number : 1) : 0;
}

#define CELL(Type, field) (*(Type const *)kith_pose_cell(animation, node, KITH_POSE_##field))
#define TEXT(field) kith_cell_str(kith_pose_cell(animation, node, KITH_POSE_##field))

static void read_layer(kith_animation *animation, int node, const kith_subject *subject, float lag,
                       kith_blend *blend)
{
    const char *name = TEXT(LAYER_CLIP);
    if (!*name) return;
    blend->layer = make_track(subject, name, CELL(float, LAYER_TIME), CELL(bool, LAYER_LOOP),
                              lag * CELL(float, LAYER_SPEED));
    blend->layer.weight = within_unit(CELL(float, LAYER_WEIGHT));
    kith_str_list bones = CELL(kith_str_list, LAYER_BONES);
    for (int i = 0; i < bones.count && i < KITH_MAX_LAYER_BONES; i++) {
        int bone = kith_find_bone(subject, kith_cell_str(&bones.items[i]));
        if (bone >= 0)
            blend->layer_bones[blend->layer_bone_count++] = bone;
        else
            kith_warn_of_name(animation->sim, animation->scene->nodes.items[node].entity,
                              "layerBones", subject, kith_require_bone,
                              kith_cell_str(&bones.items[i]));
    }
    if (bones.count > 0 && blend->layer_bone_count == 0) blend->layer.clip = NULL;
}

kith_blend kith_read_blend(kith_animation *animation, int node, const kith_subject *subject,
                           float lag)
{
    kith_blend blend = {0};
    if (node == KITH_NO_NODE || !kith_pose_cell(animation, node, KITH_POSE_CLIP)) return blend;
    // One that the last step passed over has not come from anywhere.
    if (!kith_has_played(animation, animation->scene->nodes.items[node].entity)) lag = 0;
    float back = lag * CELL(float, SPEED);
    float weight = 1;
    kith_FadingClipList fading = CELL(kith_FadingClipList, FADING);
    for (int i = fading.count > KITH_MAX_FADES ? fading.count - KITH_MAX_FADES : 0;
         i < fading.count; i++) {
        const kith_FadingClip *old = &fading.items[i];
        kith_track *track = &blend.tracks[blend.track_count++];
        *track = make_track(subject, kith_cell_str(&old->clip), old->time, old->loop, back);
        track->weight = weight;
        weight = old->seconds > 0 ? within_unit(1 - (old->left + lag) / old->seconds) : 1;
    }
    kith_track *newest = &blend.tracks[blend.track_count++];
    *newest = make_track(subject, TEXT(CLIP), CELL(float, TIME), CELL(bool, LOOP), back);
    newest->weight = weight;
    read_layer(animation, node, subject, lag, &blend);
    return blend;
}

int kith_animating_node(kith_animation *animation, int node)
{
    const kith_model_node *authored = animation->scene->level->model.nodes;
    if (animation->scene->level->model.clip_count == 0) return KITH_NO_NODE;
    while (node != KITH_NO_NODE && !kith_pose_cell(animation, node, KITH_POSE_CLIP)) {
        // A node that the game has hung elsewhere is out of the clip's reach.
        int parent = animation->scene->nodes.items[node].parent;
        node = parent == authored[node].parent ? kith_node_above(animation->scene, node)
                                               : KITH_NO_NODE;
    }
    return node;
}
