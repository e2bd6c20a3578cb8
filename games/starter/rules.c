#include "game.kith.h"

#include <kith/game.h>
#include <kith/picking.h>

void Steered_on_update(Steered self, float dt)
{
    kith_sim *sim = Steered_sim(self);
    int seat = Steered_seat(self);
    kith_vec3 heading = {kith_action(sim, seat, "move_x"), 0, kith_action(sim, seat, "move_z")};
    kith_vec3 move = kith_vec3_scale(heading, Steered_speed(self) * dt);
    Steered_set_position(self, kith_vec3_add(Steered_position(self), move));
}

void Purse_on_add(Purse self, int32_t amount)
{
    Purse_set_coins(self, Purse_coins(self) + amount);
}

void Pickup_on_update(Pickup self, float dt)
{
    (void)dt;
    kith_sim *sim = Pickup_sim(self);
    kith_space_filter purses = {.behavior = &Purse_behavior};
    kith_entity finder = KITH_NONE;
    kith_find_in_radius(sim, Pickup_position(self), 0.8F, &purses, &finder, 1);

    PurseView purse;
    if (!Purse_of(sim, finder, &purse)) return;
    Purse_add(purse, Pickup_worth(self));
    kith_despawn(sim, Pickup_entity(self));
}

KITH_GAME(sim, report)
{
    return kith_register_schema(kith_sim_registry(sim), &game_schema, report);
}
