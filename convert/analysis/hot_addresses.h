/* The instructions that wait longest among those that have no function to be counted for. */
#pragma once

#include "convert/model/trace.h"

/* A row of hot_address. */
struct hot_address {
    uint32_t site;
    uint64_t samples, contended, latency_samples, latency_sum;
};

/* Adds the accesses whose code has no function name. */
void hot_addresses_add(struct table *addresses, const struct trace *trace, const struct row *rows,
                       size_t count);

/* Keeps the hottest, in that order. */
void hot_addresses_finish(struct table *addresses);
