/* Rows as aligned cells: what the table and Markdown formats share. */
#pragma once

#include "tools/perfmemdb/format/format.h"

/* How a format draws its rows. */
struct grid_style {
    const char *left, *between, *right;
    size_t min_width; /* of a column */
    /* Turns printable text into a cell no wider than `width`. */
    char *(*render)(const char *text, size_t width);
    /* Ends the rule under a column that is aligned right. */
    char right_mark;
};

/* Prints the column names, a rule and the rows. Rows are measured a page at a time, so memory is
 * bounded and columns may widen between pages. To fit the printer's max_width, text is elided;
 * numbers never are, and if they alone are too wide the last columns are left out. */
void grid_print(const struct grid_style *style, struct printer *printer, struct result *result);

/* A cell of the current row as a grid shows it: printable, a real rounded, NULL as "-". Free with g_free. */
char *grid_cell_text(const struct result *result, int column);
