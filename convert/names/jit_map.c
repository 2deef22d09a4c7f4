#include "convert/names/jit_map.h"

struct entry {
    uint64_t start, end;
    const char *name;
    unsigned order;
};

struct parser {
    struct symbol_list *list;
    GArray *entries;
};

static const char *read_entry(char *line, void *context)
{
    struct parser *parser = context;
    uint64_t start, size;
    if (!symbol_text_hex(&line, &start))
        return "its start is not a hexadecimal number";
    if (!symbol_text_hex(&line, &size))
        return "its size is not a hexadecimal number";
    if (size > UINT64_MAX - start)
        return "it runs past the last address";
    if (!line[0])
        return "it has no name";
    g_autofree char *name = g_utf8_make_valid(line, -1);
    struct entry entry = {start, start + size, symbol_list_keep(parser->list, name, strlen(name)),
                          parser->entries->len};
    g_array_append_val(parser->entries, entry);
    return NULL;
}

static int by_start(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static int by_order(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return (a->order > b->order) - (a->order < b->order);
}

/* Sweeps over the addresses. Of the entries that have begun and not ended, the latest shows. */
static void add_visible_parts(struct symbol_list *list, struct entry *entries, unsigned count)
{
    g_autoptr(GTree) begun = g_tree_new(by_order);
    uint64_t at = 0;
    for (unsigned next = 0; next < count || g_tree_nnodes(begun);) {
        if (!g_tree_nnodes(begun))
            at = entries[next].start;
        for (; next < count && entries[next].start <= at; next++)
            g_tree_insert(begun, &entries[next], NULL);
        const struct entry *latest = g_tree_node_key(g_tree_node_last(begun));
        if (latest->end <= at) {
            g_tree_remove(begun, latest);
            continue;
        }
        uint64_t end = next < count ? MIN(latest->end, entries[next].start) : latest->end;
        symbol_list_add(
            list, &(struct symbol){.address = at, .size = end - at, .name = latest->name, .code = true});
        at = end;
    }
}

struct symbol_list *jit_map_parse(const char *text, size_t length, struct bad_lines *bad)
{
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(struct entry));
    struct parser parser = {symbol_list_new(), entries};
    *bad = symbol_text_lines(text, length, read_entry, &parser);
    g_array_sort(entries, by_start);
    add_visible_parts(parser.list, (struct entry *)entries->data, entries->len);
    symbol_list_sort(parser.list);
    return parser.list;
}
