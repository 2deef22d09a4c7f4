#include "convert/export/csv.h"

#include "convert/base/error.h"
#include "convert/base/file.h"
#include "convert/export/access_files.h"
#include "convert/export/load_script.h"

#include <unistd.h>

enum { ROWS_SIZE = 256 << 10 };

struct export
{
    const char *db_path, *folder;
    sqlite3 *db;
    const GPtrArray *catalog;
    bool gzip;
};

static bool write_rows(sqlite3 *db, struct csv_file *file, GError **err)
{
    int step, count = (int)file->relation->columns->len;
    g_autofree char *sql = relation_select(file->relation, 0, count);
    g_autoptr(sqlite3_stmt) statement = NULL;
    g_autoptr(GString) rows = g_string_new(NULL);
    if (!database_prepare(db, sql, &statement, err))
        return false;
    while ((step = sqlite3_step(statement)) == SQLITE_ROW) {
        for (int i = 0; i < count; i++)
            csv_put_value(rows, sqlite3_column_value(statement, i), COLUMN_AT(file->relation, i));
        csv_end_row(rows);
        if (rows->len >= ROWS_SIZE && !csv_write(file, rows))
            return true;
    }
    csv_write(file, rows);
    return step == SQLITE_DONE || database_fail(db, err);
}

static bool write_table(const struct export *export, struct relation *relation, GError **err)
{
    SCOPED_CSV_FILE file;
    return csv_open(&file, export->folder, relation, export->gzip, err) &&
           (write_rows(export->db, &file, err) || fail_in(err, export->db_path)) && csv_commit(&file, err);
}

static bool write_tables(const struct export *export, GError **err)
{
    SCOPED_CSV_FILE table = {0};
    SCOPED_CSV_FILE view = {0};
    for (unsigned i = 0; i < export->catalog->len; i++) {
        struct relation *relation = export->catalog->pdata[i];
        struct csv_file *large = strcmp(relation->name, "access") == 0     ? &table
                                 : strcmp(relation->name, "accesses") == 0 ? &view
                                                                           : NULL;
        if (large ? !csv_open(large, export->folder, relation, export->gzip, err)
                  : !relation->view_sql && !write_table(export, relation, err))
            return false;
    }
    return (access_files_write(export->db, export->db_path, &table, &view, err) ||
            fail_in(err, export->db_path)) &&
           csv_check(&table, err) && csv_check(&view, err) && /* either stops both */
           csv_commit(&table, err) && csv_commit(&view, err);
}

static bool write_script(const char *path, const char *text, GError **err)
{
    g_auto(Output) output = {0};
    return output_begin(&output, path, true, err) &&
           (file_write_at(output.fd, text, strlen(text), 0) || fail_errno(err, "%s: cannot write", path)) &&
           output_commit(&output, err);
}

/* Those of an earlier export, whose files are about to be replaced. */
static void remove_scripts(const char *folder)
{
    for (enum engine engine = 0; engine < ENGINES; engine++) {
        g_autofree char *path = g_build_filename(folder, load_script_name(engine), NULL);
        unlink(path);
    }
}

static bool write_scripts(const struct export *export, GError **err)
{
    for (enum engine engine = 0; engine < ENGINES; engine++) {
        g_autofree char *path = g_build_filename(export->folder, load_script_name(engine), NULL);
        g_autofree char *text = load_script(engine, export->catalog, export->gzip);
        if (!write_script(path, text, err))
            return false;
    }
    return true;
}

bool export_csv(sqlite3 *db, const char *db_path, const char *folder, bool gzip, GError **err)
{
    g_autoptr(GPtrArray) catalog = catalog_read(err);
    if (!catalog)
        return false;
    const struct export export = {db_path, folder, db, catalog, gzip};
    remove_scripts(folder);
    return write_tables(&export, err) && write_scripts(&export, err);
}
