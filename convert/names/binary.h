/* The symbols and debug information of one executable, library, kernel, module or JIT map.
 * Addresses here are the binary's own, as addr2line takes them. Names are demangled, and last as long
 * as the binary; a binary belongs to one trace, and so to one thread. */
#pragma once

#include "convert/trace/tasks.h"

#include <elfutils/libdw.h>

struct binary;

/* Turns a run-time address into the binary's own, by the way that `mapping`, which is of this binary,
 * places it. The address may lie past the mapping's end, as .bss does. False if it is in no segment. */
bool binary_address(const struct binary *binary, const struct mapping *mapping, uint64_t runtime, uint64_t *address);

struct object_symbol {
    const char *name;
    uint64_t address, size;
};

/* The data symbol that covers the address. */
bool binary_object_at(struct binary *binary, uint64_t address, struct object_symbol *symbol);

/* NULL if there is no debug information. Opened on first use. */
Dwarf *binary_dwarf(struct binary *binary);
