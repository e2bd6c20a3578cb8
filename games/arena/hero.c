// Which way the hero faces, and which clip it plays.
#include "rules.h"

#include <kith/camera.h>

void Gait_on_update(Gait self, float dt)
{
    kith_quat facing = kith_look_at((kith_vec3){0, 0, 0}, Gait_facing(self), (kith_vec3){0, 1, 0});
    Gait_set_rotation(self, kith_quat_slerp(Gait_rotation(self), facing, 20 * dt));

    if (Gait_onGround(self))
        Gait_play(self, kith_vec3_length(Gait_walk(self)) > 1 ? "Run" : "Idle", 0.15F);
    else if (Gait_loop(self) && Gait_velocity(self).y > 2)
        Gait_play_once(self, "Jump", 0.08F);
}
