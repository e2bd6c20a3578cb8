// The canvas as the CPU paints it, with expected pixels from arithmetic.
#include "app_rig.h"

static const kith_rgba black = 0x000000ff, red = 0xff0000ff, green = 0x00ff00ff, blue = 0x0000ffff;

static kith_app *begin_on_black(void)
{
    kith_app *app = open_app(KITH_RENDERER_RAYTRACE);
    assert_true(kith_app_begin_frame(app, 0));
    kith_fill_rect(kith_app_canvas(app), (kith_rect){0, 0, WIDTH, HEIGHT}, 0, black);
    return app;
}

static int count_red(kith_app *app)
{
    int count = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        count += pixel_at(app, i % WIDTH, i / WIDTH) >> 24 >= 128;
    return count;
}

TEST(shapes_cover_their_areas_within_the_clip)
{
    kith_app *app = begin_on_black();
    kith_canvas *canvas = kith_app_canvas(app);
    kith_fill_rect(canvas, (kith_rect){10, 10, 30, 20}, 0, red);
    kith_fill_circle(canvas, (kith_vec2){100, 50}, 20, red);
    kith_canvas_clip(canvas, (kith_rect){150, 100, 10, 10});
    kith_fill_rect(canvas, (kith_rect){0, 0, WIDTH, HEIGHT}, 0, red);
    assert_int_equal(kith_app_end_frame(app), KITH_OK);
    assert_near(count_red(app), 30 * 20 + KITH_PI * 20 * 20 + 10 * 10, 30);
    assert_int_equal(pixel_at(app, 11, 11), red);
    assert_int_equal(pixel_at(app, 149, 105), black);
    assert_int_equal(pixel_at(app, 150, 105), red);
    close_app(app);
}

TEST(sprites_keep_their_pixels_and_a_faded_fill_blends_once)
{
    kith_app *app = begin_on_black();
    kith_canvas *canvas = kith_app_canvas(app);
    kith_image image = kith_make_image(canvas, (kith_rgba[]){red, green, blue, black}, 2, 2, true);
    kith_draw_sprite(canvas, image, NULL, (kith_rect){0, 0, 20, 20}, 0xffffffff);
    kith_canvas_fade(canvas, 0.5F);
    kith_fill_rect(canvas, (kith_rect){100, 100, 20, 20}, 0, red);
    assert_int_equal(kith_app_end_frame(app), KITH_OK);
    assert_int_equal(pixel_at(app, 5, 5), red);
    assert_int_equal(pixel_at(app, 15, 5), green);
    assert_int_equal(pixel_at(app, 5, 15), blue);
    // The two triangles of the rectangle meet along this diagonal.
    for (int i = 2; i < 18; i++) assert_near(pixel_at(app, 100 + i, 100 + i) >> 24, 127.5, 1.5);
    close_app(app);
}

TEST(text_lies_within_its_measure)
{
    kith_app *app = begin_on_black();
    kith_text_style style = {40, red, .font = KITH_FONT_MONO};
    kith_draw_text(kith_app_canvas(app), "HéH", (kith_vec2){20, 30}, style);
    // DejaVu Sans Mono advances 1233 units, and its line is 1901 + 483 high.
    kith_vec2 size = kith_measure_text(kith_app_canvas(app), "HéH", style);
    assert_near(size.x, 3 * 40 * 1233.0 / 2384, 0.01);
    assert_int_equal(kith_app_end_frame(app), KITH_OK);
    assert_true(count_red(app) > 300);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (x < 20 || (float)x > 20 + size.x || y < 30 || y >= 70)
                assert_int_equal(pixel_at(app, x, y), black);
    close_app(app);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_cover_their_areas_within_the_clip),
        cmocka_unit_test(sprites_keep_their_pixels_and_a_faded_fill_blends_once),
        cmocka_unit_test(text_lies_within_its_measure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
