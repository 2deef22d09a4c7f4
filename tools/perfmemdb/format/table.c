/* Aligned columns for a terminal. */
#include "tools/perfmemdb/format/grid.h"
#include "tools/perfmemdb/text.h"

#include <string.h>

static const struct grid_style style = {.left = "", .between = "  ", .right = "", .min_width = 1};

static void print_rule(FILE *out, char stroke, size_t width, const char *after)
{
    g_autofree char *rule = g_strnfill(width, stroke);
    fprintf(out, "%s%s", rule, after);
}

static void print_rows(struct printer *printer, struct result *result)
{
    struct grid grid;
    grid_init(&grid, &style, result, printer->max_width);
    grid_print_row(&grid, 0, printer->out);
    for (size_t i = 0; i < grid.column_count; i++)
        print_rule(printer->out, '-', grid.columns[i].width,
                   i + 1 < grid.column_count ? style.between : "\n");
    for (size_t row = 1; row < grid.row_count; row++)
        grid_print_row(&grid, row, printer->out);
    grid_deinit(&grid);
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
        print_rule(printer->out, '=', MIN(text_width(printable), printer_width(printer)), "\n");
    }
}

const struct format format_table = {
    .name = "table", .heading = print_heading, .rows = print_rows, .sentence = print_sentence};
