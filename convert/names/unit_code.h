/* Which function of a compilation unit, and which inlined call, holds an address. The unit's list of
 * functions, and the calls that are inlined directly in a function or call, are read when an address first
 * falls in it. */
#pragma once

#include "convert/names/source_frame.h"

#include <elfutils/libdw.h>
#include <stdbool.h>

/* A function's code, or one inlined copy of it. */
struct scope {
    Dwarf_Die die;
    struct scope *host; /* what it was inlined into */
    /* For the caller to fill: */
    bool described;
    const char *function;
    struct frame call; /* if it has a host */
};

struct code_at {
    struct scope *scope; /* the innermost, which lasts as long as the unit_code; or NULL */
    bool corrupt;        /* entries that may cover the address could not be read */
};

struct unit_code;

struct unit_code *unit_code_new(const Dwarf_Die *unit);
void unit_code_free(struct unit_code *code);

struct code_at unit_code_at(struct unit_code *code, uint64_t address);

/* The function itself, whatever is inlined there; or NULL. */
const Dwarf_Die *unit_code_function_at(struct unit_code *code, uint64_t address);
