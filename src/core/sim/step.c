#include "core/sim/step.h"

#include "core/sim/lifecycle.h"

static void run_systems(kith_sim *sim, kith_phase phase)
{
    for (int i = 0; i < sim->systems.count; i++) {
        kith_system system = sim->systems.items[i];
        if (system.phase == phase) system.function(system.user, sim);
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
            kith_run_hooks(sim, kith_locate_slot(sim, store->order.items[i]), KITH_HOOK(start));
    }
    store->scalars.unstarted_from = sim->first_new_handle;
}

static void run_phases(kith_sim *sim)
{
    KITH_ASSERT(sim->storage.pins == 1 && sim->guard == KITH_GUARD_OPEN &&
                sim->creating == KITH_NONE);
    float dt = kith_step_seconds(sim);
    run_systems(sim, KITH_PHASE_INPUT);
    kith_take_input(sim);

    kith_enter_hooks(sim);
    start_new_entities(sim);
    kith_run_batches(sim, dt);
    kith_run_updates(sim, dt);
    kith_leave_hooks(sim);

    run_systems(sim, KITH_PHASE_UPDATE);
    run_systems(sim, KITH_PHASE_PHYSICS);
    kith_deliver_events(sim);
    kith_fire_timers(sim);
    kith_apply_changes(sim);
    run_systems(sim, KITH_PHASE_TRANSFORMS);
    kith_apply_changes(sim);
}

kith_status kith_step(kith_sim *sim)
{
    KITH_TRY(kith_check_between_steps(sim, "kith_step"));
    kith_store_compact_order(&sim->storage, &sim->storage.live);
    kith_compact_tables(&sim->storage);
    kith_drop_lost_events(&sim->storage.live);
    kith_heap_collect(&sim->storage);

    sim->stepping = true;
    sim->step_error.code = KITH_OK;
    sim->first_new_handle = sim->storage.next_handle;
    sim->storage.pins++;
    run_phases(sim);
    sim->storage.pins--;
    sim->stepping = sim->input_taken = sim->events_overflowed = false;
    sim->storage.live.scalars.step++;

    for (int i = 0; i < sim->plugin_count; i++) {
        const kith_plugin *plugin = &sim->plugins[i];
        if (plugin->after_step && plugin->after_step(plugin->user) != KITH_OK &&
            sim->step_error.code == KITH_OK)
            sim->step_error = sim->env.report.last_error;
    }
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
