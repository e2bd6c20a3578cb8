// Enters a level, carries the hero to another, and loads a save of the first.
#include "example.h"

#include <kith/level.h>
#include <kith/save.h>

#include <string.h>

int main(void)
{
    kith_sim *sim = open_example(NULL);
    kith_level *level =
        kith_level_read("cellar.yaml", NULL, NULL, &(kith_report){.on_problem = print_problem});
    EXPECT(level && kith_enter_level(sim, level, NULL) == KITH_OK);

    kith_arena *arena = kith_arena_create(NULL);
    const void *bytes = NULL;
    size_t size = 0;
    EXPECT(kith_save_memory(sim, KITH_SAVE_BINARY, arena, &bytes, &size) == KITH_OK);

    kith_entity hero = kith_first(sim, &(kith_query){.tag = "hero"});
    kith_entering_def entering = kith_default_entering_def();
    entering.carry = &hero;
    entering.carry_count = 1;
    EXPECT(kith_change_level(sim, "attic.yaml", &entering) == KITH_OK);
    EXPECT(kith_entity_count(sim) == 1 && kith_alive(sim, hero));

    EXPECT(kith_load_memory(sim, bytes, size) == KITH_OK && kith_entity_count(sim) == 2);
    EXPECT(strcmp(kith_level_name(kith_current_level(sim)), "cellar") == 0);
    kith_arena_destroy(arena);
    kith_sim_destroy(sim);
}
