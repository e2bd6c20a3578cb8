#include "physics/placement.h"

// The rotation, reflected by the signs of `scale`. This is its own inverse.
static dquat mirrored(dquat rotation, dvec scale)
{
    dvec signs = v_signs(scale);
    return (dquat){v_scale(v_mul(rotation.v, signs), signs.x * signs.y * signs.z), rotation.w};
}

kith_placement kith_compose_placements(const kith_placement *outer, const kith_placement *inner)
{
    dvec stretch = outer->scale;
    if (fabs(stretch.x) != fabs(stretch.y) || fabs(stretch.y) != fabs(stretch.z)) {
        dmat axes = m_from(inner->pose.rotation);
        dvec lengths = {v_length(v_mul(axes.axis[0], stretch)),
                        v_length(v_mul(axes.axis[1], stretch)),
                        v_length(v_mul(axes.axis[2], stretch))};
        stretch = v_mul(lengths, v_signs(stretch));
    }
    dpose scaled = {v_mul(inner->pose.position, outer->scale),
                    mirrored(inner->pose.rotation, outer->scale)};
    return (kith_placement){pose_mul(&outer->pose, &scaled), v_mul(inner->scale, stretch)};
}

// Multiplying scales up the tree, unlike measuring the matrix, gives the same bits at any rotation,
// so a body that turns keeps its shape.
kith_placement kith_node_placement(kith_scene *scene, int node, int ancestor)
{
    // Calls the getters of computed poses.
    if (scene->computed_count > 0) (void)kith_node_world(scene, node);
    kith_placement result = kith_placement_from(kith_node_local(scene, node));
    for (int above = scene->nodes.items[node].parent; above != ancestor;
         above = scene->nodes.items[above].parent) {
        kith_placement outer = kith_placement_from(kith_node_local(scene, above));
        result = kith_compose_placements(&outer, &result);
    }
    return result;
}

bool kith_local_pose(kith_scene *scene, int node, const dpose *world, bool turning,
                     kith_pose *local)
{
    *local = (kith_pose){v_narrow(world->position), q_narrow(world->rotation)};
    if (node == KITH_NO_NODE) return true;
    int parent = scene->nodes.items[node].parent;
    if (parent != KITH_NO_NODE) {
        kith_mat4 inverse;
        if (!kith_mat4_invert(kith_node_world(scene, parent), &inverse)) return false;
        kith_placement above = kith_node_placement(scene, parent, KITH_NO_NODE);
        local->position = kith_mat4_point(&inverse, local->position);
        local->rotation =
            q_narrow(mirrored(q_mul(q_inverse(above.pose.rotation), world->rotation), above.scale));
    }
    return kith_node_undo_posing(scene, node, turning, local) &&
           v_is_finite(v_from(local->position));
}
