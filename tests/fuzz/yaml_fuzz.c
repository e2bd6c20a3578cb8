#include "target.h"

#include <kith/document.h>

void make_seeds(void)
{
    static const char features[] = "%YAML 1.2\n---\na: &a {b: !!str 1, c: [0x1f, 0o7, .5, ~, "
                                   ".inf]}\nd:\n  <<: [*a]\n  e: |\n    text\n  'f': \"\\u00e9\"\n";
    static const char wide[] = "\xff\xfe"
                               "a\0:\0 \0"
                               "1\0";
    add_seed(features, sizeof features - 1);
    add_seed(wide, sizeof wide - 1);
    add_seed_file("tests/levels/arena.yaml");
    add_seed_file("games/arena/assets/things.yaml");
}

bool try_input(const uint8_t *bytes, size_t size)
{
    kith_arena *arena = kith_arena_create(NULL);
    kith_report report = {0};
    kith_value document;
    bool good = kith_parse_yaml(arena, "input.yaml", (const char *)bytes, size, &document,
                                &report) == KITH_OK;
    if (!good) assert_contains(report.last_error.message, "input.yaml");
    kith_arena_destroy(arena);
    return good;
}
