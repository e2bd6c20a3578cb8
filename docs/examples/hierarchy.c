// A turret on a tank: world transforms compose, and a despawn takes the children too.
#include "example.h"
#include "hierarchy.kith.h"

#include <kith/scene.h>

int main(void)
{
    kith_sim *sim = open_example(&hierarchy_schema);
    EXPECT(kith_add_scene(sim) == KITH_OK);
    kith_entity tank = Part_spawn(sim, (PartInit){KITH_WITH(position, {10, 0, 0})});
    kith_entity turret =
        Part_spawn(sim, (PartInit){KITH_WITH(position, {0, 2, 0}), KITH_WITH(parentID, tank),
                                   KITH_WITH(displayName, "Turret")});

    kith_vec3 place = kith_world_position(sim, turret);
    EXPECT(place.x == 10 && place.y == 2);
    EXPECT(kith_find_child(sim, tank, &(kith_child_query){.display_name = "Turret"}) == turret);

    kith_despawn(sim, tank);
    EXPECT(!kith_alive(sim, turret));
    kith_sim_destroy(sim);
}
