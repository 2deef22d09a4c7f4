/* The symbols and debug information of one executable, library, kernel, module or JIT map.
 * Addresses here are the binary's own, as addr2line takes them. Names are demangled, and last as long
 * as the binary; a binary belongs to one trace, and so to one thread. */
#pragma once

#include "convert/names/frames.h"
#include "convert/names/module.h"
#include "convert/names/search.h"
#include "convert/names/symbol_list.h"

struct binary;

/* Takes over the files, of which there is at least one. */
struct binary *binary_from_files(struct binary_files *files);

/* Takes over a sorted list of run-time addresses, which was read from `path`. */
struct binary *binary_from_symbols(const char *path, struct symbol_list *symbols);

/* The code of a .ko file. NULL if it cannot be relocated. */
struct binary *binary_from_module(const struct elf_file *file);

void binary_free(struct binary *binary); /* takes NULL */

/* From now on the binary's own address is the run-time address minus `shift`, whatever the mapping. */
void binary_set_shift(struct binary *binary, uint64_t shift);

/* The file that gives the most names. */
const char *binary_path(const struct binary *binary);

/* The innermost frame of the code at the address. */
struct frame binary_frame_at(struct binary *binary, uint64_t address);

/* Turns a run-time address into the binary's own, by the way that `mapping`, which is of this binary,
 * places it. The address may lie past the mapping's end, as .bss does. False if it is in no segment. */
bool binary_address(const struct binary *binary, const struct mapping *mapping, uint64_t runtime,
                    uint64_t *address);

/* Where the whole binary lies, given a mapping of its code: a run-time address less the binary's own,
 * and the run-time end of its last segment. */
bool binary_extent(const struct binary *binary, const struct mapping *code, uint64_t *bias, uint64_t *end);

struct object_symbol {
    const char *name;
    uint64_t address, size;
};

/* The data symbol that covers the address. */
bool binary_object_at(struct binary *binary, uint64_t address, struct object_symbol *symbol);

/* NULL if there is no debug information. Opened on first use. */
Dwarf *binary_dwarf(struct binary *binary);
