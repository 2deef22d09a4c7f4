#include "convert/names/declaring_files.h"

#include "convert/names/attributes.h"
#include "convert/names/line_header.h"

#include <dwarf.h>

static void unit_files_free(void *header)
{
    line_header_free(header);
    g_free(header);
}

GHashTable *declaring_files_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, unit_files_free);
}

/* A split unit without a line table of its own uses that of its skeleton. */
static struct line_header *read_unit_files(Dwarf_CU *cu)
{
    struct line_header *header = g_new0(struct line_header, 1);
    Dwarf_Die unit;
    Dwarf_Attribute table;
    if (dwarf_cu_die(cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) &&
        dwarf_attr_integrate(&unit, DW_AT_stmt_list, &table) &&
        dwarf_cu_die(table.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL)) {
        struct line_sections sections = line_sections_of(dwarf_cu_getdwarf(unit.cu));
        line_header_read(header, &sections, &unit);
    }
    return header;
}

char *declaring_file(GHashTable *files_by_unit, Dwarf_Die *die)
{
    Dwarf_Word number;
    if (!number_of(die, DW_AT_decl_file, &number))
        return NULL;
    struct line_header *files = g_hash_table_lookup(files_by_unit, die->cu);
    if (!files)
        g_hash_table_insert(files_by_unit, die->cu, files = read_unit_files(die->cu));
    return line_header_listed_path(files, number);
}
