// The operations of Body and Character.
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
    kith_physics *physics = kith_physics_of(sim);
    kith_Body_on_apply_impulse(self, impulse);
    if (!physics) return;
    kith_sync_for_query(physics);
    const kith_object *body = kith_object_of(physics, kith_Body_entity(self));
    if (physics->failed || !body || !body->in_world) return;
    kith_vec3 twist = v_narrow(v_cross(v_sub(v_from(point), body->centre), v_from(impulse)));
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

bool kith_Character_on_jump(kith_Character self, float speed)
{
    if (!kith_Character_onGround(self)) return false;
    kith_Character_set_velocity_y(self, speed);
    kith_Character_set_onGround(self, false);
    kith_Character_set_ground(self, KITH_NONE);
    return true;
}

kith_status kith_move_character(kith_sim *sim, kith_entity entity)
{
    kith_physics *physics = kith_physics_of(sim);
    if (!physics) return KITH_MISUSE(sim, "kith_move_character needs kith_add_physics");
    KITH_TRY(kith_check_may_change_entity(sim, "kith_move_character", entity));
    if (!kith_Character_of(sim, entity, NULL) || !kith_enabled(sim, entity))
        return kith_report_flaw(physics, entity, "it is no enabled Character");
    kith_Character self;
    if (!kith_Character_edit(sim, entity, &self)) return KITH_ERROR_MISUSE;
    kith_sync_entity(physics, entity);
    if (physics->failed) return KITH_ERROR_MEMORY;
    kith_object *character = kith_object_of(physics, entity);
    if (character->flaw) return kith_report_flaw(physics, entity, character->flaw);
    if (character->in_world && physics->settings.enabled)
        kith_walk_character(physics, character, false);
    // Moves the capsule to the stored position, which has been rounded to floats.
    kith_sync_entity(physics, entity);
    return physics->failed ? KITH_ERROR_MEMORY : KITH_OK;
}
