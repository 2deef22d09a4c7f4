#include "convert/names/line_table.h"

#include "convert/names/spans.h"

#include <dwarf.h>

enum { ROWS_IN_A_STRETCH = 64, LAST_OPCODE = 255 };

/* The registers of DWARF's state machine that matter here. */
struct row {
    uint64_t address;
    uint32_t file, line;
};

struct machine {
    struct cursor program;
    struct row row;
    enum { NOT_YET_PLACED, KEPT, DISCARDED } code; /* of the sequence, by its first address */
    bool ends_sequence; /* the row only says where the code of the one before ends */
};

/* Rows that follow each other in the table and in the code. */
struct stretch {
    struct row first;
    uint64_t end;      /* of their code */
    size_t bytes_left; /* of the program, after the first row */
};

static const struct row start_of_sequence = {.file = 1, .line = 1};

/* These return whether the opcode makes a row. */
static inline bool run_extended_opcode(struct machine *machine)
{
    struct cursor operands = cursor_take(&machine->program, cursor_uleb128(&machine->program));
    uint8_t opcode = cursor_u8(&operands);
    if (opcode == DW_LNE_set_address) {
        machine->row.address =
            operands.left == sizeof(uint32_t) ? cursor_u32(&operands) : cursor_u64(&operands);
        if (machine->code == NOT_YET_PLACED)
            machine->code = is_discarded_start(machine->row.address) ? DISCARDED : KEPT;
    }
    machine->ends_sequence = opcode == DW_LNE_end_sequence;
    return machine->ends_sequence;
}

static inline bool run_standard_opcode(struct machine *machine, const struct line_header *header,
                                       uint8_t opcode)
{
    struct cursor *program = &machine->program;
    switch (opcode) {
    case DW_LNS_copy:
        return true;
    case DW_LNS_advance_pc:
        machine->row.address += cursor_uleb128(program) * header->instruction_size;
        break;
    case DW_LNS_const_add_pc:
        machine->row.address +=
            (uint64_t)((LAST_OPCODE - header->first_special_opcode) / header->line_range) *
            header->instruction_size;
        break;
    case DW_LNS_fixed_advance_pc:
        machine->row.address += cursor_u16(program);
        break;
    case DW_LNS_advance_line:
        machine->row.line += (uint32_t)cursor_sleb128(program);
        break;
    case DW_LNS_set_file:
        machine->row.file = (uint32_t)cursor_uleb128(program);
        break;
    default:
        for (uint8_t left = header->operand_counts[opcode - 1]; left; left--)
            cursor_uleb128(program);
    }
    return false;
}

/* False at the end of the program. */
__attribute__((always_inline)) static inline bool next_row(struct machine *machine,
                                                           const struct line_header *header)
{
    if (machine->ends_sequence)
        *machine = (struct machine){.program = machine->program, .row = start_of_sequence};
    while (machine->program.left) {
        uint8_t opcode = cursor_u8(&machine->program);
        if (opcode >= header->first_special_opcode) {
            uint8_t steps = opcode - header->first_special_opcode;
            machine->row.address += (uint64_t)(steps / header->line_range) * header->instruction_size;
            machine->row.line += (uint32_t)(header->line_base + steps % header->line_range);
            return true;
        }
        if (opcode ? run_standard_opcode(machine, header, opcode) : run_extended_opcode(machine))
            return true;
    }
    return false;
}

/* False if the program is cut off. */
static bool list_stretches(struct line_table *table)
{
    struct machine machine = {.program = table->header.program, .row = start_of_sequence};
    struct stretch open = {0};
    for (unsigned rows = 0; next_row(&machine, &table->header);) {
        bool follows = rows && machine.row.address >= open.end;
        if (follows)
            open.end = machine.row.address;
        if (follows && !machine.ends_sequence && ++rows <= ROWS_IN_A_STRETCH)
            continue;
        if (rows && open.end > open.first.address)
            TABLE_ADD(&table->stretches, open);
        rows = machine.code == KEPT && !machine.ends_sequence;
        open = (struct stretch){machine.row, machine.row.address, machine.program.left};
    }
    return !machine.program.overrun;
}

static int in_order_of_code(const void *left, const void *right)
{
    const struct stretch *a = left, *b = right;
    return COMPARE(a->first.address, b->first.address) ?: COMPARE(b->bytes_left, a->bytes_left);
}

struct line_table *line_table_new(const struct line_sections *sections, Dwarf_Die *unit)
{
    struct line_table *table = g_new(struct line_table, 1);
    line_header_read(&table->header, sections, unit);
    table->stretches = TABLE_OF(struct stretch);
    table->corrupt = table->header.corrupt || !list_stretches(table);
    if (table->corrupt)
        table_clear(&table->stretches);
    table_sort(&table->stretches, in_order_of_code);
    return table;
}

void line_table_free(struct line_table *table)
{
    line_header_free(&table->header);
    table_free(&table->stretches);
    g_free(table);
}

static int starts_after(const void *stretch, const void *address)
{
    return ((const struct stretch *)stretch)->first.address > *(const uint64_t *)address ? 1 : -1;
}

/* Of several rows for one address, the last holds. */
void line_table_find(struct line_table *table, uint64_t address, const char **path, uint32_t *line)
{
    uint32_t id = table_count_before(&table->stretches, &address, starts_after);
    const struct stretch *stretch = id ? table_at(&table->stretches, id) : NULL;
    if (!stretch || address >= stretch->end)
        return;
    struct cursor program = table->header.program;
    struct machine machine = {.program = cursor_after(program, program.left - stretch->bytes_left),
                              .row = stretch->first};
    struct row found = machine.row;
    while (next_row(&machine, &table->header) && machine.row.address <= address)
        found = machine.row;
    *path = line_header_path(&table->header, found.file);
    *line = found.line;
}
