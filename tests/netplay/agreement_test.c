// What peers must have alike: their files, the state that they start from, and each bit of input.
#include "rig.h"

#include "net/peers/input_log.h"
#include "support/gltf_text.h"

#include <kith/global.h>
#include <kith/level.h>
#include <kith/save.h>
#include <kith/timer.h>

#include <math.h>
#include <stdio.h>

// What one peer has on its disk. A part that is left null is as the host has it.
typedef struct files {
    const char *level, *definition, *clip, *vertex, *second_level;
} files;

#define OR(text, otherwise) ((text) ? (text) : (otherwise))
#define CRATE(size, children, more)                                                                \
    "mesh: {source: box, params: {size: " #size "}}, children: [" children "], " more

static void write_files(files own)
{
    char text[1024];
    write_temporary_text("yard.yaml", OR(own.level, "name: yard\ndefinitions: [things.yaml]\n"));
    write_temporary_text("cellar.yaml", OR(own.second_level, "{name: cellar, definitions: "
                                                             "[{type: Rat, behaviors: []}]}"));
    snprintf(
        text, sizeof text,
        "- {type: Lid, behaviors: []}\n- {type: Crate, behaviors: [], %s}\n"
        "- {type: Arm, behaviors: [Animator], model: arm.gltf}\n"
        "- {type: Rock, behaviors: [], mesh: {source: 'rock.gltf#Rock'}}\n",
        OR(own.definition, CRATE(1, "{entity: Lid}", "tags: [a], defaultState: {b: 1, c: 2}")));
    write_temporary_text("things.yaml", text);
    snprintf(text, sizeof text,
             "'scenes': [{'nodes': [0]}], 'nodes': [{'name': 'Hand'}], 'animations': [{'name': "
             "'Reach', 'samplers': [{'input': <SCALAR 0 1>, 'output': <VEC3 0 0 0 0 0 %s>}], "
             "'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}]",
             OR(own.clip, "3"));
    write_gltf("arm.gltf", text);
    snprintf(text, sizeof text,
             "'scenes': [{'nodes': [0]}], 'nodes': [{'name': 'Rock', 'mesh': 0}], 'meshes': "
             "[{'primitives': [{'attributes': {'POSITION': <VEC3 0 0 0 1 0 0 0 %s 0>}}]}]",
             OR(own.vertex, "1"));
    write_gltf("rock.gltf", text);
}

static machine *prepare_with(match *test, files own)
{
    write_files(own);
    machine *added = prepare_peer(test);
    kith_level *level = kith_level_read(temporary_path("yard.yaml").text, NULL, NULL, NULL);
    assert_non_null(level);
    assert_ok(kith_last_error(added->sim), kith_enter_level(added->sim, level, NULL));
    return added;
}

static machine *add_with(match *test, files own)
{
    machine *added = prepare_with(test, own);
    connect_peer(test, added);
    return added;
}

static void assert_refused(match *test, machine *guest, const char *part)
{
    run_until(test, guest, KITH_NETPLAY_FINISHED);
    assert_error(kith_last_error(guest->sim), KITH_ERROR_VERSION, part);
}

TEST(a_peer_whose_definitions_meshes_or_models_differ_is_refused)
{
    static const files others[] = {
        {.definition = CRATE(1.5, "{entity: Lid}", "tags: [a], defaultState: {b: 1, c: 2}")},
        {.definition = CRATE(1, "", "tags: [a], defaultState: {b: 1, c: 2}")},
        {.definition = CRATE(1, "{entity: Lid}", "tags: [z], defaultState: {b: 1, c: 2}")},
        {.definition = CRATE(1, "{entity: Lid}", "tags: [a], defaultState: {b: 2, c: 1}")},
        {.clip = "4"},
        {.vertex = "2"},
    };
    match test;
    open_match(&test, 3);
    add_with(&test, (files){0});
    for (int i = 0; i < KITH_COUNT_OF(others); i++)
        assert_refused(&test, add_with(&test, others[i]), "another game: its classes differ");

    const files alike = {
        .level = "definitions: [things.yaml] # mine\r\nbindings: {}\r\nname: yard\r\n",
        .definition = CRATE(1.0, "{entity: Lid}", "defaultState: {c: 2, b: 1}, tags: [a]")};
    assert_int_equal(kith_netplay_info_of(add_with(&test, alike)->netplay).seat, 1);
    close_match(&test);
}

TEST(so_is_one_whose_schema_has_another_default)
{
    static const int32_t defaults[] = {1, 2};
    static const kith_field fields[] = {
        {.name = "hp", .type = &kith_type_i32, .initial = defaults},
        {.name = "hp", .type = &kith_type_i32, .initial = defaults + 1}};
    static const kith_behavior versions[] = {
        {.name = "Health", .fields = fields, .field_count = 1},
        {.name = "Health", .fields = fields + 1, .field_count = 1}};
    match test;
    open_match(&test, 2);
    for (int i = 0; i < 2; i++) {
        machine *added = prepare_peer(&test);
        assert_int_equal(kith_register_behavior(kith_sim_registry(added->sim), &versions[i], NULL),
                         0);
        connect_peer(&test, added);
    }
    assert_refused(&test, &test.peers[1], "another game");
    close_match(&test);
}

TEST(a_match_starts_in_a_later_level_and_that_is_compared_too)
{
    match test;
    open_match(&test, 2);
    test.def.host.start_with = 1;
    test.def.steps = 4 * RATE;
    machine *host = prepare_with(&test, (files){0});
    assert_ok(kith_last_error(host->sim), kith_change_level(host->sim, "cellar.yaml", NULL));
    connect_peer(&test, host);
    machine *other = add_with(&test, (files){.second_level = "name: cellar"});
    assert_refused(&test, other, "another level: the match is in \"cellar\"");
    kith_netplay_destroy(other->netplay);
    other->netplay = NULL;

    machine *guest = add_with(&test, (files){0});
    finish_match(&test);
    assert_string_equal(kith_level_name(kith_current_level(guest->sim)), "cellar");
    close_match(&test);
}

static void go_down(void *user, kith_sim *sim)
{
    (void)user;
    if (kith_step_count(sim) == 20) kith_change_level(sim, "cellar.yaml", NULL);
}

TEST(a_desync_in_a_later_level_says_if_its_files_differ)
{
    match test;
    open_match(&test, 2);
    for (int i = 0; i < 2; i++) {
        machine *added = prepare_with(&test, (files){0});
        assert_int_equal(kith_add_system(added->sim, KITH_PHASE_UPDATE, go_down, NULL), KITH_OK);
        connect_peer(&test, added);
    }
    // The peers share a folder, so the file changes once the first has read it.
    int inside = -1;
    while (inside < 0) {
        test.peers[0].frozen = test.ticks % 2;
        test.peers[1].frozen = !test.peers[0].frozen;
        run_ticks(&test, 1);
        for (int i = 0; i < 2; i++)
            if (*kith_level_name(kith_current_level(test.peers[i].sim)) == 'c') inside = i;
    }
    write_files((files){.second_level = "{name: cellar, place: [{entity: Lid}]}"});
    test.peers[0].frozen = test.peers[1].frozen = false;
    run_until(&test, &test.peers[inside], KITH_NETPLAY_FINISHED);
    assert_error(kith_last_error(test.peers[inside].sim), KITH_ERROR_DESYNC,
                 "step 21, in a level whose files or classes differ");
    close_match(&test);
}

static const int32_t zero = 0;
static const kith_field tolls = {.name = "tolls", .type = &kith_type_i32, .initial = &zero};
static const kith_behavior counting = {.name = "Belfry", .fields = &tolls, .field_count = 1};
static const kith_class belfry = {.name = "Belfry", .own = &counting, .global = true};
static const kith_type toll = {.kind = KITH_KIND_RECORD, .name = "toll", .size = 1};

// The bell is due every 10 steps from step 15, and each firing by the second seat adds 1,000.
static void ring(void *user, kith_sim *sim)
{
    (void)user;
    if (kith_step_count(sim) == 4) kith_start_timer(sim, &(kith_event){.type = &toll}, 10, 10);
    int32_t count = *(const int32_t *)kith_read_global(sim, &belfry, 2) +
                    (kith_timer_steps_left(sim, KITH_NONE, &toll) == 1) +
                    1000 * (kith_action(sim, 1, "fire") != 0);
    kith_write_global(sim, &belfry, 2, &count);
}

TEST(timers_and_globals_are_rolled_back_and_reach_a_latecomer)
{
    match test;
    open_match(&test, 3);
    test.def.host.start_with = 2;
    test.def.link = (kith_link){.delay = 0.075, .loss = 0.1};
    test.def.steps = 300;
    for (int i = 0; i < 3; i++) {
        machine *added = prepare_peer(&test);
        assert_int_equal(kith_register_event(kith_sim_registry(added->sim), &toll, NULL), KITH_OK);
        assert_int_equal(kith_register_class(kith_sim_registry(added->sim), NULL, &belfry, NULL),
                         0);
        assert_int_equal(kith_add_system(added->sim, KITH_PHASE_UPDATE, ring, NULL), KITH_OK);
        if (i == 2) run_ticks(&test, 2 * RATE);
        connect_peer(&test, added);
    }
    finish_match(&test);
    int32_t count = *(const int32_t *)kith_read_global(test.peers[2].sim, &belfry, 2);
    assert_int_equal(count % 1000, 29);
    assert_true(count > 1000 && test.peers[0].deepest_rollback > 0);
    close_match(&test);
}

TEST(a_stick_is_rounded_and_four_that_never_rest_cost_under_6_kb_a_second)
{
    match test;
    open_match(&test, 4);
    test.def.link = (kith_link){.delay = 0.075, .loss = 0.1};
    for (int i = 0; i < 4; i++) add_peer(&test)->idle = true;
    test.peers[1].input.actions[WALK] = 0.3F;
    run_ticks(&test, RATE);
    double x = field_of_seat(test.peers, 1, "x");
    int64_t step = kith_step_count(test.peers[0].sim);
    run_ticks(&test, RATE);
    assert_near(field_of_seat(test.peers, 1, "x") - x,
                77.0 / 256 * (double)(kith_step_count(test.peers[0].sim) - step), 1e-4);

    uint64_t before = kith_netplay_info_of(test.peers[1].netplay).traffic.bytes_received;
    for (int tick = 0; tick < 2 * RATE; tick++) {
        for (int i = 0; i < 4; i++)
            test.peers[i].input.actions[WALK] = sinf(0.2F * (float)(tick + i));
        run_ticks(&test, 1);
    }
    assert_in_range(kith_netplay_info_of(test.peers[1].netplay).traffic.bytes_received - before, 1,
                    2 * 6000);
    close_match(&test);
}

static float random_value(uint64_t *seed, int style, float before)
{
    static const float exact[] = {0.1F, -0.0F, 1e30F, -3, 1.00390625F, 1e-40F};
    switch (style) {
    case 0: return (float)test_random_below(seed, 3) - 1;
    case 1: return (float)(test_random_below(seed, 513) - 256) / 256;
    case 2: return fminf(before + (float)test_random_below(seed, 3) / 256, 1);
    case 3: return exact[test_random_below(seed, KITH_COUNT_OF(exact))];
    default: return 0;
    }
}

TEST(any_input_crosses_the_wire_bit_for_bit)
{
    static kith_input_log log;
    for (uint64_t round = 1, seed = 1; round <= 200; round++) {
        int styles[KITH_MAX_ACTIONS];
        for (int i = 0; i < KITH_MAX_ACTIONS; i++)
            styles[i] = test_random_below(&seed, round % 2 ? 5 : 80);
        kith_resender resender = {.acknowledged = log.end, .missed = true};
        kith_seat_input entry = {0};
        for (int left = 1 + test_random_below(&seed, 300); left > 0; left--) {
            bool changes = test_random_below(&seed, 2);
            for (int i = 0; changes && i < KITH_MAX_ACTIONS; i++)
                entry.input.actions[i] = random_value(&seed, styles[i], entry.input.actions[i]);
            if (round % 3 == 0) entry.absent = test_random_below(&seed, 4) == 0;
            kith_log_input(&log, &entry);
        }
        while (resender.acknowledged < log.end) {
            kith_buffer out = {0};
            kith_put_run(&out, &log, &resender, 7);
            kith_reader in = kith_make_reader(out.data, out.size);
            for (kith_input_run run = kith_take_run(&in, 7); kith_next_input(&run);) {
                assert_int_equal(run.step, resender.acknowledged++);
                kith_seat_input sent = log.steps[run.step % KITH_LOG_LENGTH];
                for (int i = 0; i < KITH_MAX_ACTIONS; i++)
                    if (sent.input.actions[i] == 0) sent.input.actions[i] = 0;
                assert_memory_equal(&run.entry.input, &sent.input, sizeof sent.input);
                assert_int_equal(run.entry.absent, sent.absent);
            }
            assert_true(kith_reader_done(&in));
            kith_buffer_free(&out);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_peer_whose_definitions_meshes_or_models_differ_is_refused),
        cmocka_unit_test(so_is_one_whose_schema_has_another_default),
        cmocka_unit_test(a_match_starts_in_a_later_level_and_that_is_compared_too),
        cmocka_unit_test(a_desync_in_a_later_level_says_if_its_files_differ),
        cmocka_unit_test(timers_and_globals_are_rolled_back_and_reach_a_latecomer),
        cmocka_unit_test(a_stick_is_rounded_and_four_that_never_rest_cost_under_6_kb_a_second),
        cmocka_unit_test(any_input_crosses_the_wire_bit_for_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
