#include "convert/store/direct.h"

#include "convert/base/sorter.h"

#include <math.h>

#define SIGN_BIT (UINT64_C(1) << 63)

/* What the schema says of a table. Its key is its first columns. */
struct plan {
    size_t key_columns; /* 0 if the table cannot be written directly */
    enum bulk_tree tree;
    char *index; /* its name, or NULL */
    size_t indexed_column;
};

struct index_row {
    uint64_t key; /* the column's value with its sign bit turned, so that it sorts as unsigned */
    int64_t rowid;
};

struct direct {
    struct store *store;
    const struct table_description *table;
    struct plan plan;
    struct bulk_table *rows, *index;
    struct sorter index_rows;
    int64_t last_key[FEED_COLUMNS];
};

static bool has_free_text(const struct table_description *table)
{
    for (const struct column *column = table->columns; column < table->columns + table->column_count;
         column++)
        if (column->kind == COLUMN_TEXT || column->kind == COLUMN_FILE_NAME ||
            column->kind == COLUMN_BUILD_ID)
            return true;
    return false;
}

/* The key of a table WITHOUT ROWID is listed as an index by the pragma, but not in sqlite_master. */
static bool make_plan(sqlite3 *db, const char *table, struct plan *plan, GError **err)
{
    g_autofree char *sql = g_strdup_printf(
        "WITH keyed AS (SELECT pk, cid FROM pragma_table_info(?1) WHERE pk),"
        " indexed AS (SELECT m.name, c.cid FROM sqlite_master AS m, pragma_index_info(m.name) AS c"
        "  WHERE m.type = 'index' AND m.tbl_name = ?1)"
        " SELECT count(*), EXISTS (SELECT * FROM pragma_index_list(?1) WHERE origin = 'pk') AS without_rowid,"
        "  (SELECT name FROM indexed), (SELECT cid FROM indexed), (SELECT count(*) FROM indexed),"
        "  min(pk = cid + 1) AND NOT EXISTS (SELECT * FROM %s) FROM keyed",
        table);
    enum { KEY_COLUMNS, WITHOUT_ROWID, INDEX, INDEXED_COLUMN, INDEXED_COLUMNS, IS_EMPTY_WITH_KEY_FIRST };
    g_autoptr(sqlite3_stmt) answer = NULL;
    if (!database_prepare(db, sql, &answer, err))
        return false;
    sqlite3_bind_text(answer, 1, table, -1, SQLITE_STATIC);
    if (sqlite3_step(answer) != SQLITE_ROW)
        return database_fail(db, err);
    bool without_rowid = sqlite3_column_int(answer, WITHOUT_ROWID);
    if (sqlite3_column_int(answer, IS_EMPTY_WITH_KEY_FIRST) &&
        sqlite3_column_int(answer, INDEXED_COLUMNS) <= !without_rowid)
        *plan = (struct plan){(size_t)sqlite3_column_int(answer, KEY_COLUMNS),
                              without_rowid ? BULK_INDEX : BULK_ROWID_TABLE,
                              g_strdup((const char *)sqlite3_column_text(answer, INDEX)),
                              (size_t)sqlite3_column_int(answer, INDEXED_COLUMN)};
    return true;
}

/* Whether the row's key is all integers and higher than the last, whose place it then takes. */
static bool advance_key(struct direct *direct, const struct feed_row *row)
{
    if (direct->table->columns[0].kind == COLUMN_OWN_ID) {
        direct->last_key[0]++;
        return true;
    }
    int order = 0;
    for (size_t i = 0; i < direct->plan.key_columns; i++) {
        if (row->values[i].type != VALUE_INTEGER)
            return false;
        order = order ?: COMPARE(row->values[i].integer, direct->last_key[i]);
        direct->last_key[i] = row->values[i].integer;
    }
    return order > 0;
}

/* False for a value that SQLite would refuse or change, or that is too long. */
static bool put_value(struct bulk_row *out, const struct column *column, const struct value *value)
{
    switch (value->type) {
    case VALUE_INTEGER:
        bulk_put(out, value->integer);
        return true;
    case VALUE_REAL:
        bulk_put_real(out, value->real);
        return !isnan(value->real);
    case VALUE_TEXT:
        if (strlen(value->text) > BULK_LONGEST_TEXT)
            return false;
        bulk_put_text(out, value->text);
        return true;
    default:
        bulk_put_null(out);
        return column->null != NEVER_NULL;
    }
}

/* False if it is not fit, or a write has failed. */
static bool add_row(struct direct *direct, const struct feed_row *row)
{
    const struct table_description *table = direct->table;
    if (!advance_key(direct, row))
        return false;
    int64_t rowid = direct->last_key[0];
    bool has_rowid = direct->plan.tree == BULK_ROWID_TABLE;
    struct bulk_row out = has_rowid
                              ? bulk_begin_row(direct->rows, (uint64_t)rowid, (unsigned)table->column_count)
                              : bulk_begin_index_row(direct->rows, (unsigned)table->column_count);
    if (has_rowid)
        bulk_put_null(&out);
    for (size_t i = has_rowid; i < table->column_count; i++)
        if (!put_value(&out, &table->columns[i], &row->values[i]))
            return false;
    if (direct->plan.index) {
        const struct value *indexed = &row->values[direct->plan.indexed_column];
        if (indexed->type != VALUE_INTEGER)
            return false;
        struct index_row entry = {(uint64_t)indexed->integer ^ SIGN_BIT, rowid};
        *(struct index_row *)sorter_add(&direct->index_rows, entry.key) = entry;
    }
    return bulk_end_row(direct->rows, out);
}

static bool write_rows(struct direct *direct, feed_fn next, void *state, bool *written, GError **err)
{
    direct->rows = store_open_bulk(direct->store, direct->table->name, direct->plan.tree, err);
    if (!direct->rows || !bulk_resume(direct->rows, err))
        return false;
    *written = true;
    for (struct feed_row row = {0}; *written && next(state, &row);)
        *written = add_row(direct, &row);
    return bulk_pause(direct->rows, *written, err) && (!*written || bulk_finish(direct->rows, err));
}

/* The sort is stable, so rows with one value stay in the order of their rowids. */
static bool write_index(struct direct *direct, GError **err)
{
    struct sorter *sorter = &direct->index_rows;
    direct->index = store_open_bulk(direct->store, direct->plan.index, BULK_INDEX, err);
    if (!direct->index || !bulk_resume(direct->index, err))
        return false;
    sorter_seal(sorter);
    bool writing = true;
    for (const struct index_row *entry; writing && (entry = sorter_first(sorter)); sorter_pop(sorter)) {
        struct bulk_row out = bulk_begin_index_row(direct->index, 2);
        bulk_put(&out, (int64_t)(entry->key ^ SIGN_BIT));
        bulk_put(&out, entry->rowid);
        writing = bulk_end_row(direct->index, out);
    }
    return spool_check(&sorter->overflow, err) && bulk_pause(direct->index, true, err) &&
           bulk_finish(direct->index, err);
}

bool direct_insert(struct store *store, const struct table_description *table, feed_fn next, void *state,
                   bool *written, GError **err)
{
    struct direct direct = {.store = store, .table = table};
    *written = false;
    if (has_free_text(table))
        return true;
    if (!make_plan(store->db, table->name, &direct.plan, err))
        return false;
    if (!direct.plan.key_columns)
        return true;
    g_autofree char *folder = g_path_get_dirname(store->new_path);
    if (direct.plan.index)
        sorter_init(&direct.index_rows, sizeof(struct index_row), folder);
    bool ok = database_exec(store->db, "COMMIT", err) && write_rows(&direct, next, state, written, err) &&
              (!*written || !direct.plan.index || write_index(&direct, err)) &&
              database_exec(store->db, "BEGIN", err);
    if (direct.plan.index)
        sorter_free(&direct.index_rows);
    g_clear_pointer(&direct.rows, bulk_free);
    g_clear_pointer(&direct.index, bulk_free);
    g_free(direct.plan.index);
    return ok;
}
