/* Follows the values in one function, and finds what its instructions reach. */
#pragma once

#include "convert/names/binary_state.h"
#include "convert/names/objects/machine_state.h"

/* The parts of a binary that are made before any function is analysed, and then only looked up in. */
struct analysed_binary {
    struct binary *binary;
    const struct architecture *architecture; /* NULL if the code cannot be decoded */
    const struct symbol_list *symbols;
    struct frames *frames;
    struct catalog *catalog; /* NULL without DWARF */
};

struct known_access {
    uint64_t address; /* of the instruction */
    struct value operand;
    bool in_own_frame;
};

struct known_call {
    uint64_t return_address, target;
    struct value arguments[ARGUMENT_REGISTERS];
};

enum function_detail { FUNCTION_UNKNOWN, FUNCTION_WITHOUT_VARIABLES, FUNCTION_DESCRIBED };

struct function_analysis {
    uint64_t start;
    enum function_detail detail;
    struct table accesses, calls; /* by address */
};

/* Follows types if `function` is given, and else arguments. The first range begins with the entry. */
void function_analyse(struct function_analysis *analysis, struct analysed_binary *subject,
                      Dwarf_Die *function, const struct code_range *ranges, size_t count);
void function_analysis_free(struct function_analysis *analysis);

/* NULL if nothing is known of it. */
const struct known_access *function_access_at(const struct function_analysis *analysis, uint64_t address);
const struct known_call *function_call_before(const struct function_analysis *analysis,
                                              uint64_t return_address);
