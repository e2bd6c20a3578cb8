// Quests, loot and characters.
#include "server/characters.h"
#include "table.h"

#include <sqlite3.h>

static const kith_vec3 origin = {0, 0, 0};

static int held(const table *test, const seat *player, const char *item)
{
    return count_item(Player_inventory(player_at(test, player)), item);
}

static void take(table *test, seat *player, kith_entity bag)
{
    session *link = player->mind.link;
    ask(link, &Interact_type,
        &(Interact){kith_client_find(link->client, kith_entity_id(test->game->sim, bag).text)});
}

TEST(a_bot_finishes_the_quest_on_a_bad_link_and_keeps_it_after_a_restart)
{
    table test;
    open_table(&test, NULL);
    seat *hero = sit_down(&test, (kith_vec3){0, 0, 7});
    hero->thinks = true;
    hero->mind.quest = "smoke_on_the_road";
    kith_client_set_link(hero->mind.link->client, (kith_link){0.075, 0.03, 0.1, 1});
    for (int second = 0; second < 600 && !held(&test, hero, "warden_seal"); second++)
        run_table(&test, TICKS_PER_SECOND);
    assert_true(test.game->kills >= 2);

    reopen_table(&test);
    hero = sit_down(&test, origin);
    PlayerView self;
    assert_true(own_player(hero->mind.link, &self));
    assert_int_equal(count_item(Player_inventory(self), "warden_seal"), 1);
    assert_true(Player_quests(self).count == 1 && Player_quests(self).items[0].done);
    close_table(&test);
}

TEST(two_players_loot_one_bag_and_its_items_are_granted_once)
{
    table test;
    open_table(&test, "");
    seat *first = sit_down(&test, origin), *second = sit_down(&test, origin),
         *distant = sit_down(&test, (kith_vec3){9, 0, 0});
    kith_entity bag = drop_bag(test.game, origin, (StackList){&(Stack){"coin", 7}, 1});
    run_table(&test, 1);
    take(&test, distant, bag);
    run_table(&test, 2);
    assert_contains(distant->mind.link->notice, "too far");
    for (int i = 0; i < 2; i++) {
        take(&test, first, bag);
        take(&test, second, bag);
    }
    run_table(&test, 2);
    assert_int_equal(held(&test, first, "coin") + held(&test, second, "coin"), 7);
    assert_int_equal(first->mind.link->refusals + second->mind.link->refusals, 3);
    close_table(&test);
}

TEST(a_dead_player_leaves_the_inventory_in_a_bag_for_two_minutes)
{
    table test;
    open_table(&test, "");
    seat *hero = sit_down(&test, (kith_vec3){30, 0, 0});
    kith_sim *sim = test.game->sim;
    struck_emit(sim, hero->entity, (struck_event){.damage = 500});
    run_table(&test, 1);
    LootBagView bag;
    assert_true(
        LootBag_of(sim, kith_first(sim, &(kith_query){.entity_class = &LootBag_class}), &bag));
    assert_int_equal(count_item(LootBag_contents(bag), "healing_herb"), 3);
    assert_int_equal(Player_inventory(player_at(&test, hero)).count, 0);
    assert_contains(hero->mind.link->notice, "inventory lies in a bag where you fell, for 120 s");
    assert_memory_equal(kith_entity_id(sim, LootBag_entity(bag)).text, "loot_", 5);
    assert_memory_equal(kith_entity_id(sim, hero->entity).text, "pl_", 3);
    run_table(&test, 119 * TICKS_PER_SECOND);
    assert_false(Player_dead(player_at(&test, hero)));
    assert_int_equal(count_class(hero->mind.link->replica, &LootBag_class), 1);
    assert_near(Player_waypoint(player_at(&test, hero)).items[0].x, 30, 0.01);
    run_table(&test, 2 * TICKS_PER_SECOND);
    assert_int_equal(count_class(hero->mind.link->replica, &LootBag_class), 0);
    close_table(&test);
}

#define SAGE_AT_THE_SHRINE                                                                         \
    "{\"id\": \"sage\", \"prefab\": \"npc_spawn\", \"x\": 1, \"z\": 0, \"yaw\": 0, \"scale\": 1, " \
    "\"props\": {\"npcId\": \"a\", \"name\": \"a\", \"role\": \"a\", \"dialogue\": [], "           \
    "\"questIds\": [\"the_cracked_shrine\"]}}, {\"id\": \"area\", \"prefab\": \"quest_trigger\", " \
    "\"x\": 0, \"z\": 0, \"yaw\": 0, \"scale\": 1, \"props\": {\"triggerId\": \"shrine\", "        \
    "\"radius\": 9}}"

TEST(a_quest_counts_the_items_in_hand_whenever_they_were_looted_and_takes_them)
{
    table test;
    open_table(&test, SAGE_AT_THE_SHRINE);
    seat *hero = sit_down(&test, origin);
    kith_sim *sim = test.game->sim;
    kith_entity sage = kith_first(sim, &(kith_query){.entity_class = &VillageNpc_class});
    give_item(player_at(&test, hero), "war_horn", 2);
    accept_quest(test.game, player_at(&test, hero), &(AcceptQuest){sage, "the_cracked_shrine"});
    assert_int_equal(objective_progress(Player_quests(player_at(&test, hero)).items, 1), 1);
    run_table(&test, TICKS_PER_SECOND);

    struck_emit(sim, hero->entity, (struck_event){.damage = 500});
    run_table(&test, 5 * TICKS_PER_SECOND);
    assert_int_equal(objective_progress(Player_quests(player_at(&test, hero)).items, 1), 0);
    talk_to(test.game, player_at(&test, hero), sage);
    assert_false(Player_quests(player_at(&test, hero)).items[0].done);

    take(&test, hero, Player_own_bag(player_at(&test, hero)));
    run_table(&test, 2);
    talk_to(test.game, player_at(&test, hero), sage);
    assert_true(Player_quests(player_at(&test, hero)).items[0].done);
    assert_int_equal(held(&test, hero, "war_horn"), 1);
    assert_int_equal(held(&test, hero, "coin"), 100);
    close_table(&test);
}

static void check_sample(const char *sample, const char *database_name, const char *zone_name)
{
    test_path path = temporary_path(database_name);
    char *script = read_whole_file(sample, NULL);
    sqlite3 *database;
    assert_int_equal(sqlite3_open(path.text, &database), SQLITE_OK);
    assert_int_equal(sqlite3_exec(database, script, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
    free(script);

    kith_error error;
    character_store *store = open_characters(path.text, &error);
    assert_non_null(store);
    assert_null(open_characters(path.text, &error));
    assert_contains(error.message, "another server");
    kith_arena *arena = kith_arena_create(NULL);
    Character character;
    bool found;
    assert_true(load_character(store, (kith_key){{1}}, arena, &character, &found, &error) && found);
    assert_near(character.position.z, -20.25, 0);
    assert_int_equal(count_item(character.inventory, "coin"), 31);
    assert_int_equal(character.skills.items[0].level, 3);
    assert_int_equal(character.quests.items[0].progress.items[1], 1);
    assert_string_equal(character.zone, zone_name);
    kith_arena_destroy(arena);
    close_characters(store);
}

TEST(characters_of_each_format_open)
{
    check_sample(SOURCE_DIR "/tests/samples/format-1.characters.sql", "format-1.db", "vale");
    check_sample(SOURCE_DIR "/tests/samples/format-2.characters.sql", "format-2.db", "fen");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bot_finishes_the_quest_on_a_bad_link_and_keeps_it_after_a_restart),
        cmocka_unit_test(two_players_loot_one_bag_and_its_items_are_granted_once),
        cmocka_unit_test(a_dead_player_leaves_the_inventory_in_a_bag_for_two_minutes),
        cmocka_unit_test(a_quest_counts_the_items_in_hand_whenever_they_were_looted_and_takes_them),
        cmocka_unit_test(characters_of_each_format_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
