/* Decodes A64 by its top-level groups. An unallocated word may pass for an allocated neighbour. */
#include "convert/names/code/aarch64.h"

enum { X0 = 0, X17 = 17, LINK_REGISTER = 30, STACK_POINTER = 31 };

/* The constant of a logical instruction: a rotated run of ones, repeated. 0 if the encoding is reserved. */
static uint64_t bit_mask(uint32_t word)
{
    unsigned pattern = bit(word, 22) << 6 | (field(word, 15, 10) ^ 63), size = 64;
    while (size > 1 && !(pattern & size))
        size /= 2;
    unsigned ones = (field(word, 15, 10) & (size - 1)) + 1, rotation = field(word, 21, 16) & (size - 1);
    if (ones == size)
        return 0;
    uint64_t mask = (UINT64_C(1) << ones) - 1;
    for (; size < 64; size *= 2)
        mask |= mask << size;
    return rotation ? mask >> rotation | mask << (64 - rotation) : mask;
}

static void set_constant(uint32_t word, struct instruction *out, uint8_t result, uint64_t value)
{
    set_address(out, result, NO_REGISTER, (int64_t)(bit(word, 31) ? value : (uint32_t)value));
}

static void immediate_operation(uint32_t word, struct instruction *out)
{
    uint8_t result = register_or_zero(word, RD);
    unsigned opc = field(word, 30, 29);
    switch (field(word, 25, 23)) {
    case 0:
    case 1: { /* adr, adrp */
        uint64_t offset = (uint64_t)(signed_field(word, 23, 5) * 4 + opc);
        uint64_t address = bit(word, 31) ? ((out->address >> 12) + offset) << 12 : out->address + offset;
        set_address(out, result, NO_REGISTER, (int64_t)address);
        break;
    }
    case 2: { /* add, sub */
        int64_t term = (int64_t)field(word, 21, 10) << (bit(word, 22) ? 12 : 0);
        if (!bit(word, 29))
            result = register_or_sp(word, RD);
        if (bit(word, 31))
            set_address(out, result, register_or_sp(word, RN), bit(word, 30) ? -term : term);
        break;
    }
    case 3:
        if (!bit(word, 22)) /* addg, subg */
            result = register_or_sp(word, RD);
        break;
    case 4:
        if (opc != 3) /* and, orr, eor */
            result = register_or_sp(word, RD);
        if (opc == 1 && register_or_zero(word, RN) == NO_REGISTER)
            set_constant(word, out, result, bit_mask(word));
        break;
    case 5:
        if (!(opc & 1)) { /* movn, movz */
            uint64_t value = (uint64_t)field(word, 20, 5) << 16 * field(word, 22, 21);
            set_constant(word, out, result, opc == 0 ? ~value : value);
        }
        break;
    default:
        break;
    }
    mark_written(out, result);
}

/* The moves, sums and selections among the operations on whole registers. */
static void register_effect(uint32_t word, struct instruction *out, uint8_t result)
{
    uint8_t first = register_or_zero(word, RN), second = register_or_zero(word, RM);
    bool subtracts = bit(word, 30);
    if (matches(word, 0xffe0ffe0, 0xaa0003e0)) { /* mov */
        set_address(out, result, second, 0);
    } else if (matches(word, 0x9f200000, 0x8b000000) && first != NO_REGISTER) { /* add and sub, shifted */
        unsigned shift = field(word, 15, 10);
        bool known = !subtracts && field(word, 23, 22) == 0 && shift < 8;
        set_sum(out, result, first, second, known ? 1U << shift : 0);
    } else if (matches(word, 0x9fe00000, 0x8b200000)) { /* add and sub, extended */
        uint8_t scale = subtracts ? 0 : extended_scale(field(word, 15, 13), field(word, 12, 10));
        set_sum(out, result, register_or_sp(word, RN), second, scale);
    } else if (matches(word, 0xffe00c00, 0x9a800000)) { /* csel */
        set_select(out, result, first, second);
    } else if (matches(word, 0xff400000, 0x9b000000) && register_or_zero(word, RA) != NO_REGISTER) {
        /* madd, smaddl, umaddl, and those that subtract */
        set_sum(out, result, register_or_zero(word, RA), first, 0);
    }
}

static void register_operation(uint32_t word, struct instruction *out)
{
    bool compares = matches(word, 0x1fe00000, 0x1a400000);                                /* ccmp, ccmn */
    bool moves_flags = matches(word, 0x3fe00000, 0x3a000000) && field(word, 15, 10) != 0; /* rmif, setf */
    if (compares || moves_flags)
        return;
    /* An extended add or sub, and irg, can write the stack pointer. */
    bool to_sp = matches(word, 0x3f200000, 0x0b200000) || matches(word, 0xffe0fc00, 0x9ac01000);
    uint8_t result = to_sp ? register_or_sp(word, RD) : register_or_zero(word, RD);
    mark_written(out, result);
    register_effect(word, out, result);
}

static void set_branch(struct instruction *out, enum flow flow, int64_t words)
{
    out->flow = flow;
    out->target = out->address + (uint64_t)(words * 4);
}

static void system_operation(uint32_t word, struct instruction *out)
{
    if (word == 0xd503201f) { /* nop */
        out->padding = true;
    } else if (matches(word, 0xffffff3f, 0xd503211f)) { /* pacia1716 and its like */
        mark_written(out, X17);
    } else if (matches(word, 0xffffffe0, 0xd50b7420) ||
               matches(word, 0xffffffe0, 0xd50b7480)) { /* dc zva, dc gzva */
        out->base = register_or_zero(word, RT);
        out->writes = out->opaque = true; /* The address is rounded down to a block. */
    } else if (bit(word, 21)) {           /* mrs, sysl, and mrrs with its second register */
        mark_written(out, register_or_zero(word, RT));
        if (bit(word, 22))
            mark_written(out, register_or_zero(word | 1, RT));
    }
}

static bool control_operation(uint32_t word, struct instruction *out)
{
    if (matches(word, 0x7c000000, 0x14000000)) { /* b, bl */
        set_branch(out, bit(word, 31) ? FLOW_CALL : FLOW_JUMP, signed_field(word, 25, 0));
    } else if (matches(word, 0xff000000, 0x54000000)) { /* b.cond, where two conditions mean always */
        set_branch(out, field(word, 3, 1) == 7 ? FLOW_JUMP : FLOW_BRANCH, signed_field(word, 23, 5));
    } else if (matches(word, 0x7e000000, 0x34000000)) { /* cbz, cbnz */
        set_branch(out, FLOW_BRANCH, signed_field(word, 23, 5));
    } else if (matches(word, 0x7e000000, 0x36000000)) { /* tbz, tbnz */
        set_branch(out, FLOW_BRANCH, signed_field(word, 18, 5));
    } else if (matches(word, 0xfe000000,
                       0xd6000000)) { /* br, blr, ret and eret, with or without authentication */
        unsigned opc = field(word, 23, 21);
        out->flow = opc == 0 ? FLOW_JUMP : opc == 1 ? FLOW_CALL : FLOW_STOP;
    } else if (matches(word, 0xffe00000, 0xd4000000)) { /* svc, hvc, smc */
        mark_written(out, X0);
    } else if (matches(word, 0xff000000, 0xd4000000)) { /* brk, hlt */
        out->flow = FLOW_STOP;
    } else if (matches(word, 0xff800000, 0xd5000000)) {
        system_operation(word, out);
    } else {
        return false;
    }
    if (out->flow == FLOW_CALL)
        mark_written(out, LINK_REGISTER);
    return true;
}

/* Only conversions and moves take a floating-point or SIMD value to a general register. */
static void vector_operation(uint32_t word, struct instruction *out)
{
    unsigned opcode = field(word, 18, 16);
    bool to_integer = matches(word, 0x7f20fc00, 0x1e200000) && opcode != 2 && opcode != 3 && opcode != 7;
    bool to_fixed_point = matches(word, 0x7f200000, 0x1e000000) && opcode < 2;
    if (to_integer || to_fixed_point || matches(word, 0xbfe0ec00, 0x0e002c00)) /* smov, umov */
        mark_written(out, register_or_zero(word, RD));
}

static bool is_sve_prefetch(uint32_t word)
{
    return matches(word, 0xffc08010, 0x85c00000) || matches(word, 0xfe60e010, 0x8400c000) ||
           matches(word, 0xbe60e010, 0x8400e000) || matches(word, 0xbfa08010, 0x84200000) ||
           matches(word, 0xffe08010, 0xc4608000);
}

/* The address and the width depend on the vector length and on a predicate. */
static void set_scalable_access(struct instruction *out, bool stores)
{
    out->opaque = true;
    out->reads = !stores;
    out->writes = stores;
}

static void sve_operation(uint32_t word, struct instruction *out)
{
    if (bit(word, 31)) {
        if (!is_sve_prefetch(word))
            set_scalable_access(out, field(word, 30, 29) == 3);
    } else if (matches(word, 0xffa0f000, 0x04205000)) { /* addvl, addpl */
        mark_written(out, register_or_sp(word, RD));
    } else if (matches(word, 0xfffff000, 0x04bf5000) || /* rdvl */
               matches(word, 0xff20e000, 0x0420e000) || /* counts, increments and decrements by elements */
               matches(word, 0xff38c000, 0x25208000) || /* cntp */
               matches(word, 0xff38f800, 0x25288800) || /* increments and decrements by a predicate */
               matches(word, 0xff2ee000, 0x0520a000)) { /* lasta, lastb, clasta, clastb */
        mark_written(out, register_or_zero(word, RD));
    }
}

static bool sme_or_reserved(uint32_t word, struct instruction *out)
{
    if (word <= 0xffff) { /* udf */
        out->flow = FLOW_STOP;
        out->padding = word == 0;
        return true;
    }
    if (matches(word, 0xfe000000, 0xe0000000) || matches(word, 0xfe800000, 0xa0000000))
        set_scalable_access(out, bit(word, 21));
    else if (matches(word, 0xffff8fe0, 0xc04c03e0)) /* movt */
        mark_written(out, register_or_zero(word, RT));
    return bit(word, 31);
}

static bool decode(const uint8_t *code, size_t size, uint64_t address, struct instruction *out)
{
    if (size < 4)
        return false;
    /* Instructions are little-endian even where data is not. */
    uint32_t word = code[0] | code[1] << 8 | code[2] << 16 | (uint32_t)code[3] << 24;
    *out = plain_instruction(address, 4);
    switch (field(word, 28, 25)) {
    case 0:
        return sme_or_reserved(word, out);
    case 1:
    case 3:
        return false;
    case 2:
        sve_operation(word, out);
        return true;
    case 8:
    case 9:
        immediate_operation(word, out);
        return true;
    case 10:
    case 11:
        return control_operation(word, out);
    case 5:
    case 13:
        register_operation(word, out);
        return true;
    case 7:
    case 15:
        vector_operation(word, out);
        return true;
    default:
        return aarch64_load_or_store(word, out);
    }
}

const struct architecture architecture_aarch64 = {
    .decode = decode,
    .stack_pointer = STACK_POINTER,
    .result = X0,
    .arguments = {0, 1, 2, 3, 4, 5},
    .call_clobbers = ((1U << 19) - 1) | 1U << LINK_REGISTER, /* x0 to x18 */
};
