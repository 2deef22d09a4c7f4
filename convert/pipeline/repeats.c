#include "convert/pipeline/repeats.h"

#include "convert/store/opening.h"

static void add_stored_traces(struct repeats *repeats, const char *path)
{
    g_autoptr(sqlite3) db = NULL;
    g_autoptr(sqlite3_stmt) rows = NULL;
    if (!open_without_waiting(path, &db, NULL) ||
        !database_prepare(
            db, "SELECT content_hash, trace_id FROM trace WHERE content_hash IS NOT NULL ORDER BY 2", &rows,
            NULL))
        return;
    while (sqlite3_step(rows) == SQLITE_ROW)
        g_hash_table_insert(repeats->seen, g_strdup((const char *)sqlite3_column_text(rows, 0)),
                            GSIZE_TO_POINTER(sqlite3_column_int64(rows, 1)));
}

void repeats_init(struct repeats *repeats, const char *database)
{
    *repeats = (struct repeats){.lock = PTHREAD_MUTEX_INITIALIZER,
                                .turn_passed = PTHREAD_COND_INITIALIZER,
                                .seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (database)
        add_stored_traces(repeats, database);
}

void repeats_free(struct repeats *repeats)
{
    g_hash_table_unref(repeats->seen);
    pthread_cond_destroy(&repeats->turn_passed);
    pthread_mutex_destroy(&repeats->lock);
}

bool repeats_check(struct repeats *repeats, unsigned place, const char *hash, uint64_t *trace_id)
{
    void *stored = NULL;
    pthread_mutex_lock(&repeats->lock);
    while (repeats->turn != place)
        pthread_cond_wait(&repeats->turn_passed, &repeats->lock);
    bool is_repeat = hash && g_hash_table_lookup_extended(repeats->seen, hash, NULL, &stored);
    if (hash && !is_repeat)
        g_hash_table_insert(repeats->seen, g_strdup(hash), NULL);
    repeats->turn++;
    pthread_cond_broadcast(&repeats->turn_passed);
    pthread_mutex_unlock(&repeats->lock);
    *trace_id = GPOINTER_TO_SIZE(stored);
    return is_repeat;
}
