// Reads skins, and joins each node to its skin and its morph weights.
#include "scene/gltf/reader.h"

#include <string.h>

static kith_status read_joints(gltf_reader *reader, const gltf_object *object, kith_skin *skin)
{
    gltf_list list;
    KITH_TRY(GLTF_REQUIRE(object, "joints"));
    KITH_TRY(kith_gltf_list(object, "joints", &list));
    if (list.count > KITH_MAX_JOINTS)
        return GLTF_FAIL(object, "joints", KITH_ERROR_LIMIT,
                         "%d joints are more than the limit of %d", list.count, KITH_MAX_JOINTS);
    int *joints = KITH_NEW(reader->arena, int, list.count);
    if (!joints) return KITH_OUT_OF_MEMORY(reader->report);
    for (int i = 0; i < list.count; i++)
        KITH_TRY(kith_gltf_reference_at(&list, i, &reader->lists.nodes, &joints[i]));
    skin->joints = joints;
    skin->joint_count = list.count;
    return KITH_OK;
}

static kith_status read_inverse_binds(gltf_reader *reader, const gltf_object *object,
                                      kith_skin *skin)
{
    static const char key[] = "inverseBindMatrices";
    const gltf_array *written;
    void *block;
    KITH_TRY(kith_gltf_array(reader, object, key, GLTF_MATRICES, &written));
    if (written && written->count < skin->joint_count)
        return GLTF_FAIL(object, key, KITH_ERROR_DAMAGED, "it has %d matrices for %d joints",
                         written->count, skin->joint_count);
    KITH_TRY(kith_gltf_allocate(reader, object, skin->joint_count * sizeof(kith_mat4), &block));
    kith_mat4 *matrices = block;
    for (int i = 0; i < skin->joint_count; i++) {
        matrices[i] = written ? ((const kith_mat4 *)written->items)[i] : kith_identity();
        if (!kith_gltf_make_affine(&matrices[i]))
            return GLTF_FAIL(object, key, KITH_ERROR_DAMAGED,
                             "the last row of the matrix for \"%.100s\" is not 0, 0, 0, 1",
                             reader->nodes[skin->joints[i]].name);
    }
    skin->inverse_binds = matrices;
    return KITH_OK;
}

static kith_status read_skin(gltf_reader *reader, int index, kith_skin *skin)
{
    gltf_named named;
    KITH_TRY(kith_gltf_named_item(reader, &reader->lists.skins, index, "skin", &named));
    KITH_TRY(read_joints(reader, &named.object, skin));
    return read_inverse_binds(reader, &named.object, skin);
}

static kith_status bind_skin(gltf_reader *reader, const gltf_object *object, kith_model_node *node)
{
    int index;
    KITH_TRY(kith_gltf_reference(object, "skin", &reader->lists.skins, &index));
    if (index < 0 || !node->mesh) return KITH_OK;
    const kith_skin *skin = &reader->model->skins[index];
    int needed = node->rig ? node->rig->joint_count : 0;
    if (needed > skin->joint_count)
        return GLTF_FAIL(object, "skin", KITH_ERROR_DAMAGED,
                         "its mesh follows joint %d, but skins[%d] has only %d", needed - 1, index,
                         skin->joint_count);
    if (needed > 0)
        node->skin = skin;
    else
        GLTF_WARN(object, "skin", KITH_ERROR_MISSING,
                  "the mesh has no joints and weights, so it follows its node instead");
    return KITH_OK;
}

static kith_status bind_weights(gltf_reader *reader, const gltf_object *object,
                                kith_model_node *node)
{
    if (!node->rig || node->rig->target_count == 0) return KITH_OK;
    // Each node has a copy, so that the limit on decoded data also bounds the size of a pose.
    void *weights;
    size_t size = (size_t)node->rig->target_count * sizeof(float);
    KITH_TRY(kith_gltf_allocate(reader, object, size, &weights));
    node->weights = memcpy(weights, node->rig->weights, size);
    return kith_gltf_numbers(object, "weights", node->rig->target_count, weights);
}

kith_status kith_gltf_read_skins(gltf_reader *reader)
{
    kith_model *model = reader->model;
    KITH_TRY(kith_gltf_objects(&reader->root, "skins", &reader->lists.skins));
    kith_skin *skins = KITH_NEW(reader->arena, kith_skin, reader->lists.skins.count);
    if (!skins) return KITH_OUT_OF_MEMORY(reader->report);
    model->skins = skins;
    model->skin_count = reader->lists.skins.count;
    for (int i = 0; i < model->skin_count; i++) KITH_TRY(read_skin(reader, i, &skins[i]));

    for (int i = 0; i < model->file_node_count; i++) {
        kith_model_node *node = &reader->nodes[i];
        const kith_mesh_rig *rig = node->mesh ? &reader->rigs[node->mesh - model->meshes] : NULL;
        if (!rig || (rig->joint_count == 0 && rig->target_count == 0)) rig = NULL;
        gltf_named named;
        node->rig = rig;
        KITH_TRY(kith_gltf_named_item(reader, &reader->lists.nodes, i, "node", &named));
        KITH_TRY(bind_skin(reader, &named.object, node));
        KITH_TRY(bind_weights(reader, &named.object, node));
        if (!node->skin && !node->weights) node->rig = NULL;
    }
    return KITH_OK;
}
