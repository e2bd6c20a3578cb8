// Picking and spatial queries, against arithmetic and against brute force.
#include "scene/scene_rig.h"

#include <kith/columns.h>
#include <kith/mesh_source.h>
#include <kith/picking.h>

static kith_sim *open_shapes(void)
{
    kith_sim *sim = open_scene();
    kith_value classes =
        parse(sim, "[{type: Box, behaviors: [], mesh: {source: box, params: {size: 2}}},"
                   " {type: Ring, behaviors: [], mesh: {source: torus, params: {diameter: 3}}},"
                   " {type: Ghost, behaviors: [], mesh: {source: box, visible: false}},"
                   " {type: Sheet, behaviors: [], mesh: {source: plane, params: {size: 2}}}]");
    assert_int_equal(kith_register_definitions(kith_sim_registry(sim), &classes, NULL), KITH_OK);
    assert_done(sim, kith_add_meshes(sim, NULL));
    return sim;
}

static bool is_not(void *unwanted, kith_entity entity)
{
    return entity != *(kith_entity *)unwanted;
}

TEST(a_ray_gives_the_entity_point_normal_and_distance_nearest_or_all_with_a_filter)
{
    kith_sim *sim = open_shapes();
    kith_entity far = spawn(sim, "Box", "{position: [0, 0, -20], tags: [far]}");
    kith_entity near = spawn(sim, "Box", "{position: [0, 0, -10]}");
    kith_entity ghost = spawn(sim, "Ghost", "{position: [0, 0, -5]}");
    kith_ray ray = {{0.25F, 0, 0}, {0, 0, -3}, INFINITY};
    kith_hit hits[3];
    assert_true(kith_pick(sim, ray, NULL, hits));
    assert_int_equal(hits[0].entity, near);
    assert_point(hits[0].point, 0.25F, 0, -9);
    assert_point(hits[0].normal, 0, 0, 1);
    assert_near(hits[0].distance, 9, 1e-6);

    assert_int_equal(kith_pick_all(sim, ray, &(kith_space_filter){.hidden_too = true}, hits, 3), 3);
    assert_true(hits[0].entity == ghost && hits[1].entity == near && hits[2].entity == far);
    const kith_space_filter filters[] = {
        {.tag = "far"}, {.ignore = near}, {.accept = is_not, .user = &near}};
    for (int i = 0; i < 3; i++)
        assert_true(kith_pick(sim, ray, &filters[i], hits) && hits[0].entity == far);
    ray.length = 8.9F;
    assert_false(kith_pick(sim, ray, NULL, NULL));
    assert_false(kith_pick(sim, (kith_ray){{0, 0, 0}, {0, 0, 0}, 99}, NULL, NULL));
    assert_false(kith_pick(sim, (kith_ray){{NAN, 0, 0}, {0, 0, -1}, 99}, NULL, NULL));
    close_rig(sim);
}

TEST(a_camera_picks_by_screen_position_and_straight_ahead)
{
    kith_sim *sim = open_shapes();
    kith_entity ahead = spawn(sim, "Box", "{position: [0, 0, -10]}");
    kith_entity right = spawn(sim, "Box", "{position: [5, 0, -10]}");
    kith_camera camera = kith_default_camera();
    camera.vertical_fov = KITH_PI / 2;
    kith_hit hit;
    assert_true(kith_pick(sim, kith_forward_ray(&camera), NULL, &hit) && hit.entity == ahead);
    // At 90 degrees the view is 20 m wide at that depth, so 5 m right is three quarters across.
    kith_ray ray = kith_screen_ray(&camera, (kith_vec2){400, 400}, (kith_vec2){300, 200});
    assert_true(kith_pick(sim, ray, NULL, &hit) && hit.entity == right);
    close_rig(sim);
}

TEST(a_hit_on_an_adopted_nodes_child_is_that_entitys_and_scenery_is_nobodys)
{
    kith_sim *sim = open_scene();
    kith_level *level = kith_level_read(SOURCE_DIR "/tests/levels/arena.yaml", NULL, NULL, NULL);
    assert_done(sim, kith_enter_level(sim, level, NULL));
    kith_node handle = kith_find_node(sim, "DoorHandle");
    kith_vec3 place = node_position(sim, "DoorHandle");
    kith_ray ray = {{place.x + 1, place.y, place.z}, {-1, 0, 0}, 5};
    kith_hit hit;
    assert_true(kith_pick(sim, ray, NULL, &hit));
    assert_int_equal(hit.node, handle);
    assert_true(holds(sim, hit.entity, "nodeName", "Door.001"));

    ray = (kith_ray){{9, 5, 9}, {0, -1, 0}, INFINITY};
    assert_true(kith_pick(sim, ray, NULL, &hit));
    assert_true(hit.entity == KITH_NONE && hit.node == kith_find_node(sim, "Ground"));
    assert_false(kith_pick(sim, ray, &(kith_space_filter){.entities_only = true}, NULL));
    close_rig(sim);
}

TEST(a_swept_sphere_stops_at_a_face_an_edge_or_a_corner_however_thin)
{
    kith_sim *sim = open_shapes();
    spawn(sim, "Sheet", "{}");
    // It passes the sheet's nearest point at 0, 0.3 and 0.3 * sqrt 2.
    const kith_vec3 starts[] = {{0.5F, 0, 100}, {1.3F, 0, 100}, {1.3F, 1.3F, 100}};
    for (int i = 0; i < 3; i++) {
        kith_hit hit;
        assert_true(
            kith_sweep_sphere(sim, (kith_ray){starts[i], {0, 0, -1}, 500}, 0.5F, NULL, &hit));
        assert_near(hit.distance, 100 - sqrt(0.25 - 0.09 * i), 1e-4);
        assert_near(hit.point.x, i ? 1 : 0.5, 1e-5);
        assert_near(hit.normal.x, i ? 0.6 : 0, 1e-5);
    }
    assert_false(
        kith_sweep_sphere(sim, (kith_ray){{1.6F, 0, 9}, {0, 0, -1}, 50}, 0.5F, NULL, NULL));
    close_rig(sim);
}

static float random_between(uint64_t *seed, float limit)
{
    return limit * (float)(test_random_below(seed, 20001) - 10000) / 10000;
}

static kith_vec3 random_point(uint64_t *seed, float limit)
{
    float x = random_between(seed, limit);
    float y = random_between(seed, limit);
    return (kith_vec3){x, y, random_between(seed, limit)};
}

static void place_at_random(kith_sim *sim, kith_entity entity, uint64_t *seed, float limit)
{
    kith_vec3 p = random_point(seed, limit);
    kith_vec3 axis = random_point(seed, 1);
    kith_quat q = kith_quat_from_axis_angle(axis, random_between(seed, 3));
    char text[128];
    snprintf(text, sizeof text, "[%g, %g, %g]", p.x, p.y, p.z);
    set(sim, entity, "position", text);
    snprintf(text, sizeof text, "[%g, %g, %g, %g]", q.x, q.y, q.z, q.w);
    set(sim, entity, "rotation", text);
}

// By the plane's equation and the sides of its edges, which is not how the library does it.
static float brute_distance(kith_sim *sim, kith_entity entity, kith_ray ray)
{
    kith_node_info info = describe(sim, kith_entity_node(sim, entity));
    const kith_mesh_part *part = info.mesh->parts;
    float nearest = INFINITY;
    for (int i = 0; i < part->triangle_count; i++) {
        kith_vec3 c[3];
        for (int j = 0; j < 3; j++)
            c[j] = kith_mat4_point(&info.world, part->positions[part->indices[3 * i + j]]);
        kith_vec3 normal =
            kith_vec3_cross(kith_vec3_subtract(c[1], c[0]), kith_vec3_subtract(c[2], c[0]));
        float distance = kith_vec3_dot(kith_vec3_subtract(c[0], ray.origin), normal) /
                         kith_vec3_dot(ray.direction, normal);
        kith_vec3 point = kith_vec3_add(ray.origin, kith_vec3_scale(ray.direction, distance));
        bool inside = distance >= 0 && distance < nearest;
        for (int j = 0; j < 3; j++)
            inside &= kith_vec3_dot(kith_vec3_cross(kith_vec3_subtract(c[(j + 1) % 3], c[j]),
                                                    kith_vec3_subtract(point, c[j])),
                                    normal) >= 0;
        if (inside) nearest = distance;
    }
    return nearest;
}

enum { MOST = 400 };

static int check_ray(kith_sim *sim, const kith_entity *all, int count, kith_ray ray)
{
    kith_hit hits[MOST];
    kith_hit nearest;
    int found = kith_pick_all(sim, ray, NULL, hits, MOST);
    int expected = 0;
    for (int i = 0; i < count; i++) {
        float distance = brute_distance(sim, all[i], ray);
        expected += isfinite(distance) != 0;
        for (int j = 0; j < found; j++)
            if (hits[j].entity == all[i]) assert_near(hits[j].distance, distance, 2e-3);
    }
    assert_int_equal(found, expected);
    assert_int_equal(kith_pick(sim, ray, NULL, &nearest), found > 0);
    if (found > 0) assert_int_equal(nearest.entity, hits[0].entity);
    for (int j = 1; j < found; j++) assert_true(hits[j - 1].distance <= hits[j].distance);
    return found;
}

static int check_region(kith_sim *sim, const kith_entity *all, int count, kith_vec3 centre)
{
    kith_entity round[MOST];
    kith_entity square[MOST];
    const kith_vec3 half = {3, 5, 7};
    int in_radius = kith_find_in_radius(sim, centre, 6, NULL, round, MOST);
    int in_box = kith_find_in_box(sim, kith_vec3_subtract(centre, half),
                                  kith_vec3_add(centre, half), NULL, square, MOST);
    int expected[2] = {0, 0};
    for (int i = 0; i < count; i++) {
        kith_vec3 away = kith_vec3_subtract(kith_world_position(sim, all[i]), centre);
        if (kith_vec3_length(away) <= 6) assert_int_equal(round[expected[0]++], all[i]);
        if (fabsf(away.x) <= half.x && fabsf(away.y) <= half.y && fabsf(away.z) <= half.z)
            assert_int_equal(square[expected[1]++], all[i]);
    }
    assert_int_equal(in_radius, expected[0]);
    assert_int_equal(in_box, expected[1]);
    return in_radius;
}

static void stir(kith_sim *sim, uint64_t *seed, const kith_entity *all, int count)
{
    for (int i = 0; i < 12; i++) {
        kith_entity other = count ? all[test_random_below(seed, count)] : KITH_NONE;
        int choice = kith_alive(sim, other) ? test_random_below(seed, 8) : 7;
        if (choice == 0)
            kith_despawn(sim, other);
        else if (choice < 3)
            place_at_random(sim, other, seed, 12);
        else if (choice == 3)
            place_at_random(sim, kith_spawn_child(sim, other, "Box", kith_value_null()), seed, 3);
        else
            place_at_random(sim, spawn(sim, choice == 4 ? "Ring" : "Box", "{}"), seed, 12);
    }
}

TEST(random_scenes_agree_with_brute_force_through_moves_despawns_and_rollbacks)
{
    uint64_t seed = 7;
    kith_sim *sim = open_shapes();
    kith_checkpoint *checkpoint = checkpoint_of(sim);
    kith_entity all[MOST];
    int count = 0;
    int found = 0;
    for (int round = 1; round <= 40; round++) {
        stir(sim, &seed, all, count);
        if (round % 10 == 5) assert_done(sim, kith_checkpoint_take(checkpoint));
        if (round % 10 == 8) assert_done(sim, kith_rollback(checkpoint));
        assert_done(sim, kith_wait_for_meshes(sim));
        count = kith_find_all(sim, NULL, all, MOST);
        for (int i = 0; i < 5; i++) {
            kith_vec3 origin = random_point(&seed, 12);
            kith_ray ray = {origin, kith_vec3_normalize(random_point(&seed, 1)), INFINITY};
            found +=
                check_ray(sim, all, count, ray) > 0 && check_region(sim, all, count, origin) > 0;
        }
    }
    assert_true(found > 30);
    close_rig(sim);
}

static void move_and_look(void *user, const kith_run *run)
{
    int *seen = user;
    kith_vec3 *positions = run->columns[0];
    for (int i = 0; i < run->count; i++, ++*seen) {
        positions[i].y = 50;
        assert_near(kith_world_position(run->sim, run->entities[i]).y, 50, 0);
        assert_int_equal(kith_find_in_box(run->sim, (kith_vec3){-1, 49, -1},
                                          (kith_vec3){9000, 51, 1}, NULL, NULL, 0),
                         *seen + 1);
        kith_hit hit;
        assert_true(
            kith_pick(run->sim, (kith_ray){{positions[i].x, 60, 0}, {0, -1, 0}, 99}, NULL, &hit));
        assert_near(hit.distance, 9, 1e-4);
    }
}

// Otherwise a peer that draws, and so has every matrix at hand, would get other answers.
TEST(the_scene_sees_at_once_what_a_column_query_writes)
{
    static const kith_query_column position = {"position", NULL, true};
    const kith_column_query query = {&(kith_query){.name = "Box"}, &position, 1};
    for (int asked_before = 0; asked_before < 2; asked_before++) {
        kith_sim *sim = open_shapes();
        for (int i = 0; i < 300; i++) {
            kith_value place = kith_value_vec3(sim, (kith_vec3){4.0F * (float)i, 0, 0});
            kith_spawn(sim, "Box", KITH_MAP(KITH_KEY("position", place)));
        }
        if (asked_before)
            assert_int_equal(kith_find_in_radius(sim, (kith_vec3){0}, 1, NULL, NULL, 0), 1);
        int seen = 0;
        assert_done(sim, kith_each_run(sim, &query, move_and_look, &seen));
        assert_int_equal(seen, 300);
        close_rig(sim);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scene_sees_at_once_what_a_column_query_writes),
        cmocka_unit_test(
            a_ray_gives_the_entity_point_normal_and_distance_nearest_or_all_with_a_filter),
        cmocka_unit_test(a_camera_picks_by_screen_position_and_straight_ahead),
        cmocka_unit_test(a_hit_on_an_adopted_nodes_child_is_that_entitys_and_scenery_is_nobodys),
        cmocka_unit_test(a_swept_sphere_stops_at_a_face_an_edge_or_a_corner_however_thin),
        cmocka_unit_test(random_scenes_agree_with_brute_force_through_moves_despawns_and_rollbacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
