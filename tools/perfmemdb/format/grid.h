/* A whole result as aligned cells: what the table and Markdown formats share. */
#pragma once

#include "tools/perfmemdb/format/format.h"

struct grid_column {
    size_t width, min_width;
    bool has_text, has_number;
};

/* How a format draws a row. */
struct grid_style {
    const char *left, *between, *right;
    size_t min_width; /* of a column */
    /* Turns printable text into a cell of at most `width`; NULL if text_elide is enough. */
    char *(*render)(const char *text, size_t width);
};

struct grid {
    const struct grid_style *style;
    size_t column_count, row_count; /* row 0 holds the column names */
    struct grid_column *columns;
    GArray *cells;
};

/* Reads the remaining rows. Unless max_width is 0, text is elided until rows fit; numbers never are. */
void grid_init(struct grid *grid, const struct grid_style *style, struct result *result, size_t max_width);
void grid_deinit(struct grid *grid);

bool grid_aligns_right(const struct grid *grid, size_t column);
void grid_print_row(const struct grid *grid, size_t row, FILE *out);
