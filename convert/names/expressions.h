/* DWARF's expressions for where a thing is. libdw keeps those that it has parsed, and does not guard that
 * store, so every request for one goes through here. The operations last as long as the DWARF is open. */
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>

/* NULL unless the attribute, which may be NULL, is an expression of one operation. */
const Dwarf_Op *expression_sole_operation(Dwarf_Attribute *attribute);

/* An entry of a list of locations. Begin with all zeros. */
struct listed_location {
    Dwarf_Addr start, end; /* of the code for which it holds */
    Dwarf_Op *ops;
    size_t count;
    ptrdiff_t next;
    Dwarf_Addr base;
};

/* Moves to the next entry, or returns false. A single expression is one entry for all addresses. */
bool expression_next_location(Dwarf_Attribute *list, struct listed_location *location);
