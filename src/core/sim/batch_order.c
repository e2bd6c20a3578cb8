// Running batch hooks a few at a time: between the systems that name them, or to time each.
#include "core/registry/inheritance.h"
#include "core/sim/step.h"

// The task that a batch hook runs just before: the same as for the entity's previous hook, clamped
// to the window that systems have asked for.
static int task_of(const kith_schedule *schedule, const kith_behavior *behavior, int previous)
{
    int earliest = previous;
    int latest = schedule->last_batch_task;
    for (int i = 0; i < schedule->windows.count; i++) {
        const kith_batch_window *window = &schedule->windows.items[i];
        if (!kith_descends_from(behavior, window->behavior)) continue;
        if (window->earliest > earliest) earliest = window->earliest;
        if (window->latest < latest) latest = window->latest;
    }
    return earliest < latest ? earliest : latest;
}

static void run_due_parts(kith_sim *sim, kith_archetype *archetype, int task, float dt)
{
    static const char hook[] = "batch";
    int at = sim->schedule.first_batch_task;
    for (int i = 0; i < archetype->part_count; i++) {
        const kith_part *part = &archetype->parts[i];
        if (!part->hooks.batch) continue;
        at = task_of(&sim->schedule, part->behavior, at);
        if (at != task) continue;
        double start = sim->profiling ? kith_seconds_now() : 0;
        kith_run_batch_parts(sim, archetype, i, i + 1, dt);
        if (sim->profiling) kith_profile_hook(sim, part->behavior, hook, start);
    }
}

void kith_run_batches_before(kith_sim *sim, int task)
{
    KITH_ASSERT(sim->stepping && sim->guard == KITH_GUARD_OPEN);
    float dt = kith_step_seconds(sim);
    double start = sim->profiling ? kith_seconds_now() : 0;
    kith_enter_hooks(sim);
    kith_share_globals(sim, true);
    const kith_schedule *schedule = &sim->schedule;
    bool whole = schedule->first_batch_task == schedule->last_batch_task && !sim->profiling;
    for (int i = 0; i < sim->storage.archetypes.count; i++) {
        kith_archetype *archetype = sim->storage.archetypes.items[i];
        if (!archetype->batches || sim->storage.live.tables.items[i].stepping == 0) continue;
        if (whole)
            kith_run_batch_parts(sim, archetype, 0, archetype->part_count, dt);
        else
            run_due_parts(sim, archetype, task, dt);
    }
    kith_share_globals(sim, false);
    kith_leave_hooks(sim);
    if (sim->profiling) kith_trace_hooks(sim, start);
}
