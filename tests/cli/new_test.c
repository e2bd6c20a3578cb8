// What the new game does once it is built is tested in tests/install.
#include "support/process.h"

#include <stdlib.h>
#include <unistd.h>

TEST(a_new_game_is_the_starter_in_folders_made_on_the_way)
{
    test_path game = temporary_path("mes jeux/meadow");
    assert_exit(RUN_KITH("new", game.text), 0);
    assert_exit(RUN("diff", "-r", SOURCE_DIR "/games/starter", game.text), 0);
}

TEST(no_file_is_replaced_and_a_refusal_writes_nothing)
{
    test_path mine = write_temporary_text("taken/rules.c", "mine");
    process_result run = RUN_KITH("new", temporary_path("taken").text);
    assert_exit(run, 1);
    assert_contains(run.err, "taken/rules.c: error: this is there already");
    char *text = read_whole_file(mine.text, NULL);
    assert_string_equal(text, "mine");
    free(text);
    assert_int_not_equal(access(temporary_path("taken/CMakeLists.txt").text, F_OK), 0);

    assert_exit(RUN_KITH("new", mine.text), 1);
    assert_exit(RUN_KITH("new", ""), 2);
    assert_exit(RUN_KITH("new"), 2);
}

TEST(a_new_game_is_named_for_its_folder_and_keeps_a_gitignore_that_is_there)
{
    test_path ignored = write_temporary_text("le \"pré\"/.gitignore", "mine");
    assert_exit(RUN_KITH("new", temporary_path("le \"pré\"/.").text), 0);
    char *text = read_whole_file(temporary_path("le \"pré\"/main.c").text, NULL);
    assert_contains(text, "def.name = def.title = \"le pré\";\n");
    free(text);
    text = read_whole_file(ignored.text, NULL);
    assert_string_equal(text, "mine");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_game_is_the_starter_in_folders_made_on_the_way),
        cmocka_unit_test(no_file_is_replaced_and_a_refusal_writes_nothing),
        cmocka_unit_test(a_new_game_is_named_for_its_folder_and_keeps_a_gitignore_that_is_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
