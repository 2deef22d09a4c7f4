/* Writes a whole table of a new file, and its index, through the bulk writer. */
#pragma once

#include "convert/base/spool.h"
#include "convert/store/store.h"

/* With fewer rows, that is no quicker than inserting them. */
enum { DIRECT_LEAST_ROWS = SMALL_BUFFERS ? 10 : 1000 };

/* Takes the rows as feed_insert does. It writes none, and leaves *written false, unless the table is empty,
 * has no free text and no index but of one column, and gets its rows in the order of a key of integers,
 * beginning above all zeros. */
bool direct_insert(struct store *store, const struct table_description *table, feed_fn next, void *state,
                   bool *written, GError **err);
