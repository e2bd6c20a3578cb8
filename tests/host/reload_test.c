// What a reload keeps, takes up and refuses.
#include "host/host_rig.h"

#include "host/quick_save.h"
#include "scene/graph/level.h"

#include <kith/builtin.kith.h>
#include <kith/timer.h>

#include <malloc.h>

#define CLOCKS(defaults, place)                                                                    \
    "name: a\ndefinitions: [{type: Clock, behaviors: [Counter], defaultState: {" defaults "}}]\n"  \
    "place: [" place "]"
#define AT(x) "{entity: Clock, config: {position: [" #x ", 0, 0]}},"

static void edit_values(kith_host *host)
{
    kith_spawn(host->sim, "Clock", kith_value_null());
    kith_spawn(host->sim, "Clock", KITH_MAP(KITH_KEY("pace", kith_value_integer(9))));
    play(host, 5);
    set(host, "a-2", "position", "[7, 0, 0]");
    assert_true(edit(host, "level.yaml", CLOCKS("pace: 3, count: 100", AT(10) AT(20))));
    assert_int_equal(kith_step_count(host->sim), 5);
    assert_field(host, "a-1", "position", "10");
    assert_field(host, "a-2", "position", "7");
    assert_field(host, "a-1", "count", "10");
    assert_field(host, "a-1", "pace", "3");
    assert_field(host, "a-3", "pace", "3");
    assert_field(host, "a-4", "pace", "9");
    play(host, 1);
    assert_field(host, "a-1", "count", "13");

    assert_true(edit(host, "level.yaml", CLOCKS("", AT(11) AT(20))));
    assert_field(host, "a-1", "position", "11");
    assert_field(host, "a-1", "pace", "1");
}

TEST(a_field_takes_its_new_authored_value_unless_play_has_changed_it)
{
    watch(CLOCKS("pace: 2", AT(1) AT(2)), edit_values);
}

static void edit_entries(kith_host *host)
{
    kith_despawn(host->sim, kith_find(host->sim, "a-3"));
    assert_true(edit(host, "level.yaml", CLOCKS("", AT(2) AT(3) AT(4) AT(5))));
    assert_field(host, "a-1", "position", "gone");
    assert_field(host, "a-2", "position", "2");
    assert_field(host, "a-4", "position", "4");
    assert_field(host, "a-5", "position", "5");
    assert_int_equal(kith_entity_count(host->sim), 3);

    assert_true(edit(host, "level.yaml", CLOCKS("", AT(0) AT(2) AT(33) AT(4) AT(55))));
    assert_field(host, "a-6", "position", "0");
    assert_field(host, "a-5", "position", "55");
    assert_int_equal(kith_entity_count(host->sim), 4);

    assert_int_equal(kith_host_restart(host), KITH_OK);
    assert_true(edit(host, "level.yaml", CLOCKS("", AT(0) AT(2) AT(34) AT(4))));
    assert_field(host, "a-3", "position", "34");
    assert_field(host, "a-5", "position", "gone");
}

TEST(new_entries_spawn_removed_ones_go_and_the_destroyed_stay_destroyed)
{
    watch(CLOCKS("", AT(1) AT(2) AT(3) AT(4)), edit_entries);
}

#define SCENE(roots, nodes)                                                                        \
    "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [" roots                         \
    "]}], \"nodes\": [" nodes "]}"
#define NODE(name, x, extras)                                                                      \
    "{\"name\": \"" name "\", \"translation\": [" #x ", 0, 0], \"extras\": {" extras "}}"
#define SPAWN "\"spawn\": \"p\""
#define ADOPT "\"entity\": \"p\""
#define POINT_AT(name) ", \"target\": {\"name\": \"" name "\", \"type\": \"Object\"}"

static void edit_scene(kith_host *host)
{
    assert_true(
        edit(host, "scene.gltf",
             SCENE("0, 1, 2", NODE("New", 9, SPAWN POINT_AT("Guard")) "," NODE(
                                  "Door", 5, ADOPT) "," NODE("Guard", 6, SPAWN POINT_AT("New")))));
    assert_field(host, "a-1", "position", "6");
    assert_field(host, "a-2", "position", "5");
    assert_field(host, "a-3", "position", "gone");
    assert_field(host, "a-4", "position", "9");
    assert_field(host, "a-4", "target", "\"a-1\"");
    assert_field(host, "a-1", "target", "\"a-4\"");
}

TEST(an_exported_scene_moves_adds_removes_and_links_its_markers)
{
    write_temporary_text("scene.gltf",
                         SCENE("0, 1, 2", NODE("Guard", 1, SPAWN) "," NODE(
                                              "Door", 2, ADOPT) "," NODE("Gate", 3, ADOPT)));
    watch("{name: a, scene: scene.gltf, definitions: [{type: P, behaviors: [Pointer]}],"
          " spawns: {p: {entity: P}}, entities: {p: {entity: P}}}",
          edit_scene);
}

static void assert_refused(kith_host *host, const char *name, const char *text, const char *message)
{
    uint64_t hash = kith_hash(host->sim);
    assert_false(text ? edit(host, name, text) : settle(host));
    assert_contains(kith_last_printed_error(), message);
    assert_int_equal(kith_hash(host->sim), hash);
    play(host, 1);
}

#define THINGS(pace)                                                                               \
    "[{type: Clock, behaviors: [Counter], defaultState: {pace: " #pace "},"                        \
    "  actions: [{name: go, type: digital}], mesh: {source: 'props.glb#Cube'}}]"

static void break_files(kith_host *host)
{
    assert_refused(host, "things.yaml", "[{type: Clock, behav", "things.yaml:1:");
    assert_refused(host, "things.yaml", THINGS(fast), "fast");
    assert_true(edit(host, "things.yaml", THINGS(1)));
    assert_refused(host, "keys.yaml", "[{action: og, key: A}]", "keys.yaml:1:");
    assert_true(edit(host, "keys.yaml", "[{action: go, key: B}]"));
    copy_in(SOURCE_DIR "/tests/levels/props.glb", "props.glb", 0.5);
    assert_refused(host, "props.glb", NULL, "props.glb");
    copy_in(SOURCE_DIR "/tests/levels/props.glb", "props.glb", 1);
    assert_true(settle(host));
    remove(temporary_path("things.yaml").text);
    assert_refused(host, "things.yaml", NULL, "cannot find \"things.yaml\"");
    assert_true(edit(host, "things.yaml", THINGS(2)));
    assert_field(host, "a-1", "count", "5");
    assert_field(host, "a-1", "pace", "2");
    assert_false(edit(host, "unrelated.yaml", "name: b"));
}

TEST(a_wrong_half_written_or_missing_file_gets_its_error_and_the_game_runs_on)
{
    copy_in(SOURCE_DIR "/tests/levels/props.glb", "props.glb", 1);
    write_temporary_text("things.yaml", THINGS(1));
    write_temporary_text("keys.yaml", "[]");
    watch("{name: a, definitions: things.yaml, bindings: keys.yaml, place: [{entity: Clock}]}",
          break_files);
}

static void write_slowly(kith_host *host)
{
    static const char *const stages[] = {"name: a", CLOCKS("", ""), CLOCKS("", AT(8))};
    int before = reloads;
    for (int i = 0; i < KITH_COUNT_OF(stages); i++) {
        write_temporary_text("level.yaml", stages[i]);
        kith_poll_watch(host, rig_time += 0.1);
    }
    assert_int_equal(reloads, before);
    assert_true(settle(host));
    assert_field(host, "a-1", "position", "8");
}

TEST(a_file_is_not_read_while_it_is_being_written)
{
    watch(CLOCKS("", AT(1)), write_slowly);
}

static void rebuild(kith_host *host)
{
    play(host, 3);
    for (int tenths = 0; tenths < 10; tenths++) {
        copy_in(GAME_2, "libgame.so", tenths / 10.0);
        assert_refused(host, "libgame.so", NULL, "libgame.so: error: cannot load the game");
    }
    copy_in(GAME_2, "libgame.so", 1);
    assert_true(settle(host));
    assert_field(host, "a-1", "total", "13");
    play(host, 1);
    assert_field(host, "a-1", "total", "1023");
    assert_field(host, "a-2", "total", "1028");

    copy_in(GAME_1, "libgame.so", 1);
    assert_refused(host, "libgame.so", NULL, "version 2 of the game");
}

TEST(a_rebuilt_library_brings_new_code_defaults_and_migrations)
{
    watch(CLOCKS("", AT(1) "{entity: Clock, config: {pace: 2}}"), rebuild);
}

static int count_mapped_games(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    int count = 0;
    for (char line[2048]; fgets(line, sizeof line, maps);) count += strstr(line, "libgame") != NULL;
    fclose(maps);
    return count;
}

static void reload_often(kith_host *host)
{
    size_t used = 0;
    int mapped = count_mapped_games();
    for (int i = 0; i < 110; i++) {
        if (i == 10) used = mallinfo2().uordblks;
        copy_in(GAME_1, "libgame.so", 1);
        assert_true(edit(host, "level.yaml", i % 2 ? CLOCKS("", AT(1)) : CLOCKS("", AT(1) AT(2))));
        play(host, 1);
    }
    assert_field(host, "a-1", "count", "110");
    assert_int_equal(count_mapped_games(), mapped);
    // The allocator's own caches move this a little. Under ASan it is zero, and leaks are caught.
    assert_true(mallinfo2().uordblks <= used + 20000);
}

TEST(a_hundred_reloads_leak_nothing)
{
    watch(CLOCKS("", AT(1)), reload_often);
}

#define CAVE(x)                                                                                    \
    "{name: cave, definitions: [{type: Bat, behaviors: []}],"                                      \
    " place: [{entity: Bat, config: {position: [" #x ", 0, 0]}}], alone: [{entity: Bat}]}"
#define TOWN(pace)                                                                                 \
    "{name: a, alone: [{entity: Hero}], definitions:"                                              \
    " [{type: Hero, behaviors: [Traveller, Counter], defaultState: {pace: " #pace "}}]}"

static void travel(kith_host *host)
{
    kith_entity hero = kith_find(host->sim, "a-1");
    kith_entering_def entering = kith_default_entering_def();
    entering.carry = &hero;
    entering.carry_count = 1;
    assert_int_equal(kith_change_level(host->sim, "cave.yaml", &entering), KITH_OK);
    assert_false(settle(host));
    play(host, 2);
    assert_field(host, "a-1", "route", "\"a>cave;\"");
    assert_true(edit(host, "cave.yaml", CAVE(4)));
    assert_field(host, "a-2", "position", "4");
    assert_true(edit(host, "level.yaml", TOWN(6)));
    assert_field(host, "a-1", "pace", "6");
    assert_int_equal(kith_entity_count(host->sim), 2);

    hero = kith_find(host->sim, "a-1");
    assert_int_equal(kith_change_level(host->sim, "level.yaml", &entering), KITH_OK);
    play(host, 1);
    assert_field(host, "a-1", "route", "\"a>cave;cave>a;\"");
    assert_int_equal(kith_entity_count(host->sim), 1);
}

TEST(a_carried_entity_hears_that_it_has_arrived_and_the_watch_follows_it)
{
    write_temporary_text("cave.yaml", CAVE(3));
    watch(TOWN(5), travel);
}

static void save_and_stop(kith_host *host)
{
    kith_despawn(host->sim, kith_find(host->sim, "a-1"));
    assert_int_equal(kith_save_file(host->sim, temporary_path("a.sav").text), KITH_OK);
}

static void edit_after_load(kith_host *host)
{
    assert_true(edit(host, "level.yaml", CLOCKS("", AT(1) AT(22))));
    assert_field(host, "a-2", "position", "22");
    assert_int_equal(kith_entity_count(host->sim), 1);
}

TEST(a_game_that_was_loaded_takes_up_edits_too)
{
    watch(CLOCKS("", AT(1) AT(2)), save_and_stop);
    watch_with(CLOCKS("", AT(1) AT(2)), edit_after_load, "--load", temporary_path("a.sav").text);
}

static void move_and_save(kith_host *host)
{
    set(host, "a-3", "position", "[7, 0, 0]");
    assert_int_equal(kith_save_file(host->sim, temporary_path("a.sav").text), KITH_OK);
}

// The save is from before the first entry was added, so each ID is one less than in a new game.
static void edit_shifted(kith_host *host)
{
    assert_true(edit(host, "level.yaml", CLOCKS("", AT(0) AT(1) AT(22) AT(3))));
    assert_field(host, "a-1", "position", "1");
    assert_field(host, "a-2", "position", "22");
    assert_true(edit(host, "level.yaml", CLOCKS("", AT(0) AT(22) AT(3))));
    assert_field(host, "a-1", "position", "gone");
    assert_int_equal(kith_sim_report(host->sim)->warning_count, 0);

    assert_true(edit(host, "level.yaml", CLOCKS("", AT(0) AT(22))));
    assert_field(host, "a-3", "position", "7");
    assert_int_equal(kith_sim_report(host->sim)->warning_count, 1);
}

static void load_shifted(kith_host *host)
{
    test_path path = temporary_path("a.sav");
    host->def.quick_save = path.text;
    assert_true(kith_quick_load(host));
    assert_null(kith_current_level(host->sim)->marker_ids[1]);
    edit_shifted(host);
}

TEST(after_a_load_no_edit_reaches_the_wrong_entity)
{
    watch(CLOCKS("", AT(1) AT(2) AT(3)), move_and_save);
    watch_with(CLOCKS("", AT(0) AT(1) AT(2) AT(3)), edit_shifted, "--load",
               temporary_path("a.sav").text);
    watch(CLOCKS("", AT(0) AT(1) AT(2) AT(3)), load_shifted);
}

static void save_and_load(kith_host *host)
{
    test_path path = temporary_path("quick.sav");
    host->def.quick_save = path.text;
    set(host, "a-2", "position", "[7, 0, 0]");
    kith_quick_save(host);
    assert_true(edit(host, "level.yaml", CLOCKS("", AT(1) AT(2) AT(3))));
    for (int i = 0; i < 2; i++) assert_true(kith_quick_load(host));
    assert_string_equal(kith_current_level(host->sim)->marker_ids[1], "a-2");

    // It takes the ID that the third entry's entity had before the load.
    kith_spawn(host->sim, "Clock", kith_value_null());
    assert_true(edit(host, "level.yaml", CLOCKS("", AT(1))));
    assert_field(host, "a-2", "position", "gone");
    assert_field(host, "a-3", "position", "0");
}

TEST(a_playthroughs_own_quick_save_keeps_what_is_known_of_its_entities)
{
    watch(CLOCKS("", AT(1) AT(2)), save_and_load);
}

#define CART(children)                                                                             \
    "{name: a, place: [{entity: Cart}, {entity: Cart}], definitions: [{type: Wheel, behaviors: "   \
    "[]},"                                                                                         \
    " {type: Cart, behaviors: [], children: [" children "]}]}"
#define WHEEL(x) "{entity: Wheel, config: {position: [" #x ", 0, 0]}},"

static void edit_prefab(kith_host *host)
{
    assert_true(edit(host, "level.yaml", CART(WHEEL(1) WHEEL(22) WHEEL(3) "")));
    assert_int_equal(kith_entity_count(host->sim), 8);
    assert_true(edit(host, "level.yaml", CART(WHEEL(22) WHEEL(33))));
    assert_int_equal(kith_entity_count(host->sim), 6);
    assert_field(host, "a-5", "position", "gone");
    assert_field(host, "a-6", "position", "22");
    assert_field(host, "a-8", "position", "33");
    assert_field(host, "a-8", "parentID", "\"a-4\"");
}

TEST(a_prefabs_children_are_edited_added_and_removed_in_each_of_its_entities)
{
    watch(CART(WHEEL(1) WHEEL(2)), edit_prefab);
}

static void edit_while_profiling(kith_host *host)
{
    assert_true(edit(host, "level.yaml", CLOCKS("", AT(2))));
    play(host, 1);
}

TEST(a_profile_starts_afresh_at_a_reload)
{
    test_path trace = temporary_path("trace.json");
    watch_with(CLOCKS("", AT(1)), edit_while_profiling, "--profile", trace.text);
    char *text = read_whole_file(trace.text, NULL);
    assert_contains(text, "Counter");
    free(text);
}

#define POINTERS(place)                                                                            \
    "{name: a, definitions: [{type: P, behaviors: [Pointer]}], place: [" place "]}"
#define NAMED(name) "{entity: P, displayName: " #name "},"
#define NOTED "{entity: P, config: {note: a-1, target: a-1}}"

static void add_above(kith_host *host)
{
    assert_true(
        edit(host, "level.yaml",
             POINTERS(NAMED(first) NAMED(second) "{entity: P, config: {note: a-1, target: a-2}}")));
    assert_field(host, "a-2", "note", "\"a-1\"");
    assert_field(host, "a-2", "target", "\"a-1\"");
    assert_field(host, "a-3", "displayName", "\"first\"");
}

TEST(text_that_reads_like_an_id_stays_text)
{
    watch(POINTERS(NAMED(second) NOTED), add_above);
}

#define LINKS                                                                                      \
    "{entity: P, config: {target: kept, parentID: kept}}, {entity: P, config: {target: lost}}"

static void add_links(kith_host *host)
{
    kith_despawn(host->sim, kith_find(host->sim, "a-2"));
    assert_int_equal(kith_save_file(host->sim, temporary_path("a.sav").text), KITH_OK);
    assert_true(edit(host, "level.yaml", POINTERS(NAMED(kept) NAMED(lost) LINKS)));
    assert_field(host, "a-3", "target", "\"a-1\"");
    assert_field(host, "a-3", "parentID", "\"a-1\"");
    assert_field(host, "a-4", "target", "null");
}

// Under --watch the entities have been recognized, which a plain load does not do.
static void add_links_to_save(kith_host *host)
{
    const kith_level *level = kith_current_level(host->sim);
    for (int i = 0; i < level->marker_count; i++) level->marker_ids[i] = NULL;
    assert_int_equal(kith_spawn_new_markers(host->sim), KITH_OK);
    assert_field(host, "a-3", "parentID", "\"a-1\"");
    assert_field(host, "a-4", "target", "null");
}

TEST(a_new_entry_can_name_an_old_one_even_if_play_has_destroyed_it)
{
    watch(POINTERS(NAMED(kept) NAMED(lost)), add_links);
    watch_with(POINTERS(NAMED(kept) NAMED(lost) LINKS), add_links_to_save, "--load",
               temporary_path("a.sav").text);
}

#define WAGON(defaults, children)                                                                  \
    "{name: a, definitions: [{type: Wheel, behaviors: [Pointer], tags: [round]},"                  \
    " {type: Wagon, behaviors: [Pointer], defaultState: {" defaults "}, children: [" children      \
    "]}]}"
#define LAMP                                                                                       \
    "{entity: Wheel, displayName: lamp, tags: [lit], config: {target: root},"                      \
    " children: [{entity: Wheel, config: {note: wick, target: lamp}}]}"

static void edit_spawned_prefab(kith_host *host)
{
    kith_spawn(host->sim, "Wagon", kith_value_null());
    kith_spawn(host->sim, "Wagon", kith_value_null());
    set(host, "a-6", "position", "[9, 0, 0]");
    assert_true(edit(host, "level.yaml", WAGON("target: lamp", WHEEL(1) WHEEL(22) LAMP)));
    assert_int_equal(kith_entity_count(host->sim), 10);
    assert_field(host, "a-2", "position", "1");
    assert_field(host, "a-3", "position", "22");
    assert_field(host, "a-6", "position", "9");
    assert_field(host, "a-1", "target", "\"a-7\"");
    assert_field(host, "a-7", "target", "\"a-1\"");
    assert_field(host, "a-7", "tags", "[\"round\", \"lit\"]");
    assert_field(host, "a-8", "parentID", "\"a-7\"");
    assert_field(host, "a-8", "target", "\"a-7\"");
    assert_field(host, "a-4", "target", "\"a-9\"");

    // With a wheel gone, there is no telling which the other is.
    kith_despawn(host->sim, kith_find(host->sim, "a-5"));
    assert_true(edit(host, "level.yaml", WAGON("", "{entity: Wheel, config: {note: bare}}")));
    assert_field(host, "a-1", "target", "null");
    assert_field(host, "a-8", "note", "gone");
    assert_field(host, "a-9", "note", "gone");
    assert_field(host, "a-6", "position", "9");
}

TEST(a_prefab_that_play_has_spawned_takes_up_edits_to_its_children)
{
    watch(WAGON("", WHEEL(1) WHEEL(2)), edit_spawned_prefab);
}

#define MATCH(globals, place)                                                                      \
    "{name: a, globals: {" globals "}, definitions: [{type: P, behaviors: []}], place: [" place "]}"

static void edit_globals(kith_host *host)
{
    set(host, "global.Score", "points", "4");
    assert_true(edit(host, "level.yaml",
                     MATCH("Score: {points: 2, goal: 30, leader: a-2}", NAMED(new) NAMED(old))));
    assert_field(host, "global.Score", "points", "4");
    assert_field(host, "global.Score", "goal", "30");
    assert_field(host, "global.Score", "leader", "\"a-1\"");

    copy_in(GAME_4, "libgame.so", 1);
    assert_true(edit(host, "level.yaml", MATCH("Tide: {height: 6}", "")));
    assert_field(host, "global.Score", "points", "4");
    assert_field(host, "global.Score", "goal", "10");
    assert_field(host, "global.Score", "lives", "5");
    assert_field(host, "global.Score", "bonus", "7");
    assert_field(host, "global.Tide", "height", "6");
    assert_field(host, "global.Weather", "wind", "gone");
    assert_true(edit(host, "level.yaml", MATCH("Tide: {height: 8}", "")));
    assert_field(host, "global.Tide", "height", "8");

    copy_in(GAME_3, "libgame.so", 1);
    assert_true(edit(host, "level.yaml", MATCH("Weather: {wind: 2}", "")));
    assert_field(host, kith_entity_id(host->sim, kith_global_at(host->sim, 1)).text, "wind", "2");
    assert_int_equal(kith_global_at(host->sim, 2), KITH_NONE);
}

TEST(globals_take_up_the_levels_values_and_come_and_go_with_the_schema)
{
    rig_game = GAME_3;
    watch(MATCH("Score: {points: 1, goal: 20, leader: a-1}", NAMED(old)), edit_globals);
    rig_game = GAME_1;
}

static void rebuild_callbacks(kith_host *host)
{
    int points = 0;
    host->def.library = "libgame";
    host->def.user = &points;
    copy_in(GAME_3, "libgame.so", 1);
    settle(host);
    assert_true(kith_host_take_input(host));
    assert_int_equal(points, 1);
    copy_in(GAME_4, "libgame.so", 1);
    settle(host);
    assert_true(kith_host_take_input(host));
    assert_int_equal(points, 1 + 7);

    // A library with no def gives the program its own callbacks back, with a warning.
    kith_host_def own = *host->program_def;
    own.draw = count_reload;
    host->program_def = &own;
    copy_in(GAME_1, "libgame.so", 1);
    assert_true(settle(host));
    assert_null(host->def.input);
    assert_ptr_equal(host->def.draw, count_reload);
    assert_int_equal(host->report.warning_count, 1);
}

TEST(the_librarys_callbacks_are_reloaded_with_it)
{
    watch("name: a", rebuild_callbacks);
}

#define KIT(name, first, second)                                                                   \
    "{\"name\": \"" name "\", \"children\": [" #first ", " #second                                 \
    "]}," NODE("Door", 1, ADOPT) "," NODE("Coin", 2, SPAWN POINT_AT("Door"))

static void edit_instances(kith_host *host)
{
    set(host, "a-1", "position", "[7, 0, 0]");
    kith_despawn(host->sim, kith_find(host->sim, "a-2"));
    assert_true(edit(host, "scene.gltf", SCENE("3, 0", KIT("Kit", 1, 2) "," KIT("Annex", 4, 5))));
    assert_int_equal(kith_entity_count(host->sim), 3);
    assert_field(host, "a-1", "nodeName", "\"Kit/Door\"");
    assert_field(host, "a-1", "position", "7");
    assert_field(host, "a-3", "nodeName", "\"Annex/Door\"");
    assert_field(host, "a-4", "target", "\"a-3\"");

    set(host, "a-3", "position", "[8, 0, 0]");
    assert_true(edit(host, "scene.gltf", SCENE("0", KIT("Annex", 1, 2))));
    assert_int_equal(kith_entity_count(host->sim), 2);
    assert_field(host, "a-3", "nodeName", "\"Door\"");
    assert_field(host, "a-3", "position", "8");
    assert_field(host, "a-4", "target", "\"a-3\"");
}

TEST(an_instance_keeps_its_entities_as_others_come_and_go)
{
    write_temporary_text("scene.gltf", SCENE("0", KIT("Kit", 1, 2)));
    watch("{name: a, scene: scene.gltf, definitions: [{type: P, behaviors: [Pointer]}],"
          " spawns: {p: {entity: P}}, entities: {p: {entity: P}}}",
          edit_instances);
}

#define TRAVELLERS(place)                                                                          \
    "{name: a, definitions: [{type: P, behaviors: [Traveller]}], place: [" place "]}"

static void edit_under_timers(kith_host *host)
{
    const kith_arrived_event arrival = {"x", "y"};
    for (int i = 0; i < 2; i++) {
        kith_entity target = kith_find(host->sim, i ? "a-2" : "a-1");
        kith_event event = {&kith_arrived_type, .target = target, .data = &arrival};
        assert_int_equal(kith_start_timer(host->sim, &event, 5, 0), KITH_OK);
    }
    play(host, 2);
    assert_true(edit(host, "level.yaml", TRAVELLERS(NAMED(kept) NAMED(new))));
    assert_int_equal(kith_list_timers(host->sim, NULL, 0), 1);
    play(host, 2);
    assert_field(host, "a-2", "route", "\"\"");
    play(host, 1);
    assert_field(host, "a-2", "route", "\"y>x;\"");
}

TEST(a_timer_runs_on_through_a_reload_unless_its_target_is_removed)
{
    watch(TRAVELLERS(NAMED(lost) NAMED(kept)), edit_under_timers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_field_takes_its_new_authored_value_unless_play_has_changed_it),
        cmocka_unit_test(new_entries_spawn_removed_ones_go_and_the_destroyed_stay_destroyed),
        cmocka_unit_test(an_exported_scene_moves_adds_removes_and_links_its_markers),
        cmocka_unit_test(a_wrong_half_written_or_missing_file_gets_its_error_and_the_game_runs_on),
        cmocka_unit_test(a_file_is_not_read_while_it_is_being_written),
        cmocka_unit_test(a_rebuilt_library_brings_new_code_defaults_and_migrations),
        cmocka_unit_test(a_hundred_reloads_leak_nothing),
        cmocka_unit_test(a_carried_entity_hears_that_it_has_arrived_and_the_watch_follows_it),
        cmocka_unit_test(a_game_that_was_loaded_takes_up_edits_too),
        cmocka_unit_test(after_a_load_no_edit_reaches_the_wrong_entity),
        cmocka_unit_test(a_playthroughs_own_quick_save_keeps_what_is_known_of_its_entities),
        cmocka_unit_test(a_prefabs_children_are_edited_added_and_removed_in_each_of_its_entities),
        cmocka_unit_test(a_profile_starts_afresh_at_a_reload),
        cmocka_unit_test(text_that_reads_like_an_id_stays_text),
        cmocka_unit_test(a_new_entry_can_name_an_old_one_even_if_play_has_destroyed_it),
        cmocka_unit_test(a_prefab_that_play_has_spawned_takes_up_edits_to_its_children),
        cmocka_unit_test(globals_take_up_the_levels_values_and_come_and_go_with_the_schema),
        cmocka_unit_test(the_librarys_callbacks_are_reloaded_with_it),
        cmocka_unit_test(an_instance_keeps_its_entities_as_others_come_and_go),
        cmocka_unit_test(a_timer_runs_on_through_a_reload_unless_its_target_is_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
