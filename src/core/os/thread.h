// Threads, mutexes and condition variables.
#ifndef KITH_CORE_OS_THREAD_H
#define KITH_CORE_OS_THREAD_H

#include <pthread.h>
#include <stdbool.h>

typedef pthread_t kith_thread;
typedef pthread_mutex_t kith_mutex;
typedef pthread_cond_t kith_condition;

// False if the thread could not be created.
bool kith_thread_start(kith_thread *thread, void *(*function)(void *user), void *user);
void kith_thread_join(kith_thread thread);

void kith_mutex_init(kith_mutex *mutex);
void kith_mutex_destroy(kith_mutex *mutex);
void kith_mutex_lock(kith_mutex *mutex);
void kith_mutex_unlock(kith_mutex *mutex);

void kith_condition_init(kith_condition *condition);
void kith_condition_destroy(kith_condition *condition);
void kith_condition_wait(kith_condition *condition, kith_mutex *mutex);
void kith_condition_signal(kith_condition *condition);
void kith_condition_broadcast(kith_condition *condition);

// At least 1.
int kith_processor_count(void);

#endif
