// An input's first byte gives the options, and says whether the rest is wrapped as a binary export.
#include "../world/world.h"
#include "target.h"

#include "data/save/container.h"

enum { SEALED = 1, KEEP_IDS = 2, MAPPED = 4 };

static kith_sim *make_sim(void)
{
    kith_sim *sim = open_world();
    kith_migrations_def def = kith_default_migrations_def();
    def.migrations = &(kith_migration){2, KITH_DROP_CLASS, .name = "Pet"};
    def.migration_count = 1;
    assert_done(sim, kith_add_migrations(sim, &def));
    Tower_spawn(sim, (TowerInit){0});
    Limb_spawn(sim, (LimbInit){0});
    run_steps(sim, 1);
    clear_trace(sim);
    return sim;
}

void make_seeds(void)
{
    char *text = read_whole_file(SOURCE_DIR "/tests/samples/export-1.json", NULL);
    kith_buffer seed = {0};
    for (int options = 0; options < 2 * MAPPED; options += 2) {
        kith_buffer_clear(&seed);
        kith_buffer_append(&seed, &(char){(char)options}, 1);
        kith_buffer_text(&seed, text);
        add_seed(seed.data, seed.size);
    }
    kith_buffer_clear(&seed);
    kith_buffer_format(
        &seed, "%c%s", SEALED,
        "{\"export\": 1, \"entities\": [{\"id\": \"t\", \"name\": \"Tower\", \"state\": "
        "{\"enabled\": false}}, {\"id\": \"p\", \"name\": \"Pet\", \"state\": {}}]}");
    add_seed(seed.data, seed.size);
    kith_buffer_free(&seed);
    free(text);
}

bool try_input(const uint8_t *bytes, size_t size)
{
    if (size < 2) return false;
    kith_buffer given = {0}, sealed = {0};
    kith_buffer_append(&given, bytes + 1, size - 1);
    if (bytes[0] & SEALED) assert_int_equal(kith_container_seal(&given, &sealed, NULL), KITH_OK);
    const kith_buffer *file = bytes[0] & SEALED ? &sealed : &given;
    kith_copy_options options = {.map = bytes[0] & MAPPED ? kith_map_same_id : NULL,
                                 .keep_ids = (bytes[0] & KEEP_IDS) != 0};

    kith_sim *sim = make_sim();
    uint64_t before = kith_hash(sim);
    kith_entity copies[2];
    bool good =
        kith_import_memory(sim, file->data, file->size, &options, copies, 2, NULL) == KITH_OK;
    if (!good) {
        assert_int_equal(kith_hash(sim), before);
        assert_trace(sim, "");
    }
    // Whatever it now holds steps, and comes back from a save.
    run_steps(sim, 1);
    uint64_t after = kith_hash(sim);
    carry_over(sim, sim, KITH_SAVE_BINARY);
    assert_int_equal(kith_hash(sim), after);
    close_rig(sim);
    kith_buffer_free(&given);
    kith_buffer_free(&sealed);
    return good;
}
