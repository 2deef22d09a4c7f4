#include "convert/store/schema.h"

#include "convert/analysis/analysis_tables.h"
#include "convert/base/embedded.h"
#include "convert/base/error.h"
#include "convert/store/joined_views.h"

#include <string.h>
#include <xxhash.h>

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

static bool holds_formulas(const struct embedded_file *file)
{
    return g_str_has_prefix(file->path, "schema/8_");
}

static bool for_each_file(sqlite3 *db, bool (*apply)(sqlite3 *, const char *sql, GError **),
                          bool with_formulas, GError **err)
{
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        for (const struct embedded_file *file = embedded_files; file->path; file++)
            if (embedded_is_in(file, folders[i]) && (with_formulas || !holds_formulas(file)) &&
                !apply(db, file->text, err))
                return fail_in(err, file->path);
    for (const char *const *view = flat_views; *view; view++) {
        g_autofree char *twin = joined_view_definition(*view);
        if (!apply(db, twin, err))
            return false;
    }
    return true;
}

/* The rows of the table `edition`, as SQL. */
static char *edition_rows(void)
{
    XXH64_hash_t hash = 0;
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (embedded_is_in(file, "schema/") || embedded_is_in(file, "schema/derived/") ||
            embedded_is_in(file, "queries/") || embedded_is_in(file, "queries/joined/"))
            hash = XXH3_64bits_withSeed(file->text, strlen(file->text), hash);
    return g_strdup_printf("VALUES ('definitions', '%016" G_GINT64_MODIFIER
                           "x'), ('access_analysis', '%d'), ('reading_analysis', '%d')",
                           hash, ACCESS_ANALYSIS_VERSION, READING_ANALYSIS_VERSION);
}

static bool stamp(sqlite3 *db, GError **err)
{
    g_autofree char *rows = edition_rows();
    return database_execf(db, err,
                          "PRAGMA application_id = %d; PRAGMA user_version = %d; INSERT INTO edition %s",
                          DATABASE_APPLICATION_ID, DATABASE_VERSION, rows);
}

static bool create(sqlite3 *db, bool with_rows, GError **err)
{
    return database_exec(db, "SAVEPOINT new_schema", err) &&
           for_each_file(db, database_exec, with_rows, err) &&
           (!with_rows || for_each_file(db, document_file, false, err)) && stamp(db, err) &&
           database_exec(db, "RELEASE new_schema", err);
}

bool schema_create(sqlite3 *db, GError **err)
{
    return create(db, true, err);
}

bool schema_open_empty(sqlite3 **db, GError **err)
{
    return sqlite3_open(":memory:", db) == SQLITE_OK ? create(*db, true, err) : database_fail(*db, err);
}

bool schema_open_outline(sqlite3 **db, GError **err)
{
    return sqlite3_open(":memory:", db) == SQLITE_OK ? create(*db, false, err) : database_fail(*db, err);
}

static bool starts_with_one_of(const char *text, GStrv statements)
{
    for (; *statements; statements++)
        if (g_str_has_prefix(text, *statements) && text[strlen(*statements)] == ';')
            return true;
    return false;
}

static bool has_every_definition(const char *sql, GStrv stored)
{
    for (const char *line = sql; (line = strstr(line, "\nCREATE ")); line++)
        if (!starts_with_one_of(line + 1, stored))
            return false;
    return true;
}

bool schema_is_todays(sqlite3 *db)
{
    g_autofree char *rows = edition_rows();
    g_autofree char *stamps = g_strdup_printf("SELECT user_version = %d AND NOT EXISTS (SELECT * FROM (%s) "
                                              "EXCEPT SELECT part, version FROM edition)"
                                              " FROM pragma_user_version",
                                              DATABASE_VERSION, rows);
    g_auto(GStrv) stored = NULL;
    uint64_t stamped;
    if (!database_number(db, stamps, NULL, &stamped, NULL) || !stamped ||
        !database_strings(db, "SELECT sql FROM sqlite_master", &stored, NULL))
        return false;
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if ((embedded_is_in(file, "schema/") || embedded_is_in(file, "queries/")) && !holds_formulas(file) &&
            !has_every_definition(file->text, stored))
            return false;
    for (const char *const *view = flat_views; *view; view++) {
        g_autofree char *twin = joined_view_definition(*view);
        if (!has_every_definition(twin, stored))
            return false;
    }
    return true;
}

bool schema_cpu_generations(GStrv *names, GError **err)
{
    g_autoptr(sqlite3) db = NULL;
    return schema_open_empty(&db, err) &&
           database_strings(db, "SELECT DISTINCT generation FROM cpu_generation ORDER BY 1", names, err);
}
