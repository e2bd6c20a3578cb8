#include "core/os/workers.h"

#include <pthread.h>
#include <stdatomic.h>

struct kith_workers {
    pthread_mutex_t lock;
    pthread_cond_t wake, finished;
    kith_job_fn *function;
    void *user;
    int job_count;
    atomic_int next_job;
    int busy; // threads that have joined this round and not left it
    bool stopping;
    int thread_count;
    pthread_t threads[];
};

static void take_jobs(kith_workers *workers)
{
    for (int job; (job = atomic_fetch_add(&workers->next_job, 1)) < workers->job_count;)
        workers->function(workers->user, job);
}

static void *work(void *argument)
{
    kith_workers *workers = argument;
    pthread_mutex_lock(&workers->lock);
    while (!workers->stopping) {
        if (atomic_load(&workers->next_job) >= workers->job_count) {
            pthread_cond_wait(&workers->wake, &workers->lock);
            continue;
        }
        workers->busy++;
        pthread_mutex_unlock(&workers->lock);
        take_jobs(workers);
        pthread_mutex_lock(&workers->lock);
        if (--workers->busy == 0) pthread_cond_signal(&workers->finished);
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

kith_workers *kith_workers_create(const kith_allocator *allocator, int thread_count)
{
    kith_workers *workers =
        kith_allocate_zeroed(allocator, sizeof *workers + (size_t)thread_count * sizeof(pthread_t));
    if (!workers) return NULL;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->wake, NULL);
    pthread_cond_init(&workers->finished, NULL);
    atomic_init(&workers->next_job, 0);
    for (; workers->thread_count < thread_count; workers->thread_count++) {
        if (pthread_create(&workers->threads[workers->thread_count], NULL, work, workers) != 0) {
            kith_workers_destroy(allocator, workers);
            return NULL;
        }
    }
    return workers;
}

void kith_workers_destroy(const kith_allocator *allocator, kith_workers *workers)
{
    if (!workers) return;
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->wake);
    pthread_mutex_unlock(&workers->lock);
    for (int i = 0; i < workers->thread_count; i++) pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->finished);
    pthread_cond_destroy(&workers->wake);
    pthread_mutex_destroy(&workers->lock);
    kith_free(allocator, workers);
}

void kith_workers_run(kith_workers *workers, kith_job_fn *function, void *user, int count)
{
    if (!workers || count < 2) {
        for (int job = 0; job < count; job++) function(user, job);
        return;
    }
    pthread_mutex_lock(&workers->lock);
    workers->function = function;
    workers->user = user;
    workers->job_count = count;
    atomic_store(&workers->next_job, 0);
    pthread_cond_broadcast(&workers->wake);
    pthread_mutex_unlock(&workers->lock);

    // A thread that wakes late finds no job and is not waited for, so light rounds lose little.
    take_jobs(workers);
    pthread_mutex_lock(&workers->lock);
    while (workers->busy > 0) pthread_cond_wait(&workers->finished, &workers->lock);
    pthread_mutex_unlock(&workers->lock);
}
