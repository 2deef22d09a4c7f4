/* Reduces the x86-64 instructions that Zydis decodes. */
#include <Zydis/Zydis.h>

#include "convert/names/code/decoders.h"

/* DWARF's numbers, from the System V ABI. */
enum { RAX, RDX, RCX, RBX, RSI, RDI, RBP, RSP, R8, R9, R10, R11, R12, R13, R14, R15 };

struct decoded {
    ZydisDecodedInstruction head;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

/* None unless it is a general register of 64 bits. */
static uint8_t whole_register(ZydisRegister name)
{
    static const uint8_t numbers[] = {RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI,
                                      R8,  R9,  R10, R11, R12, R13, R14, R15};
    return name >= ZYDIS_REGISTER_RAX && name <= ZYDIS_REGISTER_R15 ? numbers[name - ZYDIS_REGISTER_RAX]
                                                                    : NO_REGISTER;
}

static uint8_t enclosing_register(ZydisRegister name)
{
    return whole_register(ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name));
}

static uint8_t whole_operand(const ZydisDecodedOperand *operand)
{
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER ? whole_register(operand->reg.value) : NO_REGISTER;
}

static void read_flow(const struct decoded *decoded, struct instruction *out)
{
    switch (decoded->head.meta.category) {
    case ZYDIS_CATEGORY_CALL:
        out->flow = FLOW_CALL;
        break;
    case ZYDIS_CATEGORY_UNCOND_BR:
        out->flow = FLOW_JUMP;
        break;
    case ZYDIS_CATEGORY_COND_BR:
        out->flow = FLOW_BRANCH;
        break;
    case ZYDIS_CATEGORY_RET:
    case ZYDIS_CATEGORY_SYSRET:
        out->flow = FLOW_STOP;
        return;
    default:
        break;
    }
    switch (decoded->head.mnemonic) {
    case ZYDIS_MNEMONIC_INT3:
        out->padding = true;
        out->flow = FLOW_STOP;
        return;
    case ZYDIS_MNEMONIC_HLT:
    case ZYDIS_MNEMONIC_UD0:
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2:
        out->flow = FLOW_STOP;
        return;
    case ZYDIS_MNEMONIC_XABORT: /* Zydis counts these two as branches, but they have no target. */
    case ZYDIS_MNEMONIC_XEND:
        out->flow = FLOW_NEXT;
        return;
    default:
        break;
    }
    const ZydisDecodedOperand *first = &decoded->operands[0];
    if (out->flow != FLOW_NEXT && first->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && first->imm.is_relative)
        out->target = out->address + out->length + first->imm.value.u;
}

static void read_written(const struct decoded *decoded, struct instruction *out)
{
    if (out->flow == FLOW_CALL) /* The stack pointer is back where it was by the next instruction. */
        return;
    for (unsigned i = 0; i < decoded->head.operand_count; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
            operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
            mark_written(out, enclosing_register(operand->reg.value));
        /* Zydis leaves out that cmps and scas step their pointers. */
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
            decoded->head.meta.category == ZYDIS_CATEGORY_STRINGOP)
            mark_written(out, enclosing_register(operand->mem.base));
    }
    if (decoded->head.mnemonic == ZYDIS_MNEMONIC_SYSCALL || decoded->head.mnemonic == ZYDIS_MNEMONIC_INT)
        mark_written(out, RAX);
}

/* Whether the instruction names an address without reading or writing the data there. */
static bool only_hints(const ZydisDecodedInstruction *head)
{
    switch (head->mnemonic) {
    case ZYDIS_MNEMONIC_CLDEMOTE:
    case ZYDIS_MNEMONIC_CLFLUSH:
    case ZYDIS_MNEMONIC_CLFLUSHOPT:
    case ZYDIS_MNEMONIC_CLWB:
        return true;
    default:
        return head->meta.category == ZYDIS_CATEGORY_PREFETCH ||
               head->meta.category == ZYDIS_CATEGORY_PREFETCHWT1;
    }
}

static bool width_varies(const ZydisDecodedInstruction *head)
{
    bool repeated =
        head->attributes & (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE);
    bool masked = head->avx.mask.reg > ZYDIS_REGISTER_K0 && head->avx.mask.reg <= ZYDIS_REGISTER_K7;
    return repeated || masked || head->meta.category == ZYDIS_CATEGORY_XSAVE ||
           head->meta.category == ZYDIS_CATEGORY_XSAVEOPT;
}

/* A bit number in a register may lie beyond the operand, and xlat adds al. */
static bool has_hidden_offset(const struct decoded *decoded)
{
    return decoded->head.mnemonic == ZYDIS_MNEMONIC_XLAT ||
           (decoded->head.meta.category == ZYDIS_CATEGORY_BITBYTE &&
            decoded->operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER);
}

static void read_address(const struct decoded *decoded, const ZydisDecodedOperand *operand,
                         struct instruction *out)
{
    out->base = whole_register(operand->mem.base);
    out->index = whole_register(operand->mem.index);
    out->scale = out->index == NO_REGISTER ? 0 : operand->mem.scale;
    out->displacement = operand->mem.disp.value;
    if (operand->mem.base == ZYDIS_REGISTER_RIP)
        out->displacement = (int64_t)(out->address + out->length + (uint64_t)operand->mem.disp.value);
    bool segment = operand->mem.segment == ZYDIS_REGISTER_FS || operand->mem.segment == ZYDIS_REGISTER_GS;
    out->opaque |= segment || operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB ||
                   decoded->head.address_width != 64 || has_hidden_offset(decoded);
}

static void read_memory(const struct decoded *decoded, struct instruction *out)
{
    const ZydisDecodedInstruction *head = &decoded->head;
    unsigned count = out->flow == FLOW_NEXT ? head->operand_count : head->operand_count_visible;
    bool found = false;
    for (unsigned i = 0; i < count; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY)
            continue;
        out->opaque |= found;
        found = true;
        read_address(decoded, operand, out);
        if (!operand->actions || operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN || only_hints(head) ||
            out->flow == FLOW_STOP)
            continue;
        out->reads |= (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
        out->writes |= (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
        out->width = width_varies(head) ? 0 : operand->size / 8;
    }
    out->atomic =
        found && (head->attributes & ZYDIS_ATTRIB_HAS_LOCK || head->mnemonic == ZYDIS_MNEMONIC_XCHG);
    if (out->writes && !out->reads)
        out->effect = EFFECT_STORE;
}

static void set_load(struct instruction *out, enum effect effect, uint8_t result)
{
    if (result == NO_REGISTER)
        return;
    out->effect = effect;
    out->values[0] = result;
}

static void read_move(const ZydisDecodedOperand *to, const ZydisDecodedOperand *from, struct instruction *out)
{
    if (to->type == ZYDIS_OPERAND_TYPE_MEMORY)
        out->values[0] = whole_operand(from);
    else if (from->type == ZYDIS_OPERAND_TYPE_MEMORY)
        set_load(out, EFFECT_LOAD, whole_operand(to));
    else if (from->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && to->size == 32)
        set_address(out, enclosing_register(to->reg.value), NO_REGISTER, (uint32_t)from->imm.value.u);
    else if (from->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        set_address(out, whole_operand(to), NO_REGISTER, from->imm.value.s);
    else if (whole_operand(from) != NO_REGISTER)
        set_address(out, whole_operand(to), whole_operand(from), 0);
}

static void read_addition(uint8_t result, const ZydisDecodedOperand *term, bool subtracts,
                          struct instruction *out)
{
    if (term->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        set_address(out, result, result, subtracts ? -term->imm.value.s : term->imm.value.s);
    else if (term->type == ZYDIS_OPERAND_TYPE_REGISTER)
        set_sum(out, result, result, whole_operand(term), subtracts ? 0 : 1);
    else if (!subtracts)
        set_load(out, EFFECT_ADD_LOADED, result);
}

/* The stack's operand is the last, so it is the one that read_memory has left. */
static void read_push(uint8_t value, struct instruction *out)
{
    out->step = out->displacement = -(int64_t)out->width;
    out->effect = EFFECT_STORE;
    out->values[0] = value;
}

static void read_pop(uint8_t result, struct instruction *out)
{
    if (result != RSP)
        out->step = out->width;
    set_load(out, EFFECT_LOAD, result);
}

static void read_effect(const struct decoded *decoded, struct instruction *out)
{
    const ZydisDecodedOperand *first = &decoded->operands[0], *second = &decoded->operands[1];
    uint8_t result = whole_operand(first);
    switch (decoded->head.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVNTI:
        read_move(first, second, out);
        break;
    case ZYDIS_MNEMONIC_LEA:
        if (!out->opaque)
            set_address(out, result, out->base, out->displacement);
        break;
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_SUB:
        read_addition(result, second, decoded->head.mnemonic == ZYDIS_MNEMONIC_SUB, out);
        break;
    case ZYDIS_MNEMONIC_INC:
        set_address(out, result, result, 1);
        break;
    case ZYDIS_MNEMONIC_DEC:
        set_address(out, result, result, -1);
        break;
    case ZYDIS_MNEMONIC_PUSH:
    case ZYDIS_MNEMONIC_PUSHF:
    case ZYDIS_MNEMONIC_PUSHFQ:
        read_push(result, out);
        break;
    case ZYDIS_MNEMONIC_POP:
    case ZYDIS_MNEMONIC_POPF:
    case ZYDIS_MNEMONIC_POPFQ:
        read_pop(result, out);
        break;
    case ZYDIS_MNEMONIC_LEAVE:
        out->base = RBP;
        if (out->width == 8)
            set_load(out, EFFECT_LOAD, RBP);
        break;
    default:
        if (decoded->head.meta.category == ZYDIS_CATEGORY_CMOV && whole_operand(second) != NO_REGISTER)
            set_select(out, result, result, whole_operand(second));
    }
}

static bool decode(const uint8_t *code, size_t size, uint64_t address, struct instruction *out)
{
    ZydisDecoder decoder;
    struct decoded decoded;
    if (ZYAN_FAILED(ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64)) ||
        ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, code, size, &decoded.head, decoded.operands)))
        return false;
    *out = plain_instruction(address, decoded.head.length);
    if (decoded.head.mnemonic == ZYDIS_MNEMONIC_NOP) {
        out->padding = true;
        return true;
    }
    read_flow(&decoded, out);
    read_written(&decoded, out);
    read_memory(&decoded, out);
    read_effect(&decoded, out);
    return true;
}

const struct architecture architecture_x86_64 = {
    .decode = decode,
    .stack_pointer = RSP,
    .result = RAX,
    .arguments = {RDI, RSI, RDX, RCX, R8, R9},
    .call_clobbers = 1U << RAX | 1U << RDX | 1U << RCX | 1U << RSI | 1U << RDI | 1U << R8 | 1U << R9 |
                     1U << R10 | 1U << R11,
};
