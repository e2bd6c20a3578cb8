// The built-in behaviors. This is the one part of the core that needs the schema compiler, which
// is built from the rest.
#include "core/registry.h"
#include "core/sim.h"

#include <kith/builtin.kith.h>

#include <float.h>
#include <math.h>

KITH_BATCH(kith_Motion, b, dt)
{
    for (int i = 0; i < b.count; i++)
        b.position[i] = kith_vec3_add(b.position[i], kith_vec3_scale(b.velocity[i], dt));
}

// Counts in steps, and keeps a whole number of them whole. Subtracting `dt` would add a rounding
// error each time, and a second could last 61 steps.
void kith_Lifetime_on_update(kith_Lifetime self, float dt)
{
    (void)dt;
    kith_sim *sim = kith_Lifetime_sim(self);
    double rate = sim->store.scalars.steps_per_second;
    double steps = (double)kith_Lifetime_ttl(self) * rate;
    if (fabs(steps - round(steps)) <= steps * (double)FLT_EPSILON) steps = round(steps);
    kith_Lifetime_set_ttl(self, steps > 1 ? (float)((steps - 1) / rate) : 0);
    if (steps <= 1) kith_despawn(sim, kith_Lifetime_entity(self));
}

kith_registry *kith_registry_create(const kith_allocator *allocator)
{
    kith_registry *registry = kith_registry_create_empty(allocator);
    if (registry && kith_register_schema(registry, &kith_builtin_schema, NULL) == KITH_OK)
        return registry;
    kith_registry_destroy(registry);
    return NULL;
}
