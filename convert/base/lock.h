/* Holds a mutex to the end of the function. */
#pragma once

#include <pthread.h>

static inline pthread_mutex_t *lock_take(pthread_mutex_t *mutex)
{
    pthread_mutex_lock(mutex);
    return mutex;
}

static inline void lock_release(pthread_mutex_t *const *mutex)
{
    pthread_mutex_unlock(*mutex);
}

#define LOCK_UNTIL_RETURN(mutex)                                                                             \
    __attribute__((cleanup(lock_release), unused)) pthread_mutex_t *const held = lock_take(mutex)
