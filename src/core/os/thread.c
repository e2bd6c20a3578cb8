#include "core/os/thread.h"

bool kith_thread_start(kith_thread *thread, void *(*function)(void *user), void *user)
{
    return pthread_create(thread, NULL, function, user) == 0;
}

void kith_thread_join(kith_thread thread)
{
    pthread_join(thread, NULL);
}

void kith_mutex_init(kith_mutex *mutex)
{
    pthread_mutex_init(mutex, NULL);
}

void kith_mutex_destroy(kith_mutex *mutex)
{
    pthread_mutex_destroy(mutex);
}

void kith_mutex_lock(kith_mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

void kith_mutex_unlock(kith_mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

void kith_condition_init(kith_condition *condition)
{
    pthread_cond_init(condition, NULL);
}

void kith_condition_wait(kith_condition *condition, kith_mutex *mutex)
{
    pthread_cond_wait(condition, mutex);
}

void kith_condition_destroy(kith_condition *condition)
{
    pthread_cond_destroy(condition);
}

void kith_condition_signal(kith_condition *condition)
{
    pthread_cond_signal(condition);
}

void kith_condition_broadcast(kith_condition *condition)
{
    pthread_cond_broadcast(condition);
}
