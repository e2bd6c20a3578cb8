// What fails at build time: in the schema compiler, and in a C compiler given its output.
#include "support/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static process_result generate(const char *schema)
{
    test_path path = write_temporary_text("game.kith", schema);
    return RUN_KITH("gen", path.text, "-o", temporary_path("out").text);
}

static const char *const wrong_schemas[][2] = {
    {"behavior A { needs fly() }\nentity E = A",
     "2:12: error: E: A needs fly(), which no behavior provides"},
    {"behavior A { needs f(n: i32) }\nbehavior B { op f(n: f32) }\nentity E = A, B",
     "3:12: error: E: A needs f(i32), but B provides f(f32)"},
    {"behavior A { op f() }\nbehavior B { op f() }\nentity E = A, B",
     "3:15: error: E: both A and B provide operation \"f\""},
    {"event died {}\nbehavior A { emits deid }", "2:20: error: A emits event \"deid\", which is "
                                                 "outside the vocabulary; did you mean \"died\"?"},
    {"behavior A { on exploded }", "1:17: error: A handles event \"exploded\""},
    {"behavior A { on update local, batch }",
     "1:24: error: A: a behavior that has \"on update local"},
    {"behavior A { on update }\nbehavior B extends A { on update local }",
     "no other update or batch"},
    {"behavior A { on update local }\nbehavior B extends A { on update }",
     "no other update or batch"},
    {"behavior A {}\nentity E = A { on update local }", "a class's own update cannot be local"},
    {"behavior A { on updat }", "did you mean \"update\"?"},
    {"behavior A { n: i32 = 0 }\nbehavior B { n: f32 = 0 }\nentity E = A, B",
     "3:15: error: E: field \"n\" has two types: i32 in A, and f32 in B"},
    {"behavior A { n: i32 }", "1:14: error: field \"n\" of A has no default"},
    {"behavior A {}\nentity E = A, A", "2:15: error: E: behavior A is there twice"},
    {"behavior A { hp: i32 = 1 }\nentity E = A { defaultState = {hq: 1} }",
     "2:32: error: E: defaultState has \"hq\", which the composition never declared"},
    {"behavior A { x: i32 = 0; set_x: i32 = 0 }",
     "1:26: error: the generated name \"A_set_x\" would stand for both the setter of field \"x\" "
     "of "
     "behavior A and field \"set_x\" of behavior A"},
    {"behavior A { b_c: i32 = 0 }\nbehavior A_b { c: i32 = 0 }", "the generated name \"A_b_c\""},
    {"behavior Motion_position {}\nentity E = Motion", "the generated name \"Motion_position\""},
    {"behavior A { n: i32[4] = [] }", "1:20: error: unexpected \"[\"; a list's type is written"},
    {"behavior A { op f(): i32 }", "a result's type comes after \"->\""},
    {"behavior A { on update(dt) }", "takes a name alone"},
    {"behavior A {}\nbehavior B : A {}", "comes after \"extends\""},
    {"event died\nbehavior A {}", "1:7: error: expected \"{\" after died"},
    {"behavior A { s: str = 'a' }", "a string has double quotes"},
    {"behavior A { on trigger_entered }", "add \"import kith.physics\""},
    {"behavior A { k: Kinematic = {} }", "add \"import kith.arcade\""},
    {"record int {}", "1:8: error: rename record int"},
    {"behavior kith_A {}", "reserved"},
    {"record size_t { a: i32 }", "C or C++ has its own use for that word"},
    {"behavior size { t: f32 = 0 }", "1:17: error: rename field \"t\" of behavior size"},
    {"enum SIZE { MAX }", "C or C++ has its own use for the generated name \"SIZE_MAX\""},
    {"record std {}", "C or C++ has its own use for that word"},
    {"global count { n: i32 = 0 }\nbehavior B { count_: i32 = 0; uses count; on batch }",
     "field \"count_\" of behavior B and the global \"count\""},
    {"record Item { a: i32 }\nbehavior B { op f(Item: Item, b: Item) }", "it would hide the type"},
    {"import kith.physics\nentity E = Motion, Body", "2:20: error: E: Body excludes Motion"},
    {"global G { n: i32 }", "1:12: error: field \"n\" of G has no default"},
    {"behavior A { uses Character }",
     "unknown behavior \"Character\"; add \"import kith.physics\""},
    {"import kith.physics\nentity E = MotionBehavior, HavokPhysicsBodyBehavior",
     "E: Body excludes Motion"},
    {"query Q = Motion { tags = [x]; withoutTags = [y, x] }", "nothing both has and lacks \"x\""},
    {"global G {}", "1:8: error: global G needs a field"},
    {"global G { n: i32 = 0 }\nrecord G {}", "\"G\" is declared twice; the first is the global"},
    {"global G { n: i32 = 0 }\nentity E = G", "2:12: error: E: unknown behavior \"G\""},
    {"behavior A { uses Motoin }", "1:19: error: A: unknown behavior \"Motoin\"; did you mean"},
    {"behavior A { uses Motion }\nentity E = A", "2:12: error: E: A uses Motion, which the entity"},
    {"behavior A { uses A }", "1:19: error: A extends or uses itself"},
    {"query Q = Motion { reads velocty }", "1:26: error: Q: none of its behaviors has a field "
                                           "\"velocty\"; did you mean \"velocity\"?"},
    {"query Q = Named { writes displayName }", "1:26: error: Q: \"displayName\" holds strings"},
    {"query Q = Motion { reads position; writes position }",
     "1:43: error: Q: \"position\" is there twice"},
    {"query Q = Motion without Motion", "1:26: error: Q: nothing both has Motion and lacks"},
    {"query Q = Motion { reads enabled }", "1:26: error: Q: \"enabled\" cannot be a column"},
    {"query Q { tag = [a] }", "did you mean \"tags\"?"},
    {"query Q = Motion { read position }", "1:20: error: unknown word \"read\""},
    {"import kith.phisics", "did you mean \"kith.physics\"?"},
    {"import \"game.kith\"", "1:8: error: imports go round in a circle"},
    {"import \"lost.kith\"", "1:8: error:"},
    {"record R { r: R }", "1:15: error: R contains itself"},
    {"behavior A extends A {}", "A extends itself"},
    {"behavior A { n: int = 0 }", "unknown type \"int\"; did you mean \"i32\"?"},
    {"behavior A { n: i32 = 1.5 }", "1:23: error: A: n:"},
    {"behavior A { n: i32 = 0 m: i32 = 0 }", "1:25: error:"},
    {"behaviour A {}", "1:1: error: unknown word \"behaviour\"; did you mean \"behavior\"?"},
    {"behavior A { s: str = \"open", "1:23: error:"},
    {"entity E : node { mesh = {source: box, material: {metallic: 1}} }", "metallic"},
};

TEST(a_wrong_schema_gets_one_line_that_names_the_parties_and_no_output)
{
    for (size_t i = 0; i < sizeof wrong_schemas / sizeof *wrong_schemas; i++) {
        process_result result = generate(wrong_schemas[i][0]);
        assert_contains(result.err, wrong_schemas[i][1]);
        assert_contains(result.err, "game.kith:");
        assert_exit(result, 1);
        assert_int_equal(count_lines(result.err), 1);
        assert_int_not_equal(access(temporary_path("out").text, F_OK), 0);
    }
}

TEST(check_reports_every_problem_of_a_schema)
{
    test_path path = write_temporary_text("two.kith", "behavior A { n: i32 }\nentity E = B\n");
    process_result result = RUN_KITH("check", path.text);
    assert_exit(result, 1);
    assert_int_equal(count_lines(result.err), 2);
}

static process_result compile(const char *compiler, const char *language, const char *path)
{
    char generated[1100];
    snprintf(generated, sizeof generated, "-I%s", temporary_path("out").text);
    return RUN(compiler, "-x", language, strcmp(language, "c") ? "-std=c++20" : "-std=c11",
               "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-I" SOURCE_DIR "/include",
               "-I" BINARY_DIR "/include", generated, path);
}

static const char *const wrong_statements[][2] = {
    {"Lock_open(lock);", "Lock_open"},
    {"Lock_set_locked(lock, false);", "LockView"},
    {"Lock_set_locked((Lock)lock, false);", "Lock"},
    {"Health_set_hp(self, 0);", "Button"},
    {"Health_drops(health).items[0].count = 0;", "read-only"},
    {"Health_drops(health).items[0].item[0] = 0;", "read-only"},
    {"Player_spawn(sim, (PlayerInit){KITH_WITH(mana, 1)});", "with_mana"},
    {"Player_spawn(sim, (PlayerInit){.hp = 1});", "hp"},
    {"Button_emit_died(self, KITH_NONE);", "Button_emit_died"},
    {"kith_standard_material m = {.metallic = 1}; (void)m;", "metallic"},
};

static process_result compile_statement(const char *compiler, const char *statement)
{
    char text[1024];
    snprintf(text, sizeof text,
             "#include \"game.kith.h\"\n"
             "void f(kith_sim *sim, Button self, LockView lock, HealthView health) {\n"
             "(void)sim; (void)self; (void)lock; (void)health;\n%s }\n",
             statement);
    return compile(compiler, "c", write_temporary_text("use.c", text).text);
}

TEST(a_wrong_program_does_not_compile_and_a_right_one_does)
{
    assert_exit(generate("event died {}\nrecord Loot { item: str; count: i32 }\n"
                         "behavior Lock { locked: bool = true; op unlock() }\n"
                         "behavior Button { pressed: bool = false }\n"
                         "behavior Health { hp: i32 = 1; drops: [Loot] = [] }\n"
                         "entity Player = Button, Health\n"),
                0);
    for (int clang = 0; clang < 2; clang++) {
        const char *compiler = clang ? "clang" : "gcc";
        assert_exit(compile_statement(compiler,
                                      "Lock_unlock(lock); Button_set_pressed(self, 1);"
                                      "Player_spawn(sim, (PlayerInit){KITH_WITH(hp, 0)});"),
                    0);
        for (size_t i = 0; i < sizeof wrong_statements / sizeof *wrong_statements; i++) {
            process_result result = compile_statement(compiler, wrong_statements[i][0]);
            assert_exit(result, 1);
            assert_contains(result.err, "use.c:4:");
            if (!clang) assert_contains(result.err, wrong_statements[i][1]);
        }
    }
}

TEST(a_local_hook_can_reach_its_own_fields_and_nothing_else)
{
    static const char *const statements[] = {
        "self->local += self->ally != KITH_NONE;",
        "Mind_sim(self);",
        "Mind_entity(self);",
        "Mind_think(self);",
        "self->ally = KITH_NONE;",
    };
    assert_exit(generate("behavior Mind { on update local, start\nally: entity = none; op think()\n"
                         "local: i32 = 0 }\nbehavior Old { on update\nlocal: i32 = 0 }"),
                0);
    for (int i = 0; i < 5; i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "#include \"game.kith.h\"\nKITH_UPDATE_LOCAL(Mind, self, dt) { %s }\n",
                 statements[i]);
        test_path path = write_temporary_text("use.c", text);
        assert_exit(compile("gcc", "c", path.text), i > 0);
        if (i == 0) assert_exit(compile("clang++", "c++", path.text), 0);
    }
}

TEST(generated_code_and_its_users_compile_as_cpp)
{
    assert_exit(RUN_KITH("gen", SOURCE_DIR "/tests/schema/rules.kith",
                         SOURCE_DIR "/tests/schema/goods.kith", "-o", temporary_path("out").text),
                0);
    test_path all = write_temporary_text(
        "all.cpp",
        "#include \"rules.kith.c\"\n"
        "#include \"" SOURCE_DIR "/tests/schema/rules.c\"\n"
        "kith_entity f(kith_sim *sim) { return Player_spawn(sim, {KITH_WITH(hp, 0)}); }");
    assert_exit(compile("g++", "c++", all.text), 0);
    assert_exit(compile("clang++", "c++", all.text), 0);
}

TEST(a_new_game_compiles_as_cpp)
{
    assert_exit(
        RUN_KITH("gen", SOURCE_DIR "/games/starter/game.kith", "-o", temporary_path("out").text),
        0);
    assert_exit(RUN("g++", "-std=c++20", "-fsyntax-only", "-Werror", "-I" SOURCE_DIR "/include",
                    "-I" BINARY_DIR "/include", "-I", temporary_path("out").text,
                    SOURCE_DIR "/games/starter/main.c", SOURCE_DIR "/games/starter/rules.c"),
                0);
}

TEST(a_game_may_take_a_built_ins_name_and_still_reach_it)
{
    assert_exit(generate("\xef\xbb\xbf// note \\\r\nbehavior Motion { speed: f32 = 1 }\r\n"
                         "entity E = Motion, kith.Motion\r\n"),
                0);
    assert_exit(compile("gcc", "c", temporary_path("out/game.kith.c").text), 0);
}

TEST(the_newer_words_are_still_names)
{
    assert_exit(generate("behavior query { uses: i32 = 0; writes: i32 = 0; attach: i32 = 0 }\n"
                         "behavior without { reads: i32 = 0 }\nentity global = query, without\n"),
                0);
    assert_exit(compile("gcc", "c", temporary_path("out/game.kith.c").text), 0);
}

// Each name here is also a parameter, a local, a member or a macro in the generated code.
TEST(a_games_names_may_be_those_that_the_generated_code_uses)
{
    assert_exit(generate("record value { INT32_MAX: i32; __LINE__: i32; _Bool: bool }\n"
                         "enum column { a, b }\nevent hit { what: value }\n"
                         "global count { n: i32 = 0 }\nglobal sim { all: [value] = [] }\n"
                         "global unused { m: column = a }\n"
                         "behavior row { v: value = {}; c: column = b; on update, hit }\n"
                         "behavior dt { uses count, unused; on update local }\n"
                         "behavior Tally { uses count, sim; total: i32 = 0; on batch }\n"
                         "entity plan = row { on update }\nentity init = row, Tally\n"
                         "query user = row { writes v }\n"),
                0);
    test_path all = write_temporary_text(
        "names.c", "#include \"game.kith.c\"\n"
                   "KITH_BATCH(Tally, b, t) { b.total[b.count - 1] = b.count_.n; }\n"
                   "KITH_UPDATE_LOCAL(dt, self, t) { (void)self->count.n; }\n");
    assert_exit(compile("gcc", "c", all.text), 0);
    assert_exit(compile("clang++", "c++", all.text), 0);
}

// Its enum gives the game a name, Dash_default, that the built-in Dash would take.
TEST(an_import_brings_in_its_names_but_takes_none_of_the_games)
{
    assert_exit(generate("import kith.arcade\nenum Dash_default { a }\nrecord Sprite { n: i32 }"),
                0);
    test_path user = write_temporary_text(
        "imports.c", "#include \"game.kith.h\"\n"
                     "float f(ArcadeView view, Sprite own)\n"
                     "{ Life2D life = Arcade_life(view); return life.ttl + own.n + Layer_ui; }\n"
                     "int Motion, Dash;\n");
    assert_exit(compile("gcc", "c", user.text), 0);
}

TEST(globals_queries_and_values_compile_as_cpp)
{
    assert_exit(
        RUN_KITH("gen", SOURCE_DIR "/tests/world/world.kith", "-o", temporary_path("out").text), 0);
    test_path all = write_temporary_text(
        "world.cpp",
        "#include \"world.kith.c\"\n"
        "KITH_BATCH(Kite, b, dt) { b.spot[0] = b.Match.wind; }\n"
        "void f(kith_sim *sim, kith_entity e) {\n"
        "  KITH_ATTACH(sim, e, Miser, KITH_WITH(hoard, 3));\n"
        "  Honest_each(sim, [](void *, Honest run) { run.gold[0] = Match_round(run.sim); }, 0);\n"
        "  kith_spawn(sim, \"Limb\", KITH_MAP(KITH_KEY(\"position\", kith_value_vec3(sim, {1, 2, "
        "3})),\n"
        "    KITH_KEY(\"tags\", KITH_LIST(kith_value_string(\"one\"))))); }\n");
    assert_exit(compile("g++", "c++", all.text), 0);
    assert_exit(compile("clang++", "c++", all.text), 0);
}

TEST(a_schema_is_read_as_editors_leave_it_or_the_cause_is_named)
{
    static const char *const cases[][2] = {
        {"// note\rbehavior B {}\rentity E = C\r", "game.kith:3:12: error: "},
        {"behavior\u00a0B {}", "a no-break space"},
        {"behavior B { a: str = \u201cb\u201d }", "straight quotes"},
        {"behavior B { sant\u00e9: i32 = 0 }",
         "outside strings and comments, a schema is in ASCII"},
        {"\x1b[32mbehavior B {}", "a control character"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(generate(cases[i][0]).err, cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_schema_gets_one_line_that_names_the_parties_and_no_output),
        cmocka_unit_test(check_reports_every_problem_of_a_schema),
        cmocka_unit_test(a_wrong_program_does_not_compile_and_a_right_one_does),
        cmocka_unit_test(a_local_hook_can_reach_its_own_fields_and_nothing_else),
        cmocka_unit_test(generated_code_and_its_users_compile_as_cpp),
        cmocka_unit_test(the_newer_words_are_still_names),
        cmocka_unit_test(a_games_names_may_be_those_that_the_generated_code_uses),
        cmocka_unit_test(an_import_brings_in_its_names_but_takes_none_of_the_games),
        cmocka_unit_test(globals_queries_and_values_compile_as_cpp),
        cmocka_unit_test(a_new_game_compiles_as_cpp),
        cmocka_unit_test(a_game_may_take_a_built_ins_name_and_still_reach_it),
        cmocka_unit_test(a_schema_is_read_as_editors_leave_it_or_the_cause_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
