#include "world.h"

#include <kith/level.h>

TEST(a_global_reads_its_defaults_and_hides_among_entities)
{
    kith_sim *sim = open_world();
    uint64_t untouched = kith_hash(sim);
    assert_int_equal(Match_round(sim), 1);
    assert_string_equal(Match_get(sim).title, "friendly");
    assert_int_equal(kith_hash(sim), untouched);

    char title[] = "final";
    Match_set_title(sim, title);
    title[0] = 'x';
    assert_string_equal(Match_title(sim), "final");
    assert_id(sim, kith_global_at(sim, 0), "global.Match");
    assert_int_equal(kith_global_at(sim, 1), KITH_NONE);
    assert_true(kith_entity_count(sim) == 0 && kith_first(sim, NULL) == KITH_NONE);
    assert_id(sim, Player_spawn(sim, (PlayerInit){0}), "arena-1");
    run_steps(sim, 2);
    assert_int_equal(Match_round(sim), 3);

    assert_no_spawn(sim, kith_spawn(sim, "Match", kith_value_null()), KITH_ERROR_DUPLICATE,
                    "Match is a global");
    kith_despawn(sim, kith_global_at(sim, 0));
    run_steps(sim, 1);
    assert_int_equal(Match_round(sim), 2);
    close_rig(sim);
}

TEST(batch_hooks_read_it_on_any_worker)
{
    kith_sim_def def = arena_def();
    def.workers = 3;
    kith_sim *sim = open_world_with(def);
    kith_entity flyers[500];
    assert_int_equal(Flyer_spawn_many(sim, 500, (FlyerArrays){0}, flyers), 500);
    kith_entity leader = Person_spawn(sim, (PersonInit){0});
    Match_set_wind(sim, (kith_vec2){2, -1});
    Match_set_leader(sim, leader);
    run_steps(sim, 3);
    assert_true(field_of(sim, flyers[499], "leading").as.boolean);
    kith_despawn(sim, leader);
    run_steps(sim, 1);
    for (int i = 0; i < 500; i++) {
        KiteView kite;
        assert_true(Kite_of(sim, flyers[i], &kite));
        assert_true(Kite_spot(kite).x == 8 && Kite_spot(kite).y == -4 && !Kite_leading(kite));
        assert_int_equal(integer_of(sim, flyers[i], "rounds"), 4);
    }
    close_rig(sim);
}

TEST(it_is_hashed_saved_rolled_back_and_migrated)
{
    kith_sim *sim = open_world();
    Match_set_leader(sim, Person_spawn(sim, (PersonInit){0}));
    uint64_t first_round = kith_hash(sim);
    kith_checkpoint *checkpoint = checkpoint_of(sim);
    Match_set_round(sim, 9);
    assert_int_not_equal(kith_hash(sim), first_round);
    for (kith_save_format format = KITH_SAVE_BINARY; format <= KITH_SAVE_JSON; format++) {
        kith_sim *other = open_world();
        carry_over(sim, other, format);
        assert_int_equal(Match_round(other), 9);
        assert_id(other, Match_leader(other), "arena-1");
        assert_int_equal(kith_hash(other), kith_hash(sim));
        close_rig(other);
    }
    assert_done(sim, kith_rollback(checkpoint));
    assert_true(Match_round(sim) == 1 && kith_hash(sim) == first_round);

    kith_migration changes[] = {{2, KITH_RENAME_CLASS, .name = "Game", .to = "Match"},
                                {2, KITH_RENAME_FIELD, .name = "turn", .to = "round"}};
    kith_migrations_def def = kith_default_migrations_def();
    def.migrations = changes;
    def.migration_count = 2;
    assert_done(sim, kith_add_migrations(sim, &def));
    kith_value save =
        parse(sim, "{format: 1, entities: [{id: global.Game, name: Game, state: {turn: 4}}]}");
    assert_done(sim, kith_restore(sim, &save));
    run_steps(sim, 1);
    assert_int_equal(Match_round(sim), 4);
    save = parse(sim, "{format: 1, entities: [{id: a, name: Match, state: {}}, "
                      "{id: b, name: Match, state: {}}]}");
    assert_refused(sim, kith_restore(sim, &save), KITH_ERROR_DUPLICATE, "only one");
    close_rig(sim);
}

static kith_status enter(kith_sim *sim, const char *yaml)
{
    kith_level *level =
        kith_level_read(write_temporary_text("level.yaml", yaml).text, NULL, NULL, NULL);
    assert_non_null(level);
    return kith_enter_level(sim, level, NULL);
}

TEST(a_level_sets_the_fields_that_it_names)
{
    kith_sim *sim = open_world();
    assert_done(sim, enter(sim, "name: one\nplace: [{entity: Person}]\n"
                                "globals: {Match: {round: 3, title: cup, leader: arena-1}}"));
    assert_id(sim, Match_leader(sim), "arena-1");
    assert_done(sim, enter(sim, "name: two\nglobals: {Match: {round: 4}}"));
    assert_true(Match_round(sim) == 4 && Match_leader(sim) == KITH_NONE);
    assert_string_equal(Match_title(sim), "cup");

    assert_refused(
        sim, enter(sim, "name: x\nglobals: {Match: {round: 5, titel: a}}"), KITH_ERROR_UNKNOWN,
        "level.yaml:2:29: error: globals.Match: there is no field \"titel\"; did you mean");
    assert_refused(sim, enter(sim, "name: x\nglobals: {Macth: {}}"), KITH_ERROR_UNKNOWN,
                   "unknown global \"Macth\"; did you mean \"Match\"?");
    assert_refused(sim, enter(sim, "name: x\nglobals: {Match: {round: many}}"), KITH_ERROR_TYPE,
                   "level.yaml:2:26");
    assert_int_equal(Match_round(sim), 4);
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_global_reads_its_defaults_and_hides_among_entities),
        cmocka_unit_test(batch_hooks_read_it_on_any_worker),
        cmocka_unit_test(it_is_hashed_saved_rolled_back_and_migrated),
        cmocka_unit_test(a_level_sets_the_fields_that_it_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
