#include "core/sim/field.h"
#include "core/sim/lifecycle.h"
#include "core/state/hash.h"

struct kith_checkpoint {
    kith_checkpoint_link link; // first, so that freeing it frees the checkpoint
    kith_sim *sim;
};

kith_checkpoint *kith_checkpoint_create(kith_sim *sim)
{
    kith_checkpoint *checkpoint = kith_allocate_zeroed(&sim->env.allocator, sizeof *checkpoint);
    if (!checkpoint) {
        (void)KITH_OUT_OF_MEMORY(&sim->env.report);
        return NULL;
    }
    checkpoint->sim = sim;
    kith_store_init(&sim->storage, &checkpoint->link.store);
    kith_checkpoint_link *link = &checkpoint->link;
    link->previous_next = &sim->checkpoints;
    link->next = sim->checkpoints;
    if (link->next) link->next->previous_next = &link->next;
    sim->checkpoints = link;
    return checkpoint;
}

void kith_checkpoint_destroy(kith_checkpoint *checkpoint)
{
    if (!checkpoint) return;
    kith_checkpoint_link *link = &checkpoint->link;
    *link->previous_next = link->next;
    if (link->next) link->next->previous_next = link->previous_next;
    kith_store_free(&checkpoint->sim->storage, &checkpoint->link.store);
    kith_free(&checkpoint->sim->env.allocator, checkpoint);
}

void kith_drop_checkpoints(kith_sim *sim)
{
    for (kith_checkpoint_link *link = sim->checkpoints; link; link = link->next)
        kith_heap_share(&link->store.heap, NULL);
}

kith_status kith_checkpoint_take(kith_checkpoint *checkpoint)
{
    kith_sim *sim = checkpoint->sim;
    KITH_TRY(kith_check_between_steps(sim, "kith_checkpoint_take"));
    KITH_TRY(kith_flush_computed(sim));
    if (!kith_store_reserve_copy(&sim->storage, &checkpoint->link.store, &sim->storage.live))
        return KITH_OUT_OF_MEMORY(&sim->env.report);
    kith_store_checkpoint(&sim->storage, &checkpoint->link.store);
    return KITH_OK;
}

kith_status kith_rollback(kith_checkpoint *checkpoint)
{
    kith_sim *sim = checkpoint->sim;
    KITH_TRY(kith_check_between_steps(sim, "kith_rollback"));
    if (!checkpoint->link.store.heap)
        return KITH_FAIL(&sim->env.report, KITH_ERROR_MISSING, NULL,
                         "the checkpoint was never taken, or a level transition has dropped it");
    if (!kith_store_reserve_copy(&sim->storage, &sim->storage.live, &checkpoint->link.store))
        return KITH_OUT_OF_MEMORY(&sim->env.report);
    kith_release_all(sim);
    kith_store_revert(&sim->storage, &checkpoint->link.store);
    kith_finish_replacing_store(sim, true);
    return KITH_OK;
}

int64_t kith_checkpoint_step(const kith_checkpoint *checkpoint)
{
    return checkpoint->link.store.heap ? checkpoint->link.store.scalars.step : -1;
}

uint64_t kith_hash_checkpoint(const kith_checkpoint *checkpoint)
{
    KITH_ASSERT(checkpoint->link.store.heap);
    return kith_hash_store(checkpoint->sim, &checkpoint->link.store);
}
