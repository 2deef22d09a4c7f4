#include "convert/store/store.h"

#include "convert/base/syncer.h"
#include "convert/store/schema.h"
#include "convert/store/tables.h"

/* The file takes its name only once it is whole, so nothing need survive a crash. */
static const char NEW_FILE_SETTINGS[] =
    "PRAGMA page_size = 16384; PRAGMA auto_vacuum = NONE; PRAGMA journal_mode = MEMORY;"
    "PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF; BEGIN";

bool store_create(struct store *store, const char *path, GError **err)
{
    *store = (struct store){.syncer = syncer_start(path), .new_path = path};
    if (sqlite3_open_v2(path, &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return database_fail(store->db, err);
    if (!database_exec(store->db, NEW_FILE_SETTINGS, err) || !schema_create(store->db, err))
        return false;
    store->feed = feed_attach(store->db, err);
    return store->feed;
}

bool store_adopt(struct store *store, sqlite3 *db, GError **err)
{
    *store = (struct store){.db = db, .feed = feed_attach(db, err)};
    return store->feed;
}

bool store_commit(struct store *store, GError **err)
{
    bool ok = database_exec(store->db, "COMMIT", err);
    for (int kind = 0; ok && kind < ID_KINDS; kind++)
        ok = !store->bulk[kind] || bulk_finish(store->bulk[kind], err);
    store_close(store);
    return ok;
}

void store_close(struct store *store)
{
    g_clear_pointer(&store->db, sqlite3_close);
    g_clear_pointer(&store->syncer, syncer_stop);
    for (int kind = 0; kind < ID_KINDS; kind++)
        g_clear_pointer(&store->bulk[kind], bulk_free);
}

bool store_highest_id(struct store *store, enum id_kind kind, uint64_t *id, GError **err)
{
    if (store->bulk[kind]) {
        *id = bulk_last_rowid(store->bulk[kind]);
        return true;
    }
    g_autofree char *sql = g_strdup_printf("SELECT max(rowid) FROM %s", table_with_ids(kind)->name);
    return database_number(store->db, sql, NULL, id, err);
}

bool store_find_trace(struct store *store, const char *content_hash, uint64_t *trace_id, GError **err)
{
    return database_number(store->db, "SELECT max(trace_id) FROM trace WHERE content_hash = ?", content_hash,
                           trace_id, err);
}

bool store_begin_trace(struct store *store, GError **err)
{
    for (int kind = ID_TRACE; kind < ID_KINDS; kind++)
        if (!store_highest_id(store, kind, &store->bases.of[kind], err))
            return false;
    return true;
}

struct bulk_table *store_open_bulk(struct store *store, const char *name, enum bulk_tree tree, GError **err)
{
    uint64_t root_page;
    if (!database_number(store->db, "SELECT rootpage FROM sqlite_master WHERE name = ?", name, &root_page,
                         err))
        return NULL;
    return bulk_open(store->new_path, (uint32_t)root_page, tree, err);
}

bool store_begin_bulk(struct store *store, enum id_kind kind, GError **err)
{
    if (!database_exec(store->db, "COMMIT", err))
        return false;
    if (!store->bulk[kind])
        store->bulk[kind] = store_open_bulk(store, table_with_ids(kind)->name, BULK_ROWID_TABLE, err);
    return store->bulk[kind] && bulk_resume(store->bulk[kind], err);
}

bool store_end_bulk(struct store *store, enum id_kind kind, bool keep, GError **err)
{
    return bulk_pause(store->bulk[kind], keep, err) && database_exec(store->db, "BEGIN", err);
}
