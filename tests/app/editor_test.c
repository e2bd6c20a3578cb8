// The editor, driven by synthetic events at the smallest size that it must fit.
#include "app/app_rig.h"

#include "app/editor/editor.h"

#include <kith/arcade.h>
#include <kith/global.h>
#include <kith/profile.h>
#include <kith/snapshot.h>
#include <kith/timer.h>

#define STEP (1.0001 / 60)

static kith_app *app;
static kith_sim *sim;

typedef struct widget_search {
    const char *after, *name; // it is the first whose name begins so, after the one called `after`
    bool armed;
    kith_rect rect;
} widget_search;

static void observe(void *user, const char *name, kith_rect rect)
{
    widget_search *search = user;
    if (search->armed && search->rect.width == 0 &&
        strncmp(name, search->name, strlen(search->name)) == 0)
        search->rect = rect;
    search->armed |= !search->after || strcmp(name, search->after) == 0;
}

static kith_rect look_for(const char *after, const char *name)
{
    widget_search search = {after, name, !after, {0, 0, 0, 0}};
    draw(app, 0); // a menu finds its size in its first frame
    kith_ui_observe(app->inspector.editor->ui, observe, &search);
    draw(app, 0);
    kith_ui_observe(app->inspector.editor->ui, NULL, NULL);
    return search.rect;
}

static kith_vec2 find(const char *after, const char *name)
{
    kith_rect rect = look_for(after, name);
    if (rect.width == 0) fail_msg("nothing shows \"%s\"", name);
    kith_vec2 middle = {rect.x + rect.width / 2, rect.y + rect.height / 2};
    assert_true(middle.x > 0 && middle.x < 640 && middle.y > 0 && middle.y < 360);
    return middle;
}

static void mouse(Uint32 type, kith_vec2 at)
{
    SDL_PushEvent(
        &(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = (int)at.x, .y = (int)at.y}});
    SDL_PushEvent(&(SDL_Event){
        .button = {.type = type, .button = SDL_BUTTON_LEFT, .x = (int)at.x, .y = (int)at.y}});
}

static void drag(kith_vec2 from, kith_vec2 to)
{
    mouse(SDL_MOUSEBUTTONDOWN, from);
    for (int i = 1; i <= 4 && (from.x != to.x || from.y != to.y); i++) {
        draw(app, 0);
        SDL_PushEvent(
            &(SDL_Event){.motion = {.type = SDL_MOUSEMOTION,
                                    .x = (int)(from.x + (to.x - from.x) * (float)i / 4),
                                    .y = (int)(from.y + (to.y - from.y) * (float)i / 4)}});
        draw(app, 0);
    }
    mouse(SDL_MOUSEBUTTONUP, to);
    draw(app, 0);
}

static void click_after(const char *after, const char *name)
{
    kith_vec2 at = find(after, name);
    drag(at, at);
}

static void click(const char *name)
{
    click_after(NULL, name);
}

static void tap(SDL_Scancode code, SDL_Keycode symbol, Uint16 modifiers)
{
    SDL_PushEvent(
        &(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = {code, symbol, modifiers, 0}}});
    SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYUP, .keysym = {code, symbol, 0, 0}}});
    draw(app, 0);
}

static void type(const char *after, const char *name, const char *text)
{
    click_after(after, name);
    SDL_Event event = {.type = SDL_TEXTINPUT};
    snprintf(event.text.text, sizeof event.text.text, "%s", text);
    SDL_PushEvent(&event);
    tap(SDL_SCANCODE_RETURN, SDLK_RETURN, 0);
    draw(app, 0);
}

static void open_editor(kith_sim *stage)
{
    sim = stage;
    app = open_app_on(sim, KITH_RENDERER_RASTER, 640, 360);
    look_flat(app);
    tap(SDL_SCANCODE_F1, SDLK_F1, 0);
    assert_true(kith_app_inspecting(app));
}

static void close_editor(void)
{
    assert_int_equal(rig_of(sim)->problems.errors, 0);
    close_app(app);
}

static const char *id_of(kith_entity entity)
{
    static kith_id id;
    id = kith_entity_id(sim, entity);
    return id.text;
}

TEST(it_picks_searches_edits_pauses_steps_and_scrubs)
{
    open_editor(open_stage());
    kith_entity ring = spawn(sim, "Ring", "{position: [0, 90, 0]}");
    kith_entity box = spawn(sim, "Red", "{tags: [prize]}");
    draw(app, 0);
    drag((kith_vec2){320, 180}, (kith_vec2){320, 180});
    assert_int_equal(kith_app_selected(app), box);
    click_after("##search", id_of(ring));
    assert_int_equal(kith_app_selected(app), ring);
    type(NULL, "##search", "PRIZ");
    click_after("##search", "arena-");
    assert_int_equal(kith_app_selected(app), box);

    type("velocity", "##x", "60");
    draw(app, 8 * STEP);
    assert_at(sim, box, 8, 0, 0);
    click("Pause");
    draw(app, 1);
    click("Step");
    draw(app, 0);
    assert_int_equal(kith_step_count(sim), 9);
    click("Back");
    assert_at(sim, box, 8, 0, 0);
    drag(find(NULL, "##time"), (kith_vec2){0, 30});
    assert_at(sim, box, 0, 0, 0);
    drag(find(NULL, "##time"), (kith_vec2){300, 30});
    assert_at(sim, box, 9, 0, 0);
    close_editor();
}

typedef struct loot {
    int32_t count, mood;
} loot;

static kith_entity spawn_chest(void)
{
    static const char *const moods[] = {"calm", "angry"};
    static const kith_type mood = {KITH_KIND_ENUM, "Mood", 4, .choices = moods, .choice_count = 2};
    static const kith_field members[] = {{"count", &kith_type_i32, .offset = 0},
                                         {"mood", &mood, .offset = 4}};
    static const kith_type record = {KITH_KIND_RECORD, "Loot", sizeof(loot), .members = members,
                                     .member_count = 2};
    static const kith_type list = {KITH_KIND_LIST, .size = sizeof(kith_list), .element = &record};
    static const kith_value zero;
    static const kith_field fields[] = {{"label", &kith_type_str, .initial = &zero},
                                        {"guard", &kith_type_entity, .initial = &zero},
                                        {"notes", &kith_type_any, .initial = &zero},
                                        {"drops", &list, .initial = &zero}};
    static const kith_behavior holding = {.name = "Holding", .fields = fields, .field_count = 4};
    static const kith_behavior *const behaviors[] = {&holding};
    static const kith_class chest = {.name = "Chest", .behaviors = behaviors, .behavior_count = 1};
    return kith_spawn_class(sim, &chest, NULL, NULL);
}

TEST(each_type_has_its_control_and_each_edit_can_be_undone)
{
    open_editor(open_stage());
    kith_entity chest = spawn_chest(), ring = spawn(sim, "Ring", "{}");
    uint64_t before = kith_hash(sim);
    kith_app_select(app, chest);
    click_after("enabled", "##bool");
    type("label", "##text", "no ## %s");
    type("notes", "##yaml", "{a: [1, 2]}");
    drag(find("##search", id_of(ring)), find("guard", "##text"));
    click("drops");
    click("Add");
    click_after("drops", "0");
    kith_vec2 count = find("count", "##integer");
    drag(count, (kith_vec2){count.x + 40, count.y});
    click_after("mood", "##choice");
    click("angry");
    assert_false(kith_enabled(sim, chest));
    assert_true(holds(sim, chest, "label", "'no ## %s'") &&
                holds(sim, chest, "notes", "{a: [1, 2]}"));
    assert_true(holds(sim, chest, "guard", id_of(ring)));
    assert_true(holds(sim, chest, "drops", "[{count: 10, mood: angry}]")); // four pixels to one

    type("guard", "##text", "nobody");
    find(NULL, "Chest");
    assert_non_null(strstr(app->inspector.editor->message, "no entity has had the ID \"nobody\""));
    uint64_t after = kith_hash(sim);
    for (int i = 0; i < 7; i++) tap(SDL_SCANCODE_Z, SDLK_z, KMOD_LCTRL);
    assert_int_equal(kith_hash(sim), before);
    for (int i = 0; i < 7; i++) click("Redo");
    assert_int_equal(kith_hash(sim), after);
    click_after("guard", "Go");
    assert_int_equal(kith_app_selected(app), ring);
    close_editor();
}

TEST(it_spawns_duplicates_reparents_attaches_and_deletes_and_takes_it_all_back)
{
    open_editor(open_stage());
    kith_entity box = spawn(sim, "Red", "{position: [1, 0, 0]}");
    click("Spawn");
    click("Ring");
    kith_entity ring = kith_app_selected(app);
    assert_string_equal(kith_entity_name(sim, ring), "Ring");
    click("Attach");
    click("Named");
    assert_string_equal(kith_behavior_at(sim, ring, 0)->name, "Named");
    kith_vec2 row = find("##search", id_of(box));
    drag(row, find("##search", id_of(ring)));
    assert_int_equal(kith_parent(sim, box), ring);
    assert_at(sim, box, 1, 0, 0);
    click("Duplicate");
    assert_int_equal(kith_entity_count(sim), 4);
    uint64_t doubled = kith_hash(sim);
    tap(SDL_SCANCODE_DELETE, SDLK_DELETE, 0);
    assert_int_equal(kith_entity_count(sim), 2);
    click("Undo");
    assert_int_equal(kith_hash(sim), doubled);
    for (int i = 0; i < 4; i++) click("Undo");
    assert_int_equal(kith_entity_count(sim), 1);
    assert_true(holds(sim, kith_first(sim, NULL), "position", "{x: 1, y: 0, z: 0}"));
    for (int i = 0; i < 4; i++) click("Redo");
    assert_int_equal(kith_hash(sim), doubled);
    close_editor();
}

static kith_vec2 on_screen(kith_vec3 point)
{
    kith_camera camera = kith_app_camera(app);
    kith_vec2 pixel;
    assert_true(kith_world_to_screen(&camera, kith_app_size(app), point, &pixel));
    return pixel;
}

TEST(gizmos_move_and_turn_a_child_in_the_worlds_axes)
{
    open_editor(open_stage());
    kith_entity parent = spawn(sim, "Ring", "{rotation: [0, 0, 0.70710678, 0.70710678]}");
    kith_entity box = kith_spawn_child(sim, parent, "Red", kith_value_null());
    kith_app_select(app, box);
    draw(app, 0);
    kith_vec2 center = on_screen((kith_vec3){0, 0, 0});
    float pixels_per_metre = center.y - on_screen((kith_vec3){0, 1, 0}).y;
    drag((kith_vec2){center.x, center.y - 70}, (kith_vec2){center.x + 9, center.y - 110});
    assert_near(kith_world_position(sim, box).y, 40 / pixels_per_metre, 1e-3);
    assert_near(kith_world_position(sim, box).x, 0, 1e-3);
    click("Undo");
    assert_at(sim, box, 0, 0, 0);

    // Along the ring of radius 52 by 26 times root two, against the clock.
    drag((kith_vec2){center.x - 37, center.y + 37}, (kith_vec2){center.x - 11, center.y + 63});
    kith_mat4 world = kith_world_matrix(sim, box);
    assert_near(kith_mat4_direction(&world, (kith_vec3){1, 0, 0}).y, cos(26 * sqrt(2) / 52), 0.01);
    assert_true(kith_mat4_direction(&world, (kith_vec3){1, 0, 0}).x < 0);
    close_editor();
}

TEST(a_2d_entity_has_a_gizmo_in_its_plane)
{
    open_editor(open_stage());
    assert_done(sim, kith_add_arcade(sim, (kith_vec2){800, 720})); // two units to a pixel
    kith_ArcadeView view;
    kith_entity ship =
        kith_arcade_spawn(sim, parse(sim, "{transform: {center: [200, 200]}}"), kith_value_null());
    kith_app_select(app, ship);
    drag((kith_vec2){220 + 70, 100}, (kith_vec2){220 + 100, 105});
    drag((kith_vec2){250, 100 + 70}, (kith_vec2){255, 100 + 90});
    drag((kith_vec2){250 - 37, 120 - 37}, (kith_vec2){250 - 11, 120 - 63});
    assert_true(kith_Arcade_of(sim, ship, &view));
    assert_near(kith_Arcade_transform(view).center.x, 260, 0.01);
    assert_near(kith_Arcade_transform(view).center.y, 240, 0.01);
    assert_near(kith_Arcade_transform(view).rotation_deg, 26 * sqrt(2) / 52 * 180 / KITH_PI, 0.5);
    close_editor();
}

static void run(kith_command command, kith_operands operands)
{
    kith_editor_run(app->inspector.editor, command, operands);
    assert_string_equal(app->inspector.editor->message, "");
}

static void undo(void)
{
    tap(SDL_SCANCODE_Z, SDLK_z, KMOD_LCTRL);
}

TEST(undo_takes_back_its_edit_alone_and_play_goes_on)
{
    open_editor(open_stage());
    kith_entity runner = spawn(sim, "Red", "{velocity: [60, 0, 0]}");
    kith_entity cart = spawn(sim, "Ring", "{position: [0, 5, 0], velocity: [1, 2, 3]}");
    const kith_behavior *motion = kith_behavior_at(sim, runner, 0);
    run(KITH_COMMAND_DUPLICATE, (kith_operands){.entity = runner});
    run(KITH_COMMAND_REPARENT, (kith_operands){runner, .parent = cart});
    draw(app, 2 * STEP);
    undo();
    assert_int_equal(kith_parent(sim, runner), KITH_NONE);
    assert_at(sim, runner, 2, 0, 0);
    undo();
    assert_int_equal(kith_entity_count(sim), 2);
    draw(app, STEP);
    click("Redo");
    assert_at(sim, entity_of(sim, "arena-3"), 2, 0, 0);

    run(KITH_COMMAND_ATTACH, (kith_operands){cart, .behavior = motion});
    run(KITH_COMMAND_DETACH, (kith_operands){runner, .behavior = motion});
    draw(app, STEP);
    undo();
    undo();
    assert_null(kith_behavior_at(sim, cart, 0));
    assert_true(holds(sim, cart, "velocity", "[1, 2, 3]"));
    draw(app, STEP);
    assert_int_equal(kith_step_count(sim), 5);
    assert_at(sim, runner, 4, 0, 0);

    // The `destroy` hook of the copy's child would take the runner with it.
    kith_entity watcher = spawn(sim, "Watched", "{target: arena-1, parentID: arena-2}");
    run(KITH_COMMAND_DUPLICATE, (kith_operands){.entity = cart});
    undo();
    assert_true(kith_alive(sim, runner) && kith_alive(sim, watcher));

    // After a load, an ID may be another entity's.
    kith_value snapshot;
    assert_done(sim, kith_snapshot(sim, rig_of(sim)->arena, &snapshot));
    assert_done(sim, kith_restore(sim, &snapshot));
    undo();
    assert_int_equal(kith_entity_count(sim), 4);
    close_editor();
}

TEST(a_deleted_entity_comes_back_with_its_id_its_node_and_the_references_to_it)
{
    open_editor(open_stage());
    write_scene("door.gltf", "0", "{'name': 'Door', 'extras': {'entity': 'door'}}");
    test_path level = write_temporary_text(
        "door.yaml", "{name: arena, scene: door.gltf, entities: {door: {entity: Thing}}}");
    assert_done(sim, kith_enter_level(sim, kith_level_read(level.text, NULL, NULL, NULL), NULL));
    kith_spawn_with_id(sim, "Thing", "knob", parse(sim, "{parentID: arena-1}"));
    kith_entity loyal = spawn_chest(), fickle = spawn_chest();
    set(sim, loyal, "guard", "knob");
    set(sim, fickle, "guard", "arena-1");
    run(KITH_COMMAND_DELETE, (kith_operands){.entity = entity_of(sim, "arena-1")});
    draw(app, 3 * STEP);
    assert_true(holds(sim, loyal, "guard", "null"));
    set(sim, fickle, "guard", "arena-2");
    undo();
    assert_int_equal(kith_step_count(sim), 3);
    assert_int_equal(kith_entity_node(sim, entity_of(sim, "arena-1")), kith_find_node(sim, "Door"));
    assert_true(holds(sim, entity_of(sim, "knob"), "parentID", "arena-1"));
    assert_true(holds(sim, loyal, "guard", "knob"));
    assert_true(holds(sim, fickle, "guard", "arena-2"));

    click("Redo");
    kith_value snapshot;
    assert_done(sim, kith_snapshot(sim, rig_of(sim)->arena, &snapshot));
    assert_int_equal(kith_value_find(kith_value_find(&snapshot, "ids"), "retired")->count, 1);
    close_editor();
}

static const char *read_level(void)
{
    static char text[1024];
    kith_arena *arena = kith_arena_create(NULL);
    const char *read;
    assert_int_equal(kith_read_text_file(arena, temporary_path("edited.yaml").text, &read, NULL),
                     KITH_OK);
    snprintf(text, sizeof text, "%s", read);
    kith_arena_destroy(arena);
    return text;
}

static void enter_level(const char *text)
{
    test_path path = write_temporary_text("edited.yaml", text);
    assert_done(sim, kith_enter_level(sim, kith_level_read(path.text, NULL, NULL, NULL), NULL));
}

TEST(edits_are_written_to_the_level_unless_it_has_changed)
{
    open_editor(open_stage());
    enter_level("name: arena\r\nplace:\r\n  - entity: Red # mine\r\n    "
                "config: {position: [1.0,  2, 3]}\r\n");
    kith_app_select(app, kith_first(sim, NULL));
    type("position", "##y", "0.1");
    click("Write to level");
    type("velocity", "##z", "4");
    click("Write to level");
    assert_string_equal(read_level(),
                        "name: arena\r\nplace:\r\n  - entity: Red # mine\r\n    config: {position: "
                        "[1.0,  0.1, 3], velocity: [0, 0, 4]}\r\n");
    write_temporary_text("edited.yaml", "name: other\n");
    click("Write to level");
    find(NULL, "the file has changed");
    assert_string_equal(read_level(), "name: other\n");
    close_editor();
}

static void choose_view(const char *name)
{
    click("##view");
    click(name);
}

TEST(it_shows_timers_events_and_the_network_and_obeys_a_ban_on_edits)
{
    static const kith_type bell = {KITH_KIND_RECORD, "bell", .size = 1};
    open_editor(open_stage());
    kith_entity box = spawn(sim, "Red", "{}");
    assert_int_equal(kith_register_event(kith_sim_registry(sim), &bell, NULL), KITH_OK);
    assert_int_equal(kith_start_timer(sim, &(kith_event){&bell, .target = box}, 2, 30), KITH_OK);
    choose_view("Timers");
    find(NULL, "2, then every 30: bell to arena-1");
    choose_view("Events");
    draw(app, 2 * STEP);
    find(NULL, "1: bell to arena-1");

    choose_view("Profile");
    draw(app, STEP);
    assert_true(kith_profiling(sim));
    find("ms in a step: mean, worst", "");

    snprintf(app->inspector.network, sizeof app->inspector.network, "ping: 20 ms");
    app->forbids_edits = "not in netplay";
    choose_view("Network");
    find("ping: 20 ms", "not in netplay");
    app->inspector.notice = "A peer has left";
    find("ping: 20 ms", "not in netplay\nA peer has left");
    kith_app_select(app, box);
    click_after("enabled", "##bool");
    click("Delete");
    assert_true(kith_enabled(sim, box));
    close_editor();
}

TEST(a_global_is_edited_and_written_like_any_field)
{
    static const int32_t first = 1;
    static const kith_field round = {"round", &kith_type_i32, .initial = &first};
    static const kith_behavior fields = {.name = "Match", .fields = &round, .field_count = 1};
    static const kith_class match = {.name = "Match", .own = &fields, .global = true};
    open_editor(open_stage());
    assert_int_equal(kith_register_class(kith_sim_registry(sim), NULL, &match, NULL), KITH_OK);
    enter_level("name: arena\n");
    choose_view("Globals");
    type("round", "##integer", "3");
    assert_true(holds(sim, kith_global_at(sim, 0), "round", "3"));
    click("Write to level");
    find(NULL, "Wrote 1 field to edited.yaml.");
    assert_string_equal(read_level(), "name: arena\nglobals: {Match: {round: 3}}\n");
    close_editor();
}

TEST(a_change_of_parent_is_written_so_that_a_new_game_looks_the_same)
{
    open_editor(open_stage());
    enter_level(
        "name: arena\nplace:\n- {entity: Ring, displayName: cart, config: {position: [5, 0, 0]}}\n"
        "alone:\n- {entity: Red, config: {position: [1, 0, 0]}}\n");
    kith_vec2 row = find("##search", "arena-2");
    drag(row, find("##search", "arena-1"));
    kith_app_select(app, entity_of(sim, "arena-2"));
    type("position", "##y", "2");
    click("Write to level");
    assert_contains(read_level(),
                    "{entity: Red, config: {position: [-4, 2, 0], parentID: \"cart\"}}");
    kith_sim *fresh = open_stage();
    assert_done(fresh, enter_file(fresh, "edited.yaml", NULL));
    assert_at(fresh, entity_of(fresh, "arena-2"), 1, 2, 0);
    close_rig(fresh);

    for (int i = 0; i < 2; i++) click("Undo");
    click("Write to level");
    assert_contains(read_level(), "{entity: Red, config: {position: [1, 0, 0], parentID: null}}");
    close_editor();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_global_is_edited_and_written_like_any_field),
        cmocka_unit_test(it_picks_searches_edits_pauses_steps_and_scrubs),
        cmocka_unit_test(each_type_has_its_control_and_each_edit_can_be_undone),
        cmocka_unit_test(it_spawns_duplicates_reparents_attaches_and_deletes_and_takes_it_all_back),
        cmocka_unit_test(gizmos_move_and_turn_a_child_in_the_worlds_axes),
        cmocka_unit_test(a_2d_entity_has_a_gizmo_in_its_plane),
        cmocka_unit_test(undo_takes_back_its_edit_alone_and_play_goes_on),
        cmocka_unit_test(a_deleted_entity_comes_back_with_its_id_its_node_and_the_references_to_it),
        cmocka_unit_test(edits_are_written_to_the_level_unless_it_has_changed),
        cmocka_unit_test(it_shows_timers_events_and_the_network_and_obeys_a_ban_on_edits),
        cmocka_unit_test(a_change_of_parent_is_written_so_that_a_new_game_looks_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
