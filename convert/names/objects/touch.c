#include "convert/names/objects/touch.h"

#include "convert/base/system_code.h"
#include "convert/names/elf_symbols.h"
#include "convert/names/objects/functions.h"

static enum touch_gap decode_at(struct functions *functions, uint64_t address,
                                struct instruction *instruction)
{
    uint64_t size;
    const uint8_t *code = functions_code(functions, address, &size);
    *instruction = (struct instruction){0};
    if (!code)
        return TOUCH_NO_CODE;
    if (!functions->subject.architecture)
        return TOUCH_NO_DECODER;
    if (!functions->subject.architecture->decode(code, size, address, instruction))
        *instruction = (struct instruction){0};
    return TOUCH_NO_GAP;
}

/* What the linker adds to a program, such as stubs and outlined atomics, has no DWARF however that was built.
 */
static bool is_linked_in(const struct functions *functions, uint64_t address)
{
    const struct symbol *symbol = symbol_list_find(functions->subject.symbols, address);
    return symbol && is_system_function(symbol->name, NULL);
}

struct touch binary_touch_at(struct binary *binary, uint64_t address)
{
    static const enum touch_gap gaps[] = {[FUNCTION_UNKNOWN] = TOUCH_NO_DWARF,
                                          [FUNCTION_WITHOUT_VARIABLES] = TOUCH_NO_VARIABLES,
                                          [FUNCTION_DESCRIBED] = TOUCH_NO_GAP};
    struct functions *functions = functions_of(binary);
    struct instruction instruction;
    struct touch touch = {.gap = decode_at(functions, address, &instruction)};
    if (!instruction.reads && !instruction.writes) {
        touch.in_own_frame = instruction.flow == FLOW_CALL || instruction.flow == FLOW_STOP;
        return touch;
    }
    touch.decoded = true;
    touch.width = instruction.width;
    touch.atomic = instruction.atomic;
    const struct function_analysis *function = functions_follow_types(functions, address);
    touch.gap = gaps[function->detail];
    if (touch.gap == TOUCH_NO_DWARF && is_linked_in(functions, address))
        touch.gap = TOUCH_NO_GAP;
    const struct known_access *access = function_access_at(function, address);
    touch.in_own_frame = instruction.base == functions->subject.architecture->stack_pointer ||
                         (access && access->in_own_frame);
    /* A sample of a call through memory may be of the return address that it pushes. */
    if (access && instruction.flow != FLOW_CALL)
        touch.view = view_checked(value_view(access->operand), instruction.width, instruction.writes);
    return touch;
}

/* A call, and the name by which it goes to another binary. */
struct outgoing_call {
    struct known_call known;
    char *import;
};

static bool find_call(struct binary *binary, uint64_t return_address, struct outgoing_call *call)
{
    struct functions *functions = functions_of(binary);
    if (!functions->subject.architecture)
        return false;
    const struct function_analysis *function = functions_follow_types(functions, return_address - 1);
    const struct known_call *known = function_call_before(function, return_address);
    if (!known || function->detail != FUNCTION_DESCRIBED)
        return false;
    call->known = *known;
    const struct symbol *stub = symbol_list_find(functions->subject.symbols, known->target);
    if (stub && g_str_has_suffix(stub->name, "@plt"))
        call->import = g_strndup(stub->name, strlen(stub->name) - strlen("@plt"));
    return true;
}

static bool exports(struct binary *binary, const char *name, uint64_t address)
{
    LOCK_UNTIL_RETURN(&binary->lock);
    return elf_symbols_exports(binary->files.image, name, address);
}

static struct view follow_call(struct binary *binary, uint64_t address, const struct outgoing_call *call,
                               bool is_from_within)
{
    struct functions *functions = functions_of(binary);
    struct instruction instruction;
    if (decode_at(functions, address, &instruction) != TOUCH_NO_GAP)
        return (struct view){0};
    const struct function_analysis *function = functions_follow_arguments(functions, address);
    const struct known_access *access = function_access_at(function, address);
    /* What lies before an argument, such as an allocator's header, is no part of the object. */
    if (!access || access->operand.offset < 0 || access->operand.indexed)
        return (struct view){0};
    /* A tail call, or a chain of frame pointers, can leave out a function that passed something else. */
    bool is_direct = call->import ? exports(binary, call->import, function->start)
                                  : is_from_within && call->known.target == function->start;
    if (!is_direct)
        return (struct view){0};
    struct value place =
        value_moved(call->known.arguments[access->operand.argument], access->operand.offset, false);
    return view_checked(value_view(place), instruction.width, instruction.writes);
}

struct view binary_touch_by_caller(struct binary *binary, uint64_t address, struct binary *caller,
                                   uint64_t return_address)
{
    struct outgoing_call call = {0};
    if (!find_call(caller, return_address, &call))
        return (struct view){0};
    struct view view = follow_call(binary, address, &call, caller == binary);
    g_free(call.import);
    return view;
}

const struct shape *binary_variable_shape(struct binary *binary, struct static_variable *variable)
{
    struct catalog *catalog = functions_of(binary)->subject.catalog;
    return catalog && variable->type ? catalog_shape(catalog, &variable->type_entry) : NULL;
}
