// The arena's animated hero.
#include "support/process.h"

#include <stdlib.h>

#define COURT SOURCE_DIR "/games/arena/assets/court.yaml"

TEST(the_hero_idles_runs_and_holds_its_blaster)
{
    test_path save = temporary_path("hero.json");
    assert_exit(RUN_KITH("run", COURT, "--game", ARENA_GAME, "--headless", "--steps", "40",
                         "--save", save.text),
                0);
    char *text = read_whole_file(save.text, NULL);
    assert_contains(text, "\"clip\": \"Idle\"");
    assert_contains(text, "\"socket\": \"Grip\"");
    free(text);
    assert_exit(RUN(ARENA, "--headless", "--steps", "40", "--save", save.text), 0);
    text = read_whole_file(save.text, NULL);
    assert_contains(text, "\"clip\": \"Run\"");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hero_idles_runs_and_holds_its_blaster),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
