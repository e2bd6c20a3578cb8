// A client shows a node where it is on the server, whatever it hangs under.
#include "rig.h"

#include "support/gltf_text.h"

#include <kith/animation.h>
#include <kith/level.h>
#include <kith/save.h>

#include <math.h>

#define assert_done(sim, call) assert_ok(kith_last_error(sim), call)

static kith_entity spawn_at(const rig *test, kith_entity parent, const char *name, float x)
{
    kith_entity entity = kith_spawn(test->sim, name, kith_value_null());
    assert_done(test->sim, kith_set_parent(test->sim, entity, parent));
    put_at(test->sim, entity, x);
    return entity;
}

static void assert_shown_at(const rig *test, const guest *viewer, kith_entity entity, float x,
                            float z)
{
    assert_true(copy_of(test, viewer, entity));
    kith_vec3 shown = kith_world_position(viewer->replica, copy_of(test, viewer, entity));
    assert_near(shown.x, x, 0.01);
    assert_near(shown.z, z, 0.01);
}

// A quarter turn about y, which takes x to -z.
static void turn(const rig *test, kith_entity entity)
{
    kith_quat quarter = {0, 0.70710678F, 0, 0.70710678F};
    assert_done(test->sim,
                kith_set(test->sim, entity, "rotation", kith_value_quat(test->sim, quarter)));
}

TEST(the_child_of_a_parent_that_is_not_replicated_is_sent_its_place_in_the_world)
{
    rig test;
    prepare_rig(&test);
    start_rig(&test);
    guest *viewer = add_guest(&test, NULL);
    kith_entity raft = spawn_at(&test, KITH_NONE, "Raft", 500);
    kith_entity spinner = spawn_at(&test, raft, "Spinner", -480);
    kith_entity hand = spawn_at(&test, spinner, "Glider", 1);
    kith_entity drifter = spawn_at(&test, raft, "Drifter", -470);
    run_ticks(&test, 10);
    assert_shown_at(&test, viewer, spinner, 20, 0);
    assert_shown_at(&test, viewer, hand, 21, 0);
    assert_shown_at(&test, viewer, drifter, 30, 0);

    put_at(test.sim, raft, 10);
    put_at(test.sim, spinner, 2);
    turn(&test, raft);
    run_ticks(&test, 10);
    assert_shown_at(&test, viewer, hand, 10, -3);
    assert_false(copy_of(&test, viewer, drifter));
    assert_done(test.sim, kith_set_parent_in_place(test.sim, spinner, KITH_NONE));
    for (int i = 0; i < 10; i++) {
        run_ticks(&test, 1);
        assert_shown_at(&test, viewer, hand, 10, -3);
    }
    assert_int_equal(field_problems.warnings + field_problems.errors, 0);
    close_rig(&test);
}

static kith_entity hidden;
static kith_player blind;

static bool sees(void *user, const kith_player_info *player, kith_entity entity)
{
    (void)user;
    return player->player != blind || entity != hidden;
}

TEST(a_parent_can_be_hidden_from_one_player_and_shown_again_with_no_jump)
{
    rig test;
    prepare_rig(&test);
    test.def.sees = sees;
    start_rig(&test);
    const guest *viewers[] = {add_guest(&test, NULL), add_guest(&test, NULL)};
    blind = test.joined.player;
    kith_entity cart = spawn_at(&test, KITH_NONE, "Glider", 5);
    kith_entity rider = spawn_at(&test, cart, "Glider", 1);
    for (int i = 0; i < 40; i++) {
        hidden = i / 10 % 2 ? cart : KITH_NONE;
        run_ticks(&test, 1);
        assert_int_equal(copy_of(&test, viewers[1], cart) == KITH_NONE, hidden != KITH_NONE);
        for (int j = 0; j < 2; j++) assert_shown_at(&test, viewers[j], rider, 6, 0);
    }
    close_rig(&test);
}

static void assert_warns(const char *parent, const char *child, bool turned, const char *part)
{
    rig test;
    prepare_rig(&test);
    start_rig(&test);
    add_guest(&test, NULL);
    kith_entity above = spawn_at(&test, KITH_NONE, parent, 20);
    if (turned) turn(&test, above);
    for (int i = 0; i < 2; i++) spawn_at(&test, above, child, 1);
    run_ticks(&test, 5);
    assert_int_equal(field_problems.warnings, 1);
    assert_contains(field_problems.text, part);
    close_rig(&test);
}

TEST(a_mark_that_is_missing_draws_one_warning)
{
    assert_warns("Glider", "Drifter", false, "its parentID is not marked");
    assert_warns("Buoy", "Glider", false, "that parent's position is not marked");
    assert_warns("Glider", "Glider", true, "that parent's rotation is not marked");
}

// The street's house is at x = 500, with a door at 1 and a gate at 2 from there.
static int write_levels(void **state)
{
    (void)state;
    write_gltf("street.gltf",
               "'scenes': [{'nodes': [0]}], 'nodes': ["
               "{'name': 'House', 'translation': [500, 0, 0], 'children': [1, 2]},"
               "{'name': 'Door', 'translation': [1, 0, 0], 'extras': {'entity': 'door'}},"
               "{'name': 'Gate', 'translation': [2, 0, 0], 'extras': {'entity': 'gate'}}]");
    write_temporary_text("street.yaml", "{name: street, scene: street.gltf, entities: "
                                        "{door: {entity: Glider}, gate: {entity: Gate}}}");
    write_gltf("arm.gltf",
               "'scenes': [{'nodes': [0]}], 'nodes': [{'name': 'Hand'}], 'animations': [{'name': "
               "'Reach', 'samplers': [{'input': <SCALAR 0 1>, 'output': <VEC3 0 0 0 0 0 3>}], "
               "'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}, "
               "{'name': 'Lift', 'samplers': [{'input': 0, 'output': <VEC3 0 0 0 0 3 0>}], "
               "'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}]");
    write_temporary_text("field.yaml",
                         "name: field\ndefinitions:\n"
                         "- {type: Knight, model: arm.gltf, behaviors: [Animator, Scaled, Glide],\n"
                         "   defaultState: {clip: Reach, speed: 0},\n"
                         "   children: [{entity: Sword, config: {socket: Hand}}]}\n"
                         "- {type: Sword, behaviors: [Socket, Glide]}\n");
    return 0;
}

static void enter(kith_sim *sim, const char *file, kith_entering_def entering)
{
    kith_level *level = kith_level_read(temporary_path(file).text, NULL, NULL, NULL);
    assert_done(sim, kith_enter_level(sim, level, &entering));
}

static void follow(void *user, const char *file)
{
    kith_entering_def entering = kith_default_entering_def();
    entering.restoring = true;
    enter(((guest *)user)->replica, file, entering);
}

static void lead(rig *test, const char *file)
{
    kith_entering_def entering = kith_default_entering_def();
    entering.carry = &test->joined.entity;
    entering.carry_count = 1;
    enter(test->sim, file, entering);
}

static guest *open_following(rig *test, bool follows)
{
    prepare_rig(test);
    start_rig(test);
    kith_client_def def = guest_def(test);
    def.on_level = follows ? follow : NULL;
    guest *viewer = add_guest(test, &def);
    lead(test, "field.yaml");
    run_ticks(test, 2 * RATE);
    return viewer;
}

static void check_street(rig *test, const guest *viewer)
{
    run_ticks(test, 2 * RATE);
    kith_entity gate = kith_first(test->sim, &(kith_query){.name = "Gate"});
    assert_shown_at(test, viewer, kith_first(test->sim, &(kith_query){.name = "Glider"}), 501, 0);
    assert_shown_at(test, viewer, gate, 502, 0);
    assert_int_equal(kith_entity_node(viewer->replica, copy_of(test, viewer, gate)),
                     kith_find_node(viewer->replica, "Gate"));
    assert_int_equal(field_problems.warnings + field_problems.errors, 0);
}

TEST(entities_that_adopt_nodes_arrive_in_place_after_a_change_of_level_or_a_load)
{
    rig test;
    guest *viewer = open_following(&test, true);
    put_at(test.sim, test.joined.entity, 495);
    lead(&test, "street.yaml");
    check_street(&test, viewer);
    assert_done(test.sim, kith_save_file(test.sim, temporary_path("street.sav").text));

    // The new gate comes before the old one has gone, and the client has no level to enter.
    lead(&test, "street.yaml");
    check_street(&test, viewer);

    lead(&test, "field.yaml");
    run_ticks(&test, 2 * RATE);
    assert_done(test.sim, kith_load_file(test.sim, temporary_path("street.sav").text));
    check_street(&test, viewer);
    close_rig(&test);
}

TEST(a_client_that_never_enters_the_level_stays_and_is_warned_of_the_node)
{
    rig test;
    guest *viewer = open_following(&test, false);
    put_at(test.sim, test.joined.entity, 495);
    lead(&test, "street.yaml");
    run_ticks(&test, 7 * RATE);
    assert_true(kith_client_info_of(viewer->client).joined);
    assert_int_equal(field_problems.errors, 0);
    assert_int_equal(field_problems.warnings, 1);
    assert_contains(field_problems.text, "has adopted a node of the server's level, /street.yaml");
    close_rig(&test);
}

TEST(a_prefabs_child_arrives_once_and_follows_the_bone_of_its_parents_clip)
{
    rig test;
    guest *viewer = open_following(&test, true);
    kith_entity knight = spawn_at(&test, KITH_NONE, "Knight", 4);
    kith_entity sword = kith_first(test.sim, &(kith_query){.name = "Sword"});
    assert_done(test.sim, kith_set(test.sim, knight, "time", kith_value_real(0.5)));
    run_ticks(&test, 10);
    assert_int_equal(kith_entity_count(viewer->replica), 3);
    assert_shown_at(&test, viewer, sword, 4, 1.5F);

    assert_done(test.sim, kith_set(test.sim, knight, "scale",
                                   kith_value_vec3(test.sim, (kith_vec3){2, 2, 2})));
    run_ticks(&test, 10);
    assert_shown_at(&test, viewer, sword, 4, 3);
    assert_done(test.sim, kith_set(test.sim, sword, "socket", kith_value_string("")));
    run_ticks(&test, 10);
    assert_shown_at(&test, viewer, sword, 4, 0);
    close_rig(&test);
}

enum { FRAMES_IN_TICK = 4 };

typedef struct screening {
    rig test;
    guest *viewer;
    kith_entity knight;
    int frame;
    bool paused; // the server goes on sending, but does not step
} screening;

static kith_AnimatorView animator_of(kith_sim *sim, kith_entity entity)
{
    kith_AnimatorView view;
    assert_true(kith_Animator_of(sim, entity, &view));
    return view;
}

static kith_AnimatorView next_frame(screening *show)
{
    rig *test = &show->test;
    test->now += 1.0 / (RATE * FRAMES_IN_TICK);
    if (++show->frame % FRAMES_IN_TICK == 0) {
        assert_done(test->sim, kith_server_receive(test->server, test->now));
        if (!show->paused) assert_done(test->sim, kith_step(test->sim));
        assert_done(test->sim, kith_server_send(test->server));
    }
    assert_int_equal(kith_client_update(show->viewer->client, test->now), KITH_OK);
    return animator_of(show->viewer->replica, copy_of(test, show->viewer, show->knight));
}

static void open_screening(screening *show, kith_link link)
{
    *show = (screening){.frame = 0};
    show->viewer = open_following(&show->test, true);
    show->knight = spawn_at(&show->test, KITH_NONE, "Knight", 4);
    assert_done(show->test.sim,
                kith_set(show->test.sim, show->knight, "speed", kith_value_real(1)));
    assert_int_equal(kith_client_set_link(show->viewer->client, link), KITH_OK);
    run_ticks(&show->test, 2 * RATE);
    for (int i = 0; i < 2 * RATE * FRAMES_IN_TICK; i++) next_frame(show);
}

// Where a clip is, whether it is playing or fading out; negative if it is neither.
static float time_in(kith_AnimatorView view, const char *clip)
{
    kith_FadingClipList fading = kith_Animator_fadingClips(view);
    if (strcmp(kith_Animator_clip(view), clip) == 0) return kith_Animator_time(view);
    return fading.count && strcmp(fading.items[0].clip, clip) == 0 ? fading.items[0].time : -1;
}

TEST(clips_loop_and_cross_fade_evenly_in_every_frame_on_a_bad_link)
{
    const char *const clips[] = {"Reach", "Lift"};
    const double frame = 1.0 / (RATE * FRAMES_IN_TICK);
    screening show;
    open_screening(&show, (kith_link){.delay = 0.05, .jitter = 0.01, .loss = 0.25, .seed = 3});
    float times[2] = {-1, -1}, left = 0;
    int fades = 0;
    for (int i = 0; i < 8 * 200; i++) {
        if (i % 200 == 100)
            kith_Animator_play(animator_of(show.test.sim, show.knight), clips[i / 200 % 2 == 0],
                               0.5F);
        // A new parent makes it enter again, under a new number.
        if (i == 450)
            assert_done(show.test.sim,
                        kith_set_parent(show.test.sim, show.knight,
                                        spawn_at(&show.test, KITH_NONE, "Glider", 0)));
        kith_AnimatorView view = next_frame(&show);
        for (int j = 0; j < 2; j++) {
            float time = time_in(view, clips[j]);
            if (time >= 0 && times[j] >= 0)
                assert_near(fmod(1.0 + time - times[j], 1), frame, frame / 4);
            times[j] = time;
        }
        kith_FadingClipList fading = kith_Animator_fadingClips(view);
        float now_left = fading.count ? fading.items[0].left : 0;
        if (left > 0) assert_near(now_left, fmax(left - frame, 0), frame / 4);
        fades += left == 0 && now_left > 0;
        left = now_left;
    }
    assert_int_equal(fades, 8);
    close_rig(&show.test);
}

// Runs for half a second, in which the clip must not go back, and must come to rest.
static void watch_it_stop(screening *show)
{
    float time = kith_Animator_time(next_frame(show));
    for (int i = 1; i < RATE * FRAMES_IN_TICK / 2; i++) {
        float later = kith_Animator_time(next_frame(show));
        assert_true(remainder((double)later - time, 1) > -1e-4);
        time = later;
    }
    assert_near(time, kith_Animator_time(animator_of(show->test.sim, show->knight)), 1e-6);
}

TEST(a_clip_stops_where_the_servers_does_and_does_not_overshoot)
{
    screening show;
    for (int cause = 0; cause < 4; cause++) {
        open_screening(&show, (kith_link){0});
        kith_sim *sim = show.test.sim;
        // It has played for four seconds, so this brings it to 0.8.
        for (int i = 0; i < RATE * FRAMES_IN_TICK * 4 / 5; i++) next_frame(&show);
        assert_near(kith_Animator_time(next_frame(&show)), 0.8 - 0.1, 0.02);
        if (cause == 0) assert_done(sim, kith_set(sim, show.knight, "speed", kith_value_real(0)));
        if (cause == 1)
            assert_done(sim, kith_set(sim, show.knight, "loop", kith_value_bool(false)));
        if (cause == 2)
            assert_done(sim, kith_set(sim, show.knight, "enabled", kith_value_bool(false)));
        show.paused = cause == 3;
        watch_it_stop(&show);
        close_rig(&show.test);
    }
}

static kith_entity any_spinner(const rig *test, uint64_t *seed)
{
    kith_entity all[64];
    int count = kith_find_all(test->sim, &(kith_query){.name = "Spinner"}, all, 64);
    return all[test_random_below(seed, count < 64 ? count : 64)];
}

// Changes the tree or what it is made of, and leaves every node where it is in the world.
static void rearrange(const rig *test, uint64_t *seed)
{
    kith_sim *sim = test->sim;
    kith_entity entity = any_spinner(test, seed), other = any_spinner(test, seed);
    test_path path = temporary_path("world.sav");
    int change = test_random_below(seed, 12);
    if (change < 4) {
        // A cycle is refused.
        (void)kith_set_parent_in_place(sim, entity, change ? other : KITH_NONE);
    } else if (change < 8) {
        bool burns = Burning_of(sim, entity, NULL);
        assert_done(sim, (burns ? kith_detach : kith_attach)(sim, entity, &Burning_behavior));
    } else if (change < 10) {
        kith_entity carrier = spawn_at(test, other, change == 8 ? "Spinner" : "Raft", 1);
        turn(test, carrier);
        (void)kith_set_parent_in_place(sim, entity, carrier);
    } else if (change == 10) {
        hidden = entity;
    } else {
        assert_done(sim, kith_save_file(sim, path.text));
        assert_done(sim, kith_load_file(sim, path.text));
    }
}

TEST(nothing_jumps_whichever_changes_come_in_one_tick)
{
    for (uint64_t round = 0; round < 6; round++) {
        rig test;
        prepare_rig(&test);
        test.def.sees = sees;
        start_rig(&test);
        guest *viewer = add_guest(&test, NULL);
        blind = test.joined.player;
        hidden = KITH_NONE;
        if (round % 2) kith_client_set_link(viewer->client, (kith_link){0.075, 0.05, 0.2, round});
        for (int i = 0; i < 5; i++)
            turn(&test, spawn_at(&test, KITH_NONE, "Spinner", 3.0F * (float)i));
        uint64_t seed = round;
        int seen = 0;
        for (int tick = 0; tick < 40; tick++) {
            for (int i = 0; i < 3; i++) rearrange(&test, &seed);
            run_ticks(&test, 1);
            const kith_query spinners = {.name = "Spinner"};
            for (kith_entity each = kith_first(test.sim, &spinners); each;
                 each = kith_next(test.sim, &spinners, each)) {
                if (!copy_of(&test, viewer, each)) continue;
                kith_vec3 place = kith_world_position(test.sim, each);
                assert_shown_at(&test, viewer, each, place.x, place.z);
                seen++;
            }
        }
        assert_true(seen > 100);
        close_rig(&test);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            the_child_of_a_parent_that_is_not_replicated_is_sent_its_place_in_the_world),
        cmocka_unit_test(a_parent_can_be_hidden_from_one_player_and_shown_again_with_no_jump),
        cmocka_unit_test(a_mark_that_is_missing_draws_one_warning),
        cmocka_unit_test(
            entities_that_adopt_nodes_arrive_in_place_after_a_change_of_level_or_a_load),
        cmocka_unit_test(a_client_that_never_enters_the_level_stays_and_is_warned_of_the_node),
        cmocka_unit_test(a_prefabs_child_arrives_once_and_follows_the_bone_of_its_parents_clip),
        cmocka_unit_test(clips_loop_and_cross_fade_evenly_in_every_frame_on_a_bad_link),
        cmocka_unit_test(a_clip_stops_where_the_servers_does_and_does_not_overshoot),
        cmocka_unit_test(nothing_jumps_whichever_changes_come_in_one_tick),
    };
    return cmocka_run_group_tests(tests, write_levels, NULL);
}
