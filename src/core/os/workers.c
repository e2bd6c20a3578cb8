#include "core/os/workers.h"

#include "core/os/thread.h"

#include <stdatomic.h>

struct kith_workers {
    kith_mutex lock;
    kith_condition wake, finished;
    kith_job_fn *function;
    void *user;
    int job_count;
    atomic_int next_job;
    int busy; // threads that are working on this round
    bool stopping;
    int thread_count;
    kith_thread threads[];
};

static void take_jobs(kith_workers *workers)
{
    for (int job; (job = atomic_fetch_add(&workers->next_job, 1)) < workers->job_count;)
        workers->function(workers->user, job);
}

static void *work(void *argument)
{
    kith_workers *workers = argument;
    kith_mutex_lock(&workers->lock);
    while (!workers->stopping) {
        if (atomic_load(&workers->next_job) >= workers->job_count) {
            kith_condition_wait(&workers->wake, &workers->lock);
            continue;
        }
        workers->busy++;
        kith_mutex_unlock(&workers->lock);
        take_jobs(workers);
        kith_mutex_lock(&workers->lock);
        if (--workers->busy == 0) kith_condition_signal(&workers->finished);
    }
    kith_mutex_unlock(&workers->lock);
    return NULL;
}

kith_workers *kith_workers_create(const kith_allocator *allocator, int thread_count)
{
    kith_workers *workers = kith_allocate_zeroed(
        allocator, sizeof *workers + (size_t)thread_count * sizeof(kith_thread));
    if (!workers) return NULL;
    kith_mutex_init(&workers->lock);
    kith_condition_init(&workers->wake);
    kith_condition_init(&workers->finished);
    atomic_init(&workers->next_job, 0);
    for (; workers->thread_count < thread_count; workers->thread_count++) {
        if (!kith_thread_start(&workers->threads[workers->thread_count], work, workers)) {
            kith_workers_destroy(allocator, workers);
            return NULL;
        }
    }
    return workers;
}

void kith_workers_destroy(const kith_allocator *allocator, kith_workers *workers)
{
    if (!workers) return;
    kith_mutex_lock(&workers->lock);
    workers->stopping = true;
    kith_condition_broadcast(&workers->wake);
    kith_mutex_unlock(&workers->lock);
    for (int i = 0; i < workers->thread_count; i++) kith_thread_join(workers->threads[i]);
    kith_condition_destroy(&workers->finished);
    kith_condition_destroy(&workers->wake);
    kith_mutex_destroy(&workers->lock);
    kith_free(allocator, workers);
}

void kith_workers_run(kith_workers *workers, kith_job_fn *function, void *user, int count)
{
    KITH_ASSERT(count >= 0);
    if (!workers || count < 2) {
        for (int job = 0; job < count; job++) function(user, job);
        return;
    }
    kith_mutex_lock(&workers->lock);
    workers->function = function;
    workers->user = user;
    workers->job_count = count;
    atomic_store(&workers->next_job, 0);
    kith_condition_broadcast(&workers->wake);
    kith_mutex_unlock(&workers->lock);

    // A thread that wakes late finds no job and is not waited for, so light rounds lose little.
    take_jobs(workers);
    kith_mutex_lock(&workers->lock);
    while (workers->busy > 0) kith_condition_wait(&workers->finished, &workers->lock);
    kith_mutex_unlock(&workers->lock);
}
