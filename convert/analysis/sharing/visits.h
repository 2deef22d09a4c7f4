/* The accesses to watched lines: those that are contended, and those that several threads' stores miss. They
 * are sorted by line, so that memory need hold only one line's detail at a time. */
#pragma once

#include "convert/analysis/sharing/use.h"
#include "convert/base/sorter.h"

struct visit {
    uint64_t line; /* the sort key */
    uint64_t time; /* on any clock; 0 if unknown */
    uint64_t period;
    struct code code;
    uint32_t latency, source, thread, data_site, position;
    int32_t cpu;
    uint16_t offset;
    uint8_t code_roles;
    bool has_latency;
};

struct visits {
    const struct trace *trace;
    const struct roles *roles;
    struct table store_lines; /* of struct line; their ids follow those of the trace's contended lines */
    struct sorter all;
    struct sorter sparse;  /* copies of those on some of the lines that have few samples */
    uint32_t sparse_step;  /* one in this many of such lines is copied */
    uint8_t *seen_of_site; /* what each instruction was seen to do */
    struct estimate stores;
};

/* The trace's lines must have been ranked. */
void visits_init(struct visits *visits, const struct trace *trace, const struct roles *roles);
void visits_free(struct visits *visits);

/* Gives the id of the watched line that each row is on, or 0. It takes at most ACCESS_BATCH. */
void find_watched_lines(const struct visits *visits, const struct row *rows, size_t count, uint32_t *lines);

const struct line *watched_line(const struct visits *visits, uint32_t line);

/* Whether a line is too thinly sampled to be judged alone, at least by its contended accesses. */
bool line_may_be_sparse(const struct line *line);

void visits_add(struct visits *visits, const struct row *row, uint32_t line, uint32_t position);

/* Adds a visit to its line's table of struct use, once all have been taken. */
void add_to_uses(struct table *uses, const struct visits *visits, const struct visit *visit);

/* Whether an access to a watched line waited for it. Besides the HITMs, that is a hit in a fill buffer or in
 * a shared cache, and a locked load that Intel reports as a slow hit in L1. */
static inline bool waited_for_line(const struct source *source, uint64_t latency)
{
    enum { SLOWEST_L1_HIT = 63 }; /* cycles; an atomic on a line that the core holds takes 20 to 50 */
    if (source->op == OP_STORE || source->contention)
        return source->missed_l1;
    return source->op == OP_LOAD && !level_is_memory(source->level) &&
           (source->missed_l1 || latency > SLOWEST_L1_HIT);
}
