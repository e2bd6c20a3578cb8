#include "world.h"

#include <stdlib.h>

typedef struct family {
    kith_entity stranger, base, hand, arm, person;
} family;

// The hand is older than its parent, the arm.
static family make_family(kith_sim *sim)
{
    family all;
    all.stranger = Person_spawn(sim, (PersonInit){0});
    all.base = Limb_spawn(sim, (LimbInit){KITH_WITH(position, {10, 0, 0})});
    all.hand = Limb_spawn(sim, (LimbInit){KITH_WITH(position, {0, 0, 3})});
    all.arm = Limb_spawn(sim, (LimbInit){KITH_WITH(position, {0, 2, 0}), KITH_WITH(gold, 7),
                                         KITH_WITH(parentID, all.base)});
    assert_done(sim, kith_set_parent(sim, all.hand, all.arm));
    Bond bonds[] = {{all.hand, "inside"}, {all.stranger, "outside"}};
    all.person =
        Person_spawn(sim, (PersonInit){KITH_WITH(friend, all.arm), KITH_WITH(bonds, {bonds, 2})});
    assert_done(sim, kith_attach(sim, all.person, &Cursed_behavior));
    assert_done(sim, kith_remove_tag(sim, all.person, "person"));
    assert_done(sim, kith_join_group(sim, all.person, "guild"));
    assert_done(sim, kith_set(sim, all.person, "motto", kith_value_string("onward")));
    kith_event event = {&rang_type, all.arm, all.person, &(rang_event){"wake", all.hand}};
    assert_done(sim, kith_start_timer(sim, &event, 9, 4));
    return all;
}

// `copies` are those of the person and the arm.
static void check_family(kith_sim *sim, const kith_entity copies[2], kith_entity stranger,
                         kith_entity base)
{
    TiesView ties;
    kith_entity hand = kith_find_child(sim, copies[1], NULL);
    assert_true(Ties_of(sim, copies[0], &ties));
    assert_int_equal(Ties_friend(ties), copies[1]);
    assert_int_equal(Ties_bonds(ties).items[0].with, hand);
    assert_int_equal(Ties_bonds(ties).items[1].with, stranger);
    assert_int_equal(kith_parent(sim, copies[1]), base);
    assert_int_equal(integer_of(sim, copies[1], "gold"), 7);
    kith_vec3 place = kith_world_position(sim, hand);
    assert_true(place.x == (base ? 10 : 0) && place.y == 2 && place.z == 3);
    assert_true(Cursed_of(sim, copies[0], NULL) && kith_in_group(sim, copies[0], "guild"));
    assert_int_equal(kith_tags(sim, copies[0]).count, 0);
    assert_string_equal(field_of(sim, copies[0], "motto").as.string, "onward");

    kith_timer timers[4];
    const kith_timer *last = &timers[kith_list_timers(sim, timers, 4) - 1];
    assert_true(last->event.target == copies[0] && last->event.sender == copies[1]);
    assert_true(last->steps_left == 9 && last->every == 4);
    assert_int_equal(rang_data(&last->event)->about, hand);
}

TEST(references_follow_the_copies_and_others_are_mapped_or_none)
{
    kith_sim *sim = open_world();
    family all = make_family(sim);
    kith_entity chosen[] = {all.person, all.arm};
    kith_entity copies[2];
    assert_done(sim, kith_copy_entities(sim, chosen, 2, NULL, copies));
    assert_int_equal(kith_entity_count(sim), 8);
    assert_id(sim, copies[0], "arena-8");
    check_family(sim, copies, KITH_NONE, KITH_NONE);

    kith_copy_options options = {.map = kith_map_same_id};
    assert_done(sim, kith_copy_entities(sim, chosen, 2, &options, copies));
    check_family(sim, copies, all.stranger, all.base);
    run_steps(sim, 1);
    close_rig(sim);
}

TEST(bytes_carry_entities_to_another_simulation)
{
    for (kith_save_format format = KITH_SAVE_BINARY; format <= KITH_SAVE_JSON; format++) {
        kith_sim *from = open_world();
        kith_sim *to = open_world();
        family all = make_family(from);
        const void *bytes;
        size_t size;
        assert_done(from, kith_export_memory(from, (kith_entity[]){all.person, all.arm}, 2, format,
                                             rig_of(from)->arena, &bytes, &size));
        run_steps(to, 5);
        kith_entity copies[2];
        int count;
        // The copies take IDs that strangers had, and must not be mistaken for them.
        kith_copy_options options = {.map = kith_map_same_id, .keep_ids = format == KITH_SAVE_JSON};
        assert_done(to, kith_import_memory(to, bytes, size, &options, copies, 2, &count));
        assert_int_equal(count, 2);
        assert_id(to, copies[0], options.keep_ids ? "arena-5" : "arena-3");
        check_family(to, copies, KITH_NONE, KITH_NONE);
        if (options.keep_ids)
            assert_refused(to, kith_import_memory(to, bytes, size, &options, NULL, 0, NULL),
                           KITH_ERROR_DUPLICATE, "arena-3");
        close_rig(from);
        close_rig(to);
    }
}

TEST(the_stored_sample_still_opens)
{
    kith_sim *sim = open_world();
    size_t size;
    char *text = read_whole_file(SOURCE_DIR "/tests/samples/export-1.json", &size);
    kith_entity copies[2];
    assert_done(sim, kith_import_memory(sim, text, size, NULL, copies, 2, NULL));
    check_family(sim, copies, KITH_NONE, KITH_NONE);
    free(text);
    close_rig(sim);
}

TEST(a_copy_is_neither_created_nor_started_again)
{
    kith_sim *sim = open_world();
    kith_entity towers[2];
    towers[0] = Tower_spawn(sim, (TowerInit){0});
    run_steps(sim, 1);
    towers[1] = Tower_spawn(sim, (TowerInit){0});
    assert_done(sim, kith_set_enabled(sim, towers[0], false));
    clear_trace(sim);
    assert_done(sim, kith_copy_entities(sim, towers, 2, NULL, towers));
    assert_false(kith_enabled(sim, towers[0]));
    run_steps(sim, 1);
    assert_trace(sim, "state_ready state_ready start start ");
    close_rig(sim);
}

TEST(an_older_export_is_migrated)
{
    kith_sim *sim = open_world();
    kith_migration changes[] = {{2, KITH_RENAME_FIELD, .name = "coins", .to = "gold"},
                                {2, KITH_DROP_CLASS, .name = "Pet"}};
    kith_migrations_def def = kith_default_migrations_def();
    def.migrations = changes;
    def.migration_count = 2;
    assert_done(sim, kith_add_migrations(sim, &def));
    kith_value old = parse(sim, "{export: 1, chosen: [b, a], entities: [{id: a, name: Person, "
                                "state: {coins: 4, friend: b}}, {id: b, name: Pet, state: {}}]}");
    kith_entity copies[2];
    assert_done(sim, kith_import_entities(sim, &old, NULL, copies, 2, NULL));
    assert_int_equal(copies[0], KITH_NONE);
    assert_int_equal(integer_of(sim, copies[1], "gold"), 4);
    close_rig(sim);
}

TEST(a_wrong_export_changes_nothing)
{
#define GOOD "{id: t, name: Tower, state: {}}, {id: a, name: Limb, state: {parentID: b}}, "
    static const char *const cases[][2] = {
        {"{export: 1, entities: [" GOOD "{id: b, name: Limb, state: {parentID: a}}]}", "cycle"},
        {"{export: 1, entities: [" GOOD "{id: b, name: Person, state: {}}]}", "not a node"},
        {"{export: 1, entities: [" GOOD "{id: b, name: Lomb, state: {}}]}", "mean \"Limb\""},
        {"{export: 1, entities: [" GOOD "{id: a, name: Limb, state: {}}]}", "two entities"},
        {"{export: 1, entities: [{id: x, name: Limb, state: {gold: many}}, " GOOD "]}", "gold"},
        {"{export: 1, entities: [" GOOD "], timers: {waiting: [{name: rang, steps: 1}, {}]}}",
         "steps"},
        {"{export: 2, entities: []}", "newer release"},
        {"{export: 1, gameVersion: 3, entities: []}", "version 3 of the game"},
        {"{format: 1, entities: []}", "not an export"},
    };
    kith_sim *sim = open_world();
    make_family(sim);
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        uint64_t before = kith_hash(sim);
        kith_value wrong = parse(sim, cases[i / 2][0]);
        kith_copy_options options = {.keep_ids = i % 2};
        assert_int_not_equal(kith_import_entities(sim, &wrong, &options, NULL, 0, NULL), KITH_OK);
        assert_contains(kith_last_error(sim)->message, cases[i / 2][1]);
        assert_int_equal(kith_hash(sim), before);
        assert_trace(sim, "");
        run_steps(sim, 1);
    }
    close_rig(sim);
}

TEST(running_out_of_memory_changes_nothing)
{
    for (long refused = 1;; refused++) {
        counting_memory memory = {0};
        kith_sim_def def = arena_def();
        def.allocator = counting_allocator(&memory);
        kith_sim *sim = open_world_with(def);
        family all = make_family(sim);
        for (int i = 0; i < 40; i++) kith_spawn_child(sim, all.hand, "Limb", kith_value_null());
        uint64_t before = kith_hash(sim);
        memory.refuse = memory.allocations + refused;
        kith_status status =
            kith_copy_entities(sim, (kith_entity[]){all.person, all.arm}, 2, NULL, NULL);
        bool reached = memory.allocations >= memory.refuse;
        memory.refuse = 0;
        assert_true(status == KITH_OK ? kith_entity_count(sim) == 88 : kith_hash(sim) == before);
        run_steps(sim, 1);
        close_rig(sim);
        assert_int_equal(memory.live_blocks, 0);
        if (!reached) break;
    }
}

TEST(null_is_misuse_and_no_crash)
{
    kith_sim *sim = open_world();
    assert_refused(sim, kith_import_entities(sim, NULL, NULL, NULL, 0, NULL), KITH_ERROR_MISUSE,
                   "exported");
    assert_refused(sim, kith_write_global(sim, NULL, 0, ""), KITH_ERROR_MISUSE, "class");
    assert_null(kith_read_global(sim, NULL, 0));
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(references_follow_the_copies_and_others_are_mapped_or_none),
        cmocka_unit_test(bytes_carry_entities_to_another_simulation),
        cmocka_unit_test(the_stored_sample_still_opens),
        cmocka_unit_test(a_copy_is_neither_created_nor_started_again),
        cmocka_unit_test(an_older_export_is_migrated),
        cmocka_unit_test(a_wrong_export_changes_nothing),
        cmocka_unit_test(running_out_of_memory_changes_nothing),
        cmocka_unit_test(null_is_misuse_and_no_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
