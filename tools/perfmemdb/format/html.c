/* Headings, sentences and tables as one self-contained page, streamed. */
#include "tools/perfmemdb/format/grid.h"
#include "tools/perfmemdb/html/markup.h"

#include <string.h>

static void begin(struct printer *printer, const char *title)
{
    if (!printer->begun)
        markup_begin(printer->out, title, "");
    printer->begun = true;
}

static void write_element(FILE *out, const char *tag, bool is_number, const char *text)
{
    fprintf(out, "<%s%s>", tag, is_number ? " class=\"number\"" : "");
    markup_text(out, text, strlen(text));
    fprintf(out, "</%s>", tag);
}

static bool holds_number(const struct result *result, int column)
{
    int type = result->has_row ? sqlite3_column_type(result->statement, column) : SQLITE_NULL;
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

/* Rows are streamed, so the first decides how each column is aligned. */
static void print_rows(struct printer *printer, struct result *result)
{
    FILE *out = printer->out;
    int count = sqlite3_column_count(result->statement);
    g_autofree bool *numeric = g_new(bool, count);
    begin(printer, "perfmemdb");
    fputs("<div class=\"card rows\"><table>\n<thead><tr>", out);
    for (int i = 0; i < count; i++) {
        numeric[i] = holds_number(result, i);
        write_element(out, "th", numeric[i], sqlite3_column_name(result->statement, i));
    }
    fputs("</tr></thead>\n", out);
    for (; result->has_row && !ferror(out); result_next(result)) {
        fputs("<tr>", out);
        for (int i = 0; i < count; i++) {
            g_autofree char *text = grid_cell_text(result, i);
            write_element(out, "td", numeric[i], text);
        }
        fputs("</tr>\n", out);
    }
    fputs("</table></div>\n", out);
}

static void print_sentence(struct printer *printer, const char *text)
{
    begin(printer, "perfmemdb");
    fputs("<p>", printer->out);
    markup_sentence(printer->out, text);
    fputs("</p>\n", printer->out);
}

static void print_heading(struct printer *printer, const char *title, int level)
{
    begin(printer, level == 1 ? title : "perfmemdb");
    write_element(printer->out, level == 1 ? "h1" : "h2", false, title);
    putc('\n', printer->out);
}

const struct format format_html = {
    .name = "html", .heading = print_heading, .rows = print_rows, .sentence = print_sentence};
