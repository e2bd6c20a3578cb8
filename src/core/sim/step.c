#include "core/sim/step.h"

#include "core/sim/lifecycle.h"

int64_t kith_step_count(const kith_sim *sim)
{
    return sim->store.scalars.step;
}

float kith_step_seconds(const kith_sim *sim)
{
    return 1.0F / (float)sim->store.scalars.steps_per_second;
}

static void run_systems(kith_sim *sim, kith_phase phase)
{
    for (int i = 0; i < sim->systems.count; i++) {
        kith_system system = sim->systems.items[i];
        if (system.phase == phase) system.function(system.user, sim);
    }
}

static void start_new_entities(kith_sim *sim)
{
    kith_store *store = &sim->store;
    if (store->scalars.unstarted_from == sim->first_new_handle) return;
    int end = kith_store_search(store, &store->order, sim->first_new_handle);
    for (int i = kith_store_search(store, &store->order, store->scalars.unstarted_from); i < end;
         i++) {
        kith_slot *slot = &store->slots.items[store->order.items[i]];
        if (!(slot->flags & KITH_SLOT_UNSTARTED)) continue;
        slot->flags &= (uint8_t)~KITH_SLOT_UNSTARTED;
        store->structure = 0;
        if (sim->archetypes.items[slot->archetype]->has_start)
            kith_run_hooks(sim, kith_locate_slot(sim, store->order.items[i]), KITH_HOOK(start));
    }
    store->scalars.unstarted_from = sim->first_new_handle;
}

static void run_phases(kith_sim *sim)
{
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
    kith_apply_changes(sim);
    run_systems(sim, KITH_PHASE_TRANSFORMS);
    kith_apply_changes(sim);
}

kith_status kith_step(kith_sim *sim)
{
    KITH_TRY(kith_check_between_steps(sim, "kith_step"));
    kith_store_compact_order(sim, &sim->store);
    kith_compact_tables(sim);
    kith_drop_lost_events(&sim->store);
    kith_heap_collect(sim);

    sim->stepping = true;
    sim->step_error.code = KITH_OK;
    sim->first_new_handle = sim->next_handle;
    sim->depth++;
    run_phases(sim);
    sim->depth--;
    sim->stepping = sim->input_taken = sim->events_overflowed = false;
    sim->store.scalars.step++;

    for (int i = 0; i < sim->module_count; i++) {
        const kith_module *module = &sim->modules[i];
        if (module->after_step && module->after_step(module->user) != KITH_OK &&
            sim->step_error.code == KITH_OK)
            sim->step_error = sim->report.last_error;
    }
    if (sim->step_error.code != KITH_OK) sim->report.last_error = sim->step_error;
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
