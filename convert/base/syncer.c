#include "convert/base/syncer.h"

#include <fcntl.h>
#include <glib.h>
#include <pthread.h>
#include <semaphore.h>
#include <time.h>
#include <unistd.h>

enum { PAUSE_NS = 20000000, NS_PER_SECOND = 1000000000 };

struct syncer {
    pthread_t thread;
    sem_t stop;
    int fd; /* its own, since Linux reports a write error once to each, and the final sync must see it */
};

static void *run(void *state)
{
    struct syncer *syncer = state;
    for (struct timespec until;; fdatasync(syncer->fd)) {
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + PAUSE_NS) / NS_PER_SECOND;
        until.tv_nsec = (until.tv_nsec + PAUSE_NS) % NS_PER_SECOND;
        if (sem_timedwait(&syncer->stop, &until) == 0)
            return NULL;
    }
}

struct syncer *syncer_start(const char *path)
{
    struct syncer *syncer = g_new(struct syncer, 1);
    sem_init(&syncer->stop, 0, 0);
    syncer->fd = open(path, O_WRONLY | O_CLOEXEC);
    if (syncer->fd >= 0 && pthread_create(&syncer->thread, NULL, run, syncer) == 0)
        return syncer;
    if (syncer->fd >= 0)
        close(syncer->fd);
    g_free(syncer);
    return NULL;
}

void syncer_stop(struct syncer *syncer)
{
    if (!syncer)
        return;
    sem_post(&syncer->stop);
    pthread_join(syncer->thread, NULL);
    close(syncer->fd);
    g_free(syncer);
}
