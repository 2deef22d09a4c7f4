/* Writes traces into a database file that no one else has open, and that is dropped if anything fails. */
#pragma once

#include "convert/analysis/analysis.h"
#include "convert/store/feed.h"

/* The tables that have ids. A trace numbers its rows from 1; the store adds the highest id in use. */
enum id_kind {
    ID_TRACE,
    ID_EVENT,
    ID_THREAD,
    ID_DSO,
    ID_SYMBOL,
    ID_LOCATION,
    ID_SITE,
    ID_CHAIN,
    ID_MAPPING,
    ID_VARIABLE,
    ID_OBJECT,
    ID_DATA_SITE,
    ID_CLASS,
    ID_SOURCE,
    ID_ACCESS,
    ID_LINE,
    ID_KINDS,
};

struct store {
    sqlite3 *db;
    struct feed *feed;
    struct syncer *syncer;
    bool is_new;
    char *access_definition; /* while the table is bare */
    uint64_t bases[ID_KINDS];
    uint64_t trace_id;
};

/* Fills an empty file with the schema, or with a copy of `earlier` if that is not NULL, and starts the one
 * transaction. Close the store after a failure too. */
bool store_open(struct store *store, const char *path, sqlite3 *earlier, GError **err);
bool store_commit(struct store *store, GError **err);
void store_close(struct store *store);

/* Both give 0 if there is none. */
bool store_highest_id(struct store *store, const char *table, uint64_t *id, GError **err);
bool store_find_trace(struct store *store, const char *content_hash, uint64_t *trace_id, GError **err);

/* Picks the ids for the next trace. */
bool store_begin_trace(struct store *store, GError **err);

/* Called now and then with the number of rows written. */
typedef void (*store_progress_fn)(void *state, uint64_t rows);

/* Writes the accesses as they arrive, until their spool is closed. Touches nothing else of the trace. */
bool store_accesses(struct store *store, struct spool *rows, store_progress_fn progress, void *state,
                    GError **err);
/* Takes those back, for a trace that then failed. */
bool store_drop_accesses(struct store *store, GError **err);

/* Writes all else, once the trace is finished. */
bool store_trace(struct store *store, struct trace *trace, struct analysis *analysis, const char *path,
                 const char *content_hash, GError **err);

struct label {
    const char *key, *value;
};

/* Adds the table's struct label to the latest trace. */
bool store_labels(struct store *store, const struct table *labels, GError **err);
