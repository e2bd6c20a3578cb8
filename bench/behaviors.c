// The creatures' behaviors, as a game would write them.
#include "contender.h"
#include "creatures.kith.h"

void Move_on_update(Move self, float dt)
{
    Move_set_position(self,
                      kith_vec3_add(Move_position(self), kith_vec3_scale(Move_velocity(self), dt)));
}

void Heal_on_update(Heal self, float dt)
{
    (void)dt;
    Heal_set_hp(self, regenerated(Heal_hp(self), Heal_rate(self)));
}

void Think_on_update(Think self, float dt)
{
    (void)dt;
    int32_t hp = Think_hp(self);
    if (Think_fighting(self)) {
        Think_set_hp(self, hp - WOUND);
        if (hp - WOUND < FLEEING_HP) Think_set_fighting(self, 0);
    } else if (hp >= FULL_HP) {
        Think_set_fighting(self, 1);
    }
}

KITH_UPDATE_LOCAL(MoveAlone, self, dt)
{
    self->position = kith_vec3_add(self->position, kith_vec3_scale(self->velocity, dt));
}

KITH_UPDATE_LOCAL(HealAlone, self, dt)
{
    self->hp = regenerated(self->hp, self->rate);
}

KITH_UPDATE_LOCAL(ThinkAlone, self, dt)
{
    think(&self->hp, &self->fighting);
}

KITH_BATCH(HealAll, b, dt)
{
    (void)dt;
    for (int i = 0; i < b.count; i++) b.hp[i] = regenerated(b.hp[i], b.rate[i]);
}

KITH_BATCH(ThinkAll, b, dt)
{
    (void)dt;
    for (int i = 0; i < b.count; i++) think_without_branches(&b.hp[i], &b.fighting[i]);
}

KITH_BATCH(Orbit, b, dt)
{
    for (int i = 0; i < b.count; i++)
        for (int turn = 0; turn < 8; turn++) b.angle[i] += kith_cos(b.angle[i]) * dt;
}
