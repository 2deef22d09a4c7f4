#include "tools/perfmemdb/format/grid.h"

#include "tools/perfmemdb/text.h"

#include <math.h>
#include <string.h>

enum { MIN_TEXT_WIDTH = 4, PAGE_ROWS = 10000 };

struct cell {
    char *text; /* printable */
    bool is_text;
};

struct grid_column {
    size_t width, min_width;
    bool has_text, has_number;
};

struct grid {
    const struct grid_style *style;
    size_t column_count, shown_count, row_count;
    struct grid_column *columns;
    GArray *cells; /* the current page, row by row; the first page opens with the column names */
};

static void clear_cell(void *cell)
{
    g_free(((struct cell *)cell)->text);
}

static struct cell *cell_at(const struct grid *grid, size_t row, size_t column)
{
    return &g_array_index(grid->cells, struct cell, row * grid->column_count + column);
}

/* Two decimals, or what it takes to show three significant digits. */
static char *real_text(double value)
{
    double size = fabs(value);
    if (size >= 1e15 || (size > 0 && size < 1e-4))
        return g_strdup_printf("%.3g", value);
    int decimals = size > 0 && size < 1 ? 2 - (int)floor(log10(size)) : 2;
    char *text = g_strdup_printf("%.*f", decimals, value);
    for (char *last = text + strlen(text) - 1; decimals > 2 && *last == '0'; decimals--)
        *last-- = '\0';
    return text;
}

static struct cell text_cell(const char *bytes, size_t length)
{
    return (struct cell){.text = text_printable(bytes, length), .is_text = true};
}

static struct cell read_cell(const struct result *result, int column)
{
    switch (sqlite3_column_type(result->statement, column)) {
    case SQLITE_NULL:
        return (struct cell){.text = g_strdup("-")};
    case SQLITE_FLOAT:
        return (struct cell){.text = real_text(sqlite3_column_double(result->statement, column))};
    case SQLITE_TEXT: {
        const char *bytes = (const char *)sqlite3_column_text(result->statement, column);
        return text_cell(bytes, (size_t)sqlite3_column_bytes(result->statement, column));
    }
    default:
        return (struct cell){.text = result_text(result, column)};
    }
}

char *grid_cell_text(const struct result *result, int column)
{
    return read_cell(result, column).text;
}

static char *render(const struct grid *grid, const struct cell *cell, size_t width)
{
    return cell->is_text ? grid->style->render(cell->text, width) : g_strdup(cell->text);
}

static void add_cell(struct grid *grid, struct grid_column *column, struct cell cell)
{
    g_autofree char *shown = render(grid, &cell, SIZE_MAX);
    size_t width = text_width(shown);
    column->width = MAX(column->width, width);
    if (!cell.is_text)
        column->min_width = MAX(column->min_width, width);
    g_array_append_val(grid->cells, cell);
}

static void add_row(struct grid *grid, const struct result *result)
{
    for (int i = 0; i < (int)grid->column_count; i++) {
        int type = sqlite3_column_type(result->statement, i);
        grid->columns[i].has_text |= type == SQLITE_TEXT || type == SQLITE_BLOB;
        grid->columns[i].has_number |= type == SQLITE_INTEGER || type == SQLITE_FLOAT;
        add_cell(grid, &grid->columns[i], read_cell(result, i));
    }
    grid->row_count++;
}

static void add_names(struct grid *grid, const struct result *result)
{
    for (int i = 0; i < (int)grid->column_count; i++) {
        const char *name = sqlite3_column_name(result->statement, i);
        grid->columns[i] = (struct grid_column){.width = grid->style->min_width, .min_width = MIN_TEXT_WIDTH};
        add_cell(grid, &grid->columns[i], text_cell(name, strlen(name)));
    }
    grid->row_count++;
}

static size_t row_width(const struct grid *grid)
{
    const struct grid_style *style = grid->style;
    size_t width = strlen(style->left) + strlen(style->right);
    for (size_t i = 0; i < grid->shown_count; i++)
        width += (i ? strlen(style->between) : 0) + grid->columns[i].width;
    return width;
}

static struct grid_column *widest_shrinkable(const struct grid *grid)
{
    struct grid_column *widest = NULL;
    for (struct grid_column *column = grid->columns; column < grid->columns + grid->shown_count; column++)
        if (column->width > column->min_width && (!widest || column->width > widest->width))
            widest = column;
    return widest;
}

static void read_page(struct grid *grid, struct result *result, size_t max_width)
{
    for (; result->has_row && grid->row_count < PAGE_ROWS; result_next(result))
        add_row(grid, result);
    while (row_width(grid) > max_width) {
        struct grid_column *column = widest_shrinkable(grid);
        if (column)
            column->width--;
        else
            grid->shown_count--;
    }
}

static bool aligns_right(const struct grid_column *column)
{
    return column->has_number && !column->has_text;
}

static void print_row(const struct grid *grid, size_t row, FILE *out)
{
    g_autoptr(GString) line = g_string_new(grid->style->left);
    for (size_t i = 0; i < grid->shown_count; i++) {
        g_autofree char *shown = render(grid, cell_at(grid, row, i), grid->columns[i].width);
        int padding = (int)(grid->columns[i].width - text_width(shown));
        int before = aligns_right(&grid->columns[i]) ? padding : 0;
        g_string_append_printf(line, "%s%*s%s%*s", i ? grid->style->between : "", before, "", shown,
                               padding - before, "");
    }
    g_string_append(line, grid->style->right);
    fprintf(out, "%s\n", g_strchomp(line->str));
}

static void print_rule(const struct grid *grid, FILE *out)
{
    const struct grid_style *style = grid->style;
    for (size_t i = 0; i < grid->shown_count; i++) {
        g_autofree char *dashes = g_strnfill(grid->columns[i].width - 1, '-');
        fprintf(out, "%s%s%c", i ? style->between : style->left, dashes,
                aligns_right(&grid->columns[i]) ? style->right_mark : '-');
    }
    fprintf(out, "%s\n", style->right);
}

static void flush_page(struct grid *grid, size_t first_row, FILE *out)
{
    for (size_t row = first_row; row < grid->row_count; row++)
        print_row(grid, row, out);
    g_array_set_size(grid->cells, 0);
    grid->row_count = 0;
}

void grid_print(const struct grid_style *style, struct printer *printer, struct result *result)
{
    size_t count = (size_t)sqlite3_column_count(result->statement);
    struct grid_column *columns = g_new0(struct grid_column, count);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
    g_array_set_clear_func(cells, clear_cell);
    struct grid grid = {
        .style = style, .column_count = count, .shown_count = count, .columns = columns, .cells = cells};

    add_names(&grid, result);
    read_page(&grid, result, printer_width(printer));
    print_row(&grid, 0, printer->out);
    print_rule(&grid, printer->out);
    flush_page(&grid, 1, printer->out);
    while (result->has_row && !ferror(printer->out)) {
        read_page(&grid, result, printer_width(printer));
        flush_page(&grid, 0, printer->out);
    }
    g_free(columns);
}
