// The library that the tests give to --game: a Dice rolls in every step.
#include <kith/game.h>
#include <kith/kith.h>

#include <string.h>

static void roll(kith_self self, float dt)
{
    (void)dt;
    int32_t total;
    kith_self_get(self, 0, &total);
    total += (int32_t)kith_random_int(kith_self_sim(self), 1, 6);
    kith_self_set(self, 0, &total);
}

KITH_GAME(sim, report)
{
    static const int32_t zero = 0;
    static const kith_field total = {.name = "total", .type = &kith_type_i32, .initial = &zero};
    static const kith_behavior dice = {
        .name = "Dice", .fields = &total, .field_count = 1, .hooks.update = roll};
    // What a game spawns as it is set up must not be taken for a template's entity.
    static const kith_class table = {.name = "Table"};
    if (strcmp(kith_sim_name(sim), "template") == 0) kith_spawn_class(sim, &table, NULL, NULL);
    return kith_register_behavior(kith_sim_registry(sim), &dice, report);
}
