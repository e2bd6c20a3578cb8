// A game that writes its tables by hand, as a binding for another language would.
#include "support/test.h"

static const int32_t full_health = 100;
static const char *const no_title = "";
static const kith_field health_fields[] = {
    {.name = "hp", .type = &kith_type_i32, .initial = &full_health},
    {.name = "title", .type = &kith_type_str, .initial = &no_title},
};

static void lose_health(kith_self self, float dt)
{
    (void)dt;
    int32_t hp;
    kith_self_get(self, 0, &hp);
    hp--;
    kith_self_set(self, 0, &hp);
    if (hp == 0) kith_despawn(kith_self_sim(self), kith_self_entity(self));
}

static const kith_behavior health = {
    .name = "Health", .fields = health_fields, .field_count = 2, .hooks.update = lose_health};
static const kith_behavior *const behaviors[] = {&health};
static const kith_class mortal = {.name = "Mortal", .behaviors = behaviors, .behavior_count = 1};

static kith_sim *make_sim(void)
{
    kith_sim_def def = kith_default_sim_def();
    def.name = "arena";
    kith_sim *sim = kith_sim_create(&def, NULL);
    assert_int_equal(kith_register_class(kith_sim_registry(sim), NULL, &mortal, NULL), KITH_OK);
    return sim;
}

static void run(kith_sim *sim, int steps)
{
    for (int i = 0; i < steps; i++) assert_ok(kith_last_error(sim), kith_step(sim));
}

TEST(hand_built_tables_step_save_and_restore)
{
    kith_sim *sim = make_sim();
    kith_spawn(sim, "Mortal", KITH_MAP(KITH_KEY("hp", kith_value_integer(3))));
    kith_spawn(sim, "Mortal",
               KITH_MAP(KITH_KEY("title", kith_value_string("Sir")),
                        KITH_KEY("colour", kith_value_string("red"))));
    run(sim, 2);
    kith_arena *arena = kith_arena_create(NULL);
    kith_value snapshot;
    assert_ok(kith_last_error(sim), kith_snapshot(sim, arena, &snapshot));
    run(sim, 8);

    kith_sim *restored = make_sim();
    assert_ok(kith_last_error(restored), kith_restore(restored, &snapshot));
    assert_int_equal(kith_entity_count(restored), 2);
    run(restored, 8);
    assert_int_equal(kith_hash(restored), kith_hash(sim));

    kith_value hp;
    assert_int_equal(kith_find(restored, "arena-1"), KITH_NONE);
    assert_ok(kith_last_error(restored),
              kith_get(restored, kith_find(restored, "arena-2"), "hp", &hp));
    assert_int_equal(hp.as.integer, 90);
    kith_arena_destroy(arena);
    kith_sim_destroy(restored);
    kith_sim_destroy(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hand_built_tables_step_save_and_restore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
