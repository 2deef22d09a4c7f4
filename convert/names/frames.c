#include "convert/names/frames.h"

#include "convert/base/lock.h"
#include "convert/names/attributes.h"
#include "convert/names/demangle.h"
#include "convert/names/line_table.h"
#include "convert/names/spans.h"
#include "convert/names/symbol_list.h"
#include "convert/names/unit_code.h"

#include <dwarf.h>

struct unit {
    Dwarf_Die die;
    pthread_mutex_t lock; /* guards these, which are NULL until they are needed: */
    struct unit_code *code;
    struct line_table *lines;
};

struct frames {
    const struct symbol_list *symbols;
    GHashTable *demangler;
    pthread_mutex_t *lock;
    struct line_sections line_sections;
    GPtrArray *units;
    struct table unit_spans;
    bool units_lost;
};

static void unit_free(void *data)
{
    struct unit *unit = data;
    pthread_mutex_destroy(&unit->lock);
    g_clear_pointer(&unit->code, unit_code_free);
    g_clear_pointer(&unit->lines, line_table_free);
    g_free(unit);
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
        *unit = (struct unit){.die = die, .lock = PTHREAD_MUTEX_INITIALIZER};
        g_ptr_array_add(frames->units, unit);
        /* Where several units define an inline function, the linker keeps the first one's. */
        frames->units_lost |= !spans_add(&frames->unit_spans, &die, UINT32_MAX - frames->units->len, unit);
    }
    frames->units_lost |= end < 0 || !cu;
    spans_sort(&frames->unit_spans);
}

struct frames *frames_new(Dwarf *dwarf, const struct symbol_list *symbols, GHashTable *demangler,
                          pthread_mutex_t *lock)
{
    struct frames *frames = g_new(struct frames, 1);
    *frames = (struct frames){
        .symbols = symbols,
        .demangler = demangler,
        .lock = lock,
        .units = g_ptr_array_new_with_free_func(unit_free),
        .unit_spans = TABLE_OF(struct code_span),
    };
    if (dwarf) {
        frames->line_sections = line_sections_of(dwarf);
        list_units(frames, dwarf);
    }
    return frames;
}

void frames_free(struct frames *frames)
{
    if (!frames)
        return;
    g_ptr_array_unref(frames->units);
    table_free(&frames->unit_spans);
    g_free(frames);
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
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

static const char *name_of_scope(struct frames *frames, struct scope *scope)
{
    LOCK_UNTIL_RETURN(frames->lock);
    const char *name = mangled_name(frames, scope);
    return name ? demangle(frames->demangler, name) : NULL;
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
    scope->function = name_of_scope(frames, scope);
    if (!scope->host)
        return;
    describe(frames, unit, scope->host);
    scope->call = (struct frame){.function = scope->host->function, .caller = call_of(scope->host)};
    Dwarf_Word number;
    if (number_of(&scope->die, DW_AT_call_file, &number))
        scope->call.file = line_header_path(&unit->lines->header, number);
    if (number_of(&scope->die, DW_AT_call_line, &number))
        scope->call.line = (uint32_t)number;
}

/* libdw reads a unit's abbreviations as it meets them, which two threads must not make it do at once. */
static void read_abbreviations(struct frames *frames, struct unit *unit)
{
    LOCK_UNTIL_RETURN(frames->lock);
    size_t size;
    Dwarf_Abbrev *read;
    for (Dwarf_Off at = 0; (read = dwarf_getabbrev(&unit->die, at, &size)) && read != DWARF_END_ABBREV;)
        at += size;
}

static struct unit_code *open_unit(struct frames *frames, struct unit *unit)
{
    if (!unit->code) {
        read_abbreviations(frames, unit);
        unit->code = unit_code_new(&unit->die);
    }
    return unit->code;
}

static struct frame frame_in_unit(struct frames *frames, struct unit *unit, uint64_t address, bool *corrupt)
{
    LOCK_UNTIL_RETURN(&unit->lock);
    struct code_at found = unit_code_at(open_unit(frames, unit), address);
    unit->lines = unit->lines ?: line_table_new(&frames->line_sections, &unit->die);
    struct frame frame = {0};
    if (found.scope) {
        describe(frames, unit, found.scope);
        frame = (struct frame){.function = found.scope->function, .caller = call_of(found.scope)};
    }
    *corrupt = unit->lines->corrupt || found.corrupt;
    line_table_find(unit->lines, address, &frame.file, &frame.line);
    return frame;
}

struct frame frames_at(struct frames *frames, uint64_t address, bool *corrupt)
{
    struct unit *unit = spans_find(&frames->unit_spans, address);
    *corrupt = frames->units_lost;
    struct frame frame = unit ? frame_in_unit(frames, unit, address, corrupt) : (struct frame){0};
    const char *symbol = frame.function || frame.caller ? NULL : symbol_at(frames, address);
    if (!symbol)
        return frame;
    LOCK_UNTIL_RETURN(frames->lock);
    frame.function = demangle(frames->demangler, symbol);
    return frame;
}

bool frames_function_at(struct frames *frames, uint64_t address, Dwarf_Die *function, bool *in_unit)
{
    struct unit *unit = spans_find(&frames->unit_spans, address);
    *in_unit = unit;
    if (!unit)
        return false;
    LOCK_UNTIL_RETURN(&unit->lock);
    const Dwarf_Die *found = unit_code_function_at(open_unit(frames, unit), address);
    if (found)
        *function = *found;
    return found;
}
