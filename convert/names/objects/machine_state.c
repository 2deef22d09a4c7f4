#include "convert/names/objects/machine_state.h"

enum { WORD = 8 };

static struct value in_register(const struct machine_state *state, uint8_t number)
{
    if (number == FRAME_BASE)
        return (struct value){.kind = VALUE_FRAME};
    return number < REGISTERS ? state->registers[number] : UNKNOWN_VALUE;
}

static bool is_slot(struct value address)
{
    return address.kind == VALUE_FRAME && !address.indexed;
}

static struct value in_slot(const struct machine_state *state, int64_t place)
{
    for (uint32_t i = 0; i < state->slot_count; i++)
        if (state->slots[i].place == place)
            return state->slots[i].value;
    return UNKNOWN_VALUE;
}

static bool narrow(struct value *value, struct value other)
{
    if (value->kind == VALUE_UNKNOWN || value_equal(*value, other))
        return false;
    struct value met = value_meet(*value, other);
    bool changed = !value_equal(met, *value);
    *value = met;
    return changed;
}

bool state_meet(struct machine_state *state, const struct machine_state *other)
{
    bool changed = false;
    for (unsigned i = 0; i < REGISTERS; i++)
        changed |= narrow(&state->registers[i], other->registers[i]);
    for (uint32_t i = state->slot_count; i--;) {
        struct slot *slot = &state->slots[i];
        changed |= narrow(&slot->value, in_slot(other, slot->place));
        if (slot->value.kind == VALUE_UNKNOWN)
            *slot = state->slots[--state->slot_count];
    }
    return changed;
}

static int64_t difference(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a - (uint64_t)b);
}

/* What DWARF says of a pointer from a union holds for the copies that have been made of it too. */
static void settle_guess(struct machine_state *state, struct value guess, struct value known)
{
    for (unsigned i = 0; i < REGISTERS; i++)
        if (value_equal(state->registers[i], guess))
            state->registers[i] = known;
    for (uint32_t i = 0; i < state->slot_count; i++)
        if (value_equal(state->slots[i].value, guess))
            state->slots[i].value = known;
}

void state_add_locals(struct machine_state *state, const struct surroundings *around, uint32_t index)
{
    const struct local *local;
    LOCALS_AT(local, around->locals, index)
    {
        /* A place in the frame says more, and state_typed finds the variable from it. */
        if (local->in_frame || local->base == around->body->architecture->stack_pointer ||
            is_slot(state->registers[local->base]))
            continue;
        struct value *value = &state->registers[local->base];
        if (value_equal(*value, local->value))
            continue;
        struct value before = *value;
        *value = value_better(before, local->value);
        if (before.origin && !before.indexed && !value->guessed)
            settle_guess(state, before, *value);
    }
}

struct value state_typed(const struct machine_state *state, const struct surroundings *around, uint32_t index,
                         struct value address)
{
    if (address.kind == VALUE_CONSTANT && around->catalog)
        return value_moved(around->static_at(around->state, (uint64_t)address.offset), 0, address.indexed);
    if (address.kind != VALUE_FRAME)
        return address;
    struct value found = UNKNOWN_VALUE;
    const struct local *local;
    LOCALS_AT(local, around->locals, index)
    {
        struct value home = value_moved(in_register(state, local->base), local->offset, false);
        int64_t offset = difference(address.offset, home.offset);
        if (is_slot(home) && (uint64_t)offset < local->value.shape->size)
            found = value_better(found, value_pointer(local->value.shape, offset));
    }
    return value_moved(found, 0, address.indexed);
}

static bool is_pointer(struct value value)
{
    return value.kind != VALUE_UNKNOWN && value.kind != VALUE_CONSTANT;
}

static struct value sum_of(struct value a, struct value b)
{
    if (is_pointer(a) && is_pointer(b))
        return UNKNOWN_VALUE;
    bool second_leads = is_pointer(b) || (!is_pointer(a) && b.kind == VALUE_CONSTANT && !value_is_small(b));
    struct value base = second_leads ? b : a, added = second_leads ? a : b;
    return value_moved(base, value_is_small(added) ? added.offset : 0, true);
}

struct value state_operand(const struct machine_state *state, const struct surroundings *around,
                           uint32_t index)
{
    const struct instruction *instruction = body_at(around->body, index);
    if (instruction->opaque)
        return UNKNOWN_VALUE;
    struct value base = instruction->base == NO_REGISTER ? (struct value){.kind = VALUE_CONSTANT}
                                                         : in_register(state, instruction->base);
    if (instruction->index != NO_REGISTER) {
        struct value other = in_register(state, instruction->index);
        /* The difference of two pointers is none. */
        base = instruction->scale == 1 ? sum_of(base, other)
               : is_pointer(other)     ? UNKNOWN_VALUE
                                       : value_moved(base, 0, true);
    }
    return value_moved(base, instruction->displacement, false);
}

/* Some number plus a constant. If that is added to a pointer, the constant is a part of the offset. */
static struct value offset_index(const struct instruction *instruction)
{
    struct value sum = {.kind = VALUE_CONSTANT, .offset = instruction->displacement, .indexed = true};
    return sum.offset && value_is_small(sum) ? sum : UNKNOWN_VALUE;
}

static struct value load(const struct machine_state *state, const struct surroundings *around, uint32_t index,
                         struct value address)
{
    struct value kept = is_slot(address) ? in_slot(state, address.offset) : UNKNOWN_VALUE;
    if (is_slot(kept))
        return kept;
    struct view place = value_view(state_typed(state, around, index, address));
    struct value loaded = value_loaded(around->catalog, place);
    loaded.origin = loaded.guessed ? index + 1 : 0;
    return value_better(kept, loaded);
}

static void forget_slots(struct machine_state *state, int64_t start, unsigned width)
{
    for (uint32_t i = state->slot_count; i--;) {
        int64_t after = difference(state->slots[i].place, start);
        if (after > -WORD && after < (int64_t)width)
            state->slots[i] = state->slots[--state->slot_count];
    }
}

static void store(struct machine_state *state, const struct instruction *instruction, struct value address)
{
    forget_slots(state, address.offset, instruction->width ?: UINT16_MAX);
    for (int i = 0; i < 2 && instruction->effect == EFFECT_STORE; i++) {
        struct value value = in_register(state, instruction->values[i]);
        /* A function that is given a slot's address may change its value, though hardly its type. */
        if (value.kind != VALUE_UNKNOWN && value.kind != VALUE_CONSTANT && state->slot_count < MOST_SLOTS)
            state->slots[state->slot_count++] =
                (struct slot){value_moved(address, i * WORD, false).offset, value};
    }
}

static void find_results(const struct machine_state *state, const struct surroundings *around, uint32_t index,
                         struct value results[2])
{
    const struct instruction *instruction = body_at(around->body, index);
    if (instruction->effect == EFFECT_SELECT) {
        results[0] =
            value_meet(in_register(state, instruction->base), in_register(state, instruction->index));
        return;
    }
    struct value address = state_operand(state, around, index);
    if (instruction->effect == EFFECT_ADDRESS) {
        results[0] = address.kind == VALUE_UNKNOWN ? offset_index(instruction) : address;
    } else if (instruction->effect == EFFECT_LOAD) {
        for (int i = 0; i < 2; i++)
            if (instruction->values[i] != NO_REGISTER)
                results[i] = load(state, around, index, value_moved(address, i * WORD, false));
    } else if (instruction->effect == EFFECT_ADD_LOADED) {
        struct value loaded = load(state, around, index, address),
                     own = in_register(state, instruction->values[0]);
        if ((loaded.kind == VALUE_POINTER) != (own.kind == VALUE_POINTER))
            results[0] = value_moved(loaded.kind == VALUE_POINTER ? loaded : own, 0, true);
    }
}

/* After the stack has been aligned or has grown by an unknown amount, places count from a new origin, which
 * is far from any other. */
static struct value new_stack_origin(uint32_t index)
{
    return (struct value){.kind = VALUE_FRAME, .offset = -((int64_t)(index + 1) << 32)};
}

void state_execute(struct machine_state *state, const struct surroundings *around, uint32_t index)
{
    const struct instruction *instruction = body_at(around->body, index);
    const struct architecture *architecture = around->body->architecture;
    struct value results[2] = {0}, *stack = &state->registers[architecture->stack_pointer];
    struct value stack_before = *stack;
    struct value stepped = value_moved(in_register(state, instruction->base), instruction->step, false);
    if (instruction->effect != EFFECT_OTHER && instruction->effect != EFFECT_STORE)
        find_results(state, around, index, results);
    if (instruction->writes) {
        struct value address = state_operand(state, around, index);
        if (is_slot(address))
            store(state, instruction, address);
    }
    bool calls = instruction->flow == FLOW_CALL;
    for (uint32_t rest = instruction->written | (calls ? architecture->call_clobbers : 0); rest;
         rest &= rest - 1)
        state->registers[__builtin_ctz(rest)] = UNKNOWN_VALUE;
    if (instruction->step && instruction->base < REGISTERS)
        state->registers[instruction->base] = stepped;
    for (int i = 0; i < 2; i++)
        if (results[i].kind != VALUE_UNKNOWN && instruction->values[i] < REGISTERS)
            state->registers[instruction->values[i]] = results[i];
    if (calls) {
        *stack = stack_before;
        if (instruction->target && around->catalog)
            state->registers[architecture->result] = value_pointer(around->results[index], 0);
    }
    if (!is_slot(*stack) && instruction->written >> architecture->stack_pointer & 1)
        *stack = new_stack_origin(index);
}
