// Changing one value in a file's text.
#include "support/test.h"

#include "core/reflect/value.h"
#include "data/document/rewrite.h"

#include <kith/document.h>

// Sets a.b. `after` is the text that results, or with a leading ! part of the refusal.
static void expect_in(const char *name, const char *before, kith_value value, const char *after)
{
    static const kith_document_step steps[] = {{.key = "a"}, {.key = "b"}};
    kith_arena *arena = kith_arena_create(NULL);
    kith_report report = {0};
    kith_buffer text = {0};
    kith_buffer_text(&text, before);
    kith_status status =
        kith_rewrite_value(arena, name, &text, (kith_document_path){steps, 2}, &value, &report);
    if (*after == '!') {
        assert_int_equal(status, KITH_ERROR_UNSUPPORTED);
        if (!strstr(report.last_error.message, after + 1))
            fail_msg("%s", report.last_error.message);
    } else {
        assert_ok(&report.last_error, status);
        assert_string_equal(text.data, after);
    }
    kith_buffer_free(&text);
    kith_arena_destroy(arena);
}

static void expect(const char *before, kith_value value, const char *after)
{
    expect_in("level.yaml", before, value, after);
}

#define SEVEN kith_value_integer(7)
#define VECTOR(x, y) KITH_MAP(KITH_KEY("x", kith_value_f32(x)), KITH_KEY("y", kith_value_f32(y)))

TEST(only_the_value_changes)
{
    expect("# caf\u00e9\na:\n  b:   1   # one\n  c: 2\n", SEVEN,
           "# caf\u00e9\na:\n  b:   7   # one\n  c: 2\n");
    expect("\ufeffz: \u00e9\r\na: {c: 2,  b: 1}\r\n", SEVEN,
           "\ufeffz: \u00e9\r\na: {c: 2,  b: 7}\r\n");
    expect("a:\n  b:\n  c: 2\n", SEVEN, "a:\n  b: 7\n  c: 2\n");
    expect("a:\n  b: |\n    old\n\n  c: 2\n", SEVEN, "a:\n  b: 7\n\n  c: 2\n");
    expect_in("l.json", "{\n\t\"a\": {\"b\":1}\n}", SEVEN, "{\n\t\"a\": {\"b\":7}\n}");
}

TEST(a_vector_keeps_its_form_and_its_other_axes)
{
    expect("a: {b: [0.10,  2]}", VECTOR(0.1F, 2.5F), "a: {b: [0.10,  2.5]}");
    expect("a:\n  b:\n    y: 1 # up\n    x: 1e0\n", VECTOR(1, 3),
           "a:\n  b:\n    y: 3 # up\n    x: 1e0\n");
    expect("a:\n  b:\n  - 1\n  - 2\n  c: 3\n", KITH_LIST(SEVEN), "a:\n  b: [7]\n  c: 3\n");
    expect("a:\n  b:\n  - 1 # one\n  - 2\n", KITH_LIST(SEVEN),
           "!level.yaml:2:5: error: the comments");
}

TEST(missing_keys_are_added_in_the_style_around_them)
{
    expect("a:\r\n    c: 2 # two\r\nz: 1\r\n", VECTOR(1, 2),
           "a:\r\n    c: 2 # two\r\n    b: [1, 2]\r\nz: 1\r\n");
    expect("a: {c: [2]}", SEVEN, "a: {c: [2], b: 7}");
    expect("a: {}", SEVEN, "a: {b: 7}");
    expect("a:\nz: 1", SEVEN, "a: {b: 7}\nz: 1");
    expect("z: 1", SEVEN, "z: 1\na: {b: 7}");
    expect_in("l.json", "{\"z\": 1}", SEVEN, "{\"z\": 1, \"a\": {\"b\": 7}}");
}

TEST(what_anchors_share_stays_shared)
{
    expect("z: &n 1\na: {b: *n}", SEVEN, "z: &n 1\na: {b: 7}");
    expect("z: &m {b: 1, c: 2}\na: *m", SEVEN, "z: &m {b: 1, c: 2}\na: {<<: *m, b: 7}");
    expect("z: &m {b: 1}\na:\n  <<: *m\n", SEVEN, "z: &m {b: 1}\na:\n  <<: *m\n  b: 7\n");
    expect("a: &m {b: 1}", SEVEN, "a: &m {b: 7}");
    expect("a: {b: &n 1}\nz: *n", SEVEN, "!has an anchor");
    expect("a: &m {b: 1}\nz: *m", SEVEN, "!other values would change");
    expect("z: &m {a: {c: 1}}\n<<: *m\n", SEVEN, "!other values would change");
}

TEST(typed_text_stays_text)
{
    expect("a: {b: x}", kith_value_string("no"), "a: {b: \"no\"}");
    expect("a: {b: x}", kith_value_string("1}\nevil: *a # \""), "a: {b: \"1}\\nevil: *a # \\\"\"}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_value_changes),
        cmocka_unit_test(a_vector_keeps_its_form_and_its_other_axes),
        cmocka_unit_test(missing_keys_are_added_in_the_style_around_them),
        cmocka_unit_test(what_anchors_share_stays_shared),
        cmocka_unit_test(typed_text_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
