#include "convert/names/objects/body.h"

#include <stdlib.h>

/* The largest functions that people write, such as interpreters' loops, have some tens of thousands. */
enum { MOST_INSTRUCTIONS = 100000 };

static int compare_starts(const void *a, const void *b)
{
    return COMPARE(((const struct code_range *)a)->start, ((const struct code_range *)b)->start);
}

static bool decode_range(struct body *body, const struct code_range *range)
{
    struct instruction instruction;
    for (uint64_t at = 0; at < range->size; at += instruction.length) {
        if (body->instructions.count == MOST_INSTRUCTIONS ||
            !body->architecture->decode(range->bytes + at, range->size - at, range->start + at, &instruction))
            return false;
        TABLE_ADD(&body->instructions, instruction);
    }
    return true;
}

bool body_decode(struct body *body, const struct architecture *architecture, const struct code_range *ranges,
                 size_t count)
{
    *body = (struct body){.architecture = architecture, .instructions = TABLE_OF(struct instruction)};
    g_autofree struct code_range *sorted = g_memdup2(ranges, count * sizeof *ranges);
    qsort(sorted, count, sizeof *sorted, compare_starts);
    for (size_t i = 0; i < count; i++)
        if ((i && sorted[i].start - sorted[i - 1].start < sorted[i - 1].size) ||
            !decode_range(body, &sorted[i]))
            return false;
    body->entry = body_seek(body, ranges[0].start);
    return body->entry < body->instructions.count;
}

void body_free(struct body *body)
{
    table_free(&body->instructions);
}

uint32_t body_seek(const struct body *body, uint64_t address)
{
    uint32_t low = 0, high = body->instructions.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (body_at(body, middle)->address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t if_at(const struct body *body, uint32_t index, uint64_t address)
{
    return index < body->instructions.count && body_at(body, index)->address == address ? index
                                                                                        : NO_INSTRUCTION;
}

uint32_t body_target(const struct body *body, uint32_t index)
{
    const struct instruction *instruction = body_at(body, index);
    if ((instruction->flow != FLOW_JUMP && instruction->flow != FLOW_BRANCH) || !instruction->target)
        return NO_INSTRUCTION;
    return if_at(body, body_seek(body, instruction->target), instruction->target);
}

uint32_t body_next(const struct body *body, uint32_t index)
{
    const struct instruction *instruction = body_at(body, index);
    if (instruction->flow == FLOW_JUMP || instruction->flow == FLOW_STOP)
        return NO_INSTRUCTION;
    return if_at(body, index + 1, instruction->address + instruction->length);
}
