/* Aligned columns for a terminal. */
#include "tools/perfmemdb/format/grid.h"
#include "tools/perfmemdb/text.h"

#include <string.h>

static const struct grid_style style = {
    .left = "", .between = "  ", .right = "", .min_width = 1, .render = text_elide, .right_mark = '-'};

static void print_rows(struct printer *printer, struct result *result)
{
    grid_print(&style, printer, result);
}

static void print_sentence(struct printer *printer, const char *text)
{
    g_autofree char *printable = text_printable(text, strlen(text));
    g_autofree char *lines = text_wrap(printable, printer_width(printer), 2);
    fputs(lines, printer->out);
}

static void print_heading(struct printer *printer, const char *title, int level)
{
    if (printer->printed)
        putc('\n', printer->out);
    print_sentence(printer, title);
    if (level == 1) {
        g_autofree char *printable = text_printable(title, strlen(title));
        g_autofree char *rule = g_strnfill(MIN(text_width(printable), printer_width(printer)), '=');
        fprintf(printer->out, "%s\n", rule);
    }
}

const struct format format_table = {
    .name = "table", .heading = print_heading, .rows = print_rows, .sentence = print_sentence};
