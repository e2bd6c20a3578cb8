// The operations of Body.
#include "physics/world.h"

void kith_Body_on_apply_impulse(kith_Body self, kith_vec3 impulse)
{
    float mass = kith_Body_mass(self);
    if (mass > 0)
        kith_Body_set_velocity(
            self, kith_vec3_add(kith_Body_velocity(self), kith_vec3_scale(impulse, 1 / mass)));
}

void kith_Body_on_apply_impulse_at(kith_Body self, kith_vec3 impulse, kith_vec3 point)
{
    kith_sim *sim = kith_Body_sim(self);
    kith_scene *scene = kith_scene_of(sim);
    kith_BodyView view = kith_BodyView_from(self.as_kith_Body);
    kith_Body_on_apply_impulse(self, impulse);
    if (!scene) return;

    kith_transform placement = kith_body_placement(scene, view);
    kith_form form;
    if (kith_body_form(scene, view, placement.scale, &form) != KITH_OK) return;
    kith_vec3 centre = kith_vec3_add(
        placement.position, kith_quat_rotate(kith_quat_normalize(placement.rotation), form.offset));
    kith_vec3 twist = kith_vec3_cross(kith_vec3_subtract(point, centre), impulse);
    kith_Body_on_apply_torque(self, kith_vec3_scale(twist, 1 / kith_step_seconds(sim)));
}

void kith_Body_on_apply_force(kith_Body self, kith_vec3 force)
{
    kith_Body_set_force(self, kith_vec3_add(kith_Body_force(self), force));
}

void kith_Body_on_apply_torque(kith_Body self, kith_vec3 torque)
{
    kith_Body_set_torque(self, kith_vec3_add(kith_Body_torque(self), torque));
}

bool kith_Body_on_is_asleep(kith_Body self)
{
    return kith_Body_exactPose(self).idle >= KITH_STEPS_TO_SLEEP;
}
