/* The schema drives this. Every table with a trace_id is copied, and each column that is or refers to a
 * table's id is raised by the highest id that the table had before. */
#include "convert/store/merge.h"

struct renumbering {
    int64_t from; /* key */
    int64_t to;
};

struct copy {
    char *table;
    GString *columns;
    int count, trace_column;
    uint64_t raise[FEED_COLUMNS];
    /* While it runs: */
    const struct table *traces;
    sqlite3_stmt *rows;
    int status;
};

static void copy_free(void *data)
{
    struct copy *copy = data;
    g_free(copy->table);
    g_string_free(copy->columns, true);
    g_free(copy);
}

static const char *text_at(sqlite3_stmt *statement, int column)
{
    return (const char *)sqlite3_column_text(statement, column);
}

static bool number_traces(struct store *store, sqlite3 *source, struct table *traces,
                          struct merge_counts *counts, GError **err)
{
    g_autoptr(sqlite3_stmt) list = NULL;
    uint64_t last;
    if (!store_highest_id(store, "trace", &last, err) ||
        !database_prepare(source, "SELECT trace_id, content_hash FROM trace ORDER BY trace_id", &list, err))
        return false;
    int status;
    while ((status = sqlite3_step(list)) == SQLITE_ROW) {
        uint64_t existing;
        int64_t from = sqlite3_column_int64(list, 0);
        if (!store_find_trace(store, text_at(list, 1), &existing, err))
            return false;
        counts->repeated += !!existing;
        if (!existing)
            ((struct renumbering *)table_entry(traces, &from, sizeof from))->to = (int64_t)++last;
    }
    counts->added += traces->count;
    return status == SQLITE_DONE || database_fail(source, err);
}

static bool plan(struct store *store, GPtrArray *copies, GError **err)
{
    static const char COLUMNS[] =
        "SELECT t.name, c.name, coalesce(k.\"table\", CASE WHEN c.pk AND t.sql NOT LIKE '%WITHOUT ROWID' "
        "THEN t.name END)"
        " FROM sqlite_master AS t JOIN pragma_table_info(t.name) AS c"
        " LEFT JOIN pragma_foreign_key_list(t.name) AS k ON k.\"from\" = c.name"
        " WHERE t.type = 'table' AND t.name IN (SELECT object FROM column_doc WHERE name = 'trace_id')"
        " ORDER BY t.rowid, c.cid";
    g_autoptr(sqlite3_stmt) columns = NULL;
    if (!database_prepare(store->db, COLUMNS, &columns, err))
        return false;
    int status;
    for (struct copy *copy = NULL; (status = sqlite3_step(columns)) == SQLITE_ROW; copy->count++) {
        const char *table = text_at(columns, 0), *column = text_at(columns, 1), *id_of = text_at(columns, 2);
        if (!copy || strcmp(copy->table, table) != 0) {
            g_ptr_array_add(copies, copy = g_new0(struct copy, 1));
            *copy = (struct copy){.table = g_strdup(table), .columns = g_string_new(NULL)};
        }
        if (copy->count == FEED_COLUMNS)
            return fail(err, "the table %s has been altered", table);
        g_string_append_printf(copy->columns, "%s%s", copy->count ? "," : "", column);
        if (strcmp(column, "trace_id") == 0)
            copy->trace_column = copy->count;
        else if (id_of && !store_highest_id(store, id_of, &copy->raise[copy->count], err))
            return false;
    }
    return status == SQLITE_DONE || database_fail(store->db, err);
}

static bool next_row(void *state, struct cells *row)
{
    struct copy *copy = state;
    uint32_t trace = 0;
    while (!trace && (copy->status = sqlite3_step(copy->rows)) == SQLITE_ROW) {
        int64_t from = sqlite3_column_int64(copy->rows, copy->trace_column);
        trace = table_find(copy->traces, &from, sizeof from);
    }
    for (int i = 0; trace && i < copy->count; i++) {
        int type = sqlite3_column_type(copy->rows, i);
        if (i == copy->trace_column)
            put(row, (uint64_t)((const struct renumbering *)table_at(copy->traces, trace))->to);
        else if (type == SQLITE_INTEGER)
            put(row, (uint64_t)sqlite3_column_int64(copy->rows, i) + copy->raise[i]);
        else if (type == SQLITE_FLOAT)
            put_real_if(row, true, sqlite3_column_double(copy->rows, i));
        else
            put_text(row, text_at(copy->rows, i));
    }
    return trace;
}

static bool copy_table(struct store *store, sqlite3 *source, struct copy *copy, const struct table *traces,
                       GError **err)
{
    g_autofree char *sql = g_strdup_printf("SELECT %s FROM %s", copy->columns->str, copy->table);
    g_autoptr(sqlite3_stmt) rows = NULL;
    if (!database_prepare(source, sql, &rows, err))
        return false;
    copy->traces = traces;
    copy->rows = rows;
    return feed_insert(store->feed, copy->table, next_row, copy, err) &&
           (copy->status == SQLITE_DONE || database_fail(source, err));
}

bool store_merge(struct store *store, sqlite3 *source, struct merge_counts *counts, GError **err)
{
    SCOPED_TABLE traces = TABLE_OF(struct renumbering);
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(copy_free);
    if (!number_traces(store, source, &traces, counts, err) || !plan(store, copies, err))
        return false;
    for (unsigned i = 0; traces.count && i < copies->len; i++)
        if (!copy_table(store, source, copies->pdata[i], &traces, err))
            return false;
    return true;
}
