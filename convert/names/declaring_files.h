/* The source file that declares an entry. dwarf_decl_file would read all the lines of the entry's unit. */
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

/* Keeps each unit's list of files for as long as the table lasts. */
GHashTable *declaring_files_new(void);

/* NULL if it is not known. Free it. A relative path stays so, since what is under the build's folder is the
 * user's wherever that is. */
char *declaring_file(GHashTable *files_by_unit, Dwarf_Die *die);
