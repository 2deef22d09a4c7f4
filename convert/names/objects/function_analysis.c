#include "convert/names/objects/function_analysis.h"

#include "convert/names/frames.h"
#include "convert/names/objects/propagation.h"
#include "convert/names/symbol_list.h"

#include <dwarf.h>

static struct value static_at(void *state, uint64_t address)
{
    struct analysed_binary *subject = state;
    const struct symbol *symbol = symbol_list_find(subject->symbols, address);
    Dwarf_Die variable;
    const char *damage;
    if (!symbol || symbol->code ||
        !binary_find_variable(subject->binary, symbol->address, &variable, &damage))
        return UNKNOWN_VALUE;
    return value_pointer(catalog_shape_of(subject->catalog, &variable), (int64_t)(address - symbol->address));
}

static bool is_declared_not_to_return(struct binary *binary, Dwarf_Die *function)
{
    LOCK_UNTIL_RETURN(&binary->lock);
    return dwarf_hasattr_integrate(function, DW_AT_noreturn);
}

/* Other binaries' functions have no DWARF here, so the run-time libraries' are known by name. */
static bool is_known_not_to_return(const struct symbol *symbol)
{
    static const char *const names[] = {"abort@plt",
                                        "exit@plt",
                                        "_exit@plt",
                                        "__assert_fail@plt",
                                        "__stack_chk_fail@plt",
                                        "longjmp@plt",
                                        "_longjmp@plt",
                                        "__longjmp_chk@plt",
                                        "_Unwind_Resume@plt",
                                        "__cxa_throw@plt",
                                        "__cxa_rethrow@plt",
                                        "_ZSt9terminatev@plt",
                                        NULL};
    return symbol && (g_strv_contains(names, symbol->name) ||
                      (g_str_has_prefix(symbol->name, "_ZSt") && strstr(symbol->name, "__throw_")));
}

/* A call that never returns ends its path: what follows belongs to another, whose knowledge it would spoil.
 * Gives what the result of any other points at. */
static const struct shape *examine_call(struct analysed_binary *subject, struct catalog *catalog,
                                        struct instruction *call)
{
    Dwarf_Die callee;
    bool in_unit, described = frames_function_at(subject->frames, call->target, &callee, &in_unit);
    if (described ? is_declared_not_to_return(subject->binary, &callee)
                  : is_known_not_to_return(symbol_list_find(subject->symbols, call->target))) {
        call->flow = FLOW_STOP;
        return NULL;
    }
    return described && catalog ? catalog_target(catalog, catalog_shape_of(catalog, &callee)) : NULL;
}

static const struct shape **examine_calls(struct analysed_binary *subject, struct catalog *catalog,
                                          struct body *body)
{
    const struct shape **results = g_new0(const struct shape *, body->instructions.count);
    for (uint32_t i = 0; i < body->instructions.count; i++)
        if (body_at(body, i)->flow == FLOW_CALL && body_at(body, i)->target)
            results[i] = examine_call(subject, catalog, body_at(body, i));
    return results;
}

struct harvest {
    struct function_analysis *analysis;
    const struct surroundings *around;
};

static void keep_call(struct harvest *harvest, const struct machine_state *state, uint32_t index)
{
    const struct instruction *instruction = body_at(harvest->around->body, index);
    struct known_call call = {instruction->address + instruction->length, instruction->target, {{0}}};
    bool any = false;
    for (int i = 0; i < ARGUMENT_REGISTERS; i++) {
        struct value passed = state->registers[harvest->around->body->architecture->arguments[i]];
        call.arguments[i] = state_typed(state, harvest->around, index, passed);
        any |= call.arguments[i].kind == VALUE_POINTER;
    }
    if (any)
        TABLE_ADD(&harvest->analysis->calls, call);
}

static void keep_typed(void *context, const struct machine_state *state, uint32_t index)
{
    struct harvest *harvest = context;
    const struct instruction *instruction = body_at(harvest->around->body, index);
    if (instruction->flow == FLOW_CALL && instruction->target)
        keep_call(harvest, state, index);
    if (!instruction->width)
        return;
    struct value operand = state_operand(state, harvest->around, index);
    struct known_access access = {instruction->address, state_typed(state, harvest->around, index, operand),
                                  operand.kind == VALUE_FRAME};
    if (access.operand.kind == VALUE_POINTER || access.in_own_frame)
        TABLE_ADD(&harvest->analysis->accesses, access);
}

static void keep_of_arguments(void *context, const struct machine_state *state, uint32_t index)
{
    struct harvest *harvest = context;
    const struct instruction *instruction = body_at(harvest->around->body, index);
    struct known_access access = {.address = instruction->address,
                                  .operand = state_operand(state, harvest->around, index)};
    if (instruction->width && access.operand.kind == VALUE_ARGUMENT)
        TABLE_ADD(&harvest->analysis->accesses, access);
}

static struct machine_state state_at_entry(const struct analysed_binary *subject, bool with_arguments)
{
    const struct architecture *architecture = subject->architecture;
    struct machine_state state = {0};
    /* x86-64's call has pushed the return address. */
    int64_t pushed = subject->binary->files.image->header.e_machine == EM_X86_64 ? 8 : 0;
    state.registers[architecture->stack_pointer] = (struct value){.kind = VALUE_FRAME, .offset = -pushed};
    for (uint8_t i = 0; with_arguments && i < ARGUMENT_REGISTERS; i++)
        state.registers[architecture->arguments[i]] = (struct value){.kind = VALUE_ARGUMENT, .argument = i};
    return state;
}

/* Even a function with no variable of its own has a file that DWARF describes types in, unless that was built
 * with lines only. */
static bool unit_has_types(Dwarf_Die *function)
{
    Dwarf_Die unit, die;
    if (!dwarf_diecu(function, &unit, NULL, NULL))
        return false;
    for (int end = dwarf_child(&unit, &die); !end; end = dwarf_siblingof(&die, &die))
        if (dwarf_tag(&die) == DW_TAG_base_type || dwarf_tag(&die) == DW_TAG_imported_unit)
            return true;
    return false;
}

void function_analyse(struct function_analysis *analysis, struct analysed_binary *subject,
                      Dwarf_Die *function, const struct code_range *ranges, size_t count)
{
    *analysis = (struct function_analysis){.start = ranges[0].start,
                                           .accesses = TABLE_OF(struct known_access),
                                           .calls = TABLE_OF(struct known_call)};
    struct body body;
    struct locals locals = {.any_variable = true};
    if (body_decode(&body, subject->architecture, ranges, count)) {
        struct catalog *catalog = function ? subject->catalog : NULL;
        g_autofree const struct shape **results = examine_calls(subject, catalog, &body);
        struct surroundings around = {&body, &locals, catalog, results, static_at, subject};
        struct machine_state state = state_at_entry(subject, !function);
        locals_read(&locals, catalog, function, &body);
        propagate(&around, &state, function ? keep_typed : keep_of_arguments,
                  &(struct harvest){analysis, &around});
    }
    if (function)
        analysis->detail =
            locals.any_variable || unit_has_types(function) ? FUNCTION_DESCRIBED : FUNCTION_WITHOUT_VARIABLES;
    locals_free(&locals);
    body_free(&body);
}

void function_analysis_free(struct function_analysis *analysis)
{
    table_free(&analysis->accesses);
    table_free(&analysis->calls);
}

/* Both kinds of entry begin with their address. */
static int compare_addresses(const void *entry, const void *address)
{
    return COMPARE(*(const uint64_t *)entry, *(const uint64_t *)address);
}

static const void *entry_at(const struct table *table, uint64_t address)
{
    return table_run(table, &address, compare_addresses).entries;
}

const struct known_access *function_access_at(const struct function_analysis *analysis, uint64_t address)
{
    return entry_at(&analysis->accesses, address);
}

const struct known_call *function_call_before(const struct function_analysis *analysis,
                                              uint64_t return_address)
{
    return entry_at(&analysis->calls, return_address);
}
