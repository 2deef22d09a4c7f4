/* A machine instruction, reduced to what tells where pointers go. The same for every architecture. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* General registers have their DWARF numbers. AArch64's zero register is none. */
enum { REGISTERS = 32, NO_REGISTER = 255 };

enum flow {
    FLOW_NEXT,
    FLOW_JUMP,   /* to `target` or, if that is 0, to a computed address */
    FLOW_BRANCH, /* to `target`, or on */
    FLOW_CALL,   /* of `target`, or 0 */
    FLOW_STOP,   /* a return or a trap */
};

/* What happens to `values`, which are whole 64-bit registers. */
enum effect {
    EFFECT_OTHER,
    EFFECT_ADDRESS,    /* values[0] becomes the operand's address: a move, constant, addition, lea or adrp */
    EFFECT_LOAD,       /* values[0] is loaded from the operand, and values[1] from 8 bytes on */
    EFFECT_STORE,      /* the same two are stored there. Either is none if it is no such register */
    EFFECT_ADD_LOADED, /* the 64 bits at the operand are added to values[0] */
    EFFECT_SELECT,     /* values[0] becomes a copy of either `base` or `index` */
};

struct instruction {
    uint64_t address, target;

    /* The operand is base + index * scale + displacement. One that is relative to the instruction has no
     * base, and its address as the displacement. A scale of 0 is a factor that is not known, and only with a
     * scale of 1 may the index be the pointer. */
    int64_t displacement;
    uint8_t base, index, scale;
    bool opaque; /* the address is not simply that: it has a segment or a vector index, or there are two */

    int64_t step;     /* added to `base` afterwards, as by push, pop, and pre- and post-indexing */
    uint32_t written; /* a bit for each register that changes in any part, but not a call's results */
    uint16_t width;   /* bytes of memory accessed; 0 if none are, or if that is not fixed */
    bool reads, writes;
    bool atomic; /* a locked, exclusive or atomic read-modify-write instruction, or one half of such a pair */
    bool padding; /* does nothing, and may lie where no jump leads */
    uint8_t length, flow, effect;
    uint8_t values[2];
};

enum { ARGUMENT_REGISTERS = 6 };

struct architecture {
    /* False if the bytes begin with no instruction. */
    bool (*decode)(const uint8_t *code, size_t size, uint64_t address, struct instruction *instruction);
    uint8_t stack_pointer, result;
    uint8_t arguments[ARGUMENT_REGISTERS];
    uint32_t call_clobbers;
};

/* For an ELF file's e_machine. NULL if its code cannot be decoded. */
const struct architecture *architecture_of(unsigned machine);
