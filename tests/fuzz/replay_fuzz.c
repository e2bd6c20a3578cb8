// An input is a whole file, or else records as a kind, a 16-bit size and a payload, which are then
// given good checksums.
#include "target.h"

#include "data/replay/format.h"
#include "duel.kith.h"

#include <kith/replay.h>
#include <kith/scene.h>

static kith_replay_header header;

void make_seeds(void)
{
    size_t size;
    add_seed_file("tests/samples/format-1.replay");
    char *file = read_whole_file(SOURCE_DIR "/tests/samples/format-2.replay", &size);
    memcpy(&header, file, sizeof header);
    kith_reader rest =
                    kith_make_reader((const uint8_t *)file + sizeof header, size - sizeof header),
                payload;
    kith_buffer seed = {0};
    uint32_t chain = (uint32_t)header.checksum;
    for (int kind; kith_take_record(&rest, &chain, &kind, &payload) == KITH_RECORD_WHOLE;) {
        size_t length = kith_reader_left(payload);
        kith_buffer_append(
            &seed, (const uint8_t[]){(uint8_t)kind, (uint8_t)length, (uint8_t)(length >> 8)}, 3);
        kith_buffer_append(&seed, payload.at, length);
    }
    add_seed(file, size);
    add_seed(seed.data, seed.size);
    kith_buffer_free(&seed);
    free(file);
}

static void frame(kith_buffer *file, const uint8_t *bytes, size_t size)
{
    uint32_t chain = (uint32_t)header.checksum;
    kith_buffer_append(file, &header, sizeof header);
    for (size_t at = 0, length; at + 3 <= size; at += 3 + length) {
        length = bytes[at + 1] | (size_t)bytes[at + 2] << 8;
        if (length > size - at - 3) length = size - at - 3;
        size_t start = kith_begin_record(file);
        kith_buffer_append(file, bytes + at + 3, length);
        kith_end_record(file, start, (kith_record_kind)bytes[at], &chain);
    }
}

bool try_input(const uint8_t *bytes, size_t size)
{
    kith_buffer file = {0};
    if (size > 0 && bytes[0] == 0x89)
        kith_buffer_append(&file, bytes, size);
    else
        frame(&file, bytes, size);
    test_path path = write_temporary("input.replay", file.data, file.size);
    kith_buffer_free(&file);

    kith_sim_def def = kith_default_sim_def();
    def.name = "arena";
    kith_sim *sim = kith_sim_create(&def, NULL);
    assert_true(sim && kith_add_scene(sim) == KITH_OK &&
                kith_register_schema(kith_sim_registry(sim), &duel_schema, NULL) == KITH_OK);
    uint64_t before = kith_hash(sim);
    kith_replay *replay = kith_replay_open(sim, path.text);
    if (replay) {
        kith_desync desync;
        kith_replay_info info = kith_replay_info_of(replay);
        for (int i = 0; i < 20; i++) kith_replay_step(replay, &desync);
        kith_replay_seek(replay, info.last_step, &desync);
        kith_replay_seek(replay, info.first_step + (info.last_step - info.first_step) / 2, &desync);
    } else {
        assert_int_equal(kith_hash(sim), before);
    }
    bool good = replay != NULL;
    kith_replay_close(replay);
    kith_sim_destroy(sim);
    return good;
}
