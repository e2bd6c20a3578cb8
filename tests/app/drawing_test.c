// Pixels that follow from geometry, in both render modules.
#include "app/app_rig.h"

#include "app/app.h"

#include <kith/arcade.h>
#include <kith/checkpoint.h>

#define FOR_BOTH(renderer)                                                                         \
    for (kith_renderer renderer = KITH_RENDERER_RASTER; (renderer) <= KITH_RENDERER_RAYTRACE;      \
         (renderer)++)

TEST(a_red_box_covers_the_place_that_it_projects_to)
{
    FOR_BOTH (renderer) {
        kith_app *app = open_app(renderer);
        spawn(kith_app_sim(app), "Red", "{position: [2, 1, -4.5]}");
        kith_camera camera = kith_default_camera();
        camera.vertical_fov = KITH_PI / 2;
        kith_app_set_camera(app, &camera);
        draw(app, 0);
        // Its front is 4 away, where a metre is 20 pixels: it spans x 150 to 170 and y 50 to 70.
        assert_true(is_red(pixel_at(app, 151, 68)) && is_red(pixel_at(app, 168, 51)));
        assert_false(is_red(pixel_at(app, 171, 60)) || is_red(pixel_at(app, 160, 48)));
        close_app(app);
    }
}

static void look_down(kith_app *app, kith_vec3 sun)
{
    look_flat(app);
    kith_camera camera = kith_app_camera(app);
    camera.position = (kith_vec3){0, 10, 0};
    camera.rotation = kith_quat_from_axis_angle((kith_vec3){1, 0, 0}, -KITH_PI / 2);
    kith_app_set_camera(app, &camera);
    kith_atmosphere air = kith_default_atmosphere();
    air.sun_direction = sun;
    air.sun_color = (kith_color){1, 1, 1};
    air.ambient = 0;
    kith_app_set_atmosphere(app, &air);
}

TEST(a_shadow_falls_where_the_sun_puts_it_and_light_is_written_as_srgb)
{
    FOR_BOTH (renderer) {
        kith_app *app = open_app(renderer);
        spawn(kith_app_sim(app), "Floor", "{}");
        spawn(kith_app_sim(app), "Red", "{position: [0, 4, 0]}");
        look_down(app, (kith_vec3){1, -1, 0});
        draw(app, 0);
        assert_int_equal(pixel_at(app, 120 + 40, 80), 0x000000ff);
        // Half the light, at 45 degrees, is 0.354, which sRGB writes as 160. A little shine is
        // added.
        assert_in_range(pixel_at(app, 120 - 40, 80) >> 24, 160, 168);
        assert_in_range(pixel_at(app, 120 + 40, 95) >> 24, 160, 168);
        close_app(app);
    }
}

// In sRGB, 0.5 is 187.5 of 255 and 0.2 is 123.6.
TEST(a_colour_converts_to_srgb)
{
    assert_int_equal(kith_color_to_rgba((kith_color){0.5F, 0.2F, 0}), 0xbc7c00ff);
}

TEST(a_mirrored_mesh_is_not_inside_out)
{
    FOR_BOTH (renderer) {
        kith_app *app = open_app(renderer);
        look_down(app, (kith_vec3){0, -1, 0});
        // A ground has one side, which would vanish or go dark.
        const kith_mesh *ground = kith_app_mesh(
            app, &(kith_mesh_def){.source = "ground",
                                  .standard = &(kith_standard_material){.color = {0.5F, 0, 0}}});
        assert_true(kith_app_begin_frame(app, 0));
        for (int side = -1; side <= 1; side += 2) {
            kith_mat4 world = kith_mat4_from_transform((kith_transform){
                {3.0F * (float)side, 0, 0}, {0, 0, 0, 1}, {2.0F * (float)side, 2, 2}});
            kith_app_draw_mesh(app, ground, &world, NULL);
        }
        assert_int_equal(kith_app_end_frame(app), KITH_OK);
        assert_true(is_red(pixel_at(app, 90, 80)));
        assert_near(pixel_at(app, 90, 80) >> 24, pixel_at(app, 149, 80) >> 24, 2);
        close_app(app);
    }
}

TEST(raster_and_ray_traced_silhouettes_agree)
{
    static bool red[2][WIDTH * HEIGHT];
    FOR_BOTH (renderer) {
        kith_app *app = open_app(renderer);
        spawn(kith_app_sim(app), "Ring", "{rotation: [0.5, 0.1, 0.2, 0.8]}");
        spawn(kith_app_sim(app), "Red", "{position: [1.5, 0, 0], rotation: [0.1, 0.5, 0.2, 0.8]}");
        draw(app, 0);
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            red[renderer == KITH_RENDERER_RASTER][i] =
                pixel_at(app, i % WIDTH, i / WIDTH) >> 24 >
                (pixel_at(app, i % WIDTH, i / WIDTH) >> 8 & 0xff);
        close_app(app);
    }
    int both = 0;
    int either = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        both += red[0][i] && red[1][i];
        either += red[0][i] || red[1][i];
    }
    assert_true(both > 2000 && both > either * 0.99);
}

static int red_centre(kith_app *app)
{
    int sum = 0;
    int count = 0;
    for (int x = 0; x < WIDTH; x++) {
        sum += is_red(pixel_at(app, x, 80)) ? x : 0;
        count += is_red(pixel_at(app, x, 80));
    }
    return count ? (sum + count / 2) / count : -1;
}

TEST(moves_are_interpolated_but_a_spawn_and_a_teleport_do_not_streak)
{
    kith_app *app = open_app(KITH_RENDERER_RASTER);
    kith_sim *sim = kith_app_sim(app);
    look_flat(app);
    kith_entity box = spawn(sim, "Red", "{position: [-8, 0, 0], velocity: [60, 0, 0]}");
    draw(app, 0.5 / 60);
    assert_int_equal(red_centre(app), 120 - 80);
    draw(app, 1.0 / 60);
    assert_int_equal(red_centre(app), 120 - 75);
    set(sim, box, "velocity", "[600, 0, 0]");
    draw(app, 1.0 / 60);
    assert_int_equal(red_centre(app), 120 + 30);
    kith_despawn(sim, box);
    draw(app, 0);
    assert_int_equal(red_centre(app), -1);
    close_app(app);
}

static kith_status correct_once(void *user, kith_app *app)
{
    kith_sim *sim = kith_app_sim(app);
    if (kith_step_count(sim) == 2) {
        assert_int_equal(kith_checkpoint_take(user), KITH_OK);
        assert_int_equal(kith_rollback(user), KITH_OK);
        set(sim, kith_first(sim, NULL), "position", "[0.2, 1, 0]");
    }
    return kith_step(sim);
}

// Of a correction, in the middle of a step.
static double part_shown(int step)
{
    return 1 - (exp(-(step - 1) / 6.0) + exp(-step / 6.0)) / 2;
}

TEST(a_correction_glides_while_the_motion_goes_on)
{
    kith_app_def def = kith_default_app_def();
    def.sim = open_stage();
    def.offscreen = true;
    def.renderer = KITH_RENDERER_NONE;
    def.correction_seconds = 0.1F;
    def.advance = correct_once;
    def.user = kith_checkpoint_create(def.sim);
    kith_entity box = spawn(def.sim, "Red", "{velocity: [6, 0, 0]}");
    kith_app *app = kith_app_create(&def, NULL);
    kith_app_begin_frame(app, 2.5 / 60);
    for (int step = 1; step <= 6; step++) {
        kith_app_begin_frame(app, 1.0 / 60);
        kith_vec3 drawn = kith_app_drawn_position(app, box);
        assert_near(drawn.x, 0.15 + 0.1 * step, 1e-4);
        assert_near(drawn.y, part_shown(step), 1e-4);
    }
    close_app(app);
}

// Every step is a correction, but only the third finds the first entity's `field` wrong.
typedef struct revision {
    kith_checkpoint *checkpoint;
    const char *field, *value;
} revision;

static kith_status correct_always(void *user, kith_app *app)
{
    const revision *change = user;
    kith_sim *sim = kith_app_sim(app);
    assert_int_equal(kith_checkpoint_take(change->checkpoint), KITH_OK);
    assert_int_equal(kith_rollback(change->checkpoint), KITH_OK);
    if (kith_step_count(sim) == 2) set(sim, kith_first(sim, NULL), change->field, change->value);
    return kith_step(sim);
}

// Returns half way between the first step and the second.
static kith_app *open_corrected(kith_sim *sim, revision *change)
{
    kith_app_def def = kith_default_app_def();
    def.sim = sim;
    def.width = WIDTH;
    def.height = HEIGHT;
    def.offscreen = true;
    def.renderer = KITH_RENDERER_NONE;
    def.correction_seconds = 0.1F;
    def.advance = correct_always;
    def.user = change;
    change->checkpoint = kith_checkpoint_create(sim);
    kith_app *app = kith_app_create(&def, NULL);
    kith_app_begin_frame(app, 2.5 / 60);
    return app;
}

TEST(a_corrected_rotation_glides_and_later_corrections_do_not_disturb_it)
{
    kith_sim *sim = open_stage();
    kith_entity box = spawn(sim, "Red", "{}");
    revision change = {.field = "rotation", .value = "[0, 0, 0.70710678, 0.70710678]"};
    kith_app *app = open_corrected(sim, &change);
    for (int step = 1; step <= 6; step++) {
        kith_app_begin_frame(app, 1.0 / 60);
        kith_mat4 drawn =
            kith_drawable_matrix(&app->render_scene, kith_get_drawable(&app->render_scene, box));
        assert_near(atan2f(drawn.m[1], drawn.m[0]), KITH_PI / 2 * part_shown(step), 1e-4);
    }
    close_app(app);
}

TEST(a_corrected_2d_entity_glides_and_turns_the_short_way_but_a_long_move_does_not_streak)
{
    for (int far = 0; far < 2; far++) {
        kith_sim *sim = open_stage();
        assert_done(sim, kith_add_arcade(sim, (kith_vec2){WIDTH, HEIGHT}));
        kith_entity bar = kith_arcade_spawn(
            sim,
            parse(sim, "{transform: {center: [40, 80], size: [10, 10]}, style: {fill: '#f00'}}"),
            kith_value_null());
        revision change = {
            .field = "transform",
            .value = far ? "{center: [200, 80], size: {width: 10, height: 10}}"
                         : "{center: [90, 80], size: {width: 10, height: 10}, rotation_deg: 270}"};
        kith_app *app = open_corrected(sim, &change);
        for (int step = 1; step <= 6; step++) {
            kith_app_begin_frame(app, 1.0 / 60);
            kith_app_draw_arcade(app, kith_Layer_world, kith_Layer_debug);
            assert_int_equal(kith_app_end_frame(app), KITH_OK);
            assert_near(red_centre(app), far ? 200 : 40 + 50 * part_shown(step), 1);
            assert_near(kith_arcade_offset(app, bar).z, far ? 0 : 90 - 90 * part_shown(step), 1e-3);
        }
        close_app(app);
    }
}

TEST(ten_thousand_entities_take_a_few_calls_and_only_what_moves_is_uploaded)
{
    kith_app *app = open_app(KITH_RENDERER_RASTER);
    kith_sim *sim = kith_app_sim(app);
    look_flat(app);
    kith_entity last = KITH_NONE;
    for (int i = 0; i < 10000; i++)
        last = kith_spawn(sim, "Red", parse(sim, i < 300 ? "{}" : "{position: [900, 0, 0]}"));
    draw(app, 0);
    draw(app, 1.0 / 60);
    kith_draw_counters still = kith_app_counters(app);
    assert_true(still.draw_calls <= 3 && still.transforms_uploaded == 0);
    assert_true(still.instances == 300 && still.culled == 9700);
    set(sim, last, "position", "[1, 1, 1]");
    draw(app, 0);
    assert_int_equal(kith_app_counters(app).transforms_uploaded, 1);
    close_app(app);
}

TEST(a_run_has_the_same_hash_with_an_app_and_without)
{
    kith_sim *bare = open_stage();
    spawn(bare, "Red", "{velocity: [1, 2, 3]}");
    run_steps(bare, 12);
    uint64_t hash = kith_hash(bare);
    close_rig(bare);

    kith_app *app = open_app(KITH_RENDERER_RASTER);
    kith_app_select(app, spawn(kith_app_sim(app), "Red", "{velocity: [1, 2, 3]}"));
    kith_app_set_inspecting(app, true);
    for (int i = 0; i < 5; i++) draw(app, 2.5 / 60);
    assert_int_equal(kith_hash(kith_app_sim(app)), hash);
    close_app(app);
}

TEST(an_attached_mesh_takes_the_kind_of_the_first_render_module)
{
    for (kith_renderer renderer = KITH_RENDERER_RASTER; renderer <= KITH_RENDERER_UI; renderer++) {
        kith_app *app = open_app(renderer);
        bool flat = renderer == KITH_RENDERER_UI;
        look_flat(app);
        const kith_mesh *box = kith_app_mesh(
            app, &(kith_mesh_def){.source = "box",
                                  .params = parse(kith_app_sim(app), "{size: 4}"),
                                  .standard = &(kith_standard_material){.color = {1, 0, 0}}});
        kith_entity thing =
            spawn(kith_app_sim(app), "Thing", flat ? "{position: [120, 80, 0]}" : "{}");
        assert_int_equal(kith_app_attach_mesh(app, thing, box), renderer);
        draw(app, 0);
        assert_true(is_red(pixel_at(app, 120, 80)));
        assert_int_equal(is_red(pixel_at(app, 130, 80)), !flat);
        kith_app_attach_mesh(app, thing, NULL);
        draw(app, 0);
        assert_false(is_red(pixel_at(app, 120, 80)));
        close_app(app);
    }
}

TEST(animation_is_drawn_over_sprite_over_shape_in_a_viewport_that_scales)
{
    static const char *const entities[] = {
        "{transform: {center: [10, 10]}}",
        "{transform: {center: [30, 10]}, sprite: {texture: 1}}",
        "{transform: {center: [50, 10]}, sprite: {texture: 1}, anim: {frames: [1, 2], frame: 1}}",
        "{transform: {center: [70, 10]}, shape: {kind: circle}}",
        "{transform: {center: [90, 10]}, shape: {kind: triangle}}",
        "{transform: {center: [10, 50]}, sprite: {texture: lost.png}}",
    };
    kith_app *app = open_app(KITH_RENDERER_NONE);
    kith_sim *sim = kith_app_sim(app);
    assert_done(sim, kith_add_arcade(sim, (kith_vec2){120, 80}));
    kith_make_image(kith_app_canvas(app), &(kith_rgba){0x00ff00ff}, 1, 1, true);
    kith_make_image(kith_app_canvas(app), &(kith_rgba){0x0000ffff}, 1, 1, true);
    kith_value base = parse(sim, "{transform: {size: [16, 16]}, style: {fill: '#f00'}}");
    for (int i = 0; i < 6; i++) assert_true(kith_arcade_spawn(sim, base, parse(sim, entities[i])));
    for (int frame = 0; frame < 2; frame++) {
        assert_true(kith_app_begin_frame(app, 0));
        kith_app_draw_arcade(app, kith_Layer_world, kith_Layer_debug);
        assert_int_equal(kith_app_end_frame(app), KITH_OK);
    }
    assert_int_equal(pixel_at(app, 6, 6), 0xff0000ff);
    assert_int_equal(pixel_at(app, 60, 20), 0x00ff00ff);
    assert_int_equal(pixel_at(app, 100, 20), 0x0000ffff);
    assert_true(is_red(pixel_at(app, 140, 6)) && !is_red(pixel_at(app, 126, 6)));
    assert_true(is_red(pixel_at(app, 168, 34)) && !is_red(pixel_at(app, 168, 10)));
    assert_int_equal(pixel_at(app, 6, 86), 0xff00ffff);
    assert_int_equal(rig_of(sim)->problems.warnings, 1);
    close_app(app);
}

TEST(a_missing_font_or_a_damaged_texture_is_a_warning_and_a_fallback)
{
    kith_app *app = open_app(KITH_RENDERER_RASTER);
    kith_canvas *canvas = kith_app_canvas(app);
    look_flat(app);
    kith_mesh box = *kith_app_mesh(app, &(kith_mesh_def){.source = "box"});
    kith_mesh_part part = box.parts[0];
    const kith_texture texture = {.name = "rust", .bytes = "\x89PNG and no more", .size = 16};
    part.material = &(kith_material){.color = {1, 0, 0}, .alpha = 1, .color_texture = &texture};
    box.parts = &part;
    kith_mat4 world = kith_mat4_from_transform(kith_default_look().transform);

    assert_true(kith_app_begin_frame(app, 0));
    kith_app_draw_mesh(app, &box, &world, NULL);
    kith_draw_text(canvas, "HHH", (kith_vec2){0, 0},
                   (kith_text_style){30, 0xff0000ff, .font = kith_load_font(canvas, "lost.ttf")});
    assert_int_equal(kith_app_end_frame(app), KITH_OK);
    int ink = 0;
    for (int i = 0; i < 60 * 30; i++) ink += is_red(pixel_at(app, i % 60, i / 60));
    assert_true(ink > 100 && is_red(pixel_at(app, 120, 80)));
    assert_contains(rig_of(kith_app_sim(app))->problems.text, "lost.ttf");
    assert_contains(rig_of(kith_app_sim(app))->problems.text, "texture \"rust\"");
    close_app(app);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_red_box_covers_the_place_that_it_projects_to),
        cmocka_unit_test(a_shadow_falls_where_the_sun_puts_it_and_light_is_written_as_srgb),
        cmocka_unit_test(a_colour_converts_to_srgb),
        cmocka_unit_test(a_mirrored_mesh_is_not_inside_out),
        cmocka_unit_test(raster_and_ray_traced_silhouettes_agree),
        cmocka_unit_test(moves_are_interpolated_but_a_spawn_and_a_teleport_do_not_streak),
        cmocka_unit_test(a_correction_glides_while_the_motion_goes_on),
        cmocka_unit_test(a_corrected_rotation_glides_and_later_corrections_do_not_disturb_it),
        cmocka_unit_test(
            a_corrected_2d_entity_glides_and_turns_the_short_way_but_a_long_move_does_not_streak),
        cmocka_unit_test(ten_thousand_entities_take_a_few_calls_and_only_what_moves_is_uploaded),
        cmocka_unit_test(a_run_has_the_same_hash_with_an_app_and_without),
        cmocka_unit_test(an_attached_mesh_takes_the_kind_of_the_first_render_module),
        cmocka_unit_test(animation_is_drawn_over_sprite_over_shape_in_a_viewport_that_scales),
        cmocka_unit_test(a_missing_font_or_a_damaged_texture_is_a_warning_and_a_fallback),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
