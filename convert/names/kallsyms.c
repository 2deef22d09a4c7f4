#include "convert/names/kallsyms.h"

#define MODULE_LIMIT 16384

struct entry {
    struct symbol symbol;
    struct kallsyms_part *part;
};

struct parser {
    struct kallsyms *kallsyms;
    const char *anchor;
    GArray *entries;
    bool saw_zero;
};

static void part_free(void *data)
{
    struct kallsyms_part *part = data;
    symbol_list_free(part->symbols);
    g_array_unref(part->data);
    g_free(part);
}

static struct kallsyms_part *part_of(struct kallsyms *kallsyms, const char *module)
{
    struct kallsyms_part *part = kallsyms_part(kallsyms, module);
    if (!part) {
        part = g_new0(struct kallsyms_part, 1);
        part->symbols = symbol_list_new();
        part->data = g_array_new(false, false, sizeof(struct address_range));
        g_hash_table_insert(kallsyms->parts, g_strdup(module), part);
    }
    return part;
}

/* The linker's names for the edges of sections are not variables. A kernel built without
 * CONFIG_KALLSYMS_ALL lists no other data, so each would seem to cover megabytes. */
static bool is_section_edge(const char *name, bool code)
{
    static const char *const edges[] = {"_etext",     "_einittext",      "_sdata",        "_edata",
                                        "_end",       "__bss_start",     "__bss_stop",    "__init_begin",
                                        "__init_end", "__per_cpu_start", "__per_cpu_end", NULL};
    return name[0] == '_' && (g_strv_contains(edges, name) || (!code && (g_str_has_prefix(name, "__start_") ||
                                                                         g_str_has_prefix(name, "__stop_") ||
                                                                         g_str_has_prefix(name, "__end_"))));
}

static void add_entry(struct parser *parser, uint64_t address, char type, const char *name,
                      const char *module)
{
    struct kallsyms_part *part = part_of(parser->kallsyms, module);
    bool weak = strchr("WwVv", type);
    struct symbol symbol = {
        .address = address, .code = strchr("TtWw", type), .rank = weak ? 0 : 1 + g_ascii_isupper(type)};
    if ((symbol.code || strchr("DdBbRrGgSsVv", type)) && !is_section_edge(name, symbol.code))
        symbol.name = symbol_list_keep(part->symbols, name, strlen(name));
    if (symbol.code && (!part->first_code || address < part->first_code))
        part->first_code = address;
    if (!module[0] && strcmp(name, parser->anchor) == 0)
        parser->kallsyms->anchor = address;
    g_array_append_val(parser->entries, ((struct entry){symbol, part}));
}

static const char *read_entry(char *line, void *context)
{
    struct parser *parser = context;
    uint64_t address = 0;
    if (g_str_has_prefix(line, "(null)")) /* how kernels before 4.15 hide an address */
        symbol_text_word(&line);
    else if (!symbol_text_hex(&line, &address))
        return "its address is not a hexadecimal number";
    const char *type = symbol_text_word(&line), *name = symbol_text_word(&line);
    size_t rest = strlen(line);
    if (strlen(type) != 1)
        return "its type is not one letter";
    if (!name[0])
        return "it has no name";
    if (rest && (rest < 3 || line[0] != '[' || line[rest - 1] != ']'))
        return "what follows its name is not a [module]";
    if (!g_utf8_validate(name, -1, NULL))
        return "its name is not UTF-8";
    if (rest)
        line[rest - 1] = '\0';
    const char *module = rest ? line + 1 : "";
    if (g_hash_table_size(parser->kallsyms->parts) > MODULE_LIMIT && !kallsyms_part(parser->kallsyms, module))
        return "there are more modules than the limit of " G_STRINGIFY(MODULE_LIMIT);
    parser->saw_zero |= !address;
    /* Arm's $x and $d, and the assembler's own labels, lie inside functions. */
    if (address && name[0] != '$' && !g_str_has_prefix(name, ".L"))
        add_entry(parser, address, type[0], name, module);
    return NULL;
}

static int by_address(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

/* No sizes are listed, so a symbol ends at the next one, whoever owns that. The last of a part's variables,
 * and the very last symbol, are taken to end with their page. */
static uint64_t size_of(const struct entry *entry, const struct entry *next)
{
    uint64_t in_page = SMALLEST_PAGE - entry->symbol.address % SMALLEST_PAGE;
    if (!next)
        return in_page;
    uint64_t gap = next->symbol.address - entry->symbol.address;
    return entry->symbol.code || next->part == entry->part ? gap : MIN(gap, in_page);
}

static void add_data_range(GArray *ranges, struct address_range range)
{
    struct address_range *last =
        ranges->len ? &g_array_index(ranges, struct address_range, ranges->len - 1) : NULL;
    if (last && last->end >= range.start)
        last->end = range.end;
    else
        g_array_append_val(ranges, range);
}

static void fill_parts(const struct entry *entries, unsigned count)
{
    for (unsigned i = 0, next = 0; i < count; i++) {
        struct symbol symbol = entries[i].symbol;
        while (next < count && entries[next].symbol.address <= symbol.address)
            next++;
        symbol.size = size_of(&entries[i], next < count ? &entries[next] : NULL);
        if (!symbol.name)
            continue;
        symbol_list_add(entries[i].part->symbols, &symbol);
        if (!symbol.code)
            add_data_range(entries[i].part->data,
                           (struct address_range){symbol.address, symbol.address + symbol.size});
    }
}

struct kallsyms *kallsyms_parse(const char *text, size_t length, const char *anchor)
{
    struct kallsyms *kallsyms = g_new0(struct kallsyms, 1);
    kallsyms->parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, part_free);
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(struct entry));
    struct parser parser = {.kallsyms = kallsyms, .anchor = anchor, .entries = entries};
    kallsyms->bad = symbol_text_lines(text, length, read_entry, &parser);
    kallsyms->hidden = parser.saw_zero && !entries->len;

    g_array_sort(entries, by_address);
    fill_parts((struct entry *)entries->data, entries->len);
    g_autoptr(GList) parts = g_hash_table_get_values(kallsyms->parts);
    for (const GList *part = parts; part; part = part->next)
        symbol_list_sort(((struct kallsyms_part *)part->data)->symbols);
    return kallsyms;
}

void kallsyms_free(struct kallsyms *kallsyms)
{
    if (!kallsyms)
        return;
    g_hash_table_unref(kallsyms->parts);
    g_free(kallsyms);
}
