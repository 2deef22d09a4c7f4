/* Counter readings in a perf.data. */
#pragma once

#include "convert/read/perf/sample.h"

enum { COUNTER_LIMIT = 1 << 22 }; /* a counter is an event on one CPU or thread */

struct perf_counts {
    struct table previous;     /* cumulative values, by counter */
    struct table batch;        /* STAT records that no STAT_ROUND has closed yet */
    struct table tids;         /* THREAD_MAP */
    struct table set_counters; /* the events made for the members of IBM Z counter sets */
    bool unscaled;             /* perf stat --no-scale */
    bool any_round;
};

struct cumulative {
    struct cumulative_key {
        uint64_t id;
        int32_t cpu, thread;
    } key;
    uint64_t value, enabled, running;
};

struct set_counter {
    uint64_t number; /* key */
    uint32_t event;
};

void perf_counts_init(struct perf_counts *counts);
void perf_counts_free(struct perf_counts *counts);

/* Turns cumulative values into what was added since the same counter was last read. */
struct cumulative perf_counts_increase(struct perf_counts *counts, struct recording *recording,
                                       const struct cumulative *now);

/* Sets the value and status. A counter that ran for only part of the time is scaled up, as perf does. */
void perf_counts_scale(const struct perf_counts *counts, const struct cumulative *increase,
                       struct reading *reading);

/* The records of perf stat record. */
bool perf_read_stat_record(struct perf_counts *counts, struct perf_file *file, struct perf_record *record,
                           GError **err);
bool perf_finish_stat(struct perf_counts *counts, struct perf_file *file, GError **err);

/* What a sample brings along: the values of its group, or IBM Z counter sets. */
void perf_read_group(struct perf_counts *counts, struct perf_file *file, const struct perf_sample *sample,
                     struct cursor values);
void perf_read_counter_sets(struct perf_counts *counts, struct recording *recording,
                            const struct perf_sample *sample, struct cursor raw);
