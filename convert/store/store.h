/* A connection that traces are written through. To a database that exists, that is one transaction. */
#pragma once

#include "convert/store/bulk_table.h"
#include "convert/store/feed.h"

/* What to add to a trace's own ids, which count from 1, to get the database's. */
struct id_bases {
    uint64_t of[ID_KINDS];
};

struct store {
    sqlite3 *db;
    struct feed *feed;
    bool has_lines; /* from store_lines_meanwhile */
    struct syncer *syncer;
    const char *new_path;              /* NULL unless the file is new */
    struct bulk_table *bulk[ID_KINDS]; /* the tables whose pages are written directly */
    struct id_bases bases;             /* of the trace that is being written */
};

static inline uint64_t store_trace_id(const struct store *store)
{
    return store->bases.of[ID_TRACE] + 1;
}

/* Starts the transaction on an empty file that no one else has open, and gives it the schema. */
bool store_create(struct store *store, const char *path, GError **err);

/* Takes over a connection that is inside its transaction. */
bool store_adopt(struct store *store, sqlite3 *db, GError **err);

/* Both close the connection; without a commit, that undoes everything. Close a store after a failure too. */
bool store_commit(struct store *store, GError **err);
void store_close(struct store *store);

/* Both give 0 if there is none. */
bool store_highest_id(struct store *store, enum id_kind kind, uint64_t *id, GError **err);
bool store_find_trace(struct store *store, const char *content_hash, uint64_t *trace_id, GError **err);

/* Picks the ids for the next trace. */
bool store_begin_trace(struct store *store, GError **err);

/* For an empty table or index of a new file, between transactions. */
struct bulk_table *store_open_bulk(struct store *store, const char *name, enum bulk_tree tree, GError **err);

/* In a new file, the samples of a table are inserted between these two, which bypasses SQLite; meanwhile the
 * connection may only read. They are either kept, or taken back together with the space that they took. */
bool store_begin_bulk(struct store *store, enum id_kind kind, GError **err);
bool store_end_bulk(struct store *store, enum id_kind kind, bool keep, GError **err);
