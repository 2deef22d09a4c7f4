/* A function's instructions, and the ways from one to another. */
#pragma once

#include "convert/base/table.h"
#include "convert/names/code/instruction.h"

struct code_range {
    uint64_t start, size;
    const uint8_t *bytes;
};

struct body {
    const struct architecture *architecture;
    struct table instructions; /* by address */
    uint32_t entry;            /* the index of the one at the first range's start */
};

/* False if it is empty or too large, has ranges that overlap, or holds anything but instructions. Free it in
 * either case. */
bool body_decode(struct body *body, const struct architecture *architecture, const struct code_range *ranges,
                 size_t count);
void body_free(struct body *body);

static inline struct instruction *body_at(const struct body *body, uint32_t index)
{
    return table_at(&body->instructions, index + 1);
}

/* The index of the first instruction at or after the address; their number if there is none. */
uint32_t body_seek(const struct body *body, uint64_t address);

enum { NO_INSTRUCTION = UINT32_MAX };

/* The instruction that an instruction jumps or branches to, and the one that it runs on into. */
uint32_t body_target(const struct body *body, uint32_t index);
uint32_t body_next(const struct body *body, uint32_t index);
