/* Turns samples, in time order, into the trace's rows. */
#pragma once

#include "convert/resolve/chains.h"
#include "convert/resolve/data_sites.h"
#include "convert/resolve/held_dumps.h"
#include "convert/resolve/unwinder.h"

struct sample_rows {
    struct trace *trace;
    struct tasks *tasks;
    struct code_sites code;
    struct chains chains;
    struct held_dumps dumps;
    struct unwinder unwinder;
    struct positions positions;
    struct data_sites data;
    GHashTable *user_chains; /* deferred halves of call chains, by cookie, until their own time has passed */
    uint64_t without_thread;
    struct batch batch;
};

void sample_rows_init(struct sample_rows *rows, struct dsos *dsos);
void sample_rows_free(struct sample_rows *rows);

/* Makes rows of the samples so far. That is due before anything changes that they are resolved by. */
void sample_rows_flush(struct sample_rows *rows);

/* Room for the next sample, which the caller fills before any other call. */
static inline struct sample *sample_rows_add(struct sample_rows *rows)
{
    if (G_UNLIKELY(rows->batch.count == BATCH_SAMPLES))
        sample_rows_flush(rows);
    return &rows->batch.samples[rows->batch.count++];
}
