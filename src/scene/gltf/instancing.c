// Reads EXT_mesh_gpu_instancing. Each instance becomes a child that has the node's mesh, so that
// drawing, culling, picking and colliding need know nothing of it.
#include "core/base/text.h"
#include "core/reflect/value.h"
#include "scene/gltf/reader.h"

#include <stdio.h>

typedef struct instances {
    const gltf_array *positions, *rotations, *scales; // any may be null
    int count;
} instances;

static kith_status read_array(gltf_reader *reader, const gltf_object *attributes, const char *key,
                              gltf_use use, const gltf_array **array, int *count)
{
    KITH_TRY(kith_gltf_array(reader, attributes, key, use, array));
    if (!*array) return KITH_OK;
    if (*count > 0 && (*array)->count != *count)
        return GLTF_FAIL(attributes, key, KITH_ERROR_DAMAGED,
                         "it has %d elements, but there are %d instances", (*array)->count, *count);
    *count = (*array)->count;
    if (*count > 0) return KITH_OK;
    return GLTF_FAIL(attributes, key, KITH_ERROR_DAMAGED, "it has no elements");
}

static kith_status read_instances(gltf_reader *reader, int index, instances *found)
{
    gltf_object node = kith_gltf_item(&reader->lists.nodes, index);
    gltf_object extensions, instancing, attributes;
    KITH_TRY(kith_gltf_child(&node, "extensions", &extensions));
    KITH_TRY(kith_gltf_child(&extensions, "EXT_mesh_gpu_instancing", &instancing));
    KITH_TRY(kith_gltf_child(&instancing, "attributes", &attributes));
    const kith_mesh *mesh = reader->nodes[index].mesh;
    if (!attributes.present || !mesh) return KITH_OK;
    if (gltf_has(&node, "skin") || reader->rigs[mesh - reader->model->meshes].target_count > 0) {
        GLTF_WARN(&instancing, NULL, KITH_ERROR_UNSUPPORTED,
                  "a mesh with a skin or morph targets is drawn once, without its instances");
        return KITH_OK;
    }
    int *count = &found->count;
    KITH_TRY(
        read_array(reader, &attributes, "TRANSLATION", GLTF_VECTOR_KEYS, &found->positions, count));
    KITH_TRY(
        read_array(reader, &attributes, "ROTATION", GLTF_ROTATION_KEYS, &found->rotations, count));
    KITH_TRY(read_array(reader, &attributes, "SCALE", GLTF_VECTOR_KEYS, &found->scales, count));
    if (gltf_has(&attributes, "_COLOR_0"))
        GLTF_WARN(&attributes, "_COLOR_0", KITH_ERROR_UNSUPPORTED,
                  "instances are drawn without their own colours");
    return KITH_OK;
}

// What the node says of its mesh's collider goes with the mesh. False without memory.
static bool split_extras(kith_arena *arena, kith_value *extras, kith_value *collider)
{
    static const char *const keys[] = {"collider", "colliderOnly", "collisionLayer",
                                       "collisionMask"};
    if (extras->kind != KITH_VALUE_MAP) return true;
    kith_map_builder kept = kith_map_begin(arena, extras->count);
    kith_map_builder moved = kith_map_begin(arena, extras->count);
    if (!kept.members || !moved.members) return false;
    for (int i = 0; i < extras->count; i++) {
        const kith_member *member = &extras->as.members[i];
        bool moves =
            kith_str_list_find((kith_str_list){keys, KITH_COUNT_OF(keys)}, member->key) >= 0;
        kith_map_builder *to = moves ? &moved : &kept;
        to->members[to->count++] = *member;
    }
    *extras = kith_map_end(&kept);
    if (moved.count > 0) *collider = kith_map_end(&moved);
    return true;
}

static kith_transform transform_of(const instances *found, int number)
{
    kith_transform local = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    if (found->positions) local.position = ((const kith_vec3 *)found->positions->items)[number];
    if (found->rotations)
        local.rotation = kith_quat_normalize(((const kith_quat *)found->rotations->items)[number]);
    if (found->scales) local.scale = ((const kith_vec3 *)found->scales->items)[number];
    return local;
}

// They are named `Grass[0]`, `Grass[1]` and so on. False without memory.
static bool add_nodes(gltf_reader *reader, int index, const instances *found)
{
    kith_model_node *parent = &reader->nodes[index];
    kith_value extras = kith_value_null();
    int *children = KITH_NEW(reader->arena, int, parent->child_count + found->count);
    if (!children || !split_extras(reader->arena, &parent->extras, &extras)) return false;
    kith_copy_bytes(children, parent->children, sizeof *children * (size_t)parent->child_count);
    for (int i = 0; i < found->count; i++) {
        char name[96];
        snprintf(name, sizeof name, "%s[%d]", strlen(parent->name) < 80 ? parent->name : "", i);
        kith_model_node *node = &reader->nodes[reader->model->node_count];
        *node = (kith_model_node){.name = kith_arena_string(reader->arena, name),
                                  .parent = index,
                                  .local = transform_of(found, i),
                                  .mesh = parent->mesh,
                                  .extras = extras};
        if (!node->name) return false;
        node->world = kith_mat4_from_transform(node->local);
        children[parent->child_count++] = reader->model->node_count++;
    }
    parent->children = children;
    parent->mesh = NULL;
    return true;
}

kith_status kith_gltf_add_instances(gltf_reader *reader)
{
    kith_model *model = reader->model;
    int count = model->file_node_count = model->node_count;
    instances *found = KITH_NEW(reader->scratch, instances, count);
    if (!found) return KITH_OUT_OF_MEMORY(reader->report);
    int64_t total = count;
    for (int i = 0; i < count; i++) {
        KITH_TRY(read_instances(reader, i, &found[i]));
        total += found[i].count;
    }
    if (total == count) return KITH_OK;
    if (total > GLTF_MAX_ITEMS)
        return GLTF_FAIL(&reader->root, "nodes", KITH_ERROR_LIMIT,
                         "with their instances they pass the limit of %d", GLTF_MAX_ITEMS);

    kith_model_node *nodes = KITH_NEW(reader->arena, kith_model_node, (int)total);
    if (!nodes) return KITH_OUT_OF_MEMORY(reader->report);
    memcpy(nodes, reader->nodes, sizeof *nodes * (size_t)count);
    model->nodes = reader->nodes = nodes;
    for (int i = 0; i < count; i++)
        if (found[i].count > 0 && !add_nodes(reader, i, &found[i]))
            return KITH_OUT_OF_MEMORY(reader->report);
    return KITH_OK;
}
