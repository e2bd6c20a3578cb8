#include "duel.kith.h"

#include <math.h>

void Duellist_on_update(Duellist self, float dt)
{
    (void)dt;
    kith_sim *sim = Duellist_sim(self);
    int player = Duellist_player(self);
    Duellist_set_x(self, Duellist_x(self) + kith_action(sim, player, "walk"));
    if (!kith_action_pressed(sim, player, "fire")) return;

    Duellist_set_shots(self, Duellist_shots(self) + 1);
    Duellist_set_luck(self, kith_random_int(sim, 0, 1000));
    Duellist_emit_shot(self, KITH_NONE, (shot_event){Duellist_shots(self)});
    Bullet_spawn(sim, (BulletInit){KITH_WITH(ttl, 0.2F), KITH_WITH(velocity, {1, 0, 0})});
    DuellistView other;
    if (Duellist_of(sim, kith_find(sim, player ? "arena-1" : "arena-2"), &other) &&
        fabsf(Duellist_x(other) - Duellist_x(self)) < 1)
        Duellist_emit_hit(self, KITH_NONE);
}

void Leak_on_update(Leak self, float dt)
{
    (void)dt;
    static int32_t counter;
    if (kith_step_count(Leak_sim(self)) >= Leak_from(self)) Leak_set_seen(self, ++counter);
}
