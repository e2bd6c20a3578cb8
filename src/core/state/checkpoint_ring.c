#include "core/sim/sim.h"

kith_status kith_ring_init(kith_checkpoint_ring *ring, kith_sim *sim, int length)
{
    KITH_ASSERT(length > 0);
    *ring = (kith_checkpoint_ring){.sim = sim};
    ring->checkpoints =
        kith_allocate_zeroed(&sim->env.allocator, sizeof *ring->checkpoints * (size_t)length);
    if (!ring->checkpoints) return KITH_OUT_OF_MEMORY(&sim->env.report);
    for (; ring->length < length; ring->length++) {
        if ((ring->checkpoints[ring->length] = kith_checkpoint_create(sim))) continue;
        kith_ring_free(ring);
        return KITH_ERROR_MEMORY;
    }
    return KITH_OK;
}

void kith_ring_free(kith_checkpoint_ring *ring)
{
    for (int i = 0; i < ring->length; i++) kith_checkpoint_destroy(ring->checkpoints[i]);
    if (ring->checkpoints) kith_free(&ring->sim->env.allocator, (void *)ring->checkpoints);
    *ring = (kith_checkpoint_ring){0};
}

kith_status kith_ring_take(kith_checkpoint_ring *ring)
{
    KITH_ASSERT(ring->length > 0);
    return kith_checkpoint_take(ring->checkpoints[kith_step_count(ring->sim) % ring->length]);
}

kith_checkpoint *kith_ring_find(const kith_checkpoint_ring *ring, int64_t step)
{
    if (ring->length == 0 || step < 0) return NULL;
    kith_checkpoint *checkpoint = ring->checkpoints[step % ring->length];
    return kith_checkpoint_step(checkpoint) == step ? checkpoint : NULL;
}

kith_status kith_ring_rollback(const kith_checkpoint_ring *ring, int64_t step)
{
    kith_checkpoint *checkpoint = kith_ring_find(ring, step);
    if (checkpoint) return kith_rollback(checkpoint);
    return KITH_FAIL(&ring->sim->env.report, KITH_ERROR_MISSING, NULL,
                     "the checkpoint was never taken, or a level transition has dropped it");
}
