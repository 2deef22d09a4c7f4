/* Unpacks a file's zlib-compressed DWARF before libdw sees it. libdw would unpack every section, one after
 * another, and zlib takes over twice as long as libdeflate. */
#pragma once

#include "convert/names/elf_file.h"

/* A section that cannot be unpacked stays as it is, so that libdw tells what is wrong with it. */
void unpack_dwarf_sections(struct elf_file *file);
