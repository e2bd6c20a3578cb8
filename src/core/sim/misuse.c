// Catches calls that are made where they are not allowed.
#include "core/sim/sim.h"

void kith_fail_step(kith_sim *sim, kith_status status)
{
    if (!sim->stepping || sim->step_error.code != KITH_OK || status == KITH_OK) return;
    sim->step_error = sim->report.last_error;
}

void kith_report_misuse(kith_sim *sim, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    kith_report_problem(&sim->report, KITH_ERROR_MISUSE, false, NULL, format, arguments);
    va_end(arguments);
    kith_fail_step(sim, KITH_ERROR_MISUSE);
    if (sim->on_misuse) sim->on_misuse(sim->user, &sim->report.last_error);
}

kith_status kith_refuse_change(kith_sim *sim, const char *call)
{
    if (sim->guard == KITH_GUARD_FROZEN)
        return KITH_MISUSE(sim,
                           "%s changes simulated state, which state_ready, release, mesh_loaded, "
                           "an effect and the getter of a computed field must not",
                           call);
    return KITH_MISUSE(sim,
                       "%s in the setter of a computed field, which may write only its own "
                       "behavior's fields",
                       call);
}

kith_status kith_check_between_steps(kith_sim *sim, const char *call)
{
    if (sim->depth == 0) return KITH_OK;
    return KITH_MISUSE(sim, "%s is for between steps, not for a hook, a system or a subscriber",
                       call);
}

kith_status kith_check_outside_hooks(kith_sim *sim, const char *call)
{
    if (sim->hook_depth == 0) return KITH_OK;
    return KITH_MISUSE(sim,
                       "%s in a hook: a behavior writes only its own state, and changes another "
                       "entity by calling its operations",
                       call);
}

kith_status kith_refuse_lookup(kith_sim *sim)
{
    const char *name = kith_entity_name(sim, sim->creating);
    return KITH_MISUSE(sim,
                       "%s %s looks up another entity in its create hook, when that one may not "
                       "exist yet; do it in start",
                       name ? name : "an entity", kith_entity_id(sim, sim->creating).text);
}

kith_status kith_locate_for_change(kith_sim *sim, const char *call, kith_entity entity,
                                   kith_location *location)
{
    KITH_TRY(kith_check_may_change(sim, call));
    if (!kith_store_slot(&sim->store, entity))
        return KITH_FAIL(&sim->report, KITH_ERROR_UNKNOWN, NULL, "%s: the entity is not alive",
                         call);
    *location = kith_locate_slot(sim, kith_slot_number(entity));
    return KITH_OK;
}
