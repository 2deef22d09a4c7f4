#include "convert/store/schema.h"

#include "convert/base/embedded.h"
#include "convert/base/error.h"

#include <string.h>

static const char *const folders[] = {"schema/", "queries/"};

static bool add_doc(sqlite3_stmt *insert, const char *object, int position, const char *name,
                    const char *description, GError **err)
{
    sqlite3_reset(insert);
    sqlite3_bind_text(insert, 1, object, -1, SQLITE_STATIC);
    sqlite3_bind_int(insert, 2, position);
    sqlite3_bind_text(insert, 3, name, -1, SQLITE_STATIC);
    sqlite3_bind_text(insert, 4, description, -1, SQLITE_STATIC);
    return sqlite3_step(insert) == SQLITE_DONE || database_fail(sqlite3_db_handle(insert), err);
}

/* The lower-case name, perhaps quoted, that `text` starts with; else NULL. */
static char *leading_name(const char *text)
{
    text += strspn(text, " \"");
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_");
    return length ? g_strndup(text, length) : NULL;
}

static char *created_object(const char *line)
{
    static const char *const openings[] = {"CREATE TABLE ", "CREATE VIEW "};
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++)
        if (g_str_has_prefix(line, openings[i]) && g_str_has_suffix(line, "("))
            return leading_name(line + strlen(openings[i]));
    return NULL;
}

static bool document_columns(sqlite3_stmt *insert, const char *object, char **lines, GError **err)
{
    for (int position = 1; *lines && **lines != ')'; lines++) {
        g_autofree char *name = leading_name(*lines);
        const char *comment = strstr(*lines, "--");
        if (name && !add_doc(insert, object, position++, name, comment ? comment + 2 : NULL, err))
            return false;
    }
    return true;
}

static bool document_file(sqlite3 *db, const char *sql, GError **err)
{
    g_autoptr(sqlite3_stmt) insert = NULL;
    if (!database_prepare(db, "INSERT INTO column_doc VALUES (?, ?, ?, nullif(trim(?), ''))", &insert, err))
        return false;
    g_auto(GStrv) lines = g_strsplit(sql, "\n", -1);
    g_autoptr(GString) comment = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "--")) {
            g_string_append(comment, *line + 2);
            continue;
        }
        g_autofree char *object = created_object(*line);
        if (object && !(add_doc(insert, object, 0, NULL, comment->str, err) &&
                        document_columns(insert, object, line + 1, err)))
            return false;
        g_string_truncate(comment, 0);
    }
    return true;
}

static bool for_each_file(sqlite3 *db, bool (*apply)(sqlite3 *, const char *sql, GError **), GError **err)
{
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        for (const struct embedded_file *file = embedded_files; file->path; file++)
            if (embedded_is_in(file, folders[i]) && !apply(db, file->text, err))
                return fail_in(err, file->path);
    return true;
}

bool schema_create(sqlite3 *db, GError **err)
{
    g_autofree char *begin =
        g_strdup_printf("SAVEPOINT new_schema; PRAGMA application_id = %d; PRAGMA user_version = %d",
                        DATABASE_APPLICATION_ID, DATABASE_VERSION);
    return database_exec(db, begin, err) && for_each_file(db, database_exec, err) &&
           for_each_file(db, document_file, err) && database_exec(db, "RELEASE new_schema", err);
}

bool schema_open_empty(sqlite3 **db, GError **err)
{
    return sqlite3_open(":memory:", db) == SQLITE_OK ? schema_create(*db, err) : database_fail(*db, err);
}

bool schema_cpu_generations(GStrv *names, GError **err)
{
    g_autoptr(sqlite3) db = NULL;
    return schema_open_empty(&db, err) &&
           database_strings(db, "SELECT DISTINCT generation FROM cpu_generation ORDER BY 1", names, err);
}
