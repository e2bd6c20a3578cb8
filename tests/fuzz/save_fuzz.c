// An input's first byte says which game loads it, and whether the rest is a whole file or a binary
// save's payload, which is then given a good checksum.
#include "saves/game.h"
#include "world.h"

#include "data/save/container.h"

#include <kith/document.h>

enum { PAYLOAD = 1, WITH_LEVEL = 2 };

static kith_sim *make_sim(int kind)
{
    if (!(kind & WITH_LEVEL)) return make_game(NULL, NULL);
    kith_sim *sim = make_world();
    assert_true(enter(sim, temporary_path("level.yaml").text));
    return sim;
}

static void add_save(kith_sim *sim, int kind, kith_save_format format)
{
    kith_buffer seed = {0}, payload = {0};
    saved_bytes saved = save_bytes(sim, format);
    if (kind & PAYLOAD) {
        assert_int_equal(kith_container_open(saved.data, saved.size, &payload, NULL), KITH_OK);
        saved = (saved_bytes){payload.data, payload.size};
    }
    kith_buffer_append(&seed, &(char){(char)kind}, 1);
    kith_buffer_append(&seed, saved.data, saved.size);
    add_seed(seed.data, seed.size);
    kith_buffer_free(&seed);
    kith_buffer_free(&payload);
}

void make_seeds(void)
{
    write_temporary_text(
        "scene.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0, 1]}], \"nodes\": ["
        "{\"name\": \"Gate\", \"extras\": {\"entity\": \"e\"}}, {\"extras\": {\"spawn\": "
        "\"s\"}}]}");
    write_temporary_text(
        "level.yaml",
        "{name: arena, scene: scene.gltf, physics: true, spawns: {s: {entity: B}}, entities: {e: "
        "{entity: N}},"
        " place: [{entity: N, config: {parentID: arena-1}}, {entity: B}],"
        " definitions: [{type: B, behaviors: [Body]}, {type: N, behaviors: [Named]}]}");
    for (int kind = 0; kind <= WITH_LEVEL; kind += WITH_LEVEL) {
        kith_sim *sim = make_sim(kind);
        if (kind)
            kith_step(sim);
        else
            populate(sim);
        add_save(sim, kind, KITH_SAVE_JSON);
        add_save(sim, kind, KITH_SAVE_BINARY);
        add_save(sim, kind | PAYLOAD, KITH_SAVE_BINARY);
        kith_sim_destroy(sim);
    }
    end_scratch(NULL);
}

// A text save that was streamed gives what its tree gives.
static void compare_with_tree(int kind, const kith_buffer *file, kith_sim *streamed, bool good)
{
    kith_sim *sim = make_sim(kind);
    kith_arena *arena = kith_arena_create(NULL);
    kith_value snapshot;
    assert_int_equal(good, kith_parse_json(arena, NULL, file->data, file->size, &snapshot, NULL) ==
                                   KITH_OK &&
                               kith_restore(sim, &snapshot) == KITH_OK);
    assert_int_equal(kith_hash(sim), kith_hash(streamed));
    kith_arena_destroy(arena);
    kith_sim_destroy(sim);
}

bool try_input(const uint8_t *bytes, size_t size)
{
    if (size < 2) return false;
    kith_buffer given = {0}, sealed = {0};
    kith_buffer_append(&given, bytes + 1, size - 1);
    if (bytes[0] & PAYLOAD) assert_int_equal(kith_container_seal(&given, &sealed, NULL), KITH_OK);
    const kith_buffer *file = bytes[0] & PAYLOAD ? &sealed : &given;

    kith_sim *sim = make_sim(bytes[0]);
    uint64_t before = kith_hash(sim);
    bool good = kith_load_memory(sim, file->data, file->size) == KITH_OK;
    if (!kith_is_binary_save(file->data, file->size)) compare_with_tree(bytes[0], file, sim, good);
    if (good)
        exercise(sim, size % 2 ? KITH_SAVE_JSON : KITH_SAVE_BINARY);
    else
        assert_int_equal(kith_hash(sim), before);
    kith_sim_destroy(sim);
    kith_buffer_free(&given);
    kith_buffer_free(&sealed);
    return good;
}
