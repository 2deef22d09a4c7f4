/* Inserts rows of the trace that is being written, as their table's description says. */
#pragma once

#include "convert/base/spool.h"
#include "convert/store/store.h"

bool insert_table(struct store *store, const struct table_description *table, const struct table *rows,
                  GError **err);
bool insert_spool(struct store *store, const struct table_description *table, struct spool *rows,
                  GError **err);

/* The two ways that insert_spool has. The first leaves *written false where it cannot be taken. */
bool insert_spool_directly(struct store *store, const struct table_description *table, struct spool *rows,
                           bool *written, GError **err);
bool insert_spool_through_sqlite(struct store *store, const struct table_description *table,
                                 struct spool *rows, GError **err);

/* Called now and then with the number of rows written. */
typedef void (*store_progress_fn)(void *state, uint64_t rows);

/* Writes the accesses as they arrive, until their spool is closed. Touches nothing else of the trace.
 * In a new file, call store_begin_bulk first. */
bool insert_accesses(struct store *store, struct spool *rows, store_progress_fn progress, void *state,
                     GError **err);

bool insert_other_samples(struct store *store, struct spool *rows, GError **err);
