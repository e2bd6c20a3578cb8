// A game that writes its tables by hand, as a binding for another language would.
#include "support/test.h"

#include <stdio.h>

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

// More classes than a hash has plans for, so which are hashed without one depends on their order.
enum { CLASSES = 300 };

static uint64_t hash_of_many_classes(int stride)
{
    static char names[CLASSES][8];
    kith_sim *sim = make_sim();
    kith_checkpoint *empty = kith_checkpoint_create(sim);
    assert_ok(kith_last_error(sim), kith_checkpoint_take(empty));
    for (int i = 0; i < CLASSES; i++) {
        char *name = names[i * stride % CLASSES];
        snprintf(name, sizeof names[0], "M%d", i * stride % CLASSES);
        assert_int_equal(kith_register_class(kith_sim_registry(sim), name, &mortal, NULL), KITH_OK);
        assert_int_not_equal(kith_spawn(sim, name, kith_value_null()), KITH_NONE);
    }
    assert_ok(kith_last_error(sim), kith_rollback(empty));

    char title[CLASSES] = "";
    for (int i = 0; i < CLASSES - 1; i++) {
        title[i] = 'x';
        kith_value state = KITH_MAP(KITH_KEY("hp", kith_value_integer(i)),
                                    KITH_KEY("title", kith_value_string(i % 3 ? title : "")));
        assert_int_not_equal(kith_spawn(sim, names[i], state), KITH_NONE);
    }
    uint64_t hash = kith_hash(sim);
    kith_checkpoint_destroy(empty);
    kith_sim_destroy(sim);
    return hash;
}

TEST(a_hash_does_not_depend_on_the_order_in_which_classes_were_first_used)
{
    assert_int_equal(hash_of_many_classes(1), hash_of_many_classes(7));
    assert_int_equal(hash_of_many_classes(1), hash_of_many_classes(CLASSES - 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hand_built_tables_step_save_and_restore),
        cmocka_unit_test(a_hash_does_not_depend_on_the_order_in_which_classes_were_first_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
