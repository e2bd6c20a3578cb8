#include "core/sim/field.h"
#include "core/sim/lifecycle.h"

struct kith_checkpoint {
    kith_sim *sim;
    kith_checkpoint *next, **link; // `link` is the pointer in the list that points here
    kith_store store;              // has no heap while the checkpoint is empty
};

kith_checkpoint *kith_checkpoint_create(kith_sim *sim)
{
    kith_checkpoint *checkpoint = kith_allocate_zeroed(&sim->allocator, sizeof *checkpoint);
    if (!checkpoint) {
        (void)KITH_OUT_OF_MEMORY(&sim->report);
        return NULL;
    }
    checkpoint->sim = sim;
    kith_store_init(sim, &checkpoint->store);
    checkpoint->link = &sim->checkpoints;
    checkpoint->next = sim->checkpoints;
    if (checkpoint->next) checkpoint->next->link = &checkpoint->next;
    sim->checkpoints = checkpoint;
    return checkpoint;
}

void kith_checkpoint_destroy(kith_checkpoint *checkpoint)
{
    if (!checkpoint) return;
    *checkpoint->link = checkpoint->next;
    if (checkpoint->next) checkpoint->next->link = checkpoint->link;
    kith_store_free(checkpoint->sim, &checkpoint->store);
    kith_free(&checkpoint->sim->allocator, checkpoint);
}

void kith_drop_checkpoints(kith_sim *sim)
{
    for (kith_checkpoint *checkpoint = sim->checkpoints; checkpoint; checkpoint = checkpoint->next)
        kith_heap_share(&checkpoint->store.heap, NULL);
}

kith_status kith_checkpoint_take(kith_checkpoint *checkpoint)
{
    kith_sim *sim = checkpoint->sim;
    KITH_TRY(kith_check_between_steps(sim, "kith_checkpoint_take"));
    KITH_TRY(kith_flush_computed(sim));
    if (!kith_store_reserve_copy(sim, &checkpoint->store, &sim->store))
        return KITH_OUT_OF_MEMORY(&sim->report);
    if (sim->store.structure == 0) sim->store.structure = ++sim->last_structure;
    kith_store_copy(&checkpoint->store, &sim->store);
    return KITH_OK;
}

kith_status kith_rollback(kith_checkpoint *checkpoint)
{
    kith_sim *sim = checkpoint->sim;
    KITH_TRY(kith_check_between_steps(sim, "kith_rollback"));
    if (!checkpoint->store.heap)
        return KITH_FAIL(&sim->report, KITH_ERROR_MISSING, NULL,
                         "the checkpoint was never taken, or a level transition has dropped it");
    if (!kith_store_reserve_copy(sim, &sim->store, &checkpoint->store))
        return KITH_OUT_OF_MEMORY(&sim->report);
    kith_release_all(sim);
    kith_store_copy(&sim->store, &checkpoint->store);
    kith_finish_replacing_store(sim);
    return KITH_OK;
}

int64_t kith_checkpoint_step(const kith_checkpoint *checkpoint)
{
    return checkpoint->store.heap ? checkpoint->store.scalars.step : -1;
}
