#include "herd.kith.h"

void Walk_on_update(Walk self, float dt)
{
    (void)dt;
    if (Walk_pace(self) != 0) Walk_set_position_x(self, Walk_position(self).x + Walk_pace(self));
}

KITH_BATCH(Glide, b, dt)
{
    for (int i = 0; i < b.count; i++) b.position[i].y += b.lift[i];
}

KITH_UPDATE_LOCAL(Age, self, dt)
{
    if (self->count < self->limit)
        self->count++;
    else
        self->old = self->title[0] == 'y';
}

void Mind_on_praise(Mind self, int32_t amount)
{
    Mind_set_score(self, Mind_score(self) + amount);
}

void Mind_on_poke(Mind self, kith_entity sender, const poke_event *event)
{
    (void)sender;
    Mind_set_mood(self, event->amount % 2 ? "cross" : "mild");
}

void Meddle_on_update(Meddle self, float dt)
{
    (void)dt;
    kith_sim *sim = Meddle_sim(self);
    int32_t turn = Meddle_turn(self);
    Meddle_set_turn(self, turn + 1);
    MindView other;
    if (Mind_of(sim, Meddle_ally(self), &other)) Mind_praise(other, 1);
    if (turn == 2) Walker_spawn(sim, (WalkerInit){KITH_WITH(pace, 1)});
    if (turn == 4) kith_despawn(sim, Meddle_entity(self));
}
