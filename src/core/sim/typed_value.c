#include <kith/typed_value.h>

#include "core/reflect/validate.h"
#include "core/sim/plugin.h"

#include <math.h>

static kith_status make_value(kith_sim *sim, const kith_type *type, const void *data,
                              kith_value *value)
{
    if (!type || !data) return KITH_MISUSE(sim, "kith_value_of needs a type and data");
    kith_path path = kith_path_root(kith_sim_report(sim), type->name, NULL);
    KITH_TRY(kith_validate_cell(&path, type, data));
    kith_converter converter = kith_live_converter(sim, kith_step_arena(sim));
    return kith_encode(&converter, type, data, value) ? KITH_OK : KITH_OUT_OF_MEMORY(path.report);
}

kith_value kith_value_of(kith_sim *sim, const kith_type *type, const void *data)
{
    kith_value value;
    return make_value(sim, type, data, &value) == KITH_OK ? value : kith_value_real((double)NAN);
}

kith_value kith_value_vec2(kith_sim *sim, kith_vec2 vector)
{
    return kith_value_of(sim, &kith_type_vec2, &vector);
}

kith_value kith_value_vec3(kith_sim *sim, kith_vec3 vector)
{
    return kith_value_of(sim, &kith_type_vec3, &vector);
}

kith_value kith_value_quat(kith_sim *sim, kith_quat rotation)
{
    return kith_value_of(sim, &kith_type_quat, &rotation);
}

kith_value kith_value_entity(kith_sim *sim, kith_entity entity)
{
    return kith_value_of(sim, &kith_type_entity, &entity);
}
