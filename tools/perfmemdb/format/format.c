#include "tools/perfmemdb/format/format.h"

#include "convert/base/error.h"

#include <string.h>

static const struct format *const formats[] = {&format_table, &format_csv, &format_json, &format_markdown,
                                               &format_html};

bool format_find(const char *name, const struct format **format, GError **err)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        *format = formats[i];
        if (!name || strcmp(name, formats[i]->name) == 0)
            return true;
        g_string_append_printf(known, "%s%s", i ? ", " : "", formats[i]->name);
    }
    return fail(err, "unknown format '%s'; the formats are %s", name, known->str);
}

static void step(struct result *result)
{
    int status = sqlite3_step(result->statement);
    result->has_row = status == SQLITE_ROW;
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        database_fail(sqlite3_db_handle(result->statement), &result->error);
}

bool result_start(struct result *result, sqlite3_stmt *statement, gint64 limit, GError **err)
{
    *result = (struct result){.statement = statement, .rows_left = limit ? limit : -1};
    step(result);
    return result_finish(result, err);
}

void result_next(struct result *result)
{
    if (--result->rows_left == 0)
        result->has_row = false;
    else
        step(result);
}

bool result_finish(struct result *result, GError **err)
{
    if (!result->error)
        return true;
    g_propagate_error(err, g_steal_pointer(&result->error));
    return false;
}

static char *hex_digits(const unsigned char *bytes, int length)
{
    GString *hex = g_string_new(NULL);
    for (int i = 0; i < length; i++)
        g_string_append_printf(hex, "%02x", bytes[i]);
    return g_string_free(hex, FALSE);
}

char *result_text(const struct result *result, int column)
{
    int type = sqlite3_column_type(result->statement, column);
    if (type == SQLITE_NULL)
        return NULL;
    const unsigned char *bytes = sqlite3_column_text(result->statement, column);
    int length = sqlite3_column_bytes(result->statement, column);
    return type == SQLITE_BLOB ? hex_digits(bytes, length) : g_utf8_make_valid((const char *)bytes, length);
}

void printer_heading(struct printer *printer, const char *title, int level)
{
    printer->format->heading(printer, title, level);
    printer->printed++;
}

bool printer_print(struct printer *printer, const char *name, sqlite3_stmt *statement, gint64 limit,
                   GError **err)
{
    struct result result;
    if (!result_start(&result, statement, limit, err))
        return false;
    if (printer->several)
        printer_heading(printer, name, 2);
    printer->format->rows(printer, &result);
    return result_finish(&result, err);
}

void printer_end(struct printer *printer)
{
    if (printer->several && printer->format->end)
        printer->format->end(printer);
}
