/* The values of a DWARF entry's attributes. */
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>

/* False if the entry itself has no such attribute, or it is no number. */
static inline bool number_of(Dwarf_Die *die, unsigned name, Dwarf_Word *number)
{
    Dwarf_Attribute attribute;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), number) == 0;
}
