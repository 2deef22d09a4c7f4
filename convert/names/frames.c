#include "convert/names/frames.h"

#include "convert/names/demangle.h"
#include "convert/names/spans.h"
#include "convert/names/symbol_list.h"

#include <dwarf.h>

enum { DEEPEST_ENTRY = 1000 }; /* bounds the recursion on a broken file */

/* No function is as large as this, so the code of one that the linker discarded ends below it. */
enum { PAST_DISCARDED_CODE = 1 << 20 };

/* A function's code, or one inlined copy of it. */
struct scope {
    Dwarf_Die die;
    struct scope *host; /* what it was inlined into */
    bool described;
    const char *function;
    struct frame call; /* if it has a host */
};

struct function {
    struct scope own;
    uint32_t depth;
    bool inlines_read, corrupt;
    struct table inlines; /* of struct code_span */
};

/* Most functions are at the top of a unit or in its namespaces. The others, such as lambdas, take ten times
 * as long to find, since they may be anywhere. */
enum { OUTER_FUNCTIONS, ALL_FUNCTIONS, FUNCTION_LISTS };

struct function_list {
    bool read, corrupt;
    struct table spans; /* of struct code_span */
    /* The lines of functions that the linker discarded start at address 0, and libdw mixes them with the
     * true ones. Below this address they cannot be told apart. */
    uint64_t lines_start;
};

struct unit {
    Dwarf_Die die;
    struct function_list lists[FUNCTION_LISTS];
    bool lines_read, lines_corrupt;
};

struct frames {
    const struct symbol_list *symbols;
    GHashTable *demangler;
    GHashTable *paths; /* libdw's name of a file to its whole path */
    GPtrArray *units, *functions, *scopes;
    struct table unit_spans;
    bool units_lost;
};

static void unit_free(void *data)
{
    struct unit *unit = data;
    for (int i = 0; i < FUNCTION_LISTS; i++)
        table_free(&unit->lists[i].spans);
    g_free(unit);
}

static void function_free(void *data)
{
    struct function *function = data;
    table_free(&function->inlines);
    g_free(function);
}

/* .debug_aranges is no help: Clang leaves it out, and so a mixed program has only part of it. */
static void list_units(struct frames *frames, Dwarf *dwarf)
{
    Dwarf_Die die;
    uint8_t type;
    int end;
    Dwarf_CU *cu = NULL;
    while (!(end = dwarf_get_units(dwarf, cu, &cu, NULL, &type, &die, NULL))) {
        frames->units_lost |= !die.addr || dwarf_tag(&die) == DW_TAG_invalid;
        if (type != DW_UT_compile && type != DW_UT_skeleton)
            continue;
        struct unit *unit = g_new(struct unit, 1);
        *unit = (struct unit){.die = die};
        g_ptr_array_add(frames->units, unit);
        /* Where several units define an inline function, the linker keeps the first one's. */
        frames->units_lost |= !spans_add(&frames->unit_spans, &die, UINT32_MAX - frames->units->len, unit);
    }
    frames->units_lost |= end < 0 || !cu;
    spans_sort(&frames->unit_spans);
}

struct frames *frames_new(Dwarf *dwarf, const struct symbol_list *symbols, GHashTable *demangler)
{
    struct frames *frames = g_new(struct frames, 1);
    *frames = (struct frames){
        .symbols = symbols,
        .demangler = demangler,
        .paths = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .units = g_ptr_array_new_with_free_func(unit_free),
        .functions = g_ptr_array_new_with_free_func(function_free),
        .scopes = g_ptr_array_new_with_free_func(g_free),
        .unit_spans = TABLE_OF(struct code_span),
    };
    if (dwarf)
        list_units(frames, dwarf);
    return frames;
}

void frames_free(struct frames *frames)
{
    if (!frames)
        return;
    g_hash_table_unref(frames->paths);
    g_ptr_array_unref(frames->units);
    g_ptr_array_unref(frames->functions);
    g_ptr_array_unref(frames->scopes);
    table_free(&frames->unit_spans);
    g_free(frames);
}

static bool has_code(Dwarf_Die *die)
{
    return dwarf_hasattr(die, DW_AT_low_pc) || dwarf_hasattr(die, DW_AT_ranges);
}

static void add_function(struct frames *frames, struct function_list *list, Dwarf_Die *die, uint32_t depth)
{
    Dwarf_Addr start, end;
    if (dwarf_lowpc(die, &start) == 0 && !start && dwarf_highpc(die, &end) == 0)
        list->lines_start = MAX(list->lines_start, end);
    struct function *function = g_new(struct function, 1);
    *function = (struct function){.own.die = *die, .depth = depth, .inlines = TABLE_OF(struct code_span)};
    g_ptr_array_add(frames->functions, function);
    list->corrupt |= !spans_add(&list->spans, die, depth, function);
}

static bool may_hold_functions(Dwarf_Die *die)
{
    int tag = dwarf_tag(die);
    return dwarf_haschildren(die) && tag != DW_TAG_inlined_subroutine &&
           !(tag == DW_TAG_subprogram && dwarf_hasattr(die, DW_AT_declaration));
}

static void list_functions(struct frames *frames, struct function_list *list, Dwarf_Die *parent, bool all,
                           uint32_t depth)
{
    Dwarf_Die die;
    if (depth > DEEPEST_ENTRY)
        return;
    int end = dwarf_child(parent, &die);
    for (; !end; end = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_subprogram && has_code(&die))
            add_function(frames, list, &die, depth);
        if (tag == DW_TAG_namespace || (all && may_hold_functions(&die)))
            list_functions(frames, list, &die, all, depth + 1);
    }
    list->corrupt |= end < 0;
}

static void read_inlines(struct frames *frames, struct function *function, Dwarf_Die *parent,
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
            g_ptr_array_add(frames->scopes, inner);
            function->corrupt |= !spans_add(&function->inlines, &die, depth, inner);
        }
        read_inlines(frames, function, &die, inner, depth + 1);
    }
    function->corrupt |= end < 0;
}

/* The function at the address, or NULL. *list becomes the one that was searched last. */
static struct function *function_at(struct frames *frames, struct unit *unit, uint64_t address,
                                    struct function_list **list)
{
    struct function *function = NULL;
    for (int i = address < PAST_DISCARDED_CODE ? ALL_FUNCTIONS : OUTER_FUNCTIONS;
         !function && i < FUNCTION_LISTS; i++) {
        *list = &unit->lists[i];
        if (!(*list)->read) {
            **list = (struct function_list){.read = true, .spans = TABLE_OF(struct code_span)};
            list_functions(frames, *list, &unit->die, i == ALL_FUNCTIONS, 0);
            spans_sort(&(*list)->spans);
        }
        function = spans_find(&(*list)->spans, address);
    }
    return function;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static bool number_of(Dwarf_Die *die, unsigned name, Dwarf_Word *value)
{
    Dwarf_Attribute attribute;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), value) == 0;
}

static const char *whole_path(struct frames *frames, struct unit *unit, const char *file)
{
    char *path = file ? g_hash_table_lookup(frames->paths, file) : NULL;
    if (path || !file)
        return path;
    const char *folder = text_of(&unit->die, DW_AT_comp_dir);
    /* libdw has already put a relative compilation folder before the files that are directly in it. */
    bool whole = file[0] == '/' || !folder || (g_str_has_prefix(file, folder) && file[strlen(folder)] == '/');
    g_autofree char *joined = whole ? g_strdup(file) : g_build_filename(folder, file, NULL);
    path = g_utf8_make_valid(joined, -1);
    g_hash_table_insert(frames->paths, (char *)file, path);
    return path;
}

static const char *symbol_at(struct frames *frames, uint64_t address)
{
    const struct symbol *symbol = symbol_list_find(frames->symbols, address);
    return symbol && symbol->code ? symbol->name : NULL;
}

/* GCC gives no linkage name to a C++ function that is local to its file, but the symbol table has one. */
static const char *mangled_name(struct frames *frames, struct scope *scope)
{
    const char *name =
        text_of(&scope->die, DW_AT_linkage_name) ?: text_of(&scope->die, DW_AT_MIPS_linkage_name);
    if (name)
        return name;
    Dwarf_Addr base, start, end;
    const char *symbol = !scope->host && dwarf_ranges(&scope->die, 0, &base, &start, &end) > 0
                             ? symbol_at(frames, start)
                             : NULL;
    return symbol && g_str_has_prefix(symbol, "_Z") ? symbol : text_of(&scope->die, DW_AT_name) ?: symbol;
}

static const struct frame *call_of(const struct scope *scope)
{
    return scope->host ? &scope->call : NULL;
}

static void describe(struct frames *frames, struct unit *unit, struct scope *scope)
{
    if (scope->described)
        return;
    scope->described = true;
    const char *name = mangled_name(frames, scope);
    scope->function = name ? demangle(frames->demangler, name) : NULL;
    if (!scope->host)
        return;
    describe(frames, unit, scope->host);
    scope->call = (struct frame){.function = scope->host->function, .caller = call_of(scope->host)};
    Dwarf_Files *files;
    Dwarf_Word number;
    if (number_of(&scope->die, DW_AT_call_file, &number) && dwarf_getsrcfiles(&unit->die, &files, NULL) == 0)
        scope->call.file = whole_path(frames, unit, dwarf_filesrc(files, number, NULL, NULL));
    if (number_of(&scope->die, DW_AT_call_line, &number))
        scope->call.line = (uint32_t)number;
}

static struct scope *scope_at(struct frames *frames, struct function *function, uint64_t address)
{
    if (!function->inlines_read) {
        function->inlines_read = true;
        read_inlines(frames, function, &function->own.die, &function->own, function->depth + 1);
        spans_sort(&function->inlines);
    }
    return spans_find(&function->inlines, address) ?: &function->own;
}

static struct frame frame_in_unit(struct frames *frames, struct unit *unit, uint64_t address, bool *corrupt)
{
    if (!unit->lines_read) {
        unit->lines_read = true;
        Dwarf_Lines *lines;
        size_t count;
        unit->lines_corrupt =
            dwarf_hasattr(&unit->die, DW_AT_stmt_list) && dwarf_getsrclines(&unit->die, &lines, &count) != 0;
    }
    struct frame frame = {0};
    struct function_list *list;
    struct function *function = function_at(frames, unit, address, &list);
    if (function) {
        struct scope *scope = scope_at(frames, function, address);
        describe(frames, unit, scope);
        frame = (struct frame){.function = scope->function, .caller = call_of(scope)};
    }
    *corrupt = unit->lines_corrupt || list->corrupt || (function && function->corrupt);
    int number;
    Dwarf_Line *line = address < list->lines_start ? NULL : dwarf_getsrc_die(&unit->die, address);
    if (line && dwarf_lineno(line, &number) == 0) {
        frame.file = whole_path(frames, unit, dwarf_linesrc(line, NULL, NULL));
        frame.line = (uint32_t)number;
    }
    return frame;
}

struct frame frames_at(struct frames *frames, uint64_t address, bool *corrupt)
{
    struct unit *unit = spans_find(&frames->unit_spans, address);
    *corrupt = frames->units_lost;
    struct frame frame = unit ? frame_in_unit(frames, unit, address, corrupt) : (struct frame){0};
    const char *symbol = frame.function || frame.caller ? NULL : symbol_at(frames, address);
    if (symbol)
        frame.function = demangle(frames->demangler, symbol);
    return frame;
}

bool frames_function_at(struct frames *frames, uint64_t address, Dwarf_Die *function, bool *in_unit)
{
    struct unit *unit = spans_find(&frames->unit_spans, address);
    struct function_list *list;
    const struct function *found = unit ? function_at(frames, unit, address, &list) : NULL;
    *in_unit = unit;
    if (found)
        *function = found->own.die;
    return found;
}
