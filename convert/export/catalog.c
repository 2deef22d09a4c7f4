#include "convert/export/catalog.h"

#include "convert/store/joined_views.h"
#include "convert/store/schema.h"

#include <string.h>

static void column_clear(void *data)
{
    struct csv_column *column = data;
    g_free(column->name);
    g_free(column->description);
    g_free(column->refers_to);
    g_free(column->default_sql);
}

static void relation_free(void *data)
{
    struct relation *relation = data;
    g_free(relation->name);
    g_free(relation->description);
    g_free(relation->view_sql);
    g_array_unref(relation->columns);
    g_free(relation);
}

static char *copy_text(sqlite3_stmt *row, int column)
{
    return g_strdup((const char *)sqlite3_column_text(row, column));
}

/* A view's computed column has no declared type. In flat views they are whole numbers, but for these. */
static enum csv_type type_of(const char *declared, const char *name)
{
    static const char *const texts[] = {"named_by", "wall_time", NULL};
    if (g_strcmp0(declared, "TEXT") == 0 || g_str_has_suffix(name, "_hex") || g_strv_contains(texts, name))
        return CSV_TEXT;
    return g_strcmp0(declared, "DOUBLE PRECISION") == 0 || g_str_equal(name, "seconds") ? CSV_REAL
                                                                                        : CSV_INTEGER;
}

/* The views with a row for each sample use SQLite's printf, so other engines get their rows instead. There a
 * twin is only another name for them. */
static void adapt_flat_view(struct relation *relation)
{
    if (g_strv_contains(flat_views, relation->name)) {
        g_clear_pointer(&relation->view_sql, g_free);
    } else if (g_str_has_suffix(relation->name, JOINED_SUFFIX)) {
        g_free(relation->view_sql);
        relation->view_sql =
            g_strdup_printf("CREATE VIEW %s AS SELECT * FROM %.*s", relation->name,
                            (int)(strlen(relation->name) - strlen(JOINED_SUFFIX)), relation->name);
    }
}

static bool read_relations(sqlite3 *db, GPtrArray *relations, GError **err)
{
    static const char COLUMNS[] =
        "SELECT c.cid, m.name, own.description, CASE WHEN m.type = 'view' AND c.cid = 0 THEN m.sql END,"
        " c.name, doc.description, c.type, c.\"notnull\", c.pk, k.\"table\", c.dflt_value"
        " FROM sqlite_master AS m JOIN pragma_table_info(m.name) AS c"
        " LEFT JOIN pragma_foreign_key_list(m.name) AS k ON k.\"from\" = c.name"
        " LEFT JOIN column_doc AS own ON own.object = m.name AND own.name IS NULL"
        " LEFT JOIN column_doc AS doc ON doc.object = m.name AND doc.name = c.name"
        " WHERE m.type IN ('table', 'view') ORDER BY m.rowid, c.cid";
    g_autoptr(sqlite3_stmt) row = NULL;
    if (!database_prepare(db, COLUMNS, &row, err))
        return false;
    int step;
    for (struct relation *relation = NULL; (step = sqlite3_step(row)) == SQLITE_ROW;) {
        if (!relation || sqlite3_column_int(row, 0) == 0) {
            g_ptr_array_add(relations, relation = g_new(struct relation, 1));
            *relation = (struct relation){copy_text(row, 1), copy_text(row, 2), copy_text(row, 3),
                                          g_array_new(false, false, sizeof(struct csv_column))};
            g_array_set_clear_func(relation->columns, column_clear);
            adapt_flat_view(relation);
        }
        struct csv_column column = {.name = copy_text(row, 4),
                                    .description = copy_text(row, 5),
                                    .required = sqlite3_column_int(row, 7),
                                    .key_position = sqlite3_column_int(row, 8),
                                    .refers_to = copy_text(row, 9),
                                    .default_sql = copy_text(row, 10)};
        column.type = type_of((const char *)sqlite3_column_text(row, 6), column.name);
        g_array_append_val(relation->columns, column);
    }
    return step == SQLITE_DONE || database_fail(db, err);
}

static bool reads(const struct relation *view, const struct relation *other)
{
    g_autofree char *pattern = g_strdup_printf("\\b(FROM|JOIN)\\s+%s\\b", other->name);
    return view->view_sql && other->view_sql && g_regex_match_simple(pattern, view->view_sql, 0, 0);
}

/* SQLite has compiled every view by now, so none reads itself, and this ends. */
static void order_by_need(GPtrArray *relations)
{
    for (unsigned i = 0; i < relations->len; i++)
        for (unsigned later = i + 1; later < relations->len; later++)
            if (reads(relations->pdata[i], relations->pdata[later])) {
                g_ptr_array_insert(relations, (int)i, g_ptr_array_steal_index(relations, later));
                later = i;
            }
}

GPtrArray *catalog_read(GError **err)
{
    g_autoptr(sqlite3) db = NULL;
    g_autoptr(GPtrArray) relations = g_ptr_array_new_with_free_func(relation_free);
    if (!schema_open_empty(&db, err) || !read_relations(db, relations, err))
        return NULL;
    order_by_need(relations);
    return g_steal_pointer(&relations);
}

char *relation_select(const struct relation *relation, int first, int end)
{
    GString *sql = g_string_new("SELECT");
    for (int i = first; i < end; i++)
        g_string_append_printf(sql, "%s r.\"%s\"", i > first ? "," : "", COLUMN_AT(relation, i)->name);
    g_string_append_printf(sql, " FROM \"%s\" AS r", relation->name);
    return g_string_free(sql, false);
}
