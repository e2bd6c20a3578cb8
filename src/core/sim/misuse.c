// Catches calls that are made where they are not allowed.
#include "core/sim/sim.h"

void kith_fail_step(kith_sim *sim, kith_status status)
{
    if (!sim->stepping || sim->step_error.code != KITH_OK || status == KITH_OK) return;
    sim->step_error = sim->env.report.last_error;
}

void kith_report_misuse(kith_sim *sim, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    kith_report_problem(&sim->env.report, KITH_ERROR_MISUSE, false, NULL, format, arguments);
    va_end(arguments);
    kith_fail_step(sim, KITH_ERROR_MISUSE);
    if (sim->on_misuse) sim->on_misuse(sim->user, &sim->env.report.last_error);
}

kith_status kith_check_may_change(kith_sim *sim, const char *call)
{
    if (sim->guard == KITH_GUARD_OPEN) return KITH_OK;
    if (sim->guard == KITH_GUARD_RUN)
        return KITH_MISUSE(sim,
                           "%s could move the columns that a query is running over; note the "
                           "entity, and do it after the query",
                           call);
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
    if (sim->storage.pins == 0) return KITH_OK;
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

kith_status kith_locate_for_change(kith_sim *sim, const char *call, kith_entity entity,
                                   kith_location *location)
{
    KITH_TRY(kith_check_may_change(sim, call));
    KITH_TRY(kith_check_handle(sim, call, entity));
    if (!kith_store_slot(&sim->storage.live, entity))
        return KITH_FAIL(&sim->env.report, KITH_ERROR_UNKNOWN, NULL, "%s: the entity is not alive",
                         call);
    *location = kith_locate(sim, entity);
    return KITH_OK;
}

kith_status kith_check_may_change_entity(kith_sim *sim, const char *call, kith_entity entity)
{
    kith_location location;
    return kith_locate_for_change(sim, call, entity, &location);
}

bool kith_in_step(const kith_sim *sim)
{
    return sim->stepping;
}

bool kith_in_step_or_hook(const kith_sim *sim)
{
    return sim->storage.pins > 0;
}

bool kith_call_filter(kith_sim *sim, bool (*accept)(void *user, kith_entity entity), void *user,
                      kith_entity entity)
{
    kith_guard guard = sim->guard;
    sim->guard = KITH_GUARD_FROZEN;
    sim->storage.pins++;
    bool accepted = accept(user, entity);
    sim->storage.pins--;
    sim->guard = guard;
    return accepted;
}
