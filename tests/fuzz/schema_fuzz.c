#include "target.h"

#include "schema/compiler.h"

void make_seeds(void)
{
    copy_sample("games/goblins/figures.kith", "figures.kith");
    copy_sample("tests/schema/goods.kith", "goods.kith");
    static const char *const samples[] = {
        "tests/schema/rules.kith",    "tests/schema/goods.kith",
        "tests/net/field.kith",       "tests/time/duel.kith",
        "games/arena/arena.kith",     "games/invaders/invaders.kith",
        "games/goblins/goblins.kith", "docs/examples/behaviors.kith",
        "docs/examples/meshes.kith"};
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) add_seed_file(samples[i]);
}

bool try_input(const uint8_t *bytes, size_t size)
{
    kith_arena *arena = kith_arena_create(NULL);
    kith_report report = {.keep_going = size % 2};
    kith_compiled_schema result;
    bool good = kith_compile_schema(write_temporary("input.kith", bytes, size).text, false, arena,
                                    &result, &report) == KITH_OK;
    assert_true(good == (report.error_count == 0));
    kith_arena_destroy(arena);
    return good;
}
