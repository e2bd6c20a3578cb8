// Queries of several terms, column queries and neighbours, mostly against brute force.
#include "world.h"

enum { MOST = 3000 };

static void stir(kith_sim *sim, uint64_t *seed, int changes)
{
    static kith_entity all[MOST];
    int count = kith_find_all(sim, NULL, all, MOST);
    for (int i = 0; i < changes; i++) {
        kith_entity entity = count > 0 ? all[test_random_below(seed, count)] : KITH_NONE;
        int choice = kith_alive(sim, entity) ? test_random_below(seed, 10) : 0;
        kith_vec3 place = {(float)test_random_below(seed, 20), (float)test_random_below(seed, 3),
                           (float)test_random_below(seed, 20)};
        if (choice < 2) Person_spawn(sim, (PersonInit){KITH_WITH(friend, entity)});
        if (choice == 2 || choice == 3) Limb_spawn(sim, (LimbInit){KITH_WITH(position, place)});
        if (choice == 4 || choice == 5) kith_despawn(sim, entity);
        if (choice == 6)
            (Cursed_of(sim, entity, NULL) ? kith_detach : kith_attach)(sim, entity,
                                                                       &Cursed_behavior);
        if (choice == 7)
            (kith_has_tag(sim, entity, "rich") ? kith_remove_tag : kith_add_tag)(sim, entity,
                                                                                 "rich");
        if (choice == 8) kith_join_group(sim, entity, i % 2 ? "exiles" : "guild");
        if (choice == 9) kith_set_enabled(sim, entity, !kith_enabled(sim, entity));
    }
}

TEST(every_term_of_a_query_counts)
{
    const kith_query query = {.with = {&Ties_behavior, &Cursed_behavior},
                              .without = {&Vault_behavior, &Miser_behavior},
                              .tags = {"person", "rich"},
                              .without_tags = {"dull", "odd"},
                              .groups = {"guild", KITH_GROUP_ALL},
                              .without_groups = {"exiles", KITH_GROUP_STARTING}};
    kith_sim *sim = open_world();
    kith_entity people[8];
    for (int i = 0; i < 8; i++) {
        people[i] = Person_spawn(sim, (PersonInit){0});
        if (i != 1) assert_done(sim, kith_attach(sim, people[i], &Cursed_behavior));
        if (i == 2) assert_done(sim, kith_attach(sim, people[i], &Miser_behavior));
        if (i != 3) assert_done(sim, kith_add_tag(sim, people[i], "rich"));
        if (i == 4) assert_done(sim, kith_add_tag(sim, people[i], "odd"));
        if (i != 5) assert_done(sim, kith_join_group(sim, people[i], "guild"));
        if (i == 6) assert_done(sim, kith_join_group(sim, people[i], "exiles"));
    }
    assert_int_equal(kith_first(sim, &query), KITH_NONE);
    run_steps(sim, 1);
    kith_entity found[8];
    assert_int_equal(kith_find_all(sim, &query, found, 8), 2);
    assert_true(found[0] == people[0] && found[1] == people[7]);
    assert_done(sim, kith_remove_tag(sim, people[4], "odd"));
    assert_int_equal(kith_next(sim, &query, people[0]), people[4]);
    close_rig(sim);
}

// Numbers the entities in the order of visiting, so that the hash tells of that order.
static void number_honest(void *next, Honest run)
{
    for (int i = 0; i < run.count; i++) {
        assert_true(run.friend_[i] == KITH_NONE || kith_alive(run.sim, run.friend_[i]));
        run.gold[i] = ++*(int *)next;
        assert_int_equal(integer_of(run.sim, run.entities[i], "gold"), *(int *)next);
        assert_true(kith_enabled(run.sim, run.entities[i]) &&
                    !Cursed_of(run.sim, run.entities[i], NULL));
    }
}

static void number_rich(void *next, Rich run)
{
    for (int i = 0; i < run.count; i++) {
        run.gold[i] += 10000 * ++*(int *)next;
        assert_true(kith_has_tag(run.sim, run.entities[i], "rich") &&
                    !kith_in_group(run.sim, run.entities[i], "exiles"));
    }
}

static int count_enabled(kith_sim *sim, const kith_query *query)
{
    int count = 0;
    for (kith_entity e = kith_first(sim, query); e; e = kith_next(sim, query, e))
        count += kith_enabled(sim, e);
    return count;
}

static uint64_t number_all(kith_sim *sim)
{
    int counts[2] = {0};
    assert_done(sim, Honest_each(sim, number_honest, &counts[0]));
    assert_done(sim, Rich_each(sim, number_rich, &counts[1]));
    assert_int_equal(counts[0], count_enabled(sim, &Honest_query));
    assert_int_equal(counts[1], count_enabled(sim, &Rich_query));
    return kith_hash(sim);
}

TEST(runs_cover_the_matches_in_one_order_after_a_load_or_a_rollback)
{
    uint64_t seed = 14;
    kith_sim *sim = open_world();
    kith_checkpoint *checkpoint = checkpoint_of(sim);
    for (int round = 0; round < 40; round++) {
        stir(sim, &seed, round % 4 ? 3 : 150);
        if (round % 3 == 0) run_steps(sim, 1);
        kith_sim *loaded = open_world();
        carry_over(sim, loaded, KITH_SAVE_BINARY);
        assert_done(sim, kith_checkpoint_take(checkpoint));
        uint64_t before = kith_hash(sim);
        uint64_t numbered = number_all(sim);
        assert_int_equal(number_all(loaded), numbered);
        close_rig(loaded);
        if (round % 2) continue;
        stir(sim, &seed, 20);
        run_steps(sim, 1);
        number_all(sim);
        assert_done(sim, kith_rollback(checkpoint));
        assert_int_equal(kith_hash(sim), before);
        assert_int_equal(number_all(sim), numbered);
    }
    close_rig(sim);
}

static void lift(void *user, Limbs run)
{
    (void)user;
    for (int i = 0; i < run.count; i++) run.position[i].y += Match_wind(run.sim).y;
}

TEST(workers_move_nodes_to_the_same_result)
{
    uint64_t hashes[2];
    for (int parallel = 0; parallel < 2; parallel++) {
        kith_sim_def def = arena_def();
        def.workers = parallel ? 4 : 1;
        kith_sim *sim = open_world_with(def);
        uint64_t seed = 3;
        for (int i = 0; i < 8; i++) stir(sim, &seed, 800);
        kith_entity root = Limb_spawn(sim, (LimbInit){0});
        kith_entity child = Limb_spawn(sim, (LimbInit){KITH_WITH(parentID, root)});
        assert_true(kith_world_position(sim, child).y == 0);
        Match_set_wind(sim, (kith_vec2){0, 2});
        assert_done(sim, (parallel ? Limbs_each_parallel : Limbs_each)(sim, lift, NULL));
        assert_true(kith_world_position(sim, child).y == 4);
        hashes[parallel] = kith_hash(sim);
        close_rig(sim);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void meddle(void *user, Honest run)
{
    (void)user;
    for (int i = 0; i < run.count; i++) run.gold[i] += 5;
    if (Vault_of(run.sim, run.entities[0], NULL)) return;
    assert_true(kith_despawn(run.sim, run.entities[0]) && kith_alive(run.sim, run.entities[0]));
    assert_done(run.sim, rang_emit_after(run.sim, KITH_NONE, 1, rang_default));
    assert_done(run.sim, rang_emit(run.sim, KITH_NONE, rang_default));
    Match_set_round(run.sim, 6);
    assert_no_spawn(run.sim, Person_spawn(run.sim, (PersonInit){0}), KITH_ERROR_MISUSE,
                    "do it after the query");
    assert_int_equal(kith_add_tag(run.sim, run.entities[0], "new"), KITH_ERROR_MISUSE);
}

static void ignore(void *user, const kith_run *run)
{
    (void)user, (void)run;
}

TEST(a_run_may_signal_and_despawn_and_reaches_computed_fields)
{
    kith_sim *sim = open_world();
    kith_entity plain = Person_spawn(sim, (PersonInit){0});
    kith_entity banker = Person_spawn(sim, (PersonInit){0});
    assert_done(sim, kith_attach(sim, banker, &Vault_behavior));
    assert_done(sim, kith_set(sim, banker, "gold", kith_value_integer(20)));
    assert_done(sim, Honest_each(sim, meddle, NULL));
    assert_true(!kith_alive(sim, plain) && Match_round(sim) == 6);
    assert_int_equal(integer_of(sim, banker, "gold"), 25);

    static const kith_query_column wrong[] = {
        {"gold", &kith_type_f32, false}, {"bonds", NULL, true}, {"tags", NULL, false}};
    for (int i = 0; i < 3; i++)
        assert_refused(sim,
                       kith_each_run(sim, &(kith_column_query){NULL, &wrong[i], 1}, ignore, NULL),
                       KITH_ERROR_MISUSE, wrong[i].field);
    close_rig(sim);
}

static void despawn_twice(void *user, Honest run)
{
    for (int i = 0; i < 2 * run.count; i++)
        *(int *)user += kith_despawn(run.sim, run.entities[i / 2]);
}

TEST(a_despawn_that_waits_is_true_once)
{
    kith_sim *sim = open_world();
    Person_spawn(sim, (PersonInit){0});
    int despawned = 0;
    assert_done(sim, Honest_each(sim, despawn_twice, &despawned));
    assert_int_equal(despawned, 1);
    assert_int_equal(kith_entity_count(sim), 0);
    close_rig(sim);
}

static int count_within(kith_sim *sim, kith_vec3 center, float radius_squared)
{
    int count = 0;
    LimbView limb;
    for (kith_entity e = kith_first(sim, NULL); e; e = kith_next(sim, NULL, e)) {
        if (!Limb_of(sim, e, &limb) || !Limb_enabled(limb)) continue;
        kith_vec3 offset = kith_vec3_subtract(Limb_position(limb), center);
        count += kith_vec3_dot(offset, offset) <= radius_squared;
    }
    return count;
}

TEST(neighbours_are_the_nearest_and_ties_survive_a_load)
{
    uint64_t seed = 8;
    kith_sim *sims[] = {open_world(), open_world()};
    for (int i = 0; i < 6; i++) stir(sims[0], &seed, 300);
    number_all(sims[0]);
    carry_over(sims[0], sims[1], KITH_SAVE_JSON);
    kith_neighbors *indices[] = {kith_neighbors_create(sims[0]), kith_neighbors_create(sims[1])};
    for (int i = 0; i < 2; i++)
        assert_done(sims[i], kith_index_neighbors(indices[i], NULL, "position", 2, "gold"));
    for (int i = 0; i < 60; i++) {
        static kith_neighbor all[MOST];
        kith_neighbor few[4];
        kith_vec3 center = {(float)(i % 20), 1, (float)test_random_below(&seed, 20)};
        float radius = (float)(i % 7);
        int count = kith_find_neighbors(indices[0], center, radius, all, MOST);
        assert_int_equal(count, count_within(sims[0], center, radius * radius));
        assert_int_equal(kith_find_neighbors(indices[1], center, radius, few, 4),
                         count < 4 ? count : 4);
        for (int j = 0; j < count; j++) {
            assert_true(j == 0 || all[j - 1].distance_squared <= all[j].distance_squared);
            assert_int_equal(*(const int32_t *)all[j].carried,
                             integer_of(sims[0], all[j].entity, "gold"));
            if (j < 4)
                assert_id(sims[1], few[j].entity, kith_entity_id(sims[0], all[j].entity).text);
        }
    }
    for (int i = 0; i < 2; i++) {
        close_rig(sims[i]);
        kith_neighbors_destroy(indices[i]);
    }
}

TEST(neighbours_go_by_a_vec2_with_no_scene)
{
    kith_sim *sim = open_rig(arena_def(), &world_schema);
    kith_entity near = Flyer_spawn(sim, (FlyerInit){KITH_WITH(spot, {3, 4})});
    Flyer_spawn(sim, (FlyerInit){KITH_WITH(spot, {3, 4.01F})});
    kith_neighbors *index = kith_neighbors_create(sim);
    kith_neighbor found[2];
    assert_done(sim, kith_index_neighbors(index, NULL, "spot", 5, NULL));
    assert_int_equal(kith_find_neighbors_2d(index, (kith_vec2){0, 0}, 5, found, 2), 1);
    assert_true(found->entity == near && found->distance_squared == 25 && found->position.y == 4);
    assert_refused(sim, kith_index_neighbors(index, NULL, "leading", 5, NULL), KITH_ERROR_MISUSE,
                   "a vec2 or a vec3");
    assert_int_equal(kith_find_neighbors_2d(index, (kith_vec2){0, 0}, 5, found, 2), 0);
    kith_neighbors_destroy(index);
    close_rig(sim);
}

static void pay_and_look(void *user, Honest run)
{
    for (int i = 0; i < run.count; i++) {
        run.gold[i] += 5;
        *(int64_t *)user += integer_of(run.sim, run.entities[i], "gold");
    }
}

TEST(a_view_of_a_computed_field_sees_what_the_run_wrote)
{
    kith_sim *sim = open_world();
    kith_entity banker = Person_spawn(sim, (PersonInit){0});
    assert_done(sim, kith_attach(sim, banker, &Vault_behavior));
    assert_done(sim, kith_set(sim, banker, "gold", kith_value_integer(20)));
    int64_t seen = 0;
    assert_done(sim, Honest_each(sim, pay_and_look, &seen));
    assert_int_equal(seen, 25);
    assert_int_equal(integer_of(sim, banker, "gold"), 25);
    close_rig(sim);
}

TEST(a_misspelt_column_draws_one_warning)
{
    kith_sim *sim = open_world();
    Person_spawn(sim, (PersonInit){0});
    static const kith_query_column columns[] = {
        {.field = "depth"}, {.field = "wieght"}, {.field = "wieght"}};
    for (int i = 0; i < 3; i++)
        assert_done(sim,
                    kith_each_run(sim, &(kith_column_query){NULL, &columns[i], 1}, ignore, NULL));
    assert_int_equal(rig_of(sim)->problems.warnings, 1);
    assert_contains(rig_of(sim)->problems.text, "did you mean \"weight\"");
    close_rig(sim);
}

// A walk over the started for each question would take minutes here.
TEST(finding_those_that_wait_to_start_passes_over_the_rest)
{
    enum { COUNT = 50000 };
    kith_sim *sim = open_world();
    assert_int_equal(Person_spawn_many(sim, COUNT, (PersonArrays){0}, NULL), COUNT);
    run_steps(sim, 1);
    kith_entity newcomer = Person_spawn(sim, (PersonInit){0});
    const kith_query starting = {.group = KITH_GROUP_STARTING};
    for (int i = 0; i < COUNT; i++) assert_int_equal(kith_first(sim, &starting), newcomer);
    assert_int_equal(kith_next(sim, &starting, newcomer), KITH_NONE);
    assert_int_equal(
        kith_find_all(sim, &(kith_query){.without_groups = {KITH_GROUP_STARTING}}, NULL, 0), COUNT);
    close_rig(sim);
}

typedef struct numbered {
    char text[16];
} numbered;

static numbered name_for(int number)
{
    numbered name;
    snprintf(name.text, sizeof name.text, "n%d", number);
    return name;
}

// A look at every entity for each tag would take minutes here.
TEST(each_entity_may_be_found_by_a_tag_of_its_own)
{
    enum { COUNT = 50000 };
    kith_sim *sim = open_world();
    for (int i = 0; i < COUNT; i++) {
        numbered name = name_for(i);
        kith_entity person = Person_spawn(sim, (PersonInit){0});
        assert_done(sim, kith_add_tag(sim, person, name.text));
        assert_int_equal(kith_first(sim, &(kith_query){.tag = name.text}), person);
    }
    close_rig(sim);
}

TEST(many_tags_and_groups_are_found_through_changes_and_rollbacks)
{
    enum { NAMES = 700 }; // of each, which is more queries than there are caches
    static kith_entity all[MOST];
    uint64_t seed = 5;
    kith_sim *sim = open_world();
    stir(sim, &seed, 100);
    kith_checkpoint *checkpoint = checkpoint_of(sim);
    for (int round = 0; round < 3500; round++) {
        stir(sim, &seed, 1);
        if (round % 7 == 0) run_steps(sim, 1);
        if (round % 50 == 20) assert_done(sim, kith_checkpoint_take(checkpoint));
        if (round % 50 == 30) assert_done(sim, kith_rollback(checkpoint));
        int count = kith_find_all(sim, NULL, all, MOST);
        numbered given = name_for(test_random_below(&seed, NAMES));
        for (int i = 0; i < 3 && count > 0; i++)
            (round % 2 ? kith_add_tag : kith_join_group)(sim, all[test_random_below(&seed, count)],
                                                         given.text);

        numbered asked = name_for(test_random_below(&seed, NAMES));
        kith_query query =
            round % 2 ? (kith_query){.tag = asked.text} : (kith_query){.group = asked.text};
        kith_entity found = kith_first(sim, &query);
        for (int i = 0; i < count; i++) {
            if (!(round % 2 ? kith_has_tag : kith_in_group)(sim, all[i], asked.text)) continue;
            assert_int_equal(found, all[i]);
            found = kith_next(sim, &query, found);
        }
        assert_int_equal(found, KITH_NONE);
    }
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_term_of_a_query_counts),
        cmocka_unit_test(runs_cover_the_matches_in_one_order_after_a_load_or_a_rollback),
        cmocka_unit_test(workers_move_nodes_to_the_same_result),
        cmocka_unit_test(a_run_may_signal_and_despawn_and_reaches_computed_fields),
        cmocka_unit_test(a_despawn_that_waits_is_true_once),
        cmocka_unit_test(neighbours_are_the_nearest_and_ties_survive_a_load),
        cmocka_unit_test(neighbours_go_by_a_vec2_with_no_scene),
        cmocka_unit_test(a_view_of_a_computed_field_sees_what_the_run_wrote),
        cmocka_unit_test(a_misspelt_column_draws_one_warning),
        cmocka_unit_test(finding_those_that_wait_to_start_passes_over_the_rest),
        cmocka_unit_test(each_entity_may_be_found_by_a_tag_of_its_own),
        cmocka_unit_test(many_tags_and_groups_are_found_through_changes_and_rollbacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
