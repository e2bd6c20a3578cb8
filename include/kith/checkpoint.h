// Copies of a simulation's state in memory, fast enough to take at every step.
#ifndef KITH_CHECKPOINT_H
#define KITH_CHECKPOINT_H

#include <kith/sim.h>

KITH_BEGIN_C

typedef struct kith_checkpoint kith_checkpoint;

// Makes an empty checkpoint for `sim` alone, which frees it if you do not. Null without memory.
kith_checkpoint *kith_checkpoint_create(kith_sim *sim);

// Frees a checkpoint. Null is ignored.
void kith_checkpoint_destroy(kith_checkpoint *checkpoint);

// Copies the present state over what the checkpoint held; between steps only. It allocates only to
// grow, and if that fails the checkpoint keeps what it held.
kith_status kith_checkpoint_take(kith_checkpoint *checkpoint);

// Returns the simulation to the checkpoint, which can be used again; between steps only. Runs
// `release` and `state_ready`. Handles that were valid at the checkpoint are valid again; later
// ones never are. Fails, changing nothing, if the checkpoint is empty or a level transition has
// dropped it.
kith_status kith_rollback(kith_checkpoint *checkpoint);

// The step count that it holds; -1 if it is empty.
int64_t kith_checkpoint_step(const kith_checkpoint *checkpoint);

KITH_END_C

#endif
