/* Names for the stubs through which x86-64 and arm64 code calls other libraries. */
#pragma once

#include "convert/names/elf_file.h"
#include "convert/names/symbol_list.h"

/* Adds a symbol such as memcpy@plt for each stub. */
void plt_symbols_add(struct symbol_list *list, const struct elf_file *image);
