/* The summary tables. schema/definitions/ has the query that each one equals. */
#pragma once

#include "convert/analysis/naming/user_frames.h"
#include "convert/model/c2c.h"
#include "convert/model/trace.h"

enum summary_kind {
    BY_CLASS,
    BY_LATENCY,
    BY_CODE,
    BY_USER_CODE,
    BY_CHAIN,
    BY_DATA,
    BY_THREAD,
    BY_NODE,
    BY_TIME,
    BY_TYPE,
    SUMMARY_KINDS
};

struct amounts {
    uint64_t samples, period_sum, latency_samples, latency_sum;
};

struct summary_row {
    struct summary_key {
        union {
            uint64_t by; /* an id, a latency or a bucket */
            struct {
                int32_t memory_node, cpu_node;
            };
            struct {
                uint32_t location, chain;
            };
        };
        uint64_t class;
    } key;
    struct amounts amounts;
};

enum { PERCENTILES = 3 };

struct level_percentiles {
    struct access_class class; /* any of the classes in the row of cache_levels */
    uint64_t cycles[PERCENTILES];
};

struct c2c_row {
    uint32_t position;
    const char *name;
    uint64_t value;
};

struct summaries {
    struct table tables[SUMMARY_KINDS]; /* of struct summary_row, sorted by key at the end */
    struct table exact;                 /* the same by exact latency, until the end */
    struct tally *short_latencies;      /* what is still to be added to it, by class and then latency */
    struct table percentiles, c2c;
    struct user_frames user_frames;
    uint64_t bucket_ns;
    struct table cells; /* not yet added to the tables; their step of the timeline starts at: */
    uint64_t bucket_start;
};

void summaries_init(struct summaries *summaries);
void summaries_free(struct summaries *summaries);
void summaries_begin(struct summaries *summaries, struct trace *trace);
/* Takes at most ACCESS_BATCH accesses. */
void summaries_add(struct summaries *summaries, const struct trace *trace, const struct row *rows,
                   size_t count);
void summaries_finish(struct summaries *summaries, const struct trace *trace);

/* Another thread may fill the summary by type meanwhile. */
void summaries_add_position(struct summaries *summaries, const struct trace *trace, const struct row *row,
                            uint32_t position);
void summaries_finish_positions(struct summaries *summaries);
