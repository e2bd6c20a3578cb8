// What is under the middle of the screen, and what is near a point.
#include "example.h"
#include "picking.kith.h"

#include <kith/picking.h>

int main(void)
{
    kith_sim *sim = open_example(&picking_schema);
    EXPECT(kith_add_scene(sim) == KITH_OK);
    kith_entity ahead = Target_spawn(sim, (TargetInit){KITH_WITH(position, {0, 0, -10})});
    Target_spawn(sim, (TargetInit){KITH_WITH(position, {50, 0, 0})});

    kith_camera camera = kith_default_camera();
    kith_ray ray = kith_screen_ray(&camera, (kith_vec2){800, 600}, (kith_vec2){400, 300});
    kith_hit hit;
    EXPECT(kith_pick(sim, ray, NULL, &hit) && hit.entity == ahead && hit.normal.z == 1);

    kith_entity near[8];
    EXPECT(kith_find_in_radius(sim, camera.position, 20, NULL, near, 8) == 1 && near[0] == ahead);
    kith_sim_destroy(sim);
}
