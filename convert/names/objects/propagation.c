#include "convert/names/objects/propagation.h"

/* A sweep takes the blocks in the order of their addresses, so most functions settle in a few. */
enum { MOST_SWEEPS = 100, MOST_BLOCKS = 30000 };

struct block {
    uint32_t first, end;
    uint32_t target, next; /* the instructions that its last leads to */
    bool has_way_in;       /* other than a computed jump */
    bool changed;
    struct machine_state *state; /* on entry; NULL until it is reached */
};

struct propagation {
    const struct surroundings *around;
    const struct body *body;
    struct table blocks;
    uint32_t *block_ids; /* by instruction, for those that start one */
    /* Jump tables are not read. Any computed jump is taken to lead to any block that nothing else leads to.
     */
    struct block computed;
    struct value stack_at_entry;
    bool has_frame;
};

static void mark_starts(struct propagation *flow)
{
    const struct body *body = flow->body;
    enum { STARTS = 1, HAS_WAY_IN = 2 };
    uint32_t *marks = flow->block_ids, count = body->instructions.count;
    marks[0] = STARTS;
    marks[body->entry] = STARTS | HAS_WAY_IN;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t target = body_target(body, i);
        if (target != NO_INSTRUCTION)
            marks[target] |= STARTS | HAS_WAY_IN;
    }
    bool runs_on = false;
    for (uint32_t i = 0; i < count; i++) {
        const struct instruction *instruction = body_at(body, i);
        bool has_way_in = runs_on || marks[i] & HAS_WAY_IN, is_dead = !has_way_in && instruction->padding;
        bool starts = marks[i] || !runs_on || body_at(body, i - 1)->flow == FLOW_BRANCH;
        marks[i] =
            starts && !is_dead ? TABLE_ADD(&flow->blocks, (struct block){i, i, .has_way_in = has_way_in}) : 0;
        if (!is_dead)
            ((struct block *)table_at(&flow->blocks, flow->blocks.count))->end = i + 1;
        runs_on = !is_dead && body_next(body, i) != NO_INSTRUCTION;
        flow->has_frame |= instruction->flow == FLOW_CALL;
    }
    TABLE_FOREACH (struct block, block, &flow->blocks) {
        block->target = body_target(body, block->end - 1);
        block->next = body_next(body, block->end - 1);
    }
}

static void reach(struct block *block, const struct machine_state *state)
{
    if (block->state) {
        block->changed |= state_meet(block->state, state);
    } else {
        block->state = g_memdup2(state, sizeof *state);
        block->changed = true;
    }
}

static void reach_instruction(struct propagation *flow, uint32_t index, const struct machine_state *state)
{
    if (index != NO_INSTRUCTION && flow->block_ids[index])
        reach(table_at(&flow->blocks, flow->block_ids[index]), state);
}

static struct value stack_of(const struct propagation *flow, const struct machine_state *state)
{
    return state->registers[flow->body->architecture->stack_pointer];
}

static void run_block(struct propagation *flow, struct block *block, state_visitor visit, void *context)
{
    struct machine_state state = *block->state;
    block->changed = false;
    for (uint32_t i = block->first; i < block->end; i++) {
        state_add_locals(&state, flow->around, i);
        if (visit)
            visit(context, &state, i);
        state_execute(&state, flow->around, i);
    }
    if (visit)
        return;
    const struct instruction *last = body_at(flow->body, block->end - 1);
    reach_instruction(flow, block->target, &state);
    reach_instruction(flow, block->next, &state);
    /* With the frame taken down, it is a call in tail position. */
    bool leaves = flow->has_frame && value_equal(stack_of(flow, &state), flow->stack_at_entry);
    if (last->flow == FLOW_JUMP && !last->target && !leaves)
        reach(&flow->computed, &state);
}

/* False if it gave up. */
static bool settle(struct propagation *flow)
{
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        bool any = false, from_computed = flow->computed.changed;
        flow->computed.changed = false;
        TABLE_FOREACH (struct block, block, &flow->blocks) {
            if (from_computed && !block->has_way_in)
                reach(block, flow->computed.state);
            any |= block->changed;
            if (block->changed)
                run_block(flow, block, NULL, NULL);
        }
        if (!any)
            return true;
    }
    return false;
}

/* What is still not reached, such as the code that an exception lands in, starts knowing nothing. */
static void reach_the_rest(struct propagation *flow)
{
    static const struct machine_state nothing;
    TABLE_FOREACH (struct block, block, &flow->blocks)
        if (!block->state && !block->has_way_in)
            reach(block, &nothing);
}

void propagate(const struct surroundings *around, const struct machine_state *at_entry, state_visitor visit,
               void *context)
{
    struct propagation flow = {.around = around,
                               .body = around->body,
                               .blocks = TABLE_OF(struct block),
                               .block_ids = g_new0(uint32_t, around->body->instructions.count)};
    flow.stack_at_entry = stack_of(&flow, at_entry);
    mark_starts(&flow);
    reach_instruction(&flow, flow.body->entry, at_entry);
    bool settled = flow.blocks.count <= MOST_BLOCKS && settle(&flow);
    if (settled) {
        reach_the_rest(&flow);
        settled = settle(&flow);
    }
    TABLE_FOREACH (struct block, block, &flow.blocks) {
        if (settled && block->state)
            run_block(&flow, block, visit, context);
        g_free(block->state);
    }
    g_free(flow.computed.state);
    g_free(flow.block_ids);
    table_free(&flow.blocks);
}
