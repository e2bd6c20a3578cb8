// Exact restores with bodies in motion, and values that must do no harm.
#include "physics/physics_rig.h"

#include <kith/copy.h>
#include <kith/replay.h>
#include <kith/sync_test.h>

static const char *const shapes[] = {"box", "sphere", "capsule", "cylinder", "mesh"};

// Spawns, despawns and kicks by the simulation's own generator, and so alike after a restore.
static void stir(void *user, kith_sim *sim)
{
    (void)user;
    int64_t step = kith_step_count(sim);
    if (step % 4 != 0 || step > 200) return;
    kith_entity bodies[128];
    int count = kith_find_all(sim, &(kith_query){.name = "Gem"}, bodies, 128);
    int choice = count < 3 ? 9 : kith_random_int(sim, 0, 9);
    kith_entity other = count ? bodies[kith_random_int(sim, 0, count - 1)] : KITH_NONE;
    if (choice == 0) kith_despawn(sim, other);
    if (choice == 1) kith_Body_apply_impulse(body_of(sim, other), (kith_vec3){40, 3, 0});
    if (choice <= 1) return;
    char text[200];
    float x = 3 * kith_random_float(sim);
    float z = 3 * kith_random_float(sim);
    snprintf(
        text, sizeof text,
        "{shape: %s, size: [1, 1.5, 1], position: [%g, %d, %g], angularVelocity: [1, 2, 0], %s}",
        shapes[step / 4 % 5], x, choice == 2 ? 1 : 4, z,
        choice == 2 ? "mass: 0, trigger: true" : "");
    kith_entity gem = spawn(sim, "Gem", text);
    if (choice == 3) assert_done(sim, kith_set_parent_in_place(sim, gem, other));
}

static kith_sim *open_stirred(bool restoring)
{
    kith_sim *sim = open_arena(PHYSICAL_ARENA, restoring);
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, stir, NULL));
    if (!restoring) spawn(sim, "Crate", "{position: [-6, 0.5, 6]}");
    return sim;
}

TEST(a_save_at_any_time_carries_on_to_the_hash_of_the_straight_run)
{
    enum { END = 320 };
    static const int times[] = {10, 77, 150, 290};
    kith_sim *straight = open_stirred(false);
    char name[32];
    for (int i = 0; i < 4; i++) {
        run_steps(straight, times[i] - (int)kith_step_count(straight));
        snprintf(name, sizeof name, i % 2 ? "%d.json" : "%d.sav", i);
        assert_done(straight, kith_save_file(straight, temporary_path(name).text));
    }
    assert_true(kith_Body_is_asleep(body_of(straight, entity_of(straight, "arena-7"))));
    run_steps(straight, END - times[3]);
    assert_true(kith_entity_count(straight) > 25);

    for (int i = 0; i < 4; i++) {
        kith_sim *loaded = open_stirred(true);
        snprintf(name, sizeof name, i % 2 ? "%d.json" : "%d.sav", i);
        assert_done(loaded, kith_load_file(loaded, temporary_path(name).text));
        run_steps(loaded, END - times[i]);
        assert_int_equal(kith_hash(loaded), kith_hash(straight));
        close_rig(loaded);
    }
    close_rig(straight);
}

TEST(every_step_survives_a_rollback)
{
    kith_sim *sim = open_stirred(false);
    kith_sync_test *test = kith_sync_test_create(sim, 3);
    for (int i = 0; i < 200; i++) {
        run_steps(sim, 1);
        assert_done(sim, kith_sync_test_check(test, NULL));
    }
    kith_sync_test_destroy(test);
    close_rig(sim);
}

TEST(a_position_edited_in_a_save_wins_over_the_exact_one)
{
    kith_sim *sim = open_physics();
    spawn(sim, "Crate", "{position: [0.25, 9, 0]}");
    run_steps(sim, 10);
    const kith_value *snapshot = snapshot_of(sim);
    assert_near(kith_value_number(kith_value_find(saved_field(snapshot, 0, "exactPose"), "x"), 0),
                0.25, 0);
    *(kith_value *)saved_field(snapshot, 0, "position") = parse(sim, "[7, 1, 0]");
    assert_done(sim, kith_restore(sim, snapshot));
    run_steps(sim, 1);
    assert_at(sim, entity_of(sim, "arena-1"), 7, 1 - 9.81F * 11 / 3600, 0);
    close_rig(sim);
}

TEST(the_sample_save_opens_with_its_contacts_its_joint_and_its_character)
{
    kith_sim *sim = open_scene();
    assert_done(sim, kith_add_physics(sim));
    kith_entering_def entering = kith_default_entering_def();
    entering.restoring = true;
    assert_done(sim, kith_enter_level(sim,
                                      kith_level_read(SOURCE_DIR "/tests/samples/physics-1.yaml",
                                                      NULL, NULL, NULL),
                                      &entering));
    assert_done(sim, kith_load_file(sim, SOURCE_DIR "/tests/samples/physics-1.json"));
    const kith_value *section = kith_value_find(snapshot_of(sim), "physics");
    assert_non_null(kith_value_at(kith_value_find(section, "contacts"), 0));
    assert_non_null(kith_value_at(kith_value_find(section, "sleepingContacts"), 0));
    run_steps(sim, 80);
    assert_place(sim, entity_of(sim, "yard-3"), 3 + 36 / (2 * 0.6 * 9.81), 0.5, 0, 0.05);
    assert_near(kith_vec3_distance(kith_world_position(sim, entity_of(sim, "yard-4")),
                                   (kith_vec3){0, 4, 3}),
                2, 0.005);
    assert_place(sim, entity_of(sim, "yard-6"), -3, 0.9, 2, 0.01);
    close_rig(sim);
}

TEST(a_flawed_body_fails_the_step_by_name_and_the_rest_go_on)
{
    static const char *const flaws[][2] = {
        {"{mass: -1}", "Crate arena-1: mass: must be"},
        {"{size: [1, -1, 1]}", "size: must be"},
        {"{restitution: 2}", "restitution: must be"},
        {"{shape: mesh}", "needs a class with a mesh"},
    };
    for (int i = 0; i < 4; i++) {
        kith_sim *sim = open_physics();
        spawn(sim, "Crate", flaws[i][0]);
        kith_entity sound = spawn(sim, "Crate", "{position: [5, 0, 0]}");
        assert_refused(sim, kith_step(sim), KITH_ERROR_VALUE, flaws[i][1]);
        assert_true(kith_world_position(sim, sound).y < 0);
        close_rig(sim);
    }
}

static float wild_number(uint64_t *seed)
{
    static const float numbers[] = {0,     0,     0,    1,    1,    -1,    0.5F,   2,   1e-30F,
                                    1e-4F, 1e-3F, 1e3F, 9e4F, 1e8F, 1e12F, -3e38F, NAN, INFINITY};
    int count = (int)(sizeof numbers / sizeof *numbers);
    return numbers[test_random_below(seed, test_random_below(seed, 3) ? count - 2 : count)];
}

static void write_wild(kith_Body self, uint64_t *seed)
{
    float n[4];
    for (int i = 0; i < 4; i++) n[i] = wild_number(seed);
    kith_vec3 v = {n[0], n[1], n[2]};
    kith_ExactPose exact = kith_Body_exactPose(self);
    switch (test_random_below(seed, 11)) {
    case 0: kith_Body_set_position(self, v); break;
    case 1: kith_Body_set_rotation(self, (kith_quat){n[0], n[1], n[2], n[3]}); break;
    case 2: kith_Body_set_mass(self, n[0]); break;
    case 3: kith_Body_set_size(self, v); break;
    case 4: kith_Body_set_velocity(self, v); break;
    case 5: kith_Body_set_angularVelocity(self, v); break;
    case 6: kith_Body_apply_impulse_at(self, v, (kith_vec3){n[3], 0, 0}); break;
    case 7: kith_Body_apply_force(self, v); break;
    case 8: kith_Body_set_friction(self, n[0]); break;
    case 9: kith_Body_set_upright(self, n[0] > 0); break;
    default:
        exact.x = n[0] * 1e200;
        exact.qw = n[1] * 1e200;
        exact.qx = n[2];
        exact.idle = n[3] > 1 ? INT32_MAX : INT32_MIN;
        kith_Body_set_exactPose(self, exact);
    }
}

// A failed assertion, or a sanitizer's finding, would end this program.
TEST(no_value_reaches_an_abort)
{
    uint64_t seed = 11;
    int refusals = 0;
    for (int round = 0; round < 150; round++) {
        kith_sim *sim = open_physics();
        kith_entity bodies[6] = {spawn(sim, "Crate", FLOOR)};
        for (int i = 1; i < 6; i++) {
            char text[64];
            snprintf(text, sizeof text, "{shape: %s, position: [0, %d, 0]}",
                     shapes[test_random_below(&seed, 5)], test_random_below(&seed, 3));
            bodies[i] = spawn(sim, "Gem", text);
        }
        kith_set_parent(sim, bodies[5], bodies[4]);
        for (int step = 0; step < 12; step++) {
            kith_Body self;
            assert_true(kith_Body_edit(sim, bodies[test_random_below(&seed, 6)], &self));
            write_wild(self, &seed);
            kith_status status = kith_step(sim);
            assert_true(status == KITH_OK || status == KITH_ERROR_VALUE);
            refusals += status != KITH_OK;
        }
        close_rig(sim);
    }
    assert_in_range(refusals, 100, 1500);
}

static void write_wild_joint(kith_Joint self, uint64_t *seed)
{
    static void (*const setters[])(kith_Joint, float) = {
        kith_Joint_set_length,        kith_Joint_set_lower,         kith_Joint_set_upper,
        kith_Joint_set_motorSpeed,    kith_Joint_set_motorStrength, kith_Joint_set_springFrequency,
        kith_Joint_set_springDamping, kith_Joint_set_springTarget,  kith_Joint_set_breakForce,
        kith_Joint_set_travel,        kith_Joint_set_position_x};
    float number = wild_number(seed);
    int choice = test_random_below(seed, 14);
    kith_JointState state = kith_Joint_jointState(self);
    if (choice < 11) setters[choice](self, number);
    if (choice >= 11)
        *(choice == 11   ? &state.positionA.x
          : choice == 12 ? &state.linear.y
                         : &state.rotationB.w) = number;
    kith_Joint_set_jointState(self, state);
}

TEST(no_value_of_a_joint_or_a_character_reaches_an_abort)
{
    static void (*const setters[])(kith_Character, float) = {
        kith_Character_set_position_y,  kith_Character_set_size_x,
        kith_Character_set_walk_x,      kith_Character_set_velocity_y,
        kith_Character_set_drift_z,     kith_Character_set_stepHeight,
        kith_Character_set_maxSlope,    kith_Character_set_pushForce,
        kith_Character_set_gravityScale};
    static const char *const kinds[] = {"fixed", "ball", "hinge", "slider", "distance"};
    uint64_t seed = 12;
    int refusals = 0;
    for (int round = 0; round < 150; round++) {
        kith_sim *sim = open_physics();
        spawn(sim, "Crate", FLOOR);
        kith_entity first = spawn(sim, "Gem", "{shape: hull, position: [1, 0.5, 0]}");
        spawnf(sim, "Gem", "{shape: %s, position: [1, 2, 0]}", shapes[round / 5 % 5]);
        kith_entity link =
            spawnf(sim, "Link", "{kind: %s, bodyA: arena-2, bodyB: arena-3, limited: %d}",
                   kinds[round % 5], round % 2);
        kith_entity walker = spawn(sim, "Walker", "{position: [0, 0.9, 0], walk: [3, 0, 0]}");
        for (int step = 0; step < 12; step++) {
            kith_Joint joint;
            kith_Character character;
            assert_true(kith_Joint_edit(sim, link, &joint) &&
                        kith_Character_edit(sim, walker, &character));
            float number = wild_number(&seed);
            if (step % 3 == 0) write_wild(edit_body(sim, first), &seed);
            if (step % 3 == 1) write_wild_joint(joint, &seed);
            if (step % 3 == 2) setters[test_random_below(&seed, 9)](character, number);
            kith_status status = kith_step(sim);
            assert_true(status == KITH_OK || status == KITH_ERROR_VALUE);
            refusals += status != KITH_OK;
        }
        close_rig(sim);
    }
    assert_in_range(refusals, 100, 1500);
}

TEST(a_falling_body_that_is_exported_falls_on_as_it_would_have)
{
    kith_sim *sim = open_physics(), *other = open_physics();
    kith_entity gem = spawn(sim, "Gem",
                            "{shape: sphere, size: [1, 1, 1], angularVelocity: [1, 2, 0]}"),
                copy;
    run_steps(sim, 20);
    kith_value exported;
    assert_done(sim, kith_export_entities(sim, &gem, 1, rig_of(sim)->arena, &exported));
    assert_done(other, kith_import_entities(other, &exported, NULL, &copy, 1, NULL));
    run_steps(sim, 40);
    run_steps(other, 40);
    assert_near(kith_world_position(other, copy).y, -9.81 / 2, 0.15);
    kith_mat4 expected = kith_world_matrix(sim, gem), found = kith_world_matrix(other, copy);
    assert_memory_equal(&found, &expected, sizeof found);
    close_rig(other);
    close_rig(sim);
}

// Release 0.1 wrote these.
#define SAMPLE(ending) SOURCE_DIR "/tests/samples/bodies-0.1" ending

static kith_sim *open_sample_level(void)
{
    kith_sim *sim = open_scene();
    assert_done(sim, kith_add_physics(sim));
    kith_entering_def entering = kith_default_entering_def();
    entering.restoring = true;
    assert_done(
        sim, kith_enter_level(sim, kith_level_read(SAMPLE(".yaml"), NULL, NULL, NULL), &entering));
    return sim;
}

TEST(an_old_save_in_mid_fall_has_its_old_hash_and_falls_on_to_rest)
{
    static const char *const saves[] = {SAMPLE(".sav"), SAMPLE(".json")};
    for (int i = 0; i < 2; i++) {
        kith_sim *sim = open_sample_level();
        assert_done(sim, kith_load_file(sim, saves[i]));
        assert_int_equal(kith_hash(sim), 0x6bf16bd91d8c8309); // as 0.1 printed it
        run_steps(sim, 30);
        // It has fallen g * dt * dt * (1 + 2 + ... + 60) in all.
        assert_place(sim, entity_of(sim, "drop-2"), 1, 9 - 9.81 * 1830 / 3600, 0, 1e-4);
        run_steps(sim, 120);
        assert_near(kith_world_position(sim, entity_of(sim, "drop-2")).y, 0.5, 0.005);
        assert_place(sim, entity_of(sim, "drop-3"), -4, 0.5, 0, 0.005);
        assert_true(holds(sim, entity_of(sim, "drop-1"), "touching", "[drop-2, drop-3]"));
        assert_int_equal(rig_of(sim)->problems.warnings, 0);
        close_rig(sim);
    }
}

TEST(an_old_replay_says_that_the_rules_have_changed_and_plays_from_its_key_frames)
{
    kith_sim *sim = open_sample_level();
    kith_replay *replay = kith_replay_open(sim, SAMPLE(".replay"));
    assert_non_null(replay);
    assert_int_equal(rig_of(sim)->problems.warnings, 1);
    assert_contains(rig_of(sim)->problems.text, "rules");
    while (kith_step_count(sim) < 660) assert_done(sim, kith_replay_step(replay, NULL));
    // Where 0.1 had it at rest by the key frame of step 600.
    assert_place(sim, entity_of(sim, "drop-2"), 1.3166667, 0.5, 0, 0.002);
    kith_replay_close(replay);
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_at_any_time_carries_on_to_the_hash_of_the_straight_run),
        cmocka_unit_test(every_step_survives_a_rollback),
        cmocka_unit_test(a_position_edited_in_a_save_wins_over_the_exact_one),
        cmocka_unit_test(the_sample_save_opens_with_its_contacts_its_joint_and_its_character),
        cmocka_unit_test(a_flawed_body_fails_the_step_by_name_and_the_rest_go_on),
        cmocka_unit_test(no_value_reaches_an_abort),
        cmocka_unit_test(no_value_of_a_joint_or_a_character_reaches_an_abort),
        cmocka_unit_test(a_falling_body_that_is_exported_falls_on_as_it_would_have),
        cmocka_unit_test(an_old_save_in_mid_fall_has_its_old_hash_and_falls_on_to_rest),
        cmocka_unit_test(
            an_old_replay_says_that_the_rules_have_changed_and_plays_from_its_key_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
