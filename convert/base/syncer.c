#include "convert/base/syncer.h"

#include <fcntl.h>
#include <glib.h>
#include <pthread.h>
#include <semaphore.h>
#include <time.h>
#include <unistd.h>

enum { PAUSE_NS = 20000000, NS_PER_SECOND = 1000000000, CACHED_AT_EACH_END = 128 << 20 };

struct syncer {
    pthread_t thread;
    sem_t stop;
    int fd; /* its own, since Linux reports a write error once to each, and the final sync must see it */
    off_t released;
};

/* Only pages that are on disk leave the cache, and each is offered once, so one that is read again stays. */
static void sync_and_release(struct syncer *syncer)
{
    off_t end = lseek(syncer->fd, 0, SEEK_END) - CACHED_AT_EACH_END;
    fdatasync(syncer->fd);
    if (end <= syncer->released)
        return;
    posix_fadvise(syncer->fd, syncer->released, end - syncer->released, POSIX_FADV_DONTNEED);
    syncer->released = end;
}

static void *run(void *state)
{
    struct syncer *syncer = state;
    for (struct timespec until;; sync_and_release(syncer)) {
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
    syncer->released = CACHED_AT_EACH_END;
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
