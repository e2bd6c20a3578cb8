// Replays that outlive the game's code.
#include "scene/scene_rig.h"

#include <kith/migration.h>
#include <kith/replay.h>

enum { STEPS = 30, KEY_FRAMES = 20 };

// A version of a game whose one class counts the steps.
typedef struct game {
    const char *key, *field, *behaviors;
    const kith_type *type;
    bool extra;          // a second field, which changes too
    const char *changes; // migrations
    int slip;            // the step in which it miscounts, or zero
    kith_field fields[2];
    kith_behavior counter;
} game;

static void count(void *user, kith_sim *sim)
{
    const game *self = user;
    int64_t step = kith_step_count(sim) + 1;
    kith_entity entity = entity_of(sim, "arena-1");
    kith_value value = kith_value_integer(self->slip && step >= self->slip ? -1 : step);
    assert_done(sim, kith_set(sim, entity, self->field, value));
    if (self->extra) assert_done(sim, kith_set(sim, entity, "extra", value));
    // It lives between two key frames.
    if (step == 5) spawn(sim, self->key, "{}");
    if (step == 8) kith_despawn(sim, entity_of(sim, "arena-2"));
}

static kith_sim *open_game(game *self)
{
    static const int64_t zero = 0;
    kith_sim *sim = open_scene();
    self->fields[0] = (kith_field){.name = self->field, .type = self->type, .initial = &zero};
    self->fields[1] = (kith_field){.name = "extra", .type = &kith_type_i32, .initial = &zero};
    self->counter =
        (kith_behavior){.name = "Counter", .fields = self->fields, .field_count = 1 + self->extra};
    char text[256];
    snprintf(text, sizeof text, "[{type: %s, behaviors: [%s]}]", self->key, self->behaviors);
    kith_value classes = parse(sim, text);
    assert_int_equal(kith_register_behavior(kith_sim_registry(sim), &self->counter, NULL), 0);
    assert_int_equal(kith_register_definitions(kith_sim_registry(sim), &classes, NULL), 0);
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, count, self));
    if (!self->changes) return sim;
    snprintf(text, sizeof text, "migrations:\n  - version: 2\n    changes: [%s]\n", self->changes);
    assert_done(sim, kith_add_migration_file(sim, write_temporary_text("changes.yaml", text).text));
    return sim;
}

static game first_version(void)
{
    return (game){.key = "Clock", .field = "ticks", .behaviors = "Counter", .type = &kith_type_i32};
}

// The step at which `later` parts from a recording by the first version, or zero.
static int64_t parts_at(game later, int slip)
{
    game first = first_version();
    kith_sim *sim = open_game(&first);
    spawn(sim, "Clock", "{}");
    test_path path = temporary_path("old.replay");
    kith_recorder_def def = kith_default_recorder_def();
    def.key_frame_interval = KEY_FRAMES;
    kith_recorder *recorder = kith_recorder_create(sim, path.text, &def);
    for (int i = 0; i < STEPS; i++) {
        run_steps(sim, 1);
        assert_done(sim, kith_record_step(recorder));
    }
    assert_done(sim, kith_recorder_finish(recorder));
    close_rig(sim);

    later.slip = slip;
    sim = open_game(&later);
    kith_replay *replay = kith_replay_open(sim, path.text);
    assert_non_null(replay);
    kith_desync desync = {0};
    kith_status status = KITH_OK;
    while (status == KITH_OK) status = kith_replay_step(replay, &desync);
    assert_int_equal(status, slip ? KITH_ERROR_DESYNC : KITH_ERROR_LIMIT);
    assert_int_equal(kith_step_count(sim), slip ? desync.step : STEPS);
    assert_string_equal(desync.field, slip ? later.field : "");
    kith_replay_close(replay);
    close_rig(sim);
    return desync.step;
}

static void check_exact(game later)
{
    assert_int_equal(parts_at(later, 0), 0);
    assert_int_equal(parts_at(later, 1), 1);
    assert_int_equal(parts_at(later, 13), 13);
    assert_int_equal(parts_at(later, 21), 21);
}

TEST(new_fields_and_behaviors_are_left_out_and_a_desync_is_still_found_at_its_step)
{
    game later = first_version();
    later.extra = true;
    check_exact(later);
    later.behaviors = "Named, Counter";
    check_exact(later);
}

TEST(so_it_is_after_a_field_and_a_class_are_renamed)
{
    game later = first_version();
    later.key = "Watch";
    later.field = "beats";
    later.changes = "{renameClass: Clock, to: Watch}, {renameField: ticks, to: beats}";
    check_exact(later);
}

TEST(after_a_change_of_type_it_is_found_at_the_next_key_frame)
{
    game later = first_version();
    later.type = &kith_type_f64;
    later.changes = "{convertField: ticks, to: f64}";
    assert_int_equal(parts_at(later, 0), 0);
    assert_int_equal(parts_at(later, 13), KEY_FRAMES);
    assert_int_equal(parts_at(later, 21), STEPS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            new_fields_and_behaviors_are_left_out_and_a_desync_is_still_found_at_its_step),
        cmocka_unit_test(so_it_is_after_a_field_and_a_class_are_renamed),
        cmocka_unit_test(after_a_change_of_type_it_is_found_at_the_next_key_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
