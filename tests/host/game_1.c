#include "game_1.kith.h"

#include <kith/game.h>

#include <stdio.h>

void Counter_on_update(Counter self, float dt)
{
    (void)dt;
    Counter_set_count(self, Counter_count(self) + Counter_pace(self));
}

void Traveller_on_arrived(Traveller self, kith_entity sender, const arrived_event *event)
{
    (void)sender;
    char route[128];
    snprintf(route, sizeof route, "%s%s>%s;", Traveller_route(self), event->previous, event->level);
    Traveller_set_route(self, route);
}

KITH_GAME(sim, report)
{
    return kith_register_schema(kith_sim_registry(sim), &game_1_schema, report);
}
