/* RFC 4180, streamed. NULL is an empty field and empty text is "". */
#include "convert/export/csv_text.h"
#include "tools/perfmemdb/format/format.h"

static void write_text(FILE *out, const char *text)
{
    g_autoptr(GString) field = g_string_new(NULL);
    csv_append_text(field, text);
    fputs(field->str, out);
}

static void write_header_field(FILE *out, const struct result *result, int column)
{
    g_autofree char *name = g_utf8_make_valid(sqlite3_column_name(result->statement, column), -1);
    write_text(out, name);
}

static void write_field(FILE *out, const struct result *result, int column)
{
    int type = sqlite3_column_type(result->statement, column);
    if (type == SQLITE_INTEGER || type == SQLITE_FLOAT) {
        fputs((const char *)sqlite3_column_text(result->statement, column), out);
    } else if (type != SQLITE_NULL) {
        g_autofree char *text = result_text(result, column);
        write_text(out, text);
    }
}

static void write_record(FILE *out, const struct result *result,
                         void (*write)(FILE *, const struct result *, int column))
{
    for (int column = 0; column < sqlite3_column_count(result->statement); column++) {
        if (column)
            putc(',', out);
        write(out, result, column);
    }
    fputs("\r\n", out);
}

static void print_rows(struct printer *printer, struct result *result)
{
    write_record(printer->out, result, write_header_field);
    for (; result->has_row && !ferror(printer->out); result_next(result))
        write_record(printer->out, result, write_field);
}

/* Each of several results is a block that opens with its name; an empty line parts the blocks. */
static void print_heading(struct printer *printer, const char *title, int level G_GNUC_UNUSED)
{
    if (printer->printed)
        fputs("\r\n", printer->out);
    write_text(printer->out, title);
    fputs("\r\n", printer->out);
}

const struct format format_csv = {.name = "csv", .heading = print_heading, .rows = print_rows};
