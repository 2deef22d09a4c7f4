/* Loads that were slow for another reason than contention: their data was on another NUMA node or in RAM, or
 * its page was not in the TLB. They are grouped by the data's name, or else by function and memory. */
#pragma once

#include "convert/analysis/causes/pools.h"

struct far_loads {
    const struct trace *trace;
    const struct roles *roles;
    uint8_t *kind_of_source; /* by id; CAUSE_UNKNOWN for a source that is none of these */
    struct table groups, uses, threads;
    struct far_load { /* they are added up in batches, whose cache misses overlap */
        struct row row;
        uint32_t position;
    } waiting[ACCESS_BATCH];
    size_t waiting_count;
};

void far_loads_init(struct far_loads *loads, const struct trace *trace, const struct roles *roles);
void far_loads_free(struct far_loads *loads);

static inline bool is_far_load(const struct far_loads *loads, const struct row *row)
{
    return loads->kind_of_source[row->m.source];
}

void far_loads_add(struct far_loads *loads, const struct row *row, uint32_t position);

/* Gives each costly group a pool, and the others one for each kind. `load_cycles` is that of all loads. */
void far_loads_finish(struct far_loads *loads, struct pools *pools, const struct table *member_uses,
                      double load_cycles);
