// Systems with names, which say what they run before or after.
#ifndef KITH_SYSTEM_H
#define KITH_SYSTEM_H

#include <kith/sim.h>

KITH_BEGIN_C

#define KITH_MAX_ORDERINGS 8

// The step's own stages, in their order, for a system's `before` and `after`.
#define KITH_STAGE_INPUT "kith.input" // the step's input is taken
#define KITH_STAGE_START "kith.start"
#define KITH_STAGE_BATCH "kith.batch" // all batch hooks
#define KITH_STAGE_UPDATE "kith.update"
#define KITH_STAGE_EVENTS "kith.events"
#define KITH_STAGE_CLEANUP "kith.cleanup"

// The systems that modules add, likewise.
#define KITH_SYSTEM_ANIMATION "kith.animation" // moves every Animator on, after the `update` hooks
#define KITH_SYSTEM_PHYSICS "kith.physics"     // bodies, joints and characters
#define KITH_SYSTEM_COLLISIONS "kith.collisions" // of 2D entities

typedef struct kith_system {
    const char *name;
    kith_system_fn *function; // null for one that only orders others
    void *user;
    // Each names a system, a stage, or a behavior. A behavior stands for its batch hook, or else
    // for the `update` hooks. A name may be of a system that is added later; one that is still
    // unknown when a step runs causes a warning.
    const char *before[KITH_MAX_ORDERINGS];
    const char *after[KITH_MAX_ORDERINGS];
} kith_system;

// As kith_add_system, but the system moves from its place in `phase` as far as its `before` and
// `after` need. Copies `system` and its strings. Fails, adding nothing, for a name that is taken or
// starts with "kith.", for a cycle, whose members the message names, or past 1,000 of them.
kith_status kith_add_named_system(kith_sim *sim, kith_phase phase, const kith_system *system);

KITH_END_C

#endif
