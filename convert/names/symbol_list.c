#include "convert/names/symbol_list.h"

struct entry {
    struct symbol symbol;
    struct entry *outer; /* the nearest earlier symbol that covers this one's start */
};

struct symbol_list {
    GArray *entries;
    GStringChunk *names;
};

struct symbol_list *symbol_list_new(void)
{
    struct symbol_list *list = g_new(struct symbol_list, 1);
    list->entries = g_array_new(false, false, sizeof(struct entry));
    list->names = g_string_chunk_new(4096);
    return list;
}

void symbol_list_free(struct symbol_list *list)
{
    if (!list)
        return;
    g_array_unref(list->entries);
    g_string_chunk_free(list->names);
    g_free(list);
}

void symbol_list_add(struct symbol_list *list, const struct symbol *symbol)
{
    struct entry entry = {.symbol = *symbol};
    g_array_append_val(list->entries, entry);
}

const char *symbol_list_keep(struct symbol_list *list, const char *name, size_t length)
{
    return g_string_chunk_insert_len(list->names, name, (gssize)length);
}

static int by_address_best_first(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    if (!a->name || !b->name)
        return !a->name - !b->name;
    if (!a->size != !b->size)
        return a->size ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    if (strspn(a->name, "_") != strspn(b->name, "_"))
        return strspn(a->name, "_") < strspn(b->name, "_") ? -1 : 1;
    if (strlen(a->name) != strlen(b->name))
        return strlen(a->name) > strlen(b->name) ? -1 : 1;
    return strcmp(a->name, b->name);
}

static struct entry *covering(struct entry *entry, uint64_t address)
{
    while (entry && address - entry->symbol.address >= entry->symbol.size)
        entry = entry->outer;
    return entry;
}

void symbol_list_sort(struct symbol_list *list)
{
    g_array_sort(list->entries, by_address_best_first);
    struct entry *entries = (struct entry *)list->entries->data;
    unsigned count = list->entries->len, kept = 0, next = 0;
    while (next < count) {
        struct symbol symbol = entries[next].symbol;
        while (next < count && entries[next].symbol.address == symbol.address)
            next++;
        struct entry *outer = covering(kept ? &entries[kept - 1] : NULL, symbol.address);
        if (!symbol.name || (outer && !symbol.size))
            continue;
        if (!symbol.size)
            symbol.size = next < count ? entries[next].symbol.address - symbol.address : 1;
        entries[kept++] = (struct entry){symbol, outer};
    }
    g_array_set_size(list->entries, kept);
}

size_t symbol_list_count(const struct symbol_list *list)
{
    return list->entries->len;
}

const struct symbol *symbol_list_find(const struct symbol_list *list, uint64_t address)
{
    struct entry *entries = (struct entry *)list->entries->data;
    unsigned low = 0, high = list->entries->len;
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        if (entries[middle].symbol.address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    struct entry *found = covering(low ? &entries[low - 1] : NULL, address);
    return found ? &found->symbol : NULL;
}
