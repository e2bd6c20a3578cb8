// The public ways to write JSON and files.
#include "support/test.h"

#include <kith/document.h>
#include <kith/file.h>

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(typed_data_becomes_json_that_keeps_its_text_and_bits)
{
    kith_arena *arena = kith_arena_create(NULL);
    kith_value vector;
    assert_int_equal(
        kith_write_typed(arena, &kith_type_vec2, &(kith_vec2){0.1F, -2.5F}, &vector, NULL),
        KITH_OK);
    kith_value value =
        KITH_MAP(KITH_KEY("at", vector), KITH_KEY("say", kith_value_string("\"é\"\n")));
    assert_string_equal(kith_format_json(arena, &value, KITH_JSON_ONE_LINE),
                        "{\"at\": {\"x\": 0.1, \"y\": -2.5}, \"say\": \"\\\"é\\\"\\n\"}");
    assert_string_equal(kith_format_json(arena, &vector, KITH_JSON_INDENTED),
                        "{\"x\": 0.1, \"y\": -2.5}\n");

    kith_report report = {0};
    assert_int_equal(
        kith_write_typed(arena, &kith_type_vec2, &(kith_vec2){0, NAN}, &vector, &report),
        KITH_ERROR_VALUE);
    assert_contains(report.last_error.message, "y: NaN");
    kith_value endless = kith_value_list(&endless, 1);
    assert_null(kith_format_json(arena, &endless, KITH_JSON_ONE_LINE));
    kith_arena_destroy(arena);
}

TEST(a_file_is_written_through_its_link_and_read_back_as_text)
{
    test_path target = write_temporary_text("target", "old"), link = temporary_path("link");
    assert_int_equal(symlink("target", link.text), 0);
    assert_int_equal(kith_write_file(link.text, "\xff\xfez\0\xe9\0", 6, NULL), KITH_OK);
    struct stat status;
    assert_true(lstat(link.text, &status) == 0 && S_ISLNK(status.st_mode));
    kith_arena *arena = kith_arena_create(NULL);
    const char *text;
    assert_int_equal(kith_read_text_file(arena, target.text, &text, NULL), KITH_OK);
    assert_string_equal(text, "zé");
    kith_arena_destroy(arena);
}

TEST(an_error_gives_its_place_apart_from_its_text)
{
    kith_arena *arena = kith_arena_create(NULL);
    kith_report report = {0};
    kith_value document;
    assert_int_equal(
        kith_parse_json(arena, "an error: x:1.json", "[\n  1,]", 7, &document, &report),
        KITH_ERROR_SYNTAX);
    kith_arena_destroy(arena);
    const kith_error *error = &report.last_error;
    assert_string_equal(error->file, "an error: x:1.json");
    assert_int_equal(error->line, 2);
    assert_int_equal(error->column, 4);
    assert_string_equal(error->message + error->text_offset,
                        "JSON allows no comma before ']'; remove it");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(typed_data_becomes_json_that_keeps_its_text_and_bits),
        cmocka_unit_test(a_file_is_written_through_its_link_and_read_back_as_text),
        cmocka_unit_test(an_error_gives_its_place_apart_from_its_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
