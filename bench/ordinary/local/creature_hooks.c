#include "contender.h"
#include "ordinary.kith.h"

KITH_UPDATE_LOCAL(Move, self, dt)
{
    self->position = kith_vec3_add(self->position, kith_vec3_scale(self->velocity, dt));
}

KITH_UPDATE_LOCAL(Heal, self, dt)
{
    self->hp = regenerated(self->hp, self->rate);
}

KITH_UPDATE_LOCAL(Think, self, dt)
{
    think(&self->hp, &self->fighting);
}
