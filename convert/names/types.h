/* The sizes and names of DWARF types. */
#pragma once

#include "convert/names/scopes.h"

#include <elfutils/libdw.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { DEEPEST_TYPE = 64 }; /* damaged debug information can hold a type that contains itself */

/* The type of a variable or member, or that which a type is made from. `type` may be `die`. */
bool type_of(Dwarf_Die *die, Dwarf_Die *type);

/* The same type without typedefs and qualifiers. */
bool type_peel(Dwarf_Die *type, Dwarf_Die *plain);

/* The DW_LANG_ code of the unit that holds the entry. */
int language_of(Dwarf_Die *die);
bool is_written_in_c(Dwarf_Die *die);

/* 0 if it is not known. */
uint64_t type_size(Dwarf_Die *type);

/* An array's numbers of elements, outermost first; 0 for one that is not stated. Returns how many. */
int type_dimensions(Dwarf_Die *array, uint64_t counts[DEEPEST_TYPE]);

/* Keeps each type's name, as source code would spell it, for as long as the table lasts. */
struct type_names {
    GHashTable *spelled;
    struct scopes *scopes;
};

struct type_names *type_names_new(void);
void type_names_free(struct type_names *names);
const char *type_name(struct type_names *names, Dwarf_Die *type);
