/* Where DWARF says that a function's variables are, at each of its instructions. */
#pragma once

#include "convert/names/objects/body.h"
#include "convert/names/objects/value.h"

/* Stands for the canonical frame address. */
enum { FRAME_BASE = REGISTERS };

/* A register has the value `value`. Plus `offset`, it is the variable or, for one in memory, a pointer to it.
 */
struct local {
    struct value value;
    int64_t offset;
    uint32_t first, end; /* the instructions at which this holds */
    uint8_t base;
    bool in_frame; /* the register is the frame's base, and so no pointer to this variable in particular */
};

struct locals {
    struct table all;  /* outer scopes first */
    uint32_t *starts;  /* for each instruction and one more, an index into `live` */
    uint32_t *live;    /* ids in `all` */
    bool any_variable; /* the function has some, even if none tells anything */
};

/* `function` is NULL for code without DWARF, which has none. */
void locals_read(struct locals *locals, struct catalog *catalog, Dwarf_Die *function,
                 const struct body *body);
void locals_free(struct locals *locals);

#define LOCALS_AT(local, locals, index)                                                                      \
    for (const uint32_t *id_ = (locals)->live + (locals)->starts[index];                                     \
         id_ < (locals)->live + (locals)->starts[(index) + 1] && ((local) = table_at(&(locals)->all, *id_)); \
         id_++)
