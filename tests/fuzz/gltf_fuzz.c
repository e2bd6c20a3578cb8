// An input is a whole file, or else the JSON of a .glb, a zero and its binary chunk, so that a
// mutation can change their lengths.
#include "world.h"

#include "core/base/arena.h"
#include "scene/animation/parts.h"

enum { JSON_AT = 20, CHUNK_HEAD = 8 };

static void add_split_seed(const char *path)
{
    size_t size;
    uint32_t json_size;
    char *file = read_whole_file(path, &size);
    memcpy(&json_size, file + 12, sizeof json_size);
    char *end = file + JSON_AT + json_size;
    *end = 0;
    memmove(end + 1, end + CHUNK_HEAD, size - JSON_AT - json_size - CHUNK_HEAD);
    add_seed(file + JSON_AT, size - JSON_AT - CHUNK_HEAD + 1);
    free(file);
}

void make_seeds(void)
{
    static const char features[] =
        "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{"
        "\"name\":\"a\",\"mesh\":0,"
        "\"children\":[1],\"extras\":{\"collider\":\"mesh\"}},{\"camera\":0,\"matrix\":[1,0,0,0,0,"
        "1,0,0,0,0,1,0,0,0,0,1]}],"
        "\"cameras\":[{\"type\":\"perspective\",\"perspective\":{\"yfov\":1,\"znear\":1}}],"
        "\"meshes\":[{\"primitives\":[{\"mode\":5,\"attributes\":{\"POSITION\":0},\"material\":0}]}"
        "],"
        "\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":0}}}],"
        "\"textures\":[{\"source\":0}],"
        "\"images\":[{\"bufferView\":1,\"mimeType\":\"image/png\"}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5121,\"normalized\":true,\"count\":4,"
        "\"type\":\"VEC3\","
        "\"sparse\":{\"count\":1,\"indices\":{\"bufferView\":1,\"componentType\":5121},\"values\":{"
        "\"bufferView\":1}}}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":16,\"byteStride\":4},{\"buffer\":0,"
        "\"byteLength\":4}],"
        "\"buffers\":[{\"byteLength\":18,\"uri\":\"data:application/"
        "octet-stream;base64,AAAAAP8AAAAAAP8A/wD/AAAA\"}]}";
    write_temporary_text(
        "level.yaml", "{name: a, scene: input.glb, physics: true, place: [{entity: B}], spawns: "
                      "{player_start: &b {entity: B}, enemy: *b},"
                      " entities: {door: *b, rig: {entity: R, config: {clip: '0'}}}, definitions: "
                      "[{type: R, behaviors: [Animator]}, {type: B, behaviors: [Body]}]}");
    write_temporary_text(
        "model.yaml",
        "{name: a, physics: true, place: [{entity: M}], definitions: [{type: S, behaviors: "
        "[Socket, Body],"
        " defaultState: {mass: 0}}, {type: M, model: input.glb, behaviors: [Animator, Scaled],"
        " defaultState: {clip: '0', layerClip: '0', layerTime: 0.3, layerWeight: 0.5, layerBones: "
        "[Hips]},"
        " children: [{entity: S, config: {socket: Hips}}]}]}");
    add_seed_file("tests/fuzz/rigged.gltf");
    add_split_seed(SOURCE_DIR "/games/arena/assets/hero.glb");
    add_seed(features, sizeof features - 1);
    add_seed_file("tests/levels/arena.glb");
    add_split_seed(SOURCE_DIR "/tests/levels/arena.glb");
    add_split_seed(SOURCE_DIR "/tests/levels/props.glb");
}

static void put_chunk(kith_buffer *file, const char *type, const uint8_t *bytes, size_t size,
                      const char *padding)
{
    uint32_t padded = ((uint32_t)size + 3) & ~3U;
    kith_buffer_append(file, &padded, sizeof padded);
    kith_buffer_append(file, type, 4);
    kith_buffer_append(file, bytes, size);
    kith_buffer_append(file, padding, padded - size);
}

// Poses each part, and deforms its last vertex, which is the one that could lie out of bounds.
static void pose_everything(kith_scene *scene)
{
    for (int node = 0; node < scene->nodes.count; node++) {
        kith_posed_parts parts = kith_pose_parts(scene, node, &(kith_pose_view){.lag = 0.01F});
        for (const kith_posed_part *part = parts.items; parts.count-- > 0; part++) {
            const kith_mesh *mesh = part->node->mesh;
            kith_vec3 normal;
            for (int i = 0; mesh && i < mesh->part_count; i++)
                kith_deform_vertex(part, i, mesh->parts[i].vertex_count - 1,
                                   mesh->parts[i].normals ? &normal : NULL);
        }
    }
}

static bool try_level(const char *name)
{
    kith_sim *sim = make_world();
    bool good = enter(sim, temporary_path(name).text);
    if (good) {
        exercise(sim, KITH_SAVE_BINARY);
        pose_everything(kith_scene_of(sim));
    }
    kith_sim_destroy(sim);
    return good;
}

bool try_input(const uint8_t *bytes, size_t size)
{
    const uint8_t *zero = size > 0 && bytes[0] == '{' ? memchr(bytes, 0, size) : NULL;
    kith_buffer file = {0};
    if (zero) {
        kith_buffer_append(&file, "glTF\2\0\0\0size", 12);
        put_chunk(&file, "JSON", bytes, (size_t)(zero - bytes), "   ");
        put_chunk(&file, "BIN", zero + 1, size - (size_t)(zero + 1 - bytes), "\0\0");
        memcpy(file.data + 8, &(uint32_t){(uint32_t)file.size}, 4);
    }
    write_temporary("input.glb", zero ? (const void *)file.data : bytes, zero ? file.size : size);
    kith_buffer_free(&file);

    bool as_level = try_level("level.yaml");
    return try_level("model.yaml") || as_level;
}
