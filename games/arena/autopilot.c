// Walks to the button and then to the exit, shooting at what is near.
#include "game.h"

#include <kith/picking.h>

static kith_vec3 choose_goal(kith_sim *sim, kith_vec3 from)
{
    ButtonView button;
    kith_entity entity = kith_first(sim, &(kith_query){.tag = "way_out"});
    if (Button_of(sim, entity, &button) && !Button_pressed(button))
        return kith_world_position(sim, entity);
    kith_vec3 exit =
        kith_world_position(sim, kith_first(sim, &(kith_query){.behavior = &Exit_behavior}));
    // It lines up with the doorway first.
    if (from.x < exit.x - 0.3F || from.x > exit.x + 0.3F) exit.z += 4;
    return exit;
}

void steer(kith_sim *sim, kith_entity hero)
{
    kith_vec3 from = kith_world_position(sim, hero);
    kith_vec3 walk = level_way(from, choose_goal(sim, from));
    kith_entity enemy;
    kith_vec3 aim = {0, 0, 0};
    for (int reach = 12; reach > 0; reach -= 3)
        if (kith_find_in_radius(sim, from, (float)reach, &(kith_space_filter){.tag = "enemy"},
                                &enemy, 1) > 0)
            aim = level_way(from, kith_world_position(sim, enemy));
    kith_set_action(sim, 0, "move_x", walk.x);
    kith_set_action(sim, 0, "move_z", walk.z);
    kith_set_action(sim, 0, "point_x", aim.x);
    kith_set_action(sim, 0, "point_z", aim.z);
    kith_set_action(sim, 0, "jump", kith_step_count(sim) % 100 == 99);
}
