/* The header of a unit's line table, as section 6.2.4 of DWARF 5 defines it for the versions 2 to 5: the
 * names of its source files, and how its rows are encoded. */
#pragma once

#include "convert/base/cursor.h"
#include "convert/base/table.h"

#include <elfutils/libdw.h>

struct line_sections {
    struct cursor lines, strings, line_strings;
};

struct line_sections line_sections_of(Dwarf *dwarf);

/* Without a table, or with a corrupt one, it has no files and an empty program. */
struct line_header {
    bool corrupt;
    struct cursor program;
    uint8_t instruction_size, line_range, first_special_opcode;
    int8_t line_base;
    const uint8_t *operand_counts; /* of the standard opcodes, from 1 */
    const char *unit_folder;       /* where the compiler ran, or NULL */
    struct table folders, files;
};

void line_header_read(struct line_header *header, const struct line_sections *sections, Dwarf_Die *unit);
void line_header_free(struct line_header *header);

/* The path of the file with that number as the table lists it, which may be relative; or NULL. Free it. */
char *line_header_listed_path(const struct line_header *header, uint64_t file);

/* The whole path of the file with that number, in UTF-8; or NULL. It lasts as long as the header. */
const char *line_header_path(struct line_header *header, uint64_t file);
