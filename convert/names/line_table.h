/* The source lines of a unit's code. libdw would keep and sort every row of the table, which for a large C++
 * program takes longer, and more memory, than all else that is read. It also mixes the rows of discarded code
 * with the others. This goes through the rows once, keeps a few, and later goes on from the nearest of those.
 */
#pragma once

#include "convert/names/line_header.h"

struct line_table {
    struct line_header header;
    bool corrupt; /* it then has no lines */
    struct table stretches;
};

struct line_table *line_table_new(const struct line_sections *sections, Dwarf_Die *unit);
void line_table_free(struct line_table *table);

/* Leaves both alone if no row covers the address. The path lasts as long as the table. */
void line_table_find(struct line_table *table, uint64_t address, const char **path, uint32_t *line);
