#include "gauge.kith.h"

void Meddler_on_state_ready(Meddler self)
{
    kith_sim *sim = Meddler_sim(self);
    kith_entity entity = Meddler_entity(self);
    switch (Meddler_attempt(self)) {
    case 1: Meddler_set_attempt(self, 0); break;
    case 2: Dial_spawn(sim, (DialInit){0}); break;
    case 3: kith_despawn(sim, entity); break;
    case 4: kith_emit(sim, &(kith_event){.type = Meddler_behavior.emits[0]}); break;
    case 5: kith_random(sim); break;
    case 6: kith_add_tag(sim, entity, "meddled"); break;
    case 7: kith_attach(sim, entity, &Gauge_behavior); break;
    case 8: kith_set_enabled(sim, entity, false); break;
    default: break;
    }
}

void Fitter_on_update(Fitter self, float dt)
{
    (void)dt;
    (Fitter_removes(self) ? kith_detach : kith_attach)(Fitter_sim(self), Fitter_target(self),
                                                       &Gauge_behavior);
}
