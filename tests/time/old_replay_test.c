// Replays that outlive the game's code.
#include "scene/scene_rig.h"

#include <kith/global.h>
#include <kith/migration.h>
#include <kith/replay.h>
#include <kith/timer.h>

enum { STEPS = 30, KEY_FRAMES = 20 };

// A version of a game whose Clock counts the steps. What is left zero is as in the first version.
typedef struct game {
    const char *key, *field, *event, *global, *second_choice;
    const char *behaviors, *definition, *config; // of the Clock
    const char *more_definitions, *more_places;
    const char *changes; // migrations
    const kith_type *type;
    bool extra; // a second field, which changes too
    bool new_choice, new_members, no_global, second_global, no_timer;
    bool travels; // to a second level, in step 24
    int slip;     // the step from which it miscounts, or zero
    bool heals;   // it miscounts in that step alone
    bool rings;   // it slips by starting a timer instead
    // Or by changing this field from the first of the `notes` to the second.
    const char *jots_in, *notes[2];
    const char *differs; // the path that a desync names, if that is not `field`

    kith_field fields[5], members[2];
    const char *choices[3];
    kith_type mood, record, pages, chime;
    kith_behavior counter, score;
    kith_class globals[2];
} game;

#define OR(text, otherwise) ((text) ? (text) : (otherwise))

static void count(void *user, kith_sim *sim)
{
    const game *self = user;
    int64_t step = kith_step_count(sim) + 1;
    kith_entity clock = kith_first(sim, &(kith_query){.name = self->key});
    bool slips = self->slip && (self->heals ? step == self->slip : step >= self->slip);
    kith_value value = kith_value_integer(slips && !self->differs ? -1 : step);
    if (self->jots_in) set(sim, clock, self->jots_in, self->notes[slips]);
    assert_done(sim, kith_set(sim, clock, self->field, value));
    if (self->extra) assert_done(sim, kith_set(sim, clock, "extra", value));
    set(sim, clock, "mood", step % 2 ? "calm" : self->second_choice);
    for (int i = 0; kith_global_at(sim, i); i++)
        assert_done(sim, kith_set(sim, kith_global_at(sim, i), "n", kith_value_integer(step)));
    if (step == 10 && self->second_global) kith_despawn(sim, kith_global_at(sim, 1));
    kith_event chime = {.type = &self->chime, .target = clock, .data = (const int32_t[]){7, 7}};
    if (step == 3 && !self->no_timer) assert_done(sim, kith_start_timer(sim, &chime, 2, 4));
    if (step == self->slip && self->rings) assert_done(sim, kith_start_timer(sim, &chime, 99, 0));
    // It lives between two key frames.
    if (step == 5) kith_spawn_with_id(sim, self->key, "brief", parse(sim, self->config));
    if (step == 8) kith_despawn(sim, entity_of(sim, "brief"));
    if (step == 24 && self->travels) assert_done(sim, kith_change_level(sim, "two.yaml", NULL));
}

static void fill_tables(game *self)
{
    static const int32_t zeros[2] = {0}, calm[] = {0, 1};
    static const int64_t zero = 0;
    static const kith_list no_pages = {0};
    int choices = 0;
    if (self->new_choice) self->choices[choices++] = "asleep";
    self->choices[choices++] = "calm";
    self->choices[choices++] = self->second_choice;
    self->mood = (kith_type){KITH_KIND_ENUM, "Mood", 4, .choices = self->choices, choices};
    self->members[0] = (kith_field){.name = "added", .type = &kith_type_i32, .initial = zeros};
    self->members[1] = (kith_field){"n", &kith_type_i32, zeros, .offset = 4};
    const kith_field *members = self->members + !self->new_members;
    int member_count = 1 + self->new_members;
    self->record = (kith_type){KITH_KIND_RECORD, "Pair", 8, .members = members, member_count};
    self->pages = (kith_type){KITH_KIND_LIST, NULL, sizeof no_pages, .element = &kith_type_any};
    self->chime = self->record;
    self->chime.name = self->event;
    self->fields[0] = (kith_field){.name = self->field, .type = self->type, .initial = &zero};
    self->fields[1] =
        (kith_field){.name = "mood", .type = &self->mood, .initial = &calm[self->new_choice]};
    self->fields[2] = (kith_field){.name = "pair", .type = &self->record, .initial = zeros};
    self->fields[3] = (kith_field){.name = "pages", .type = &self->pages, .initial = &no_pages};
    self->fields[4] = (kith_field){.name = "extra", .type = &kith_type_i32, .initial = zeros};
    self->counter =
        (kith_behavior){.name = "Counter", .fields = self->fields, .field_count = 4 + self->extra};
    self->score = (kith_behavior){.name = "Score", .fields = members, .field_count = member_count};
    self->globals[0] = (kith_class){.name = self->global, .own = &self->score, .global = true};
    self->globals[1] = (kith_class){.name = "Sky", .own = &self->score, .global = true};
}

static void write_levels(const game *self)
{
    char text[1024];
    snprintf(text, sizeof text, "migrations: [{version: 2, changes: [%s]}]", OR(self->changes, ""));
    write_temporary_text("changes.yaml", text);
    snprintf(text, sizeof text,
             "name: one\n%sdefinitions: [{type: %s, behaviors: [%s], %s}, %s]\n"
             "place: [{entity: %s, config: %s}, %s]\n",
             self->changes ? "migrations: changes.yaml\n" : "", self->key,
             OR(self->behaviors, "Counter"),
             OR(self->definition, "actions: [{name: wind, type: analog}]"),
             OR(self->more_definitions, ""), self->key, self->config, OR(self->more_places, ""));
    write_temporary_text("one.yaml", text);
    snprintf(text, sizeof text, "name: two\nplace: [{entity: %s, config: %s}]\n", self->key,
             self->config);
    write_temporary_text("two.yaml", text);
}

static kith_sim *open_game(game *self, bool restoring)
{
    self->key = OR(self->key, "Clock");
    self->field = OR(self->field, "ticks");
    self->event = OR(self->event, "chime");
    self->global = OR(self->global, "Match");
    self->second_choice = OR(self->second_choice, "cross");
    self->config = OR(self->config, "{}");
    self->type = OR(self->type, &kith_type_i32);
    fill_tables(self);
    write_levels(self);
    kith_sim *sim = open_scene();
    kith_registry *registry = kith_sim_registry(sim);
    assert_int_equal(kith_register_behavior(registry, &self->counter, NULL), KITH_OK);
    assert_int_equal(kith_register_event(registry, &self->chime, NULL), KITH_OK);
    for (int i = self->no_global; i < 1 + self->second_global; i++)
        assert_int_equal(kith_register_class(registry, NULL, &self->globals[i], NULL), KITH_OK);
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, count, self));
    kith_entering_def entering = kith_default_entering_def();
    entering.restoring = restoring;
    if (enter_file(sim, "one.yaml", &entering) != KITH_OK)
        fail_msg("%s", rig_of(sim)->problems.text);
    return sim;
}

static test_path record(game first)
{
    kith_sim *sim = open_game(&first, false);
    test_path path = temporary_path("old.replay");
    kith_recorder_def def = kith_default_recorder_def();
    def.key_frame_interval = KEY_FRAMES;
    kith_recorder *recorder = kith_recorder_create(sim, path.text, &def);
    for (int i = 0; i < STEPS; i++) {
        assert_done(sim, kith_set_input(sim, 0, &(kith_input){{0.5F}}));
        run_steps(sim, 1);
        assert_done(sim, kith_record_step(recorder));
    }
    assert_done(sim, kith_recorder_finish(recorder));
    close_rig(sim);
    return path;
}

// The step at which `later` parts from the recording, or zero.
static int64_t parts_at(test_path recording, game later, int slip, int from)
{
    later.slip = slip;
    kith_sim *sim = open_game(&later, true);
    kith_replay *replay = kith_replay_open(sim, recording.text);
    if (!replay) fail_msg("%s", kith_last_error(sim)->message);
    kith_desync desync = {0};
    kith_status status = from ? kith_replay_seek(replay, from, &desync) : KITH_OK;
    while (status == KITH_OK) status = kith_replay_step(replay, &desync);
    if (status != (slip ? KITH_ERROR_DESYNC : KITH_ERROR_LIMIT))
        fail_msg("%s", kith_last_error(sim)->message);
    assert_int_equal(kith_step_count(sim), slip ? desync.step : STEPS);
    if (slip && !later.heals && !later.travels)
        assert_string_equal(desync.field, OR(later.differs, later.field));
    kith_replay_close(replay);
    close_rig(sim);
    return desync.step;
}

static void check_exact(game first, game later)
{
    test_path recording = record(first);
    assert_int_equal(parts_at(recording, later, 0, 0), 0);
    assert_int_equal(parts_at(recording, later, 1, 0), 1);
    assert_int_equal(parts_at(recording, later, 13, 0), 13);
    assert_int_equal(parts_at(recording, later, 26, KEY_FRAMES), 26);
}

static void check_at_key_frames(game first, game later)
{
    test_path recording = record(first);
    assert_int_equal(parts_at(recording, later, 0, 0), 0);
    assert_int_equal(parts_at(recording, later, 13, 0), KEY_FRAMES);
    assert_int_equal(parts_at(recording, later, 21, 0), STEPS);
}

static const game plain = {0};

TEST(new_fields_and_behaviors_are_left_out_and_a_desync_is_still_found_at_its_step)
{
    check_exact(plain, (game){.extra = true});
    check_exact(plain, (game){.extra = true, .behaviors = "Named, Counter"});
}

TEST(so_are_new_globals_choices_and_members_of_records_events_and_globals)
{
    check_exact((game){.no_global = true}, plain);
    check_exact(plain, (game){.second_global = true});
    check_exact(plain, (game){.new_choice = true});
    check_exact(plain, (game){.new_members = true});
}

TEST(so_it_is_after_renaming)
{
    check_exact(plain, (game){.key = "Watch",
                              .field = "beats",
                              .changes = "{renameClass: Clock, to: Watch}, "
                                         "{renameField: ticks, to: beats}"});
    check_exact(plain, (game){.event = "bell", .changes = "{renameEvent: chime, to: bell}"});
    check_exact(plain, (game){.global = "Game", .changes = "{renameClass: Match, to: Game}"});
    check_exact(plain, (game){.second_choice = "sour",
                              .changes = "{renameChoice: cross, to: sour, field: mood}"});
}

TEST(so_it_is_after_actions_come_and_go)
{
    check_exact(plain, (game){.definition = "actions: [{name: stop, type: digital}, "
                                            "{name: wind, type: analog}]"});
    check_exact(plain, (game){.definition = "actions: []"});
}

TEST(so_it_is_after_undeclared_fields_come_go_or_are_declared)
{
    const game with_default = {.definition = "defaultState: {foo: 1}, "
                                             "actions: [{name: wind, type: analog}]"};
    check_exact(plain, with_default);
    check_exact(with_default, plain);
    check_exact((game){.config = "{displayName: x}"},
                (game){.config = "{displayName: x}", .behaviors = "Counter, Named"});
    check_exact((game){.config = "{foo: 1}"},
                (game){.config = "{bar: 1}", .changes = "{renameField: foo, to: bar}"});
}

TEST(so_it_is_through_a_change_of_level)
{
    check_exact((game){.travels = true},
                (game){.travels = true, .extra = true, .new_members = true});
}

TEST(a_desync_that_has_healed_by_the_next_key_frame_is_still_one)
{
    test_path recording = record(plain);
    assert_int_equal(parts_at(recording, (game){.heals = true}, 13, 0), 13);
    game later = {.heals = true, .behaviors = "Counter, Named", .second_global = true};
    assert_int_equal(parts_at(recording, later, 13, 0), 13);
}

TEST(a_key_that_a_free_form_value_gains_is_a_desync)
{
    static const game jotters[] = {
        {.jots_in = "notes", .notes = {"{a: 1}", "{a: 1, b: 2}"}, .differs = "notes.b"},
        {.jots_in = "pages", .notes = {"[{a: 1}]", "[{a: 1, b: 2}]"}, .differs = "pages[0].b"}};
    for (int i = 0; i < 2; i++) {
        game later = jotters[i];
        later.extra = true;
        check_exact(jotters[i], later);
    }
}

TEST(a_timer_where_the_recording_had_none_is_a_desync)
{
    const game ringer = {.no_timer = true, .rings = true, .differs = "timers"};
    check_exact(ringer, ringer);
}

TEST(after_a_change_that_loses_what_was_hashed_it_is_found_at_the_next_key_frame)
{
    check_at_key_frames(
        plain, (game){.type = &kith_type_f64, .changes = "{convertField: ticks, to: f64}"});
    check_at_key_frames((game){.extra = true}, plain);
    check_at_key_frames((game){.extra = true}, (game){.changes = "{dropField: extra}"});
    check_at_key_frames(plain, (game){.no_global = true, .changes = "{dropClass: Match}"});
    check_at_key_frames(
        (game){.more_definitions = "{type: Old, behaviors: []}", .more_places = "{entity: Old}"},
        (game){.changes = "{dropClass: Old}"});
}

TEST(timers_of_events_that_have_come_or_gone_are_left_out)
{
    game without = {.event = "other", .no_timer = true};
    assert_int_equal(parts_at(record(without), plain, 0, 0), 0);
    without.changes = "{dropEvent: chime}";
    assert_int_equal(parts_at(record(plain), without, 0, 0), 0);
    assert_in_range(parts_at(record(plain), without, 13, 0), 1, KEY_FRAMES);
}

TEST(the_levels_markers_are_no_part_of_the_run)
{
    test_path recording = record((game){.more_places = "{entity: Thing}"});
    assert_int_equal(parts_at(recording, plain, 0, 0), 0);
    assert_int_equal(parts_at(recording, plain, 13, 0), KEY_FRAMES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            new_fields_and_behaviors_are_left_out_and_a_desync_is_still_found_at_its_step),
        cmocka_unit_test(so_are_new_globals_choices_and_members_of_records_events_and_globals),
        cmocka_unit_test(so_it_is_after_renaming),
        cmocka_unit_test(so_it_is_after_actions_come_and_go),
        cmocka_unit_test(so_it_is_after_undeclared_fields_come_go_or_are_declared),
        cmocka_unit_test(so_it_is_through_a_change_of_level),
        cmocka_unit_test(a_desync_that_has_healed_by_the_next_key_frame_is_still_one),
        cmocka_unit_test(a_key_that_a_free_form_value_gains_is_a_desync),
        cmocka_unit_test(a_timer_where_the_recording_had_none_is_a_desync),
        cmocka_unit_test(
            after_a_change_that_loses_what_was_hashed_it_is_found_at_the_next_key_frame),
        cmocka_unit_test(timers_of_events_that_have_come_or_gone_are_left_out),
        cmocka_unit_test(the_levels_markers_are_no_part_of_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
