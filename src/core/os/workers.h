// A pool of threads that share out numbered jobs.
#ifndef KITH_CORE_OS_WORKERS_H
#define KITH_CORE_OS_WORKERS_H

#include "core/base/memory.h"

typedef struct kith_workers kith_workers;
typedef void kith_job_fn(void *user, int job);

// Starts `thread_count` threads beside the caller's. Null if memory or threads run out.
kith_workers *kith_workers_create(const kith_allocator *allocator, int thread_count);

// Null is ignored.
void kith_workers_destroy(const kith_allocator *allocator, kith_workers *workers);

// Runs jobs 0 to `count` - 1, the calling thread taking its share, and returns when all are done.
// With a null pool the caller runs them all.
void kith_workers_run(kith_workers *workers, kith_job_fn *function, void *user, int count);

#endif
