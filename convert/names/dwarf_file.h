/* Opens a file's DWARF. libdw passes over a section that it cannot read, so these look for such sections. */
#pragma once

#include "convert/base/cursor.h"
#include "convert/names/elf_file.h"

#include <elfutils/libdw.h>

/* NULL if none of it can be used. Sets *damage if any of it cannot. */
Dwarf *dwarf_file_open(struct elf_file *file, const char **damage);

/* The same check of DWARF that is open already, or NULL if that failed. False if it must not be used. */
bool dwarf_file_check(Dwarf *dwarf, const char *path, const char **damage);

bool dwarf_file_is_big_endian(Dwarf *dwarf);

/* The unpacked bytes of a section such as "debug_line", which are none if it is absent or unreadable. */
struct cursor dwarf_file_section(Dwarf *dwarf, const char *name);
