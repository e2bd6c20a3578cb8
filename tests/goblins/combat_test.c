// Goblins, weapons and projectiles.
#include "table.h"

static const kith_vec3 origin = {0, 0, 0};

// One that stays where it is put, for a player in god mode.
static kith_entity dummy(table *test, GoblinKind kind, kith_vec3 place)
{
    kith_entity entity = spawn_goblin(test->game, kind, place, -1, 0);
    Goblin_set_timer(goblin_of(test, entity), 1e6F);
    return entity;
}

TEST(goblins_have_the_specified_figures)
{
    static const float expected[][8] = {{42, 5.4F, 17, 2.2F, 1.7F, 0.55F, 7, 1},
                                        {30, 4.6F, 20, 17, 2.3F, 0.5F, 6, 0.9F},
                                        {24, 4.3F, 19, 15, 3, 0.7F, 11, 0.85F},
                                        {240, 5, 24, 3, 2.4F, 0.75F, 18, 2.4F}};
    table test;
    open_table(&test, "");
    for (int kind = 0; kind < 4; kind++) {
        const GoblinFigures *row = goblin_figures(test.game->figures, (GoblinKind)kind);
        const float actual[] = {row->hp,       row->speed,  row->sight,  row->attack_range,
                                row->cooldown, row->windup, row->damage, row->weight};
        assert_memory_equal(actual, expected[kind], sizeof actual);
    }
    close_table(&test);
}

// It heals once it finds nobody to hunt, so this stops at the hit. Zero if there is none.
static float await_wound(table *test, kith_entity goblin)
{
    float before = Goblin_health(goblin_of(test, goblin));
    for (int i = 0; i < 20 && Goblin_health(goblin_of(test, goblin)) == before; i++)
        run_table(test, 1);
    return before - Goblin_health(goblin_of(test, goblin));
}

static float shoot(table *test, seat *archer, float distance, int draw_ticks)
{
    kith_entity target = dummy(test, GoblinKind_hexer, (kith_vec3){0, 0, -distance});
    Goblin_set_health(goblin_of(test, target), 1000);
    Player_set_stamina(player_at(test, archer), 100);
    archer->input = (Controls){.weapon = Weapon_bow,
                               .attack = true,
                               .pitch = kith_atan2(-0.7F, distance) + distance / 800};
    run_table(test, draw_ticks);
    archer->input.attack = false;
    float damage = await_wound(test, target);
    kith_despawn(test->game->sim, target);
    run_table(test, 10);
    return damage;
}

// At 60 m/s an arrow moves 2 m in a tick, and the smallest goblin is 0.8 m wide.
TEST(a_fully_drawn_arrow_never_passes_through_a_goblin)
{
    table test;
    open_table(&test, "");
    seat *archer = sit_down(&test, origin);
    Player_set_god_mode(player_at(&test, archer), true);
    assert_near(shoot(&test, archer, 1.5F, 16), 30 * (0.25 + 0.75 * 16 / 30), 0.01);
    assert_near(shoot(&test, archer, 1.5F, 35), 30, 0.01);
    for (int i = 0; i < 60; i++) assert_true(shoot(&test, archer, 3 + 0.37F * (float)i, 35) >= 30);
    assert_true(Player_skills(player_at(&test, archer)).items[Skill_archery].level > 1);
    close_table(&test);
}

TEST(an_arrow_carries_its_draw_to_every_client)
{
    table test;
    open_table(&test, "");
    seat *archer = sit_down(&test, origin);
    kith_sim *replica = sit_down(&test, origin)->mind.link->replica;
    archer->input = (Controls){.weapon = Weapon_bow, .attack = true};
    run_table(&test, 15);
    archer->input.attack = false;
    run_table(&test, 3);
    ProjectileView arrow;
    assert_true(Projectile_of(
        replica, kith_first(replica, &(kith_query){.entity_class = &Projectile_class}), &arrow));
    assert_near(Projectile_draw(arrow), 0.5, 0.01);
    close_table(&test);
}

TEST(a_heavier_goblin_is_bigger_to_a_hit_and_harder_to_knock_back)
{
    table test;
    float moved[2], hurt[2];
    open_table(&test, "");
    for (int heavy = 0; heavy < 2; heavy++) {
        kith_entity target =
            dummy(&test, heavy ? GoblinKind_champion : GoblinKind_scrapper, origin);
        launch(test.game, KITH_NONE, ProjectileKind_arrow, (kith_vec3){0.65F, 1, 3},
               (kith_vec3){0, 0, -60}, 1);
        hurt[heavy] = await_wound(&test, target);
        struck_emit(test.game->sim, target, (struck_event){1, {-1, 0, 0}, 12, KITH_NONE});
        run_table(&test, 1);
        moved[heavy] = kith_vec3_length(Goblin_shove(goblin_of(&test, target)));
        kith_despawn(test.game->sim, target);
    }
    assert_near(hurt[0], 0, 0);
    assert_near(hurt[1], 1, 0);
    assert_near(moved[0] / moved[1], 2.4, 1e-4);
    close_table(&test);
}

TEST(a_fireball_splashes_those_beside_its_target)
{
    table test;
    open_table(&test, "");
    kith_entity hit = dummy(&test, GoblinKind_champion, origin),
                beside = dummy(&test, GoblinKind_champion, (kith_vec3){2.5F, 0, 0});
    kith_entity far = dummy(&test, GoblinKind_champion, (kith_vec3){-6, 0, 0});
    launch(test.game, KITH_NONE, ProjectileKind_fireball, (kith_vec3){0, 1, 3},
           (kith_vec3){0, 0, -26}, 20);
    await_wound(&test, hit);
    assert_near(Goblin_health(goblin_of(&test, hit)), 240 - 20, 1e-3);
    assert_near(Goblin_health(goblin_of(&test, beside)), 240 - 20 * 0.6, 1e-3);
    assert_near(Goblin_health(goblin_of(&test, far)), 240, 0);
    close_table(&test);
}

static void wait_for(table *test, kith_entity goblin, Animation animation)
{
    for (int i = 0; i < 300 && Goblin_animation(goblin_of(test, goblin)) != animation; i++)
        run_table(test, 1);
    assert_int_equal(Goblin_animation(goblin_of(test, goblin)), animation);
}

TEST(a_goblin_hunts_telegraphs_is_parried_and_goes_home)
{
    table test;
    open_table(&test, "{\"id\": \"s\", \"prefab\": \"safe_zone\", \"x\": 50, \"z\": 0, \"yaw\": 0, "
                      "\"scale\": 1, \"props\": {\"radius\": 5}}");
    seat *hero = sit_down(&test, origin);
    kith_entity goblin = dummy(&test, GoblinKind_scrapper, (kith_vec3){0, 0, -17.5F});
    run_table(&test, 20);
    assert_int_equal(Goblin_temper(goblin_of(&test, goblin)), Temper_idle);
    Player_set_position_z(player_at(&test, hero), -1);
    wait_for(&test, goblin, Animation_windup);
    run_table(&test, 16); // 0.53 of its 0.55 seconds
    assert_near(Player_health(player_at(&test, hero)), 100, 0);
    run_table(&test, 1);
    assert_near(Player_health(player_at(&test, hero)), 93, 0);

    wait_for(&test, goblin, Animation_windup);
    run_table(&test, 13);
    hero->input.block = true;
    wait_for(&test, goblin, Animation_stagger);
    assert_true(Player_health(player_at(&test, hero)) >= 93);

    Player_set_position(player_at(&test, hero), (kith_vec3){50, 0, 0});
    run_table(&test, 40);
    assert_int_equal(Goblin_temper(goblin_of(&test, goblin)), Temper_return);
    wait_for(&test, goblin, Animation_stand);
    assert_near(Goblin_position(goblin_of(&test, goblin)).z, -17.5, 0);
    close_table(&test);
}

TEST(the_emberwake_rises_strengthens_spawns_near_it_and_falls_with_gathering)
{
    table test;
    open_table(&test, "{\"id\": \"r\", \"prefab\": \"ember_relay\", \"x\": 100, \"z\": 0, \"yaw\": "
                      "0, \"scale\": 1},"
                      "{\"id\": \"n\", \"prefab\": \"resource_node\", \"x\": 0, \"z\": -2, "
                      "\"yaw\": 0, \"scale\": 1, \"props\": {\"nodeType\": \"ore\"}}");
    seat *miner = sit_down(&test, origin);
    float before = test.game->pressure;
    miner->input.forward = 1;
    run_table(&test, 10 * TICKS_PER_SECOND);
    assert_near(test.game->pressure - before, 0.01, 1e-4);
    assert_near(Player_position(player_at(&test, miner)).z, -1, 0.01); // the node stops it

    test.game->pressure = 1;
    assert_near(
        Goblin_health(goblin_of(&test, dummy(&test, GoblinKind_scrapper, (kith_vec3){110, 0, 0}))),
        42 * 1.75, 0);
    assert_near(
        Goblin_health(goblin_of(&test, dummy(&test, GoblinKind_scrapper, (kith_vec3){-110, 0, 0}))),
        42, 0);
    for (int i = 0; i < 2; i++) ask(miner->mind.link, &Gather_type, &(Gather){"n"});
    run_table(&test, 2);
    assert_near(test.game->pressure, 0.99, 1e-3);
    assert_int_equal(count_item(Player_inventory(player_at(&test, miner)), "iron_ore"), 2);
    assert_int_equal(miner->mind.link->refusals, 1);
    close_table(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(goblins_have_the_specified_figures),
        cmocka_unit_test(a_fully_drawn_arrow_never_passes_through_a_goblin),
        cmocka_unit_test(an_arrow_carries_its_draw_to_every_client),
        cmocka_unit_test(a_heavier_goblin_is_bigger_to_a_hit_and_harder_to_knock_back),
        cmocka_unit_test(a_fireball_splashes_those_beside_its_target),
        cmocka_unit_test(a_goblin_hunts_telegraphs_is_parried_and_goes_home),
        cmocka_unit_test(the_emberwake_rises_strengthens_spawns_near_it_and_falls_with_gathering),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
