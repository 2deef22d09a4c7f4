/* Tells, before an input is decoded, that the database or an earlier input has the same content. */
#pragma once

#include <glib.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct repeats {
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t turn_passed;
    unsigned turn;
    GHashTable *seen; /* by content hash: the trace in the database, or 0 for an input */
};

/* `database` is the path of one whose traces count, or NULL. If it is busy, they are found only later, when
 * their repeats have been decoded. */
void repeats_init(struct repeats *repeats, const char *database);
void repeats_free(struct repeats *repeats);

/* Every input calls this once, with its place among them from 0, and waits for those before it. `hash` is
 * NULL if it is to be decoded in any case. For a repeat, *trace_id becomes the trace in the database, or 0.
 */
bool repeats_check(struct repeats *repeats, unsigned place, const char *hash, uint64_t *trace_id);
