// The arena's hero takes a walk over the summit's moving parts.
#include "support/process.h"

#include <kith/game.h>
#include <kith/level.h>
#include <kith/physics.h>
#include <kith/replay.h>
#include <kith/save.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define SUMMIT SOURCE_DIR "/games/arena/assets/summit.yaml"

typedef struct walk {
    kith_sim *sim;
    kith_recorder *recorder;
    kith_entity hero;
    float widest_swing; // of the door
} walk;

static kith_entity first_named(const walk *self, const char *name)
{
    return kith_first(self->sim, &(kith_query){.name = name});
}

static kith_CharacterView hero_of(const walk *self)
{
    kith_CharacterView hero;
    assert_true(kith_Character_of(self->sim, self->hero, &hero));
    return hero;
}

static walk begin_walk(const char *replay)
{
    kith_report report = {0};
    kith_sim_def def = kith_default_sim_def();
    def.name = "summit";
    walk self = {.sim = kith_sim_create(&def, &report)};
    assert_non_null(self.sim);
    assert_ok(kith_last_error(self.sim), kith_add_physics(self.sim));
    assert_ok(&report.last_error, kith_game_set_up(self.sim, &report));
    assert_ok(kith_last_error(self.sim),
              kith_enter_level(self.sim, kith_level_read(SUMMIT, NULL, NULL, NULL), NULL));
    for (kith_entity enemy; (enemy = kith_first(self.sim, &(kith_query){.tag = "enemy"}));)
        kith_despawn(self.sim, enemy);
    self.hero = first_named(&self, "Player");
    self.recorder = kith_recorder_create(self.sim, replay, NULL);
    assert_non_null(self.recorder);
    return self;
}

static void take_step(walk *self, float x, float z)
{
    kith_set_action(self->sim, 0, "move_x", x);
    kith_set_action(self->sim, 0, "move_z", z);
    assert_ok(kith_last_error(self->sim), kith_step(self->sim));
    assert_ok(kith_last_error(self->sim), kith_record_step(self->recorder));
    kith_JointView hinge;
    if (kith_Joint_of(self->sim, first_named(self, "Hinge"), &hinge))
        self->widest_swing = fmaxf(self->widest_swing, fabsf(kith_Joint_travel(hinge)));
}

// It never jumps.
static void walk_to(walk *self, float x, float z)
{
    for (int steps = 0;; steps++) {
        kith_vec3 at = kith_world_position(self->sim, self->hero);
        if (hypotf(x - at.x, z - at.z) < 0.15F) return;
        if (steps == 200) fail_msg("it is stuck at %g, %g, %g", at.x, at.y, at.z);
        take_step(self, fmaxf(fminf(x - at.x, 0.7F), -0.7F), fmaxf(fminf(z - at.z, 0.7F), -0.7F));
    }
}

static void wait_until(walk *self, int step)
{
    assert_true(kith_step_count(self->sim) <= step);
    while (kith_step_count(self->sim) < step) take_step(self, 0, 0);
}

// The raft goes out and back in 471 steps.
TEST(the_hero_goes_through_the_door_up_the_stairs_and_out_on_the_raft_and_all_of_it_restores)
{
    test_path replay = temporary_path("summit.replay"), save = temporary_path("summit.sav");
    walk self = begin_walk(replay.text);
    walk_to(&self, 0.6F, 7);
    walk_to(&self, 0.6F, 3);
    assert_true(self.widest_swing > 1);
    walk_to(&self, -2, 3);
    walk_to(&self, -2, 8);
    walk_to(&self, 1, 9);
    walk_to(&self, 4.7F, 9);
    assert_near(kith_world_position(self.sim, self.hero).y, 1.2 + 0.75, 0.01);
    wait_until(&self, 445);
    walk_to(&self, 6.15F, 9);
    wait_until(&self, 600);
    assert_int_equal(kith_Character_ground(hero_of(&self)), first_named(&self, "Raft"));
    assert_ok(kith_last_error(self.sim), kith_save_file(self.sim, save.text));
    wait_until(&self, 707);
    assert_near(kith_world_position(self.sim, self.hero).y, 2.7 + 0.75, 0.01);
    assert_int_equal(first_named(&self, "Kit"), KITH_NONE);
    assert_ok(kith_last_error(self.sim), kith_recorder_finish(self.recorder));

    char hash[32];
    snprintf(hash, sizeof hash, "hash %016" PRIx64, kith_hash(self.sim));
    kith_sim_destroy(self.sim);
    process_result replayed = RUN_KITH("run", SUMMIT, "--game", ARENA_GAME, "--headless",
                                       "--replay", replay.text, "--sync-test", "8");
    assert_exit(replayed, 0);
    assert_contains(replayed.out, hash);
    process_result loaded = RUN_KITH("run", SUMMIT, "--game", ARENA_GAME, "--headless", "--load",
                                     save.text, "--steps", "107");
    assert_exit(loaded, 0);
    assert_contains(loaded.out, hash);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            the_hero_goes_through_the_door_up_the_stairs_and_out_on_the_raft_and_all_of_it_restores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
