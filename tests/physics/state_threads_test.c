// One hash for a whole playground, whatever the workers, the rollbacks, the loads and the memory.
#include "core/os/thread.h"
#include "physics/physics_rig.h"

#include <kith/sync_test.h>

// Moves the platform and steers the character from the step's number alone.
static void play(void *user, kith_sim *sim)
{
    (void)user;
    float time = (float)kith_step_count(sim) / 60;
    kith_Body_set_position_y(edit_body(sim, entity_of(sim, "arena-2")), 0.3F * kith_sin(2 * time));
    kith_Character walker;
    assert_true(kith_Character_edit(sim, entity_of(sim, "arena-3"), &walker));
    kith_Character_set_walk(walker, (kith_vec3){3 * kith_cos(time), 0, 0.3F});
    kith_collider_hit hit;
    if (kith_step_count(sim) % 50 == 49 &&
        kith_cast_ray(sim, (kith_ray){{-20, 0.4F, -6}, {1, 0, 0}, 99}, NULL, &hit) && hit.entity)
        kith_despawn(sim, hit.entity);
}

static kith_sim *open_playground(kith_sim_def def, int piles)
{
    static const char *const shapes[] = {"box", "cylinder", "hull", "sphere", "capsule"};
    kith_sim *sim = open_physics_with(def);
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, play, NULL));
    if (piles == 0) return sim;
    spawn(sim, "Crate", FLOOR);
    spawn(sim, "Crate", "{mass: 0, size: [2, 0.2, 2], position: [0, 0, 9]}");
    spawn(sim, "Walker", "{position: [0, 1.2, 9]}");
    spawn(sim, "Crate", "{size: [0.1, 1.6, 1.5], mass: 9, position: [2, 1, 9]}");
    spawn(sim, "Link",
          "{kind: hinge, bodyA: arena-4, position: [2, 1, 8.2], springFrequency: 0.5}");
    spawn(sim, "Zone",
          "{mass: 0, shape: mesh, trigger: true, size: [3, 3, 3], position: [3, 1, 9]}");
    for (int i = 0; i < 4 * piles; i++)
        spawnf(sim, "Gem", "{shape: %s, size: [1, 1, 1], mass: %d, position: [%g, %g, %d]}",
               shapes[i < 8 ? 0 : i % 5], i % 23 ? 1 : 30, i / 4 % 12 * 3 - 17 + i % 4 * 0.1,
               0.5 + i % 4 * 1.02, i / 48 * 3 - 6);
    return sim;
}

TEST(any_number_of_workers_gives_one_hash)
{
    kith_sim_def def = arena_def();
    kith_sim *alone = open_playground(def, 45);
    def.workers = 3;
    kith_sim *shared = open_playground(def, 45);
    run_steps(alone, 80);
    run_steps(shared, 80);
    assert_int_equal(kith_hash(alone), kith_hash(shared));
    close_rig(alone);
    close_rig(shared);
}

TEST(rollbacks_and_loads_carry_on_to_the_hash_of_the_straight_run)
{
    kith_sim *straight = open_playground(arena_def(), 4);
    kith_sim *rolled = open_playground(arena_def(), 4);
    kith_sync_test *test = kith_sync_test_create(rolled, 8);
    kith_sim *loaded = NULL;
    for (int step = 0; step < 200; step++) {
        if (step % 23 == 0) {
            test_path path = temporary_path(step % 2 ? "playground.json" : "playground.sav");
            assert_done(straight, kith_save_file(straight, path.text));
            if (loaded) close_rig(loaded);
            loaded = open_playground(arena_def(), 0);
            assert_done(loaded, kith_load_file(loaded, path.text));
        }
        run_steps(straight, 1);
        run_steps(loaded, 1);
        run_steps(rolled, 1);
        assert_done(rolled, kith_sync_test_check(test, NULL));
        assert_int_equal(kith_hash(loaded), kith_hash(straight));
        assert_int_equal(kith_hash(rolled), kith_hash(straight));
    }
    kith_sync_test_destroy(test);
    close_rig(loaded);
    close_rig(rolled);
    close_rig(straight);
}

TEST(a_step_fails_cleanly_at_each_allocation)
{
    for (long nth = 1;; nth++) {
        counting_memory memory = {0};
        kith_sim_def def = arena_def();
        def.allocator = counting_allocator(&memory);
        kith_sim *sim = open_playground(def, 3);
        memory.refuse = memory.allocations + nth;
        kith_status status = kith_step(sim);
        bool refused = memory.allocations >= memory.refuse;
        assert_true(status == KITH_OK || (refused && status == KITH_ERROR_MEMORY));
        memory.refuse = 0;
        run_steps(sim, 2);
        close_rig(sim);
        assert_int_equal(memory.live_blocks, 0);
        if (refused) continue;
        assert_true(nth > 30);
        break;
    }
}

TEST(a_warm_step_allocates_nothing)
{
    counting_memory memory = {0};
    kith_sim_def def = arena_def();
    def.allocator = counting_allocator(&memory);
    kith_sim *sim = open_physics_with(def);
    spawn(sim, "Crate", FLOOR);
    for (int i = 0; i < 50; i++)
        spawnf(sim, "Crate", "{position: [%d, %g, 0]}", i / 5 * 2 - 10, i % 5 + 0.5);
    run_steps(sim, 5);
    long warm = memory.allocations;
    run_steps(sim, 20);
    assert_int_equal(memory.allocations, warm);
    close_rig(sim);
}

static void *step_playground(void *sim)
{
    for (int i = 0; i < 40 && kith_step(sim) == KITH_OK;) i++;
    return NULL;
}

// ThreadSanitizer would see anything that they shared.
TEST(two_simulations_step_at_once_on_two_threads)
{
    kith_sim *sims[] = {open_playground(arena_def(), 3), open_playground(arena_def(), 3)};
    kith_thread thread;
    assert_true(kith_thread_start(&thread, step_playground, sims[0]));
    step_playground(sims[1]);
    kith_thread_join(thread);
    assert_int_equal(kith_step_count(sims[0]), 40);
    assert_int_equal(kith_hash(sims[0]), kith_hash(sims[1]));
    close_rig(sims[0]);
    close_rig(sims[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_workers_gives_one_hash),
        cmocka_unit_test(rollbacks_and_loads_carry_on_to_the_hash_of_the_straight_run),
        cmocka_unit_test(a_step_fails_cleanly_at_each_allocation),
        cmocka_unit_test(a_warm_step_allocates_nothing),
        cmocka_unit_test(two_simulations_step_at_once_on_two_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
