#include "contender.h"
#include "ordinary.kith.h"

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
