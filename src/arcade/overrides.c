// Typed overrides of a template, as the data that it takes.
#include "arcade/draft.h"

#include "core/sim/plugin.h"

// `part` is the key of the map that holds it, or null.
static void put(kith_sim *sim, kith_draft *draft, const char *part, const char *key,
                const kith_type *type, const void *cell)
{
    if (!cell) return;
    kith_value value = kith_value_of(sim, type, cell);
    if (part) {
        kith_value inner = kith_draft_part(&draft->state, part);
        if (inner.kind != KITH_VALUE_MAP) inner = kith_value_null();
        kith_draft_put(draft, &inner, key, value);
        value = inner;
    }
    kith_draft_put(draft, &draft->state, part ? part : key, value);
}

kith_entity kith_arcade_spawn_with(kith_sim *sim, const char *name, kith_arcade_overrides overrides)
{
    if (overrides.more.kind != KITH_VALUE_NULL && overrides.more.kind != KITH_VALUE_MAP)
        return kith_arcade_spawn_template(sim, name, overrides.more);
    kith_draft draft = {.arena = kith_step_arena(sim), .state = overrides.more};
#define PUT(part, key, type)                                                                       \
    put(sim, &draft, part, #key, &(type), KITH_IF_SUPPLIED(overrides.with_##key))
    PUT(NULL, id, kith_type_i32);
    PUT("transform", center, kith_type_vec2);
    PUT("transform", size, kith_Size2D_type);
    PUT("transform", rotation_deg, kith_type_f32);
    PUT("kinematic", velocity, kith_Velocity2D_type);
    PUT("kinematic", acceleration, kith_Acceleration2D_type);
    PUT("life", ttl, kith_type_f32);
    PUT(NULL, z_index, kith_type_i32);
#undef PUT
    if (!draft.failed) return kith_arcade_spawn_template(sim, name, draft.state);
    (void)KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    return KITH_NONE;
}
