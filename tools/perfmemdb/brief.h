/* The default report: for each trace, a heading and the sections in queries/brief/, in name order.
 *
 * A section is a SELECT that may use :trace and :limit, below these comments:
 *     -- title: its heading; without one it continues the section before
 *     -- empty: what to say when there are no rows; without it the section is then left out
 *     -- limit: the value of :limit unless the user gives one; without it, no limit
 * A section of one column is printed as sentences, any other as a table.
 */
#pragma once

#include "tools/perfmemdb/format/format.h"

/* What the user asked to see. */
struct selection {
    bool one_trace;
    gint64 trace;
    bool has_limit;
    gint64 limit; /* 0 for no limit */
};

/* The printer's format must have sentences. */
bool brief_print(struct printer *printer, sqlite3 *db, const struct selection *selection, GError **err);

/* Prints one section, given its text and a statement prepared from it. */
bool brief_print_section(struct printer *printer, const char *sql, sqlite3_stmt *statement, GError **err);
