// The order of a step: its own stages, with the systems between them.
#ifndef KITH_CORE_SIM_SCHEDULE_H
#define KITH_CORE_SIM_SCHEDULE_H

#include "core/base/hash_index.h"

#include <kith/system.h>

typedef enum kith_task_kind {
    KITH_TASK_INPUT,
    KITH_TASK_START,
    KITH_TASK_BEGIN_BATCHES, // batch hooks run between this and the next
    KITH_TASK_END_BATCHES,
    KITH_TASK_UPDATE,
    KITH_TASK_EVENTS,
    KITH_TASK_CLEANUP,
    KITH_TASK_SYSTEM,
} kith_task_kind;

// The phases that a profile tells apart.
typedef enum kith_step_phase {
    KITH_IN_INPUT,
    KITH_IN_START,
    KITH_IN_BATCH,
    KITH_IN_UPDATE,
    KITH_IN_PHYSICS,
    KITH_IN_EVENTS,
    KITH_IN_CLEANUP,
    KITH_IN_TRANSFORMS,
} kith_step_phase;

typedef struct kith_added_system {
    kith_system system; // its strings are the simulation's
    kith_phase phase;
    bool named; // else its name is for the profile alone
} kith_added_system;

typedef struct kith_task {
    kith_task_kind kind;
    kith_step_phase phase;
    int system;
} kith_task;

// A batch hook that systems have named runs just before a task from `earliest` to `latest`.
typedef struct kith_batch_window {
    const kith_behavior *behavior;
    int earliest, latest;
} kith_batch_window;

typedef struct kith_schedule {
    KITH_ARRAY(kith_added_system) systems;
    KITH_ARRAY(kith_task) tasks;
    KITH_ARRAY(kith_batch_window) windows;
    kith_index by_name; // the stages and the named systems, while they are being sorted
    int first_batch_task, last_batch_task; // that batch hooks may run just before
    int behavior_count;                    // in the registry that the tasks were ordered by
    bool current;
} kith_schedule;

void kith_schedule_free(const kith_allocator *allocator, kith_schedule *schedule);

// Orders the tasks again, if systems or behaviors have been added. A failure keeps the old order,
// in which a system may be missing.
kith_status kith_refresh_schedule(kith_sim *sim);

// Only checks that there is an order.
kith_status kith_check_schedule(kith_sim *sim);

#endif
