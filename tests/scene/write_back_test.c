// What is written to a level's file means the same in a new game, or is refused.
#include "scene/scene_rig.h"

#include "scene/level/write_back.h"

#include <kith/builtin.kith.h>

static kith_sim *sim;
static kith_level_writer writer;

static int enter_yard(void **state)
{
    (void)state;
    write_scene("yard.gltf", "0", "{'name': 'Door', 'extras': {'entity': 'door'}}");
    write_temporary_text(
        "yard.yaml",
        "name: yard\nscene: yard.gltf\n"
        "definitions:\n"
        "- {type: Cart, behaviors: [Animator], tags: [wooden], children: [{entity: Thing}]}\n"
        "entities: {door: {entity: Thing}}\n"
        "place:\n"
        "- {entity: Watched, displayName: guard, config: {target: crate}}\n"
        "- {entity: Thing, displayName: crate, config: {parentID: guard}}\n"
        "- {entity: Thing}\n"
        "- {entity: Cart}\n");
    sim = open_level("yard.yaml");
    writer = (kith_level_writer){0};
    return 0;
}

static int leave_yard(void **state)
{
    (void)state;
    close_rig(sim);
    return 0;
}

#define DOOR "arena-1"
#define GUARD "arena-2"
#define CRATE "arena-3"
#define NAMELESS "arena-4"
#define CART "arena-5"
#define WHEEL "arena-6"

// Makes the edit and writes it. Returns the file's text, or the refusal, which must leave it alone.
static const char *write_edit(const char *id, const char *field, const char *yaml)
{
    set(sim, entity_of(sim, id), field, yaml);
    char *before = read_whole_file(temporary_path("yard.yaml").text, NULL);
    kith_report report = {0};
    kith_value fields = KITH_MAP(KITH_KEY(field, parse(sim, yaml)));
    kith_status status =
        kith_level_write_back(&writer, kith_scene_of(sim), entity_of(sim, id), &fields, &report);
    char *after = read_whole_file(temporary_path("yard.yaml").text, NULL);
    assert_true((status == KITH_OK) == (strcmp(before, after) != 0));
    const char *result = kith_arena_string(rig_of(sim)->arena,
                                           status == KITH_OK ? after : report.last_error.message);
    free(before);
    free(after);
    close_rig(open_level("yard.yaml"));
    return result;
}

TEST(a_link_is_written_as_a_name)
{
    assert_contains(write_edit(GUARD, "target", DOOR), "{target: \"Door\"}");
    assert_contains(write_edit(GUARD, "target", CRATE), "{target: \"crate\"}");
    assert_contains(write_edit(GUARD, "target", NAMELESS), "yard.yaml:9:12: error: target refers");
    assert_contains(write_edit(GUARD, "target", WHEEL), "no entry of the level spawned");
    write_edit(NAMELESS, "displayName", "arena-99");
    assert_contains(write_edit(GUARD, "target", NAMELESS), "needs a displayName of its own");
    write_edit(NAMELESS, "displayName", "barrel");
    assert_contains(write_edit(GUARD, "target", NAMELESS), "{target: \"barrel\"}");
    assert_contains(write_edit(GUARD, "target", "null"), "{target: null}");
    assert_contains(write_edit(GUARD, "exit", CRATE), "exit: \"arena-3\"");
}

TEST(a_display_name_that_would_break_a_link_is_refused)
{
    assert_contains(write_edit(CRATE, "displayName", "box"), "a target refers to \"crate\"");
    assert_contains(write_edit(NAMELESS, "displayName", "guard"), "a parentID refers to \"guard\"");
    write_edit(GUARD, "target", "null");
    assert_contains(write_edit(CRATE, "displayName", "box"), "displayName: \"box\"");
}

TEST(a_place_is_written_only_under_the_parent_that_the_file_has)
{
    assert_contains(write_edit(CRATE, "position", "[1, 2, 3]"), "position: [1, 2, 3]");
    set(sim, entity_of(sim, CRATE), "parentID", "null");
    assert_contains(write_edit(CRATE, "position", "[4, 5, 6]"), "its parent is not the one");
    assert_contains(write_edit(GUARD, "parentID", CRATE), "still lies below it");
    assert_contains(write_edit(CRATE, "parentID", DOOR), "parentID: \"Door\"");
    assert_contains(write_edit(GUARD, "parentID", CRATE), "parentID: \"crate\"");
}

TEST(what_an_entry_cannot_say_is_refused_with_the_reason)
{
    assert_contains(write_edit(WHEEL, "enabled", "false"), "every Cart shares this child");
    assert_contains(write_edit(CART, "tags", "[red]"), "every Cart has the tag \"wooden\"");
    assert_contains(write_edit(CART, "clip", "Roll"), "the clip \"Roll\"");
    assert_done(sim, kith_attach(sim, entity_of(sim, CRATE), &kith_Motion_behavior));
    assert_contains(write_edit(CRATE, "velocity", "[1, 0, 0]"), "add that to Thing first");
    spawn(sim, "Thing", "{}");
    assert_contains(write_edit("arena-7", "enabled", "false"), "no entry of the level is known");
}

TEST(after_a_load_an_entry_is_known_by_its_display_name)
{
    kith_sim *played = sim;
    sim = reload(played, "yard.yaml", "yard.sav");
    close_rig(played);
    assert_contains(write_edit(GUARD, "target", DOOR), "{target: \"Door\"}");
    assert_contains(write_edit(NAMELESS, "enabled", "false"), "no entry of the level is known");
}

#define IN_YARD(test) cmocka_unit_test_setup_teardown(test, enter_yard, leave_yard)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_YARD(a_link_is_written_as_a_name),
        IN_YARD(a_display_name_that_would_break_a_link_is_refused),
        IN_YARD(a_place_is_written_only_under_the_parent_that_the_file_has),
        IN_YARD(what_an_entry_cannot_say_is_refused_with_the_reason),
        IN_YARD(after_a_load_an_entry_is_known_by_its_display_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
