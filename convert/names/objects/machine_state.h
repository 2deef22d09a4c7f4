/* What is known of the registers and the stack at one point of a function, and what an instruction does to
 * it. */
#pragma once

#include "convert/names/objects/locals.h"

enum { MOST_SLOTS = 32 };

struct machine_state {
    struct value registers[REGISTERS];
    struct slot {
        int64_t place; /* from the canonical frame address */
        struct value value;
    } slots[MOST_SLOTS];
    uint32_t slot_count;
};

/* One function, and what lies outside it. */
struct surroundings {
    const struct body *body;
    const struct locals *locals;
    struct catalog *catalog; /* NULL without DWARF */
    /* For each instruction, what its call returns a pointer to; or NULL. */
    const struct shape *const *results;
    /* A pointer to the static data at an address. */
    struct value (*static_at)(void *state, uint64_t address);
    void *state;
};

/* Keeps only what holds in `other` too. Returns whether that changed anything. */
bool state_meet(struct machine_state *state, const struct machine_state *other);

/* Adds what DWARF says at the instruction of that index. The next three take the state from then. */
void state_add_locals(struct machine_state *state, const struct surroundings *around, uint32_t index);

/* The address of the instruction's operand. */
struct value state_operand(const struct machine_state *state, const struct surroundings *around,
                           uint32_t index);

/* The variable that an address of the frame or of static data points at. Any other value stays as it is. */
struct value state_typed(const struct machine_state *state, const struct surroundings *around, uint32_t index,
                         struct value address);

void state_execute(struct machine_state *state, const struct surroundings *around, uint32_t index);
