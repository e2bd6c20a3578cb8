#include "contender.h"
#include "ordinary.kith.h"

KITH_BATCH(HealAll, b, dt)
{
    for (int i = 0; i < b.count; i++) b.hp[i] = regenerated(b.hp[i], b.rate[i]);
}

KITH_BATCH(ThinkAll, b, dt)
{
    for (int i = 0; i < b.count; i++) think_without_branches(&b.hp[i], &b.fighting[i]);
}

void Shoot_on_update(Shoot self, float dt)
{
    (void)dt;
    int32_t reload = Shoot_reload(self);
    Shoot_set_reload(self, reload ? reload - 1 : 79);
    if (reload) return;
    kith_sim *sim = Shoot_sim(self);
    HealView ally;
    bool worried = Heal_of(sim, Shoot_ally(self), &ally) && Heal_hp(ally) < Shoot_hp(self);
    Shoot_set_mood(self, worried ? "protective" : "calm");
    // The late player's input, so that a correction changes the state.
    kith_vec3 aim = {kith_action(sim, 1, "aim"), 0, 9};
    Bullet_spawn(sim,
                 (BulletInit){KITH_WITH(position, Shoot_position(self)), KITH_WITH(velocity, aim)});
}

void Fuse_on_update(Fuse self, float dt)
{
    (void)dt;
    Fuse_set_left(self, Fuse_left(self) - 1);
    if (Fuse_left(self) <= 0) kith_despawn(Fuse_sim(self), Fuse_entity(self));
}
