// What a simulation offers apart from behaviors: its options, IDs, input, random numbers and clock.
#include "rig.h"

#include <math.h>

static const kith_action_def actions[] = {
    {.name = "jump", .type = KITH_ACTION_DIGITAL},
    {.name = "steer", .type = KITH_ACTION_ANALOG},
    {.name = "throttle", .type = KITH_ACTION_ANALOG, .min_value = 0, .max_value = 10},
};
static const kith_class item = {.name = "Item"};
static const kith_class bullet = {.name = "Bullet"};
static const kith_class pilot = {.name = "Pilot", .actions = actions, .action_count = 3};
static const kith_class *const classes[] = {&item, &bullet, &pilot};
static const kith_schema schema = {
    .abi = KITH_ABI, .name = "things", .classes = classes, .class_count = 3};

static kith_entity spawn(kith_sim *sim, const char *name, const char *id)
{
    return kith_spawn_with_id(sim, name, id, kith_value_null());
}

static void assert_def_refused(kith_sim_def def, kith_status code, const char *part)
{
    kith_report report = {0};
    assert_null(kith_sim_create(&def, &report));
    assert_error(&report.last_error, code, part);
}

TEST(a_def_is_checked)
{
    kith_report report = {0};
    assert_null(kith_sim_create(NULL, &report));
    assert_error(&report.last_error, KITH_ERROR_MISUSE, "kith_default_sim_def");
    assert_def_refused(kith_default_sim_def(), KITH_ERROR_MISSING, "needs a name");
    assert_def_refused((kith_sim_def){.name = "arena"}, KITH_ERROR_VERSION, "kith_default_sim_def");
    kith_sim_def def = arena_def();
    def.steps_per_second = 0;
    assert_def_refused(def, KITH_ERROR_VALUE, "steps_per_second");
    def = arena_def();
    def.workers = KITH_MAX_WORKERS + 1;
    assert_def_refused(def, KITH_ERROR_VALUE, "workers");

    def = arena_def();
    def.id_prefix_count = 1;
    assert_def_refused(def, KITH_ERROR_VALUE, "id_prefix_count");
    def.id_prefixes = &(kith_id_prefix){"Item", "item"};
    assert_def_refused(def, KITH_ERROR_VALUE, "letter or a digit");
    // Item 36 and any other entity's 10 would both be arena-10.
    def.id_prefixes = &(kith_id_prefix){"Item", "arena-"};
    assert_def_refused(def, KITH_ERROR_VALUE, "\"arena-\"");
}

TEST(the_step_is_fixed_and_counted)
{
    kith_sim *sim = open_rig(arena_def(), NULL);
    assert_near(kith_step_seconds(sim), 1.0F / 60, 0);
    run_steps(sim, 3);
    assert_int_equal(kith_step_count(sim), 3);

    kith_sim_def def = arena_def();
    def.steps_per_second = 32;
    kith_sim *slower = open_rig(def, NULL);
    assert_near(kith_step_seconds(slower), 0.03125, 0);
    assert_done(sim, kith_restore(sim, snapshot_of(slower)));
    assert_near(kith_step_seconds(sim), 0.03125, 0);
    close_rig(slower);
    close_rig(sim);
}

TEST(the_registry_maps_any_key_and_an_unregistered_class_takes_its_name)
{
    kith_sim *sim = open_rig(arena_def(), NULL);
    assert_int_equal(kith_register_class(kith_sim_registry(sim), "potion", &item, NULL), KITH_OK);
    assert_string_equal(kith_entity_name(sim, spawn(sim, "potion", NULL)), "potion");
    assert_string_equal(kith_entity_name(sim, kith_spawn_class(sim, &item, NULL, NULL)), "potion");
    assert_string_equal(kith_entity_name(sim, kith_spawn_class(sim, &bullet, NULL, NULL)),
                        "Bullet");
    assert_no_spawn(sim, spawn(sim, "potoin", NULL), KITH_ERROR_UNKNOWN, "\"potion\"?");
    assert_int_equal(kith_register_class(kith_sim_registry(sim), "potion", &pilot, NULL),
                     KITH_ERROR_DUPLICATE);
    assert_int_equal(kith_action_number(sim, "jump"), -1);
    close_rig(sim);
}

TEST(an_id_is_never_used_twice)
{
    kith_sim *sim = open_rig(arena_def(), &schema);
    kith_entity first = spawn(sim, "Item", NULL);
    assert_id(sim, first, "arena-1");
    kith_entity named = spawn(sim, "Item", "key");
    assert_no_spawn(sim, spawn(sim, "Item", "key"), KITH_ERROR_DUPLICATE, "key");
    assert_no_spawn(sim, spawn(sim, "Item", "arena-1"), KITH_ERROR_DUPLICATE, "arena-1");
    assert_no_spawn(sim, spawn(sim, "Item", "none"), KITH_ERROR_VALUE, "none");
    kith_despawn(sim, first);
    kith_despawn(sim, named);
    kith_despawn(sim, spawn(sim, "Item", "arena-3"));
    spawn(sim, "Item", "arena-2");

    kith_sim *restored = open_rig(arena_def(), &schema);
    assert_done(restored, kith_restore(restored, snapshot_of(sim)));
    for (int i = 0; i < 2; i++) {
        kith_sim *each = i ? restored : sim;
        assert_no_spawn(each, spawn(each, "Item", "key"), KITH_ERROR_RETIRED, "retired");
        assert_no_spawn(each, spawn(each, "Item", "arena-1"), KITH_ERROR_RETIRED, "retired");
        assert_id(each, spawn(each, "Item", NULL), "arena-4");
        assert_id(each, spawn(each, "Item", "arena-05"), "arena-05");
        assert_id(each, spawn(each, "Item", NULL), "arena-5");
    }
    assert_int_equal(kith_hash(restored), kith_hash(sim));
    close_rig(restored);
    close_rig(sim);
}

TEST(a_prefix_gives_ids_in_base_36)
{
    kith_sim_def def = arena_def();
    def.id_prefixes = &(kith_id_prefix){"Bullet", "gob_"};
    def.id_prefix_count = 1;
    kith_sim *sim = open_rig(def, &schema);
    for (int i = 1; i < 71; i++) spawn(sim, "Bullet", NULL);
    kith_entity goblin = spawn(sim, "Bullet", NULL);
    assert_id(sim, goblin, "gob_1z"); // 36 + 35
    assert_int_equal(kith_find(sim, "gob_1z"), goblin);
    assert_int_equal(kith_find(sim, "arena-71"), KITH_NONE);
    assert_id(sim, spawn(sim, "Item", NULL), "arena-72");
    spawn(sim, "Item", "gob_21");

    assert_done(sim, kith_restore(sim, snapshot_of(sim)));
    assert_string_equal(kith_entity_name(sim, kith_find(sim, "gob_21")), "Item");
    assert_id(sim, spawn(sim, "Bullet", NULL), "gob_22");
    close_rig(sim);
}

static void mint_by_tens(void *user, uint64_t state[4], const char *name, char id[KITH_ID_SIZE])
{
    (void)user;
    snprintf(id, KITH_ID_SIZE, "%s#%d", name, (int)(state[2] += 10));
}

TEST(a_games_own_scheme_is_saved_and_skips_used_ids)
{
    kith_sim_def def = arena_def();
    def.mint_id = mint_by_tens;
    def.mint_state[2] = 100;
    kith_sim *sim = open_rig(def, &schema);
    assert_id(sim, spawn(sim, "Item", NULL), "Item#110");
    kith_despawn(sim, spawn(sim, "Item", "Item#120"));

    def.mint_state[2] = 0;
    kith_sim *restored = open_rig(def, &schema);
    assert_done(restored, kith_restore(restored, snapshot_of(sim)));
    assert_id(restored, spawn(restored, "Item", NULL), "Item#130");
    close_rig(restored);
    close_rig(sim);
}

TEST(a_rollback_brings_back_the_item_and_mints_the_bullets_id_again)
{
    kith_sim *sim = open_rig(arena_def(), &schema);
    kith_entity key = spawn(sim, "Item", NULL);
    run_steps(sim, 2);
    kith_checkpoint *checkpoint = checkpoint_of(sim);
    kith_despawn(sim, key);
    kith_entity shot = spawn(sim, "Bullet", NULL);
    run_steps(sim, 1);
    uint64_t hash = kith_hash(sim);

    assert_done(sim, kith_rollback(checkpoint));
    assert_int_equal(kith_checkpoint_step(checkpoint), 2);
    assert_int_equal(kith_step_count(sim), 2);
    assert_int_equal(kith_find(sim, "arena-1"), key);
    assert_int_equal(kith_find(sim, "arena-2"), KITH_NONE);
    kith_despawn(sim, key);
    assert_id(sim, spawn(sim, "Bullet", NULL), "arena-2");
    assert_false(kith_alive(sim, shot));
    run_steps(sim, 1);
    assert_int_equal(kith_hash(sim), hash);
    close_rig(sim);
}

TEST(an_empty_checkpoint_is_refused)
{
    kith_sim *sim = open_rig(arena_def(), &schema);
    kith_checkpoint *checkpoint = kith_checkpoint_create(sim);
    assert_int_equal(kith_checkpoint_step(checkpoint), -1);
    assert_refused(sim, kith_rollback(checkpoint), KITH_ERROR_MISSING, "never taken");
    kith_checkpoint_destroy(checkpoint);
    close_rig(sim);
}

TEST(restoring_three_times_keeps_the_count_and_the_hash)
{
    kith_sim *sim = open_rig(arena_def(), &schema);
    kith_entity old = spawn(sim, "Item", "key");
    for (int i = 0; i < 4; i++) spawn(sim, "Bullet", NULL);
    run_steps(sim, 1);
    const kith_value *snapshot = snapshot_of(sim);
    uint64_t hash = kith_hash(sim);
    for (int i = 0; i < 3; i++) {
        assert_done(sim, kith_restore(sim, snapshot));
        assert_int_equal(kith_entity_count(sim), 5);
        assert_int_equal(kith_hash(sim), hash);
        assert_false(kith_alive(sim, old));
        assert_id(sim, spawn(sim, "Bullet", NULL), "arena-5");
    }
    close_rig(sim);
}

TEST(a_restore_tells_of_another_step_rate_and_of_a_level_that_was_not_entered)
{
    kith_sim_def def = arena_def();
    def.steps_per_second = 30;
    kith_sim *slow = open_rig(def, &schema), *sim = open_rig(arena_def(), &schema);
    assert_done(sim, kith_restore(sim, snapshot_of(slow)));
    assert_contains(rig_of(sim)->problems.text, "30 steps a second");

    kith_value in_level =
        KITH_MAP(KITH_KEY("format", kith_value_integer(1)),
                 KITH_KEY("entities", (kith_value){.kind = KITH_VALUE_LIST}),
                 KITH_KEY("level", KITH_MAP(KITH_KEY("name", kith_value_string("keep")))));
    assert_refused(sim, kith_restore(sim, &in_level), KITH_ERROR_VALUE, "enter that level");
    close_rig(slow);
    close_rig(sim);
}

TEST(a_subscription_without_a_function_is_misuse)
{
    kith_sim *sim = open_rig(arena_def(), &schema);
    assert_int_equal(kith_subscribe(sim, NULL, NULL, NULL), 0);
    assert_int_equal(rig_of(sim)->misuses, 1);
    close_rig(sim);
}

static void trace_input(void *user, kith_sim *sim)
{
    (void)user;
    trace(sim, "%g%s", (double)kith_action(sim, 1, "jump"),
          kith_action_pressed(sim, 1, "jump") ? "!" : "");
}

TEST(input_arrives_with_a_step_and_holds)
{
    kith_sim *sim = open_rig(arena_def(), &schema);
    kith_add_system(sim, KITH_PHASE_UPDATE, trace_input, NULL);
    uint64_t hash = kith_hash(sim);
    assert_done(sim, kith_set_action(sim, 1, "jump", 0.3F));
    assert_near(kith_action(sim, 1, "jump"), 0, 0);
    assert_int_equal(kith_hash(sim), hash);
    run_steps(sim, 2);
    const kith_value *held = snapshot_of(sim);
    assert_done(sim, kith_set_action(sim, 1, "jump", 0));
    run_steps(sim, 1);
    assert_trace(sim, "1! 1 0 ");

    // The save knows that the button was down already.
    assert_done(sim, kith_restore(sim, held));
    assert_done(sim, kith_set_action(sim, 1, "jump", 1));
    run_steps(sim, 1);
    assert_trace(sim, "1 ");
    assert_near(kith_action(sim, 0, "jump"), 0, 0);
    close_rig(sim);
}

TEST(input_is_brought_into_range_or_refused)
{
    kith_sim *sim = open_rig(arena_def(), &schema);
    assert_int_equal(kith_action_number(sim, "throttle"), 2);
    assert_string_equal(kith_action_at(sim, 1)->name, "steer");
    assert_null(kith_action_at(sim, 3));
    assert_done(sim, kith_set_input(sim, 0, &(kith_input){{0, -7, 25}}));
    assert_refused(sim, kith_set_action(sim, 0, "steer", NAN), KITH_ERROR_VALUE, "steer");
    assert_refused(sim, kith_set_action(sim, 0, "jmup", 1), KITH_ERROR_MISUSE, "\"jump\"?");
    assert_refused(sim, kith_set_action(sim, 16, "jump", 1), KITH_ERROR_MISUSE, "player 16");
    run_steps(sim, 1);
    assert_near(kith_action(sim, 0, "steer"), -1, 0);
    assert_near(kith_action(sim, 0, "throttle"), 10, 0);
    close_rig(sim);
}

TEST(the_generator_gives_the_published_values_across_a_restore)
{
    static const uint32_t published[] = {0xa15c02b7, 0x7b47f409, 0xba1d3330,
                                         0x83d2f293, 0xbfa4784b, 0xcbed606e};
    kith_sim_def def = arena_def();
    def.seed = 42;
    kith_sim *sim = open_rig(def, NULL);
    kith_sim *restored = open_rig(arena_def(), NULL);
    for (int i = 0; i < 3; i++) assert_int_equal(kith_random(sim), published[i]);
    assert_done(restored, kith_restore(restored, snapshot_of(sim)));
    for (int i = 3; i < 6; i++) assert_int_equal(kith_random(restored), published[i]);
    assert_int_not_equal(kith_hash(restored), kith_hash(sim));
    assert_near(kith_random_float(sim), 0x83d2f2 / 16777216.0, 0);
    close_rig(restored);
    close_rig(sim);
}

TEST(random_integers_cover_their_range_without_bias)
{
    kith_sim *sim = open_rig(arena_def(), NULL);
    int counts[3] = {0};
    int in_first_third = 0;
    for (int i = 0; i < 3000; i++) {
        int32_t small = kith_random_int(sim, -1, 1);
        assert_true(small >= -1 && small <= 1);
        counts[small + 1]++;
        // A plain remainder would put half of these in the first third.
        in_first_third += kith_random_int(sim, INT32_MIN, (1 << 30) - 1) < -(1 << 30);
    }
    for (int i = 0; i < 3; i++) assert_in_range(counts[i], 900, 1100);
    assert_in_range(in_first_third, 900, 1100);
    assert_int_equal(kith_random_int(sim, 5, 4), 5);
    assert_int_equal(rig_of(sim)->misuses, 1);
    close_rig(sim);
}

TEST(the_clock_accumulates_and_caps_catching_up)
{
    kith_clock clock = kith_make_clock(64);
    assert_int_equal(kith_clock_advance(&clock, 0.75 / 64), 0);
    assert_near(kith_clock_fraction(&clock), 0.75, 0);
    assert_int_equal(kith_clock_advance(&clock, 1.5 / 64), 2);
    assert_near(kith_clock_fraction(&clock), 0.25, 0);
    assert_int_equal(kith_clock_advance(&clock, 100), 8);
    assert_int_equal(kith_clock_advance(&clock, 0), 0);
    assert_int_equal(kith_clock_advance(&clock, -1) + kith_clock_advance(&clock, (double)NAN), 0);
    assert_near(kith_clock_fraction(&clock), 0.25, 0);
    assert_int_equal(kith_clock_advance(&clock, (0.75 - 1e-12) / 64), 0);
    assert_true(kith_clock_fraction(&clock) < 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_def_is_checked),
        cmocka_unit_test(the_step_is_fixed_and_counted),
        cmocka_unit_test(the_registry_maps_any_key_and_an_unregistered_class_takes_its_name),
        cmocka_unit_test(an_id_is_never_used_twice),
        cmocka_unit_test(a_prefix_gives_ids_in_base_36),
        cmocka_unit_test(a_games_own_scheme_is_saved_and_skips_used_ids),
        cmocka_unit_test(a_rollback_brings_back_the_item_and_mints_the_bullets_id_again),
        cmocka_unit_test(an_empty_checkpoint_is_refused),
        cmocka_unit_test(restoring_three_times_keeps_the_count_and_the_hash),
        cmocka_unit_test(a_restore_tells_of_another_step_rate_and_of_a_level_that_was_not_entered),
        cmocka_unit_test(a_subscription_without_a_function_is_misuse),
        cmocka_unit_test(input_arrives_with_a_step_and_holds),
        cmocka_unit_test(input_is_brought_into_range_or_refused),
        cmocka_unit_test(the_generator_gives_the_published_values_across_a_restore),
        cmocka_unit_test(random_integers_cover_their_range_without_bias),
        cmocka_unit_test(the_clock_accumulates_and_caps_catching_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
