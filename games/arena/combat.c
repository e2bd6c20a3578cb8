// Health, shields and bullets.
#include "rules.h"

#include <math.h>

void Health_on_damage(Health self, int32_t amount)
{
    kith_sim *sim = Health_sim(self);
    kith_entity entity = Health_entity(self);
    if (amount <= 0 || Health_hp(self) <= 0) return;
    Health_set_hp(self, Health_hp(self) > amount ? Health_hp(self) - amount : 0);
    Health_set_hurtAt(self, kith_step_count(sim));
    Health_emit_noise(self, KITH_NONE, (noise_event){Noise_hurt, kith_world_position(sim, entity)});
    if (Health_hp(self) == 0) Health_emit_died(self, entity);
}

void Shield_on_hit(Shield self, int32_t amount)
{
    int32_t absorbed = (int32_t)fminf(Shield_charge(self), (float)amount);
    Shield_set_charge(self, Shield_charge(self) - (float)absorbed);
    Shield_set_hitAt(self, kith_step_count(Shield_sim(self)));
    kith_vec3 at = kith_world_position(Shield_sim(self), Shield_entity(self));
    Shield_emit_noise(self, KITH_NONE, (noise_event){Noise_spark, at});
    Shield_damage(self, amount - absorbed);
}

void Shield_on_update(Shield self, float dt)
{
    if (kith_step_count(Shield_sim(self)) - Shield_hitAt(self) > 180)
        Shield_set_charge(self, fminf(Shield_charge(self) + 15 * dt, 50));
}

void Fragile_on_died(Fragile self, kith_entity sender)
{
    kith_sim *sim = Fragile_sim(self);
    Fragile_emit_noise(self, KITH_NONE,
                       (noise_event){Noise_blast, kith_world_position(sim, sender)});
    kith_despawn(sim, Fragile_entity(self));
}

void strike(kith_sim *sim, kith_entity target, int32_t amount)
{
    ShieldView shield;
    HealthView health;
    if (Shield_of(sim, target, &shield))
        Shield_hit(shield, amount);
    else if (Health_of(sim, target, &health))
        Health_damage(health, amount);
}

void fire_shot(kith_sim *sim, kith_vec3 from, kith_vec3 way, bool hostile)
{
    Shot_spawn(sim, (ShotInit){KITH_WITH(position, from),
                               KITH_WITH(velocity, kith_vec3_scale(way, hostile ? 9 : 24)),
                               KITH_WITH(hurt, hostile ? 15 : 1), KITH_WITH(hostile, hostile)});
}

void Bullet_on_contact_began(Bullet self, kith_entity sender, const contact_began_event *event)
{
    kith_sim *sim = Bullet_sim(self);
    if (Bullet_hostile(self) == Player_of(sim, event->other, NULL))
        strike(sim, event->other, Bullet_hurt(self));
    Bullet_emit_noise(self, KITH_NONE, (noise_event){Noise_spark, event->point});
    kith_despawn(sim, sender);
}
