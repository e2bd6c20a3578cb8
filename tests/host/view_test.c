// What a reload does to the picture and to the history.
#include "host/host_rig.h"

#include "app/editor/editor.h"

#include <kith/mesh_source.h>

static void watch_drawn(const char *level, void (*body)(kith_host *host))
{
    watch_with(level, body, "--screenshot", temporary_path("last.png").text);
}

static kith_rgba draw_middle(kith_host *host)
{
    assert_int_equal(kith_wait_for_meshes(host->sim), KITH_OK);
    assert_true(kith_app_begin_frame(host->app, 0));
    kith_app_draw_arcade(host->app, 0, 4);
    assert_int_equal(kith_app_end_frame(host->app), KITH_OK);
    return kith_app_pixels(host->app)[32 * 64 + 32];
}

#define BALL(color)                                                                                \
    "{name: a, place: [{entity: Ball}], definitions: [{type: Ball, behaviors: [],"                 \
    " mesh: {source: sphere, material: {color: " color "}}}]}"

static void repaint(kith_host *host)
{
    kith_rgba before = draw_middle(host);
    assert_true(before >> 24 > 2 * (before >> 8 & 0xff));
    assert_true(edit(host, "level.yaml", BALL("[0, 0, 1]")));
    kith_rgba after = draw_middle(host);
    assert_true((after >> 8 & 0xff) > 2 * (after >> 24));
}

TEST(an_edited_mesh_is_drawn)
{
    watch_drawn(BALL("[1, 0, 0]"), repaint);
}

static void see_a_red_ball(kith_host *host)
{
    kith_rgba middle = draw_middle(host);
    assert_true(middle >> 24 > 2 * (middle >> 8 & 0xff));
}

TEST(a_mesh_is_drawn_beside_a_2d_scene)
{
    watch_drawn("{name: a, arcade: {}, place: [{entity: Ball}], definitions: [{type: Ball,"
                " behaviors: [], mesh: {source: sphere, material: {color: [1, 0, 0]}}}]}",
                see_a_red_ball);
}

static void write_sprite(int side, kith_rgba color)
{
    kith_picture picture = {0};
    assert_true(kith_picture_resize(NULL, &picture, side, side));
    for (int i = 0; i < side * side; i++) picture.pixels[i] = color;
    assert_int_equal(kith_picture_write(NULL, &picture, temporary_path("dot.png").text, NULL),
                     KITH_OK);
    kith_picture_free(NULL, &picture);
}

#define FLAT(more)                                                                                 \
    "{name: a, arcade: {entities: [" more "{sprite: {texture: dot.png},"                           \
    " transform: {center: [400, 300], size: {width: 200, height: 200}}}]}}"

static void redraw(kith_host *host)
{
    assert_int_equal(draw_middle(host), 0xff0000ff);
    write_sprite(8, 0x00ff00ff);
    assert_true(settle(host));
    assert_int_equal(draw_middle(host), 0x00ff00ff);
    copy_in(temporary_path("dot.png").text, "dot.png", 0.6);
    assert_false(settle(host));
    assert_contains(kith_last_printed_error(), "dot.png: error: ");
    assert_int_equal(draw_middle(host), 0x00ff00ff);

    write_sprite(8, 0x00ff00ff);
    assert_true(edit(host, "level.yaml",
                     FLAT("{z_index: 1, style: {fill: '#0000ff'},"
                          " transform: {center: [400, 300], size: {width: 99, height: 99}}},")));
    assert_int_equal(draw_middle(host), 0x0000ffff);
    assert_true(edit(host, "level.yaml", FLAT("")));
    assert_int_equal(draw_middle(host), 0x00ff00ff);
    assert_field(host, "a-1", "enabled", "true");
}

TEST(an_edited_image_and_an_edited_2d_scene_are_drawn)
{
    write_sprite(2, 0xff0000ff);
    watch_drawn(FLAT(""), redraw);
}

#define CLOCK(pace, actions)                                                                       \
    "{name: a, place: [{entity: Clock}], definitions: [{type: Clock, behaviors: [Counter],"        \
    " defaultState: {pace: " #pace "}, actions: [" actions "{name: go, type: digital}]}]}"

static void scrub(kith_host *host)
{
    for (int i = 0; i < 10; i++) {
        kith_set_action(host->sim, 0, "go", i == 6);
        assert_int_equal(kith_app_step(host->app), KITH_OK);
    }
    assert_true(edit(host, "level.yaml", CLOCK(5, "{name: first, type: digital},")));
    assert_field(host, "a-1", "count", "10");
    assert_true(kith_history_go(host->app, 4));
    assert_field(host, "a-1", "count", "20");
    for (int i = 4; i < 10; i++) {
        assert_int_equal(kith_app_step(host->app), KITH_OK);
        assert_near(kith_action(host->sim, 0, "go"), i == 6, 0);
    }
    assert_field(host, "a-1", "count", "50");
}

TEST(after_a_reload_the_same_input_plays_out_under_the_new_rules)
{
    watch_drawn(CLOCK(1, ""), scrub);
}

#define PACES(first, second)                                                                       \
    "{name: a, definitions: [{type: Clock, behaviors: [Counter]}],"                                \
    " place: [{entity: Clock, config: {pace: " #first ", count: " #second "}}]}"

static void show_editor(kith_host *host)
{
    assert_true(kith_app_begin_frame(host->app, 0));
    assert_int_equal(kith_app_end_frame(host->app), KITH_OK);
}

static void edit_and_write(kith_host *host, const char *field, int value)
{
    kith_editor *editor = host->app->inspector.editor;
    kith_entity clock = kith_app_selected(host->app);
    kith_editor_set(editor, clock, field, kith_value_integer(value));
    editor->edits.dragging = false;
    kith_editor_write_back(editor, clock);
    assert_contains(editor->message, "Wrote 1 field to");
    assert_true(settle(host));
    show_editor(host);
}

static void count_event(void *user, const kith_event *event)
{
    (void)event;
    ++*(int *)user;
}

static const kith_type bell = {KITH_KIND_RECORD, "bell", .size = 1};
static int bells_heard;
static kith_status (*set_up_library)(kith_sim *sim, kith_report *report);

static kith_status set_up_bell(kith_sim *sim, kith_report *report)
{
    assert_int_equal(kith_register_event(kith_sim_registry(sim), &bell, report), KITH_OK);
    assert_true(kith_subscribe(sim, &bell, count_event, &bells_heard));
    return set_up_library(sim, report);
}

static void reload_under_editor(kith_host *host)
{
    enum { EVENTS_VIEW = 3 };
    kith_app_set_inspecting(host->app, true);
    kith_editor *editor = host->app->inspector.editor;
    assert_non_null(editor);
    assert_int_equal(kith_app_resize(host->app, 640, 360), KITH_OK);
    editor->view = EVENTS_VIEW;
    kith_app_select(host->app, kith_find(host->sim, "a-1"));
    show_editor(host);
    edit_and_write(host, "pace", 2);

    // What was written before the file was last read is not written again over it.
    assert_true(edit(host, "level.yaml", PACES(3, 0)));
    show_editor(host);
    assert_int_equal(kith_app_selected(host->app), kith_find(host->sim, "a-1"));
    edit_and_write(host, "count", 4);
    char *text = read_whole_file(temporary_path("level.yaml").text, NULL);
    assert_string_equal(text, PACES(3, 4));
    free(text);
    kith_editor_undo(editor);
    assert_field(host, "a-1", "count", "0");

    // The log hears the new simulation, and lets go of no subscription that the game has made
    // there.
    set_up_library = host->game.set_up;
    host->game.set_up = set_up_bell;
    assert_true(edit(host, "level.yaml", PACES(5, 4)));
    show_editor(host);
    assert_int_equal(kith_emit(host->sim, &(kith_event){.type = &bell}), KITH_OK);
    assert_int_equal(kith_app_step(host->app), KITH_OK);
    assert_int_equal(bells_heard, 1);
    assert_int_equal(editor->log.count, 1);
}

TEST(the_editor_keeps_its_selection_its_undo_and_its_log_across_a_reload)
{
    watch_drawn(PACES(1, 0), reload_under_editor);
}

static void enter_3d(void *user, kith_host *host)
{
    (void)user;
    assert_int_equal(kith_change_level(host->sim, "ball.yaml", NULL), KITH_OK);
}

static void expect_red(void *user, kith_host *host)
{
    (void)user;
    kith_rgba middle = kith_app_pixels(host->app)[32 * 64 + 32];
    assert_true(middle >> 24 > 2 * (middle >> 8 & 0xff));
}

TEST(a_3d_level_is_drawn_after_a_2d_one)
{
    write_temporary_text("ball.yaml", BALL("[1, 0, 0]"));
    test_path level = write_temporary_text("map.yaml", "{name: map, arcade: {}}");
    test_path picture = temporary_path("last.png");
    kith_host_def def = kith_default_host_def();
    def.begin = enter_3d;
    def.end = expect_red;
    char *argv[] = {"game", level.text, "--headless", "--size=64x64", "--screenshot", picture.text};
    assert_int_equal(kith_main(KITH_COUNT_OF(argv), argv, &def), 0);
}

// Counts `touchingScenery`, and then the field that follows it.
static void count_widget(void *user, const char *name, kith_rect rect)
{
    (void)rect;
    int *counts = user;
    counts[0] += strcmp(name, "touchingScenery") == 0;
    counts[1] += strncmp(name, "exactPose", strlen("exactPose")) == 0;
}

static void inspect_body(kith_host *host)
{
    int counts[2] = {0};
    kith_app_set_inspecting(host->app, true);
    kith_app_select(host->app, kith_find(host->sim, "a-1"));
    draw_middle(host);
    kith_ui_observe(host->app->inspector.editor->ui, count_widget, counts);
    draw_middle(host);
    kith_ui_observe(host->app->inspector.editor->ui, NULL, NULL);
    assert_true(counts[0] > 0);
    assert_int_equal(counts[1], 0);
}

TEST(the_editor_leaves_out_the_solvers_state)
{
    test_path level =
        write_temporary_text("body.yaml", "{name: a, physics: true, place: [{entity: Box}],"
                                          " definitions: [{type: Box, behaviors: [Body]}]}");
    kith_host_def def = kith_default_host_def();
    def.begin = run_body;
    rig_body = inspect_body;
    test_path picture = temporary_path("last.png");
    char *argv[] = {"game",         level.text,  "--headless", "--size=640x1000",
                    "--screenshot", picture.text};
    assert_int_equal(kith_main(KITH_COUNT_OF(argv), argv, &def), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edited_mesh_is_drawn),
        cmocka_unit_test(a_3d_level_is_drawn_after_a_2d_one),
        cmocka_unit_test(a_mesh_is_drawn_beside_a_2d_scene),
        cmocka_unit_test(the_editor_leaves_out_the_solvers_state),
        cmocka_unit_test(an_edited_image_and_an_edited_2d_scene_are_drawn),
        cmocka_unit_test(after_a_reload_the_same_input_plays_out_under_the_new_rules),
        cmocka_unit_test(the_editor_keeps_its_selection_its_undo_and_its_log_across_a_reload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
