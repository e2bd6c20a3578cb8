// The ranges within which fields can be simulated.
#include "physics/world.h"

static bool within(float value, double low, double high)
{
    return value >= low && value <= high;
}

static bool all_finite(kith_vec3 v)
{
    return v_is_finite(v_from(v));
}

const char *kith_def_flaw(const kith_object_def *def)
{
    kith_vec3 size = def->size;
    if (def->mass != 0 && !within(def->mass, 1e-4F, 1e8F))
        return "mass: must be 0, or from 0.0001 to 1e8";
    if ((unsigned)def->shape > kith_Shape_hull) return "shape: is not a shape";
    if (!within(size.x, 0, KITH_LARGEST_SIZE) || !within(size.y, 0, KITH_LARGEST_SIZE) ||
        !within(size.z, 0, KITH_LARGEST_SIZE))
        return "size: must be from 0 to 100000";
    if (!within(def->friction, 0, 1000)) return "friction: must be from 0 to 1000";
    if (!within(def->restitution, 0, 1)) return "restitution: must be from 0 to 1";
    return within(def->gravity_scale, -1000, 1000) ? NULL
                                                   : "gravityScale: must be from -1000 to 1000";
}

static const char *pose_flaw(kith_vec3 position, kith_quat rotation)
{
    if (!all_finite(position)) return "position: is not finite";
    return all_finite((kith_vec3){rotation.x, rotation.y, rotation.z}) && isfinite(rotation.w)
               ? NULL
               : "rotation: is not finite";
}

const char *kith_body_flaw(kith_Body self)
{
    const char *flaw = pose_flaw(kith_Body_position(self), kith_Body_rotation(self));
    if (flaw) return flaw;
    if (!all_finite(kith_Body_velocity(self))) return "velocity: is not finite";
    if (!all_finite(kith_Body_angularVelocity(self))) return "angularVelocity: is not finite";
    if (!all_finite(kith_Body_force(self))) return "force: is not finite";
    return all_finite(kith_Body_torque(self)) ? NULL : "torque: is not finite";
}

const char *kith_character_flaw(kith_Character self)
{
    kith_vec3 size = kith_character_size(self);
    if (!within(size.x, 0.05F, 1000) || !within(size.y, 0.05F, 1000) ||
        !within(size.z, 0.05F, 1000))
        return "size: must be from 0.05 to 1000";
    if (!all_finite(kith_Character_position(self))) return "position: is not finite";
    if (!all_finite(kith_Character_walk(self))) return "walk: is not finite";
    if (!all_finite(kith_Character_velocity(self))) return "velocity: is not finite";
    if (!all_finite(kith_Character_drift(self))) return "drift: is not finite";
    if (!within(kith_Character_stepHeight(self), 0, 1000))
        return "stepHeight: must be from 0 to 1000";
    if (!within(kith_Character_maxSlope(self), 0, 1.55F))
        return "maxSlope: must be from 0 to 1.55, in radians";
    return within(kith_Character_pushForce(self), 0, 1e12) ? NULL
                                                           : "pushForce: must be from 0 to 1e12";
}

const char *kith_joint_flaw(kith_Joint self)
{
    const char *flaw = pose_flaw(kith_Joint_position(self), kith_Joint_rotation(self));
    if (flaw) return flaw;
    if ((unsigned)kith_Joint_kind(self) > kith_JointKind_distance)
        return "kind: is not a kind of joint";
    if (kith_Joint_bodyA(self) && kith_Joint_bodyA(self) == kith_Joint_bodyB(self))
        return "bodyB: is the same as bodyA";
    if (!within(kith_Joint_length(self), 0, KITH_LARGEST_SIZE))
        return "length: must be from 0 to 100000";
    if (!within(kith_Joint_lower(self), -1e6, 1e6)) return "lower: must be from -1e6 to 1e6";
    if (!within(kith_Joint_upper(self), -1e6, 1e6)) return "upper: must be from -1e6 to 1e6";
    if (kith_Joint_limited(self) && kith_Joint_lower(self) > kith_Joint_upper(self))
        return "upper: must not be below lower";
    if (!within(kith_Joint_motorSpeed(self), -KITH_MAX_SPEED, KITH_MAX_SPEED))
        return "motorSpeed: must be from -10000 to 10000";
    if (!within(kith_Joint_motorStrength(self), 0, 1e15))
        return "motorStrength: must be from 0 to 1e15";
    if (!within(kith_Joint_springFrequency(self), 0, 1000))
        return "springFrequency: must be from 0 to 1000";
    if (!within(kith_Joint_springDamping(self), 0, 1000))
        return "springDamping: must be from 0 to 1000";
    if (!within(kith_Joint_springTarget(self), -1e6, 1e6))
        return "springTarget: must be from -1e6 to 1e6";
    return within(kith_Joint_breakForce(self), 0, 1e30) ? NULL
                                                        : "breakForce: must be from 0 to 1e30";
}

kith_status kith_report_flaw(kith_physics *physics, kith_entity entity, const char *flaw)
{
    kith_id id;
    kith_path path = kith_entity_path(physics->sim, entity, &id);
    return KITH_FAIL_AT(&path, KITH_ERROR_VALUE, NULL, "%s", flaw);
}
