/* The detail of contended lines. Their accesses are sorted by line, so that memory need hold
 * only one line's detail at a time. */
#pragma once

#include "convert/base/sorter.h"
#include "convert/trace/trace.h"

/* An access to a contended line. */
struct touch {
    uint64_t line; /* the sort key */
    uint64_t time; /* on any clock; 0 if unknown */
    uint64_t period, latency;
    uint32_t source, thread, site, data_site;
    int32_t cpu;
    uint16_t offset;
    bool has_latency;
};

struct tally {
    uint64_t loads, stores, writes, contended_loads, contended_stores;
    uint64_t contended_latency_samples, contended_latency_sum, contended_period_sum;
    uint64_t latency_samples, latency_sum;
};

/* A row of line_use. */
struct line_use {
    struct use_key {
        uint32_t offset, site;
        int32_t tid;
        uint32_t line;
    } key;
    uint32_t thread, data_site;
    struct tally tally;
};

/* A row of line. */
struct line_totals {
    uint32_t line, object, threads, cpus;
    uint64_t by_kind[CONTENTION_KINDS];
    struct tally tally;
};

/* A row of line_access. */
struct line_access {
    uint64_t access, line;
};

struct contention_report {
    struct spool totals, uses, accesses;
};

void contention_init(struct contention_report *report, const char *scratch_folder);
void contention_free(struct contention_report *report);
/* Takes the row if its line is contended. The trace's lines must have been ranked. */
void contention_collect(struct contention_report *report, struct sorter *touches, const struct trace *trace,
                        const struct row *row, uint64_t access);
bool contention_finish(struct contention_report *report, struct sorter *touches, const struct trace *trace,
                       GError **err);
