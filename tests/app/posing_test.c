// Both renderers, their shadows and picking see a model as it is posed.
#include "app/app_rig.h"
#include "support/gltf_text.h"

#include "app/app.h"

#include <kith/animation.h>
#include <kith/picking.h>

#define FOR_BOTH(renderer)                                                                         \
    for (kith_renderer renderer = KITH_RENDERER_RASTER; (renderer) <= KITH_RENDERER_RAYTRACE;      \
         (renderer)++)

// A red flag from (0, 0) to (1, 1), whose own node is far away, as a skin ignores that. In a second
// `fly` moves its right edge 6 m right, half by each of two sets of joints, morphs its top 3 m up,
// and moves a rigid pennant from (0, -2) to (-6, -2).
static const char flag[] =
    "'materials': [{'extensions': {'KHR_materials_unlit': {}}, 'pbrMetallicRoughness':"
    " {'baseColorFactor': [1, 0, 0, 1]}}],"
    "'meshes': [{'primitives': [{'mode': 5, 'material': 0, 'attributes': {"
    " 'POSITION': <VEC3 0 0 0  1 0 0  0 1 0  1 1 0>,"
    " 'JOINTS_0': <VEC4 0 0 0 0  1 0 0 0  0 0 0 0  1 0 0 0>,"
    " 'WEIGHTS_0': <VEC4 1 0 0 0  0.5 0 0 0  1 0 0 0  0.5 0 0 0>,"
    " 'JOINTS_1': <VEC4 0 0 0 0  0 0 0 1  0 0 0 0  0 0 0 1>,"
    " 'WEIGHTS_1': <VEC4 0 0 0 0  0 0 0 0.5  0 0 0 0  0 0 0 0.5>},"
    " 'targets': [{'POSITION': <VEC3 0 0 0  0 0 0  0 3 0  0 3 0>}]}]},"
    " {'primitives': [{'mode': 5, 'material': 0, 'attributes': {"
    " 'POSITION': <VEC3 0 0 0  1 0 0  0 1 0  1 1 0>}}]}],"
    "'skins': [{'joints': [1, 2]}],"
    "'nodes': [{'name': 'Flag', 'children': [1, 3, 4], 'extras': {'entity': 'flag'}},"
    " {'name': 'Pole', 'children': [2]}, {'name': 'Tip'},"
    " {'name': 'Cloth', 'mesh': 0, 'skin': 0, 'translation': [50, 0, 0]},"
    " {'name': 'Pennant', 'mesh': 1, 'translation': [0, -2, 0]}],"
    "'animations': [{'name': 'fly', 'channels': ["
    " {'sampler': 0, 'target': {'node': 2, 'path': 'translation'}},"
    " {'sampler': 1, 'target': {'node': 3, 'path': 'weights'}},"
    " {'sampler': 2, 'target': {'node': 4, 'path': 'translation'}}], 'samplers': ["
    " {'input': <SCALAR 0 1>, 'output': <VEC3 0 0 0  6 0 0>},"
    " {'input': <SCALAR 0 1>, 'output': <SCALAR 0 1>},"
    " {'input': <SCALAR 0 1>, 'output': <VEC3 0 -2 0  -6 -2 0>}]}]";

static const char torch[] =
    "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'point', 'intensity': 4000}]}},"
    "'meshes': [{'primitives': [{'mode': 5, 'attributes': {"
    " 'POSITION': <VEC3 0 0 0  1 0 0  0 1 0  1 1 0>}}]}],"
    "'nodes': [{'translation': [0, 0, 2], 'extensions': {'KHR_lights_punctual': {'light': 0}}},"
    " {'mesh': 0, 'extras': {'collider': 'box', 'colliderOnly': true}}]";

#define DEFINITIONS                                                                                \
    "definitions:\n"                                                                               \
    "  - {type: Flag, behaviors: [Animator], model: flag.gltf, defaultState: {clip: fly}}\n"       \
    "  - {type: Banner, behaviors: [Animator], defaultState: {clip: fly}}\n"                       \
    "  - {type: Torch, behaviors: [], model: torch.gltf}\n"                                        \
    "  - {type: Wall, behaviors: [], mesh: {source: plane, params: {size: 30}}}\n"

// The flag is a class's model, or else part of the level, and adopted. The sun is 45 degrees to the
// right.
static kith_app *open_flag(kith_renderer renderer, bool adopted, kith_entity *entity)
{
    kith_app *app = open_app(renderer);
    kith_sim *sim = kith_app_sim(app);
    write_gltf("flag.gltf", flag);
    write_gltf("torch.gltf", torch);
    write_temporary_text("yard.yaml", adopted ? "name: yard\nscene: flag.gltf\n" DEFINITIONS
                                                "entities: {flag: {entity: Banner}}\n"
                                              : "name: yard\n" DEFINITIONS
                                                "place: [{entity: Flag}]\n");
    assert_done(sim, enter_file(sim, "yard.yaml", NULL));
    *entity = entity_of(sim, "arena-1");
    look_flat(app);
    kith_app_set_atmosphere(app, &(kith_atmosphere){.sun_direction = {-1, 0, -1},
                                                    .sun_color = {1, 1, 1},
                                                    .exposure = 1,
                                                    .shadow_distance = 60});
    return app;
}

static kith_rgba colour_at(kith_app *app, float x, float y)
{
    return pixel_at(app, WIDTH / 2 + (int)(10 * x), HEIGHT / 2 - (int)(10 * y));
}

// Checks that the picture and picking both have, or both lack, the entity at a point.
static void assert_covered(kith_app *app, kith_entity entity, float x, float y, bool covered)
{
    kith_hit hit = {0};
    kith_pick(kith_app_sim(app), (kith_ray){{x, y, 5}, {0, 0, -1}, 5.5F}, NULL, &hit);
    assert_int_equal(hit.entity, covered ? entity : KITH_NONE);
    assert_int_equal(is_red(colour_at(app, x, y)), covered);
}

TEST(a_posed_shape_is_drawn_shadowed_and_picked_where_its_clip_puts_it)
{
    FOR_BOTH (renderer) {
        for (int adopted = 0; adopted < 2; adopted++) {
            kith_entity entity;
            kith_app *app = open_flag(renderer, adopted, &entity);
            spawn(kith_app_sim(app), "Wall", "{position: [0, 0, -6]}");
            draw(app, 0);
            assert_covered(app, entity, 0.5F, 0.5F, true);
            assert_covered(app, entity, 3.7F, 2.2F, false);

            set(kith_app_sim(app), entity, "time", "0.5");
            draw(app, 0);
            assert_covered(app, entity, 3.7F, 2.2F, true);
            assert_covered(app, entity, 4.3F, 2.2F, false);
            assert_covered(app, entity, 3.7F, 2.8F, false);
            assert_covered(app, entity, -2.5F, -1.5F, true);
            assert_covered(app, entity, 0.5F, -1.5F, false);
            assert_int_equal(colour_at(app, 3.7F - 6, 2.2F), 0x000000ff);
            assert_true(colour_at(app, 4.3F - 6, 2.2F) >> 24 > 200);
            close_app(app);
        }
    }
}

static int right_edge(kith_app *app)
{
    int x = WIDTH - 1;
    while (x > 0 && !is_red(pixel_at(app, x, HEIGHT / 2 - 5))) x--;
    return x + 1 - WIDTH / 2;
}

// At 20 times the speed, a step moves the edge 2 m, which is 20 pixels.
TEST(a_pose_is_interpolated_between_steps_and_then_rests)
{
    for (int adopted = 0; adopted < 2; adopted++) {
        kith_entity entity;
        kith_app *app = open_flag(KITH_RENDERER_RASTER, adopted, &entity);
        set(kith_app_sim(app), entity, "speed", "20");
        draw(app, 1.25 / 60);
        assert_int_equal(right_edge(app), 15);
        draw(app, 0.5 / 60);
        assert_int_equal(right_edge(app), 25);
        set(kith_app_sim(app), entity, "speed", "0");
        draw(app, 1.0 / 60);
        assert_int_equal(right_edge(app), 30);
        draw(app, 1.0 / 60);
        assert_int_equal(kith_app_counters(app).transforms_uploaded, 0);
        close_app(app);
    }
}

// Two meshes, each once for its shadow and once for the picture, and the sky.
TEST(five_hundred_characters_take_five_calls_and_each_has_its_own_pose)
{
    kith_entity first;
    kith_app *app = open_flag(KITH_RENDERER_RASTER, false, &first);
    kith_sim *sim = kith_app_sim(app);
    for (int i = 0; i < 499; i++) {
        spawn(sim, "Flag", "{position: [-9, 4, 0], time: 0.25}");
        if (i % 200 == 0) draw(app, 0);
    }
    set(sim, first, "time", "0.5");
    draw(app, 0);
    assert_int_equal(kith_app_counters(app).draw_calls, 5);
    assert_int_equal(kith_app_counters(app).instances, 1000);
    assert_int_equal(right_edge(app), 40);
    assert_true(is_red(colour_at(app, -6.7F, 4.5F)) && !is_red(colour_at(app, -6.3F, 4.5F)));

    kith_despawn(sim, first);
    spawn(sim, "Red", "{position: [0, -5, 0]}");
    draw(app, 0);
    assert_false(is_red(colour_at(app, 0.5F, 0.5F)));
    assert_int_equal(kith_app_counters(app).instances, 999);
    close_app(app);
}

TEST(a_skin_whose_joints_are_mirrored_is_not_inside_out_and_goes_with_its_level)
{
    FOR_BOTH (renderer) {
        kith_entity entity;
        kith_app *app = open_flag(renderer, true, &entity);
        kith_sim *sim = kith_app_sim(app);
        assert_done(sim, kith_attach(sim, entity, &kith_Scaled_behavior));
        set(sim, entity, "scale", "[-2, 1, 1]");
        spawn(sim, "Flag", "{position: [5, 0, 0]}");
        draw(app, 0);
        assert_covered(app, entity, -1.5F, 0.5F, true);

        write_temporary_text("bare.yaml", "name: bare\n");
        assert_done(sim, enter_file(sim, "bare.yaml", NULL));
        draw(app, 0);
        assert_covered(app, entity, -1.5F, 0.5F, false);
        assert_covered(app, entity, 5.5F, 0.5F, false);
        close_app(app);
    }
}

// The editor outlines this.
TEST(a_nodes_box_is_round_its_posed_parts)
{
    kith_entity entity;
    kith_app *app = open_flag(KITH_RENDERER_RAYTRACE, false, &entity);
    set(kith_app_sim(app), entity, "position", "[9, 9, 9]");
    set(kith_app_sim(app), entity, "time", "0.5");
    kith_box box = kith_node_box(&app->render_scene, kith_get_drawable(&app->render_scene, entity));
    assert_near(box.low.x, -3, 1e-4);
    assert_near(box.high.x, 4, 1e-4);
    assert_near(box.high.y, 2.5, 1e-4);
    close_app(app);
}

TEST(a_look_covers_a_model)
{
    kith_entity entity;
    kith_app *app = open_flag(KITH_RENDERER_RASTER, false, &entity);
    kith_look look = kith_default_look();
    look.transform.position.x = 3;
    assert_true(kith_app_begin_frame(app, 0));
    kith_app_set_look(app, entity, &look);
    assert_int_equal(kith_app_end_frame(app), KITH_OK);
    assert_int_equal(right_edge(app), 40);
    draw(app, 0);
    assert_int_equal(right_edge(app), 10);
    close_app(app);
}

// 4,000 candela at 3 m are 0.207 of the range. The wall gives back 0.8 and its shine: 113 to 119 in
// sRGB.
TEST(a_model_carries_its_lights_and_hides_what_only_collides)
{
    FOR_BOTH (renderer) {
        kith_entity entity;
        kith_app *app = open_flag(renderer, false, &entity);
        kith_app_set_atmosphere(app, &(kith_atmosphere){.exposure = 1});
        spawn(kith_app_sim(app), "Wall", "{position: [0, 0, -1]}");
        kith_entity carried = spawn(kith_app_sim(app), "Torch", "{position: [-6, 4, 0]}");
        draw(app, 0);
        assert_in_range(colour_at(app, -6, 4) >> 24, 113, 119);
        assert_in_range(colour_at(app, -5.8F, 4.2F) >> 24, 112, 119);
        assert_covered(app, carried, -5.5F, 4.5F, false);
        close_app(app);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_posed_shape_is_drawn_shadowed_and_picked_where_its_clip_puts_it),
        cmocka_unit_test(a_pose_is_interpolated_between_steps_and_then_rests),
        cmocka_unit_test(five_hundred_characters_take_five_calls_and_each_has_its_own_pose),
        cmocka_unit_test(
            a_skin_whose_joints_are_mirrored_is_not_inside_out_and_goes_with_its_level),
        cmocka_unit_test(a_nodes_box_is_round_its_posed_parts),
        cmocka_unit_test(a_look_covers_a_model),
        cmocka_unit_test(a_model_carries_its_lights_and_hides_what_only_collides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
