// Adding and removing systems.
#include "core/base/text.h"
#include "core/sim/sim.h"

// Each addition sorts all of them again, hence the limit.
enum { MAX_NAMED_SYSTEMS = 1000 };

static kith_status push_system(kith_sim *sim, kith_added_system added)
{
    kith_schedule *schedule = &sim->schedule;
    if (!KITH_PUSH(&sim->env.allocator, &schedule->systems, added))
        return KITH_OUT_OF_MEMORY(&sim->env.report);
    kith_status status = kith_check_schedule(sim);
    if (status == KITH_OK)
        schedule->current = false;
    else
        schedule->systems.count--;
    return status;
}

kith_status kith_add_system(kith_sim *sim, kith_phase phase, kith_system_fn *function, void *user)
{
    if (!function) return KITH_MISUSE(sim, "kith_add_system needs a function");
    // Release 0.1 took any phase, and never ran a system that had an unknown one.
    if ((unsigned)phase > KITH_PHASE_TRANSFORMS) {
        kith_warn(&sim->env.report, KITH_ERROR_VALUE, NULL,
                  "%d is not a phase, so the system will never run", (int)phase);
        return KITH_OK;
    }
    static const char *const names[] = {"unnamed (input)", "unnamed (update)", "unnamed (physics)",
                                        "unnamed (transforms)"};
    kith_system system = {.name = names[phase], .function = function, .user = user};
    return push_system(sim, (kith_added_system){system, phase, false});
}

static bool own_text(kith_sim *sim, const char **text)
{
    return !*text || (*text = kith_arena_string(sim->env.arena, *text)) != NULL;
}

kith_status kith_add_builtin_system(kith_sim *sim, kith_phase phase, const kith_system *system)
{
    kith_added_system added = {*system, phase, true};
    bool owned = own_text(sim, &added.system.name);
    for (int i = 0; i < KITH_MAX_ORDERINGS; i++)
        owned = owned && own_text(sim, &added.system.before[i]) &&
                own_text(sim, &added.system.after[i]);
    return owned ? push_system(sim, added) : KITH_OUT_OF_MEMORY(&sim->env.report);
}

kith_status kith_add_named_system(kith_sim *sim, kith_phase phase, const kith_system *system)
{
    if ((unsigned)phase > KITH_PHASE_TRANSFORMS)
        return KITH_MISUSE(sim, "%d is not a phase", (int)phase);
    if (!system || !system->name || !*system->name || !kith_utf8_valid(system->name))
        return KITH_MISUSE(sim, "kith_add_named_system needs a name, in UTF-8");
    if (kith_is_reserved_name(system->name))
        return KITH_FAIL(
            &sim->env.report, KITH_ERROR_VALUE, NULL,
            "rename the system \"%.100s\": names that start with \"kith\" are reserved",
            system->name);
    int named = 0;
    for (int i = 0; i < sim->schedule.systems.count; i++) {
        const kith_added_system *added = &sim->schedule.systems.items[i];
        named += added->named && !kith_starts_with(added->system.name, "kith.");
    }
    if (named == MAX_NAMED_SYSTEMS)
        return KITH_FAIL(&sim->env.report, KITH_ERROR_LIMIT, NULL,
                         "\"%.100s\" passes the limit of %d named systems", system->name,
                         MAX_NAMED_SYSTEMS);
    return kith_add_builtin_system(sim, phase, system);
}

void kith_remove_system(kith_sim *sim, kith_system_fn *function, void *user)
{
    if (kith_check_between_steps(sim, "kith_remove_system") != KITH_OK) return;
    kith_schedule *schedule = &sim->schedule;
    int kept = 0;
    for (int i = 0; i < schedule->systems.count; i++) {
        const kith_added_system *added = &schedule->systems.items[i];
        if (added->system.function != function || added->system.user != user)
            schedule->systems.items[kept++] = *added;
    }
    if (kept == schedule->systems.count) return;
    schedule->systems.count = kept;
    schedule->current = false;
    // The old order must stay usable, in case there is no memory for a new one.
    for (int i = 0; i < schedule->tasks.count; i++)
        if (schedule->tasks.items[i].system >= kept) schedule->tasks.items[i].system = -1;
}

void kith_schedule_free(const kith_allocator *allocator, kith_schedule *schedule)
{
    kith_free(allocator, schedule->systems.items);
    kith_free(allocator, schedule->tasks.items);
    kith_free(allocator, schedule->windows.items);
    kith_index_free(allocator, &schedule->by_name);
}
