#include "target.h"

#include <kith/document.h>

void make_seeds(void)
{
    static const char features[] = "\xef\xbb\xbf{\"a\": [1e3, -0, 99999999999999999999, "
                                   "\"\\ud83d\\ude00\", null],\r\n\"b\": {}}";
    static const char wide[] = "\xff\xfe[\0"
                               "1\0]\0";
    add_seed(features, sizeof features - 1);
    add_seed(wide, sizeof wide - 1);
    add_seed_file("tests/samples/format-1.json");
    add_seed_file("tests/samples/format-1.zone.json");
}

bool try_input(const uint8_t *bytes, size_t size)
{
    kith_arena *arena = kith_arena_create(NULL);
    kith_report report = {0};
    kith_value document;
    bool good = kith_parse_json(arena, "input.json", (const char *)bytes, size, &document,
                                &report) == KITH_OK;
    if (good)
        assert_true(kith_value_equal(&document, &document));
    else
        assert_contains(report.last_error.message, "input.json");
    kith_arena_destroy(arena);
    return good;
}
