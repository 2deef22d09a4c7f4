#include "convert/names/objects/locals.h"

#include "convert/names/expressions.h"

#include <dwarf.h>

enum { DEEPEST_BLOCK = 200, MOST_LOCALS = 1 << 20, MOST_LIVE = 1 << 24, POINTER_SIZE = 8 };

struct reader {
    struct locals *locals;
    struct catalog *catalog;
    const struct body *body;
    uint8_t frame_base; /* what DW_OP_fbreg counts from */
    uint64_t live_count;
};

/* Many variables are nowhere that tells anything, so a shape is made only when it is needed. */
struct variable {
    Dwarf_Die *die;
    const struct shape *shape;
    bool shape_known;
};

/* One entry of a variable's list of locations. */
struct whereabouts {
    struct variable *variable;
    const Dwarf_Op *ops;
    size_t count;
    uint64_t start, end;
};

static bool is_register(const Dwarf_Op *op, uint8_t *number)
{
    *number = op->atom - DW_OP_reg0;
    return op->atom >= DW_OP_reg0 && op->atom <= DW_OP_reg31;
}

static bool is_sum(const struct reader *reader, const Dwarf_Op *op, struct local *local)
{
    local->offset = (int64_t)op->number;
    if (op->atom == DW_OP_fbreg) {
        local->base = reader->frame_base;
        local->in_frame = true;
        return reader->frame_base != NO_REGISTER;
    }
    local->base = op->atom - DW_OP_breg0;
    return op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31;
}

static const struct shape *shape_of(struct reader *reader, struct variable *variable)
{
    if (!variable->shape_known)
        variable->shape = catalog_shape_of(reader->catalog, variable->die);
    variable->shape_known = true;
    return variable->shape;
}

/* `ops` locate the variable's bytes from `at` on; `whole` if they are all of it. */
static void add_piece(struct reader *reader, const struct whereabouts *where, const Dwarf_Op *ops,
                      size_t count, uint64_t at, bool whole)
{
    struct local local = {0};
    bool in_register = (count == 1 && is_register(ops, &local.base)) ||
                       (count == 2 && ops[1].atom == DW_OP_stack_value && is_sum(reader, ops, &local));
    bool in_memory = !in_register && whole && count == 1 && is_sum(reader, ops, &local);
    if ((!in_register && !in_memory) || where->start >= where->end)
        return;
    local.first = body_seek(reader->body, where->start);
    local.end = body_seek(reader->body, where->end);
    const struct shape *shape = local.first < local.end ? shape_of(reader, where->variable) : NULL;
    if (shape && in_memory)
        local.value = value_pointer(shape, 0);
    else if (shape && at < shape->size)
        local.value = value_loaded(reader->catalog, (struct view){shape, at});
    if (local.value.kind == VALUE_UNKNOWN || reader->locals->all.count == MOST_LOCALS ||
        reader->live_count + (local.end - local.first) > MOST_LIVE)
        return;
    local.value = value_moved(local.value, (int64_t) - (uint64_t)local.offset, false);
    reader->live_count += local.end - local.first;
    TABLE_ADD(&reader->locals->all, local);
}

static void add_pieces(struct reader *reader, const struct whereabouts *where)
{
    size_t first = 0;
    uint64_t at = 0;
    for (size_t i = 0; i < where->count; i++) {
        const Dwarf_Op *op = &where->ops[i];
        if (op->atom == DW_OP_bit_piece)
            return;
        if (op->atom != DW_OP_piece)
            continue;
        if (op->number == POINTER_SIZE)
            add_piece(reader, where, where->ops + first, i - first, at, false);
        at += op->number;
        first = i + 1;
    }
    if (!first)
        add_piece(reader, where, where->ops, where->count, 0, true);
}

/* A location that is a single expression holds throughout the variable's scope. */
static void add_in_scope(struct reader *reader, struct whereabouts where, Dwarf_Die *scope)
{
    Dwarf_Addr base;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(scope, at, &base, &where.start, &where.end)) > 0;)
        add_pieces(reader, &where);
}

static void read_variable(struct reader *reader, Dwarf_Die *die, Dwarf_Die *scope)
{
    Dwarf_Attribute location;
    reader->locals->any_variable = true;
    if (!dwarf_attr(die, DW_AT_location, &location))
        return;
    struct variable variable = {.die = die};
    for (struct listed_location entry = {0}; expression_next_location(&location, &entry);) {
        struct whereabouts where = {&variable, entry.ops, entry.count, entry.start, entry.end};
        if (where.start == 0 && where.end == (Dwarf_Addr)-1)
            add_in_scope(reader, where, scope);
        else
            add_pieces(reader, &where);
    }
}

static bool is_inner_scope(Dwarf_Die *die)
{
    return dwarf_tag(die) == DW_TAG_lexical_block || dwarf_tag(die) == DW_TAG_inlined_subroutine;
}

static void read_scope(struct reader *reader, Dwarf_Die *scope, int depth)
{
    Dwarf_Die die, inner = {0};
    for (int end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die))
        if (dwarf_tag(&die) == DW_TAG_variable || dwarf_tag(&die) == DW_TAG_formal_parameter)
            read_variable(reader, &die, scope);
        else if (!inner.addr && is_inner_scope(&die))
            inner = die;
    for (int end = depth == DEEPEST_BLOCK || !inner.addr; !end; end = dwarf_siblingof(&inner, &inner))
        if (is_inner_scope(&inner))
            read_scope(reader, &inner, depth + 1);
}

static void read_frame_base(struct reader *reader, Dwarf_Die *function)
{
    Dwarf_Attribute attribute;
    uint8_t number;
    const Dwarf_Op *op = expression_sole_operation(dwarf_attr(function, DW_AT_frame_base, &attribute));
    if (op && op->atom == DW_OP_call_frame_cfa)
        reader->frame_base = FRAME_BASE;
    else if (op && is_register(op, &number))
        reader->frame_base = number;
}

static void index_by_instruction(struct locals *locals, uint32_t instructions, uint64_t live_count)
{
    locals->starts = g_new0(uint32_t, instructions + 2);
    locals->live = g_new(uint32_t, live_count + 1);
    /* Counted two places on, the sums become each instruction's start one place on, and filling moves them
     * home. */
    TABLE_FOREACH (const struct local, local, &locals->all)
        for (uint32_t i = local->first; i < local->end; i++)
            locals->starts[i + 2]++;
    for (uint32_t i = 2; i < instructions + 2; i++)
        locals->starts[i] += locals->starts[i - 1];
    for (uint32_t id = 1; id <= locals->all.count; id++) {
        const struct local *local = table_at(&locals->all, id);
        for (uint32_t i = local->first; i < local->end; i++)
            locals->live[locals->starts[i + 1]++] = id;
    }
}

void locals_read(struct locals *locals, struct catalog *catalog, Dwarf_Die *function, const struct body *body)
{
    *locals = (struct locals){.all = TABLE_OF(struct local)};
    struct reader reader = {.locals = locals, .catalog = catalog, .body = body, .frame_base = NO_REGISTER};
    if (function) {
        read_frame_base(&reader, function);
        read_scope(&reader, function, 0);
    }
    index_by_instruction(locals, body->instructions.count, reader.live_count);
}

void locals_free(struct locals *locals)
{
    table_free(&locals->all);
    g_free(locals->starts);
    g_free(locals->live);
}
