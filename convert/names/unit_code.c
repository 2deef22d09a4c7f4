#include "convert/names/unit_code.h"

#include "convert/names/spans.h"

#include <dwarf.h>

enum { DEEPEST_ENTRY = 1000 }; /* bounds the recursion on a broken file */

struct known_scope {
    struct scope scope;
    bool inlines_read, corrupt;
    struct table inlines; /* of struct code_span: the calls that are inlined directly in it */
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
    GPtrArray *scopes;
};

static void known_scope_free(void *data)
{
    struct known_scope *known = data;
    table_free(&known->inlines);
    g_free(known);
}

struct unit_code *unit_code_new(const Dwarf_Die *unit)
{
    struct unit_code *code = g_new(struct unit_code, 1);
    *code = (struct unit_code){.unit = *unit, .scopes = g_ptr_array_new_with_free_func(known_scope_free)};
    return code;
}

void unit_code_free(struct unit_code *code)
{
    for (int i = 0; i < FUNCTION_LISTS; i++)
        table_free(&code->lists[i].spans);
    g_ptr_array_unref(code->scopes);
    g_free(code);
}

static bool has_code(Dwarf_Die *die)
{
    return dwarf_hasattr(die, DW_AT_low_pc) || dwarf_hasattr(die, DW_AT_ranges);
}

static struct known_scope *add_scope(struct unit_code *code, const Dwarf_Die *die, struct scope *host)
{
    struct known_scope *known = g_new(struct known_scope, 1);
    *known =
        (struct known_scope){.scope = {.die = *die, .host = host}, .inlines = TABLE_OF(struct code_span)};
    g_ptr_array_add(code->scopes, known);
    return known;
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
            list->corrupt |= !spans_add(&list->spans, &die, depth, add_scope(code, &die, NULL));
        if (tag == DW_TAG_namespace || (all && may_hold_functions(&die)))
            list_functions(code, list, &die, all, depth + 1);
    }
    list->corrupt |= end < 0;
}

static void list_inlines(struct unit_code *code, struct known_scope *host, Dwarf_Die *parent, uint32_t depth)
{
    Dwarf_Die die;
    if (depth > DEEPEST_ENTRY)
        return;
    int end = dwarf_child(parent, &die);
    for (; !end; end = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_inlined_subroutine && has_code(&die))
            host->corrupt |= !spans_add(&host->inlines, &die, depth, add_scope(code, &die, &host->scope));
        else if (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_subprogram)
            list_inlines(code, host, &die, depth + 1);
    }
    host->corrupt |= end < 0;
}

static struct known_scope *inlined_at(struct unit_code *code, struct known_scope *host, uint64_t address)
{
    if (!host->inlines_read) {
        host->inlines_read = true;
        list_inlines(code, host, &host->scope.die, 0);
        spans_sort(&host->inlines);
    }
    return spans_find(&host->inlines, address);
}

/* The function at the address, or NULL. *list becomes the one that was searched last. */
static struct known_scope *function_at(struct unit_code *code, uint64_t address, struct function_list **list)
{
    struct known_scope *function = NULL;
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
    struct known_scope *known = function_at(code, address, &list);
    struct code_at found = {.corrupt = list->corrupt};
    for (int depth = 0; known && depth < DEEPEST_ENTRY; depth++) {
        struct known_scope *inner = inlined_at(code, known, address);
        found = (struct code_at){&known->scope, found.corrupt || known->corrupt};
        known = inner;
    }
    return found;
}

const Dwarf_Die *unit_code_function_at(struct unit_code *code, uint64_t address)
{
    struct function_list *list;
    const struct known_scope *function = function_at(code, address, &list);
    return function ? &function->scope.die : NULL;
}
