#include "newcomer.kith.h"

#include <kith/game.h>

void Alarm_on_trigger_entered(Alarm self, kith_entity sender, const trigger_entered_event *event)
{
    (void)self, (void)sender, (void)event;
}

#ifndef UNFINISHED
void Jumper_on_update(Jumper self, float dt)
{
    (void)dt;
    kith_action(Jumper_sim(self), 0, "jump");
}
#endif

void Hopper_on_update(Hopper self, float dt)
{
    (void)dt;
    if (Hopper_jump(self, 20)) Hopper_set_hops(self, Hopper_hops(self) + 1);
}

KITH_GAME(sim, report)
{
    return kith_register_schema(kith_sim_registry(sim), &newcomer_schema, report);
}
