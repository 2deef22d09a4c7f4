/* Takes the watched lines one at a time, judges each, writes its rows and adds it to the causes. */
#pragma once

#include "convert/analysis/causes/pools.h"
#include "convert/analysis/line_rows.h"
#include "convert/analysis/sharing/pairs.h"

/* A row of line_access. */
struct line_access {
    uint64_t access, line;
};

struct contention_report {
    struct spool totals, uses, pairs, accesses;
};

void contention_init(struct contention_report *report, const char *scratch_folder);
void contention_free(struct contention_report *report);
bool contention_finish(struct contention_report *report, struct visits *visits,
                       const struct table *member_uses, struct pools *pools, GError **err);

/* Lets the readers of its rows finish, also after a failure, and tells whether they were all kept. */
bool contention_close(struct contention_report *report, GError **err);
