// What `Animator`, `Socket` and `Scaled` do to the scene's nodes.
#include "scene/animation/animation.h"
#include "scene/graph/nodes.h"

#include <kith/animation.h>

enum { DEEPEST_SOCKET = 2 };

// The clip places the node as the artist had it. Wherever the game has since moved or turned the
// node, the clip's motion goes along.
static kith_transform animate_level_node(kith_animation *animation, int node, kith_transform local)
{
    int driver = kith_animating_node(animation, node);
    if (driver == KITH_NO_NODE) return local;
    kith_subject subject = kith_subject_of(animation, driver);
    kith_blend blend = kith_read_blend(animation, driver, &subject, 0);
    kith_transform posed = kith_blend_node(subject.model, &blend, node);
    kith_transform rest = subject.model->nodes[node].local;
    if (memcmp(&local, &rest, sizeof rest) == 0) return posed;
    if (memcmp(&posed, &rest, sizeof rest) == 0) return local;

    kith_quat turn =
        kith_quat_normalize(kith_quat_multiply(local.rotation, kith_quat_conjugate(rest.rotation)));
    kith_vec3 motion = kith_quat_rotate(turn, kith_vec3_subtract(posed.position, rest.position));
    return (kith_transform){kith_vec3_add(local.position, motion),
                            kith_quat_multiply(turn, posed.rotation), posed.scale};
}

// From a node to `ancestor`, or to the world if it is not below that, which `*below` tells. It uses
// no world matrix, since it is called while those are being worked out.
static kith_mat4 chain_matrix(kith_scene *scene, int node, int ancestor, bool *below)
{
    kith_mat4 matrix = kith_identity();
    for (; node != ancestor && node != KITH_NO_NODE; node = scene->nodes.items[node].parent) {
        if (scene->asking && (scene->nodes.items[node].flags & KITH_NODE_COMPUTED))
            kith_flush_computed_pose(scene->sim, scene->nodes.items[node].entity);
        kith_mat4 local = kith_mat4_from_transform(kith_node_local(scene, node));
        matrix = kith_mat4_multiply(&local, &matrix);
    }
    *below = node == ancestor;
    return matrix;
}

// A level's bone is a node of the scene, which another entity may have adopted and hung anywhere.
static kith_mat4 level_bone_in_node(kith_scene *scene, int node, int bone)
{
    bool below;
    kith_mat4 matrix = chain_matrix(scene, bone, node, &below), inverse;
    if (below) return matrix;
    kith_mat4 frame = chain_matrix(scene, node, KITH_NO_NODE, &below);
    return kith_mat4_invert(&frame, &inverse) ? kith_mat4_multiply(&inverse, &matrix)
                                              : kith_identity();
}

kith_mat4 kith_bone_in_node(kith_animation *animation, int node, const kith_subject *subject,
                            int bone)
{
    if (subject->figure) {
        kith_blend blend = kith_read_blend(animation, node, subject, 0);
        return kith_figure_bone(subject->figure, &blend, bone);
    }
    // The sockets on the way to a bone may follow one another in a circle.
    if (animation->socket_depth == DEEPEST_SOCKET) return kith_identity();
    animation->socket_depth++;
    kith_mat4 matrix = level_bone_in_node(animation->scene, node, bone);
    animation->socket_depth--;
    return matrix;
}

static bool find_socket(kith_animation *animation, int node, kith_mat4 *matrix)
{
    const void *cell = kith_pose_cell(animation, node, KITH_POSE_SOCKET);
    const char *name = cell ? kith_cell_str(cell) : "";
    int parent = animation->scene->nodes.items[node].parent;
    if (!*name || parent == KITH_NO_NODE) return false;
    kith_subject subject = kith_subject_of(animation, parent);
    int bone = kith_find_bone(&subject, name);
    if (bone >= 0 && !subject.figure) kith_recheck_pose(animation, node);
    if (bone >= 0)
        *matrix = kith_bone_in_node(animation, parent, &subject, bone);
    else
        kith_warn_of_name(animation->sim, animation->scene->nodes.items[node].entity, "socket",
                          &subject, kith_require_bone, name);
    return bone >= 0;
}

bool kith_find_level_socket(kith_animation *animation, int node, kith_mat4 *matrix)
{
    int parent = animation->scene->nodes.items[node].parent;
    return parent < animation->scene->level_node_count && find_socket(animation, node, matrix);
}

static kith_vec3 stretch(kith_vec3 a, kith_vec3 b)
{
    return (kith_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static kith_transform adjust(kith_animation *animation, int node, kith_transform local)
{
    if (node < animation->scene->level_node_count)
        local = animate_level_node(animation, node, local);
    const kith_vec3 *scale = kith_pose_cell(animation, node, KITH_POSE_SCALE);
    if (scale) local.scale = stretch(local.scale, *scale);

    kith_mat4 matrix;
    if (!find_socket(animation, node, &matrix)) return local;
    kith_transform bone = kith_mat4_to_transform(&matrix);
    return (kith_transform){kith_mat4_point(&matrix, local.position),
                            kith_quat_multiply(bone.rotation, local.rotation),
                            stretch(bone.scale, local.scale)};
}

static void undo_level_clip(kith_animation *animation, int node, bool turning, kith_pose *pose)
{
    int driver = kith_animating_node(animation, node);
    if (driver == KITH_NO_NODE) return;
    kith_subject subject = kith_subject_of(animation, driver);
    kith_blend blend = kith_read_blend(animation, driver, &subject, 0);
    kith_transform posed = kith_blend_node(subject.model, &blend, node);
    kith_transform rest = subject.model->nodes[node].local;
    if (memcmp(&posed, &rest, sizeof rest) == 0) return;

    kith_quat turn = kith_quat_normalize(
        turning ? kith_quat_multiply(pose->rotation, kith_quat_conjugate(posed.rotation))
                : kith_quat_multiply(kith_node_unposed(animation->scene, node).rotation,
                                     kith_quat_conjugate(rest.rotation)));
    kith_vec3 motion = kith_quat_rotate(turn, kith_vec3_subtract(posed.position, rest.position));
    *pose = (kith_pose){kith_vec3_subtract(pose->position, motion),
                        kith_quat_multiply(turn, rest.rotation)};
}

static bool undo(kith_animation *animation, int node, bool turning, kith_pose *pose)
{
    kith_mat4 matrix, inverse;
    if (find_socket(animation, node, &matrix)) {
        if (!kith_mat4_invert(&matrix, &inverse)) return false;
        kith_quat bone = kith_mat4_to_transform(&matrix).rotation;
        *pose = (kith_pose){kith_mat4_point(&inverse, pose->position),
                            kith_quat_multiply(kith_quat_conjugate(bone), pose->rotation)};
    }
    if (node < animation->scene->level_node_count) undo_level_clip(animation, node, turning, pose);
    return true;
}

void kith_watch_node(kith_animation *animation, int node)
{
    static const kith_poser poser = {kith_compare_pose, kith_compare_poses, adjust, undo,
                                     find_socket};
    kith_scene *scene = animation->scene;
    if (scene->nodes.items[node].flags & KITH_NODE_POSED) return;
    scene->nodes.items[node].flags |= KITH_NODE_POSED;
    scene->poser = &poser;
    animation->nodes.items[node].fingerprint = 0;
    kith_recheck_pose(animation, node);
    // An earlier hook may have had physics read the node as it was.
    kith_node_enqueue_on(scene, node, KITH_QUEUE_COLLIDERS);
}

static void watch_entity(kith_sim *sim, kith_entity entity)
{
    kith_scene *scene = kith_scene_of(sim);
    int node = kith_node_of(scene, entity);
    if (node != KITH_NO_NODE) kith_watch_node(scene->animation, node);
}

void kith_Animator_on_state_ready(kith_Animator self)
{
    watch_entity(kith_Animator_sim(self), kith_Animator_entity(self));
}

void kith_Socket_on_state_ready(kith_Socket self)
{
    watch_entity(kith_Socket_sim(self), kith_Socket_entity(self));
}

void kith_Scaled_on_state_ready(kith_Scaled self)
{
    watch_entity(kith_Scaled_sim(self), kith_Scaled_entity(self));
}
