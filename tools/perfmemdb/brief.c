#include "tools/perfmemdb/brief.h"

#include "convert/base/embedded.h"
#include "convert/base/error.h"

#include <string.h>

enum { BRIEF_WIDTH = 100 };

/* The text of the comment line "-- key: text", or NULL. */
static char *section_setting(const char *sql, const char *key)
{
    g_autofree char *prefix = g_strdup_printf("-- %s: ", key);
    g_auto(GStrv) lines = g_strsplit(sql, "\n", -1);
    for (char **line = lines; *line && g_str_has_prefix(*line, "--"); line++)
        if (g_str_has_prefix(*line, prefix))
            return g_strdup(*line + strlen(prefix));
    return NULL;
}

/* As SQL's LIMIT takes it: -1 for none. */
static gint64 section_limit(const char *sql, const struct selection *selection)
{
    if (selection->has_limit)
        return selection->limit ? selection->limit : -1;
    g_autofree char *limit = section_setting(sql, "limit");
    return limit ? g_ascii_strtoll(limit, NULL, 10) : -1;
}

static void bind_if_used(sqlite3_stmt *statement, const char *name, gint64 value)
{
    int index = sqlite3_bind_parameter_index(statement, name);
    if (index)
        sqlite3_bind_int64(statement, index, value);
}

static void print_sentences(struct printer *printer, struct result *result)
{
    for (; result->has_row; result_next(result)) {
        g_autofree char *text = result_text(result, 0);
        if (text)
            printer->format->sentence(printer, text);
    }
}

bool brief_print_section(struct printer *printer, const char *sql, sqlite3_stmt *statement, GError **err)
{
    struct result result;
    if (!result_start(&result, statement, 0, err))
        return false;

    g_autofree char *title = section_setting(sql, "title");
    g_autofree char *when_empty = section_setting(sql, "empty");
    if (!result.has_row && !when_empty)
        return true;
    if (title)
        printer_heading(printer, title, 2);
    if (!result.has_row)
        printer->format->sentence(printer, when_empty);
    else if (sqlite3_column_count(statement) == 1)
        print_sentences(printer, &result);
    else
        printer->format->rows(printer, &result);
    return result_finish(&result, err);
}

static bool print_section(struct printer *printer, sqlite3 *db, const char *sql, gint64 trace,
                          const struct selection *selection, GError **err)
{
    g_autoptr(sqlite3_stmt) statement = NULL;
    if (!database_prepare(db, sql, &statement, err))
        return false;
    bind_if_used(statement, ":trace", trace);
    bind_if_used(statement, ":limit", section_limit(sql, selection));
    return brief_print_section(printer, sql, statement, err);
}

static bool print_sections(struct printer *printer, sqlite3 *db, gint64 trace, bool sampled,
                           const struct selection *selection, GError **err)
{
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (embedded_is_in(file, "queries/brief/") &&
            (sampled || !strstr(file->text, "\n-- needs: samples\n")) &&
            !print_section(printer, db, file->text, trace, selection, err))
            return fail_in(err, file->path);
    return true;
}

bool brief_print(struct printer *printer, sqlite3 *db, const struct selection *selection, GError **err)
{
    g_autoptr(sqlite3_stmt) statement = NULL;
    if (!database_prepare(db,
                          "SELECT trace_id, printf('Trace %d: %s', trace_id, path), "
                          "format NOT LIKE 'perf-stat%' FROM traces "
                          "WHERE :trace IS NULL OR trace_id = :trace ORDER BY trace_id",
                          &statement, err))
        return false;
    if (selection->one_trace)
        bind_if_used(statement, ":trace", selection->trace);
    struct result traces;
    if (!result_start(&traces, statement, 0, err))
        return false;

    printer->max_width = BRIEF_WIDTH;
    if (!traces.has_row)
        printer->format->sentence(printer, "The database holds no traces.");
    for (; traces.has_row; result_next(&traces)) {
        g_autofree char *title = result_text(&traces, 1);
        printer_heading(printer, title, 1);
        if (!print_sections(printer, db, sqlite3_column_int64(statement, 0), sqlite3_column_int(statement, 2),
                            selection, err))
            return false;
    }
    return result_finish(&traces, err);
}
