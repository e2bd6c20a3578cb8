// The built-in behaviors. This is the one part of the core that needs the schema compiler, which
// is built from the rest.
#include "core/math/countdown.h"
#include "core/sim/plugin.h"

#include <kith/builtin.kith.h>

KITH_BATCH(kith_Motion, b, dt)
{
    for (int i = 0; i < b.count; i++)
        b.position[i] = kith_vec3_add(b.position[i], kith_vec3_scale(b.velocity[i], dt));
}

void kith_Lifetime_on_update(kith_Lifetime self, float dt)
{
    (void)dt;
    kith_sim *sim = kith_Lifetime_sim(self);
    float left = kith_count_down(kith_step_rate(sim), kith_Lifetime_ttl(self));
    kith_Lifetime_set_ttl(self, left);
    if (left == 0) kith_despawn(sim, kith_Lifetime_entity(self));
}

kith_registry *kith_registry_create(const kith_allocator *allocator)
{
    kith_registry *registry = kith_registry_create_empty(allocator);
    if (registry && kith_register_schema(registry, &kith_builtin_schema, NULL) == KITH_OK)
        return registry;
    kith_registry_destroy(registry);
    return NULL;
}
