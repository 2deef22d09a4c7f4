#include "convert/names/unit_code.h"

#include "convert/names/spans.h"

#include <dwarf.h>

enum { DEEPEST_ENTRY = 1000 }; /* bounds the recursion on a broken file */

struct function {
    struct scope own;
    uint32_t depth;
    bool inlines_read, corrupt;
    struct table inlines; /* of struct code_span */
};

/* Most functions are at the top of a unit or in its namespaces. The others, such as lambdas, take several
 * times as long to find, since they may be anywhere. */
enum { OUTER_FUNCTIONS, ALL_FUNCTIONS, FUNCTION_LISTS };

struct function_list {
    bool read, corrupt;
    struct table spans; /* of struct code_span */
};

struct unit_code {
    Dwarf_Die unit;
    struct function_list lists[FUNCTION_LISTS];
    GPtrArray *functions, *inlines;
};

static void function_free(void *data)
{
    struct function *function = data;
    table_free(&function->inlines);
    g_free(function);
}

struct unit_code *unit_code_new(const Dwarf_Die *unit)
{
    struct unit_code *code = g_new(struct unit_code, 1);
    *code = (struct unit_code){.unit = *unit,
                               .functions = g_ptr_array_new_with_free_func(function_free),
                               .inlines = g_ptr_array_new_with_free_func(g_free)};
    return code;
}

void unit_code_free(struct unit_code *code)
{
    for (int i = 0; i < FUNCTION_LISTS; i++)
        table_free(&code->lists[i].spans);
    g_ptr_array_unref(code->functions);
    g_ptr_array_unref(code->inlines);
    g_free(code);
}

static bool has_code(Dwarf_Die *die)
{
    return dwarf_hasattr(die, DW_AT_low_pc) || dwarf_hasattr(die, DW_AT_ranges);
}

static void add_function(struct unit_code *code, struct function_list *list, Dwarf_Die *die, uint32_t depth)
{
    struct function *function = g_new(struct function, 1);
    *function = (struct function){.own.die = *die, .depth = depth, .inlines = TABLE_OF(struct code_span)};
    g_ptr_array_add(code->functions, function);
    list->corrupt |= !spans_add(&list->spans, die, depth, function);
}

static bool may_hold_functions(Dwarf_Die *die)
{
    int tag = dwarf_tag(die);
    return dwarf_haschildren(die) && tag != DW_TAG_inlined_subroutine &&
           !(tag == DW_TAG_subprogram && dwarf_hasattr(die, DW_AT_declaration));
}

static void list_functions(struct unit_code *code, struct function_list *list, Dwarf_Die *parent, bool all,
                           uint32_t depth)
{
    Dwarf_Die die;
    if (depth > DEEPEST_ENTRY)
        return;
    int end = dwarf_child(parent, &die);
    for (; !end; end = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_subprogram && has_code(&die))
            add_function(code, list, &die, depth);
        if (tag == DW_TAG_namespace || (all && may_hold_functions(&die)))
            list_functions(code, list, &die, all, depth + 1);
    }
    list->corrupt |= end < 0;
}

static void read_inlines(struct unit_code *code, struct function *function, Dwarf_Die *parent,
                         struct scope *host, uint32_t depth)
{
    Dwarf_Die die;
    if (depth > DEEPEST_ENTRY)
        return;
    int end = dwarf_child(parent, &die);
    for (; !end; end = dwarf_siblingof(&die, &die)) {
        struct scope *inner = host;
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_subprogram || (tag == DW_TAG_inlined_subroutine && !has_code(&die)))
            continue;
        if (tag == DW_TAG_inlined_subroutine) {
            inner = g_memdup2(&(struct scope){.die = die, .host = host}, sizeof *inner);
            g_ptr_array_add(code->inlines, inner);
            function->corrupt |= !spans_add(&function->inlines, &die, depth, inner);
        }
        read_inlines(code, function, &die, inner, depth + 1);
    }
    function->corrupt |= end < 0;
}

/* The function at the address, or NULL. *list becomes the one that was searched last. */
static struct function *function_at(struct unit_code *code, uint64_t address, struct function_list **list)
{
    struct function *function = NULL;
    for (int i = OUTER_FUNCTIONS; !function && i < FUNCTION_LISTS; i++) {
        *list = &code->lists[i];
        if (!(*list)->read) {
            **list = (struct function_list){.read = true, .spans = TABLE_OF(struct code_span)};
            list_functions(code, *list, &code->unit, i == ALL_FUNCTIONS, 0);
            spans_sort(&(*list)->spans);
        }
        function = spans_find(&(*list)->spans, address);
    }
    return function;
}

struct code_at unit_code_at(struct unit_code *code, uint64_t address)
{
    struct function_list *list;
    struct function *function = function_at(code, address, &list);
    if (!function)
        return (struct code_at){NULL, list->corrupt};
    if (!function->inlines_read) {
        function->inlines_read = true;
        read_inlines(code, function, &function->own.die, &function->own, function->depth + 1);
        spans_sort(&function->inlines);
    }
    return (struct code_at){spans_find(&function->inlines, address) ?: &function->own,
                            list->corrupt || function->corrupt};
}

const Dwarf_Die *unit_code_function_at(struct unit_code *code, uint64_t address)
{
    struct function_list *list;
    const struct function *function = function_at(code, address, &list);
    return function ? &function->own.die : NULL;
}
