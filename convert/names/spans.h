/* Address ranges that may nest, each with a value: add them all, sort once, then search. */
#pragma once

#include "convert/base/table.h"

#include <elfutils/libdw.h>

struct code_span {
    uint64_t start, end;
    void *value;
    uint32_t depth; /* among equal ranges the deepest wins, then the last added, as in addr2line */
    uint32_t link;  /* until sorted, the order of arrival; then the nearest span that covers the start */
};

/* Whether code that DWARF says starts here was discarded by the linker. That leaves 0, to which gold adds the
 * code's small offset in its section, or all ones. No code can lie so low, where the file's header is. */
static inline bool is_discarded_start(uint64_t address)
{
    return address < sizeof(Elf64_Ehdr) || address == UINT32_MAX || address == UINT64_MAX;
}

/* Adds the entry's code ranges to a table of spans, but for those that the linker discarded.
 * False if its ranges are corrupt. */
bool spans_add(struct table *spans, Dwarf_Die *die, uint32_t depth, void *value);
void spans_sort(struct table *spans);

/* The value of the innermost span that covers the address, or NULL. */
void *spans_find(const struct table *spans, uint64_t address);
