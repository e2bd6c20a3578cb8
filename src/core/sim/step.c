#include "core/sim/step.h"

#include "core/sim/lifecycle.h"

static void run_start_hooks(kith_sim *sim, kith_location location)
{
    static const char hook[] = "start";
    if (KITH_LIKELY(!sim->profiling)) {
        kith_run_hooks(sim, location, KITH_HOOK(start));
        return;
    }
    for (int i = 0; i < location.archetype->part_count; i++) {
        if (!location.archetype->parts[i].hooks.start) continue;
        double start = kith_seconds_now();
        kith_run_part_hooks(sim, location, KITH_HOOK(start), i, i + 1);
        kith_profile_hook(sim, location.archetype->parts[i].behavior, hook, start);
    }
}

static void start_new_entities(kith_sim *sim)
{
    kith_store *store = &sim->storage.live;
    if (store->scalars.unstarted_from == sim->first_new_handle) return;
    int end = kith_store_search(store, sim->first_new_handle);
    for (int i = kith_store_search(store, store->scalars.unstarted_from); i < end; i++) {
        kith_slot *slot = &store->slots.items[store->order.items[i]];
        if (!(slot->flags & KITH_SLOT_UNSTARTED)) continue;
        slot->flags &= (uint8_t)~KITH_SLOT_UNSTARTED;
        kith_mark_slot(store, store->order.items[i]);
        if (sim->storage.archetypes.items[slot->archetype]->has_start)
            run_start_hooks(sim, kith_locate_slot(sim, store->order.items[i]));
    }
    store->scalars.unstarted_from = sim->first_new_handle;
}

static void run_system(kith_sim *sim, int number)
{
    if (number < 0) return;
    // The system may add another, which moves the list.
    const kith_system *system = &sim->schedule.systems.items[number].system;
    const char *name = system->name;
    if (!system->function) return;
    double start = sim->profiling ? kith_seconds_now() : 0;
    system->function(system->user, sim);
    if (sim->profiling) kith_profile_span(sim, KITH_PROFILE_SYSTEM, name, start);
}

static void run_task(kith_sim *sim, kith_task task)
{
    double start = sim->profiling ? kith_seconds_now() : 0;
    switch (task.kind) {
    case KITH_TASK_SYSTEM: run_system(sim, task.system); return;
    case KITH_TASK_BEGIN_BATCHES:
    case KITH_TASK_END_BATCHES: return;
    case KITH_TASK_INPUT: kith_take_input(sim); return;
    case KITH_TASK_CLEANUP: kith_apply_changes(sim); return;
    case KITH_TASK_START:
    case KITH_TASK_UPDATE:
        kith_enter_hooks(sim);
        if (task.kind == KITH_TASK_START)
            start_new_entities(sim);
        else
            kith_run_updates(sim, kith_step_seconds(sim));
        kith_leave_hooks(sim);
        break;
    case KITH_TASK_EVENTS:
        kith_deliver_events(sim);
        kith_fire_timers(sim);
        break;
    }
    if (sim->profiling) kith_trace_hooks(sim, start);
}

// Schedules the systems that `task` has added, and returns the task's new index.
static int reschedule(kith_sim *sim, kith_task task)
{
    kith_fail_step(sim, kith_refresh_schedule(sim));
    const kith_task *tasks = sim->schedule.tasks.items;
    int number = 0;
    while (tasks[number].kind != task.kind || tasks[number].system != task.system) number++;
    return number;
}

static void run_tasks(kith_sim *sim)
{
    static const char *const phase_names[] = {"input",   "start",  "batch",    "update",
                                              "physics", "events", "clean-up", "transforms"};
    KITH_ASSERT(sim->storage.pins == 1 && sim->guard == KITH_GUARD_OPEN &&
                sim->creating == KITH_NONE);
    const kith_schedule *schedule = &sim->schedule;
    kith_fail_step(sim, kith_refresh_schedule(sim));
    double start = sim->profiling ? kith_seconds_now() : 0;
    int phase = KITH_IN_INPUT;
    for (int i = 0; i < schedule->tasks.count; i++) {
        kith_task task = schedule->tasks.items[i];
        for (; sim->profiling && phase < (int)task.phase; phase++)
            start = kith_profile_span(sim, KITH_PROFILE_PHASE, phase_names[phase], start);
        bool among_batches = i >= schedule->first_batch_task && i <= schedule->last_batch_task;
        if (among_batches) kith_run_batches_before(sim, i);
        run_task(sim, task);
        if (KITH_UNLIKELY(!schedule->current) && !among_batches) i = reschedule(sim, task);
    }
    kith_apply_changes(sim);
    for (; sim->profiling && phase < KITH_COUNT_OF(phase_names); phase++)
        start = kith_profile_span(sim, KITH_PROFILE_PHASE, phase_names[phase], start);
}

kith_status kith_step(kith_sim *sim)
{
    KITH_TRY(kith_check_between_steps(sim, "kith_step"));
    double start = sim->profiling ? kith_seconds_now() : 0;
    kith_store_compact_order(&sim->storage, &sim->storage.live);
    kith_compact_tables(&sim->storage);
    kith_drop_lost_events(&sim->storage.live);
    kith_heap_collect(&sim->storage);

    sim->storage.lists.watched = NULL;
    sim->stepping = true;
    sim->step_error.code = KITH_OK;
    kith_fail_step(sim, kith_make_globals(sim));
    sim->first_new_handle = sim->storage.next_handle;
    sim->storage.pins++;
    run_tasks(sim);
    sim->storage.pins--;
    sim->storage.lists.watched = NULL;
    sim->stepping = sim->input_taken = sim->events_overflowed = false;
    sim->storage.live.scalars.step++;

    for (int i = 0; i < sim->plugin_count; i++) {
        const kith_plugin *plugin = &sim->plugins[i];
        if (plugin->after_step && plugin->after_step(plugin->user) != KITH_OK &&
            sim->step_error.code == KITH_OK)
            sim->step_error = sim->env.report.last_error;
    }
    if (sim->profiling) kith_profile_span(sim, KITH_PROFILE_STEP, "step", start);
    KITH_VALIDATE(&sim->storage);
    if (sim->step_error.code != KITH_OK) sim->env.report.last_error = sim->step_error;
    return sim->step_error.code;
}

kith_status kith_step_with(kith_sim *sim, kith_step_options *options)
{
    KITH_TRY(kith_check_between_steps(sim, "running a step"));
    options->held = false;
    sim->step_options = options;
    kith_status status = kith_step(sim);
    sim->step_options = NULL;
    return status;
}

bool kith_hold_transition(kith_sim *sim)
{
    if (!sim->step_options || !sim->step_options->provisional) return false;
    sim->step_options->held = true;
    return true;
}
