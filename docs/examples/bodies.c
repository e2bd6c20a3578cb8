// A block falls on a static one, and hears of it.
#include "bodies.kith.h"
#include "example.h"

#include <kith/physics.h>

void Bell_on_contact_began(Bell self, kith_entity sender, const contact_began_event *event)
{
    (void)sender;
    if (event->speed > 1) Bell_set_rings(self, Bell_rings(self) + 1);
}

int main(void)
{
    kith_sim *sim = open_example(&bodies_schema);
    EXPECT(kith_add_physics(sim) == KITH_OK);
    Block_spawn(sim, (BlockInit){KITH_WITH(mass, 0), KITH_WITH(size, {10, 1, 10})});
    kith_entity falling = Block_spawn(sim, (BlockInit){KITH_WITH(position, {0, 2, 0})});
    for (int i = 0; i < 120; i++) EXPECT(kith_step(sim) == KITH_OK);

    BlockView block;
    EXPECT(Block_of(sim, falling, &block) && Block_rings(block) == 1 && Block_is_asleep(block));
    Block_apply_impulse(block, (kith_vec3){0, 5, 0});
    EXPECT(kith_step(sim) == KITH_OK && kith_world_position(sim, falling).y > 1.05F);
    kith_sim_destroy(sim);
}
