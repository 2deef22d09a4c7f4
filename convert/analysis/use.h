/* What is known of one contended line: who used which bytes, how, and when. */
#pragma once

#include "convert/base/table.h"

/* A stretch of time. One that has seen no time is empty, and overlaps every other. */
struct span {
    uint64_t first, last;
};

#define NO_SPAN ((struct span){UINT64_MAX, 0})

static inline void span_include(struct span *span, struct span other)
{
    span->first = MIN(span->first, other.first);
    span->last = MAX(span->last, other.last);
}

static inline struct span span_or_always(struct span span)
{
    return span.first <= span.last ? span : (struct span){0, UINT64_MAX};
}

static inline bool spans_overlap(struct span a, struct span b)
{
    a = span_or_always(a);
    b = span_or_always(b);
    return a.first <= b.last && b.first <= a.last;
}

/* Bytes of a line. Where an access's width is not recorded only its first byte is certain,
 * so neighbouring counters are never taken for one. */
struct bytes {
    uint16_t offset, width;
};

static inline bool bytes_overlap(struct bytes a, struct bytes b)
{
    return a.offset < b.offset + b.width && b.offset < a.offset + a.width;
}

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

/* The same with what the verdict needs. */
struct timed_use {
    struct line_use use;
    struct bytes bytes;
    struct span accessed, written;
};
