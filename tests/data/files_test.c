// Reading files, and keeping names inside the asset root.
#include "data/parsing.h"

#include "core/os/files.h"
#include "data/document/builder.h"

#include <sys/stat.h>
#include <unistd.h>

static void assert_unreadable(const char *name, kith_status code, const char *cause)
{
    kith_value document;
    kith_report report = {0};
    test_path path = temporary_path(name);
    assert_int_equal(kith_read_document(documents, path.text, &document, &report), code);
    assert_error(&report.last_error, code, cause);
    assert_contains(report.last_error.message, path.text);
}

TEST(the_name_chooses_the_format)
{
    kith_value document;
    kith_report report = {0};
    test_path path = write_temporary_text("mes niveaux/arène.yml", "a: 1");
    assert_ok(&report.last_error, kith_read_document(documents, path.text, &document, &report));
    assert_int_equal(kith_value_find(&document, "a")->as.integer, 1);
    assert_string_equal(document.origin->file, path.text);

    path = write_temporary_text("empty.yaml", "");
    assert_ok(&report.last_error, kith_read_document(documents, path.text, &document, &report));
    assert_int_equal(document.kind, KITH_VALUE_NULL);
    write_temporary_text("SAVE.JSON", "{a: 1}");
    assert_unreadable("SAVE.JSON", KITH_ERROR_SYNTAX, "double quotes");
}

TEST(what_is_not_a_file_is_refused_without_waiting)
{
    assert_unreadable("absent.yaml", KITH_ERROR_IO, "cannot read the file");
    write_temporary_text("folder/file", "");
    assert_unreadable("folder", KITH_ERROR_IO, "it is a folder");
    assert_int_equal(mkfifo(temporary_path("pipe").text, 0600), 0);
    assert_unreadable("pipe", KITH_ERROR_IO, "not a regular file");
}

TEST(a_file_past_its_limit_is_refused_unread)
{
    assert_int_equal(truncate(write_temporary_text("big.yaml", "").text, KITH_MAX_YAML_SIZE + 1),
                     0);
    assert_unreadable("big.yaml", KITH_ERROR_LIMIT, "limit of 64 MiB");
    assert_int_equal(truncate(write_temporary_text("big.json", "").text, KITH_MAX_JSON_SIZE + 1),
                     0);
    assert_unreadable("big.json", KITH_ERROR_LIMIT, "limit of 1024 MiB");
}

TEST(a_failure_is_reported_where_the_file_was_named)
{
    kith_buffer bytes = {0};
    kith_report report = {0};
    kith_read_file(temporary_path("gone.glb").text, 100, &(kith_origin){"level.yaml", 2, 8, NULL},
                   &bytes, &report);
    assert_error(&report.last_error, KITH_ERROR_IO, "level.yaml:2:8: error: cannot read \"");
    kith_buffer_free(&bytes);
}

TEST(folders_and_extensions)
{
    assert_string_equal(kith_folder_of(documents, "a/b/c.yaml"), "a/b");
    assert_string_equal(kith_folder_of(documents, "c.yaml"), ".");
    assert_string_equal(kith_folder_of(documents, "/c.yaml"), "/");
    assert_true(kith_has_extension("a.GLB", ".glb"));
    assert_false(kith_has_extension("glb", ".glb"));
    assert_false(kith_has_extension("a.glb.bak", ".glb"));
}

TEST(names_resolve_inside_the_root_alone)
{
    static const struct {
        const char *name;
        kith_status code;
        const char *outcome; // the file's text, or a part of the message
    } cases[] = {
        {"a.glb", KITH_OK, "beside"},
        {"/a.glb", KITH_OK, "top"},
        {"../a.glb", KITH_OK, "top"},
        {"\\levels\\a.glb", KITH_OK, "beside"},
        {"b.glb", KITH_ERROR_IO, "cannot find \"b.glb\""},
        {"../../root2/a.glb", KITH_ERROR_VALUE, "outside the asset root"},
        {"/../root2/a.glb", KITH_ERROR_VALUE, "outside the asset root"},
        {"link.glb", KITH_ERROR_VALUE, "outside the asset root"},
    };
    write_temporary_text("root/a.glb", "top");
    write_temporary_text("root/levels/a.glb", "beside");
    test_path outside = write_temporary_text("root2/a.glb", "outside");
    assert_int_equal(symlink(outside.text, temporary_path("root/levels/link.glb").text), 0);
    test_path root = temporary_path("root");
    test_path folder = temporary_path("root/levels");

    for (int i = 0; i < KITH_COUNT_OF(cases); i++) {
        const char *path = NULL;
        kith_report report = {0};
        assert_int_equal(kith_resolve_asset(documents, root.text, folder.text, cases[i].name, NULL,
                                            &path, &report),
                         cases[i].code);
        char *text = path ? read_whole_file(path, NULL) : NULL;
        assert_contains(text ? text : report.last_error.message, cases[i].outcome);
        free(text);
    }
}

TEST(a_missing_file_gets_the_nearest_name_inside_the_root)
{
    static const char *const cases[][2] = {
        {"knihgt.glb", "did you mean \"knight.glb\"?"},
        {"Knight.GLB", "did you mean \"knight.glb\"?"},
        {"/props/crat.glb", "did you mean \"crate.glb\"?"},
        {"dragon.glb", NULL},
        {"../secre.glb", NULL},
    };
    write_temporary_text("near/root/knight.glb", "");
    write_temporary_text("near/root/props/crate.glb", "");
    write_temporary_text("near/secret.glb", "");
    test_path root = temporary_path("near/root");
    for (int i = 0; i < KITH_COUNT_OF(cases); i++) {
        const char *path;
        kith_report report = {0};
        kith_resolve_asset(documents, root.text, root.text, cases[i][0], NULL, &path, &report);
        assert_error(&report.last_error, KITH_ERROR_IO, cases[i][1] ? cases[i][1] : "cannot find");
        if (!cases[i][1]) assert_null(strstr(report.last_error.message, "did you mean"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_name_chooses_the_format),
        cmocka_unit_test(what_is_not_a_file_is_refused_without_waiting),
        cmocka_unit_test(a_file_past_its_limit_is_refused_unread),
        cmocka_unit_test(a_failure_is_reported_where_the_file_was_named),
        cmocka_unit_test(folders_and_extensions),
        cmocka_unit_test(names_resolve_inside_the_root_alone),
        cmocka_unit_test(a_missing_file_gets_the_nearest_name_inside_the_root),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
