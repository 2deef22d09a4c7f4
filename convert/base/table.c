#include "convert/base/table.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16, SMALL_TABLE = 256 };

void table_free(struct table *table)
{
    g_free(table->entries);
    g_free(table->slots);
    *table = (struct table){.entry_size = table->entry_size};
}

void table_clear(struct table *table)
{
    if (table->capacity > SMALL_TABLE)
        table_free(table);
    else if (table->slots)
        memset(table->slots, 0, ((size_t)table->mask + 1) * sizeof *table->slots);
    table->count = 0;
}

void table_reuse(struct table *table, size_t key_size)
{
    for (; table->count; table->count--) {
        uint32_t slot = table_hash(table_at(table, table->count), key_size);
        while (table->slots[slot & table->mask] != table->count)
            slot++;
        table->slots[slot & table->mask] = 0;
    }
}

void *table_append(struct table *table)
{
    if (table->count == table->capacity) {
        g_assert(table->capacity < 1U << 30);
        table->capacity = MAX(FIRST_CAPACITY, table->capacity * 2);
        table->entries = g_realloc_n(table->entries, table->capacity, table->entry_size);
    }
    return memset(table_at(table, ++table->count), 0, table->entry_size);
}

uint32_t table_add(struct table *table, const void *entry, size_t size)
{
    g_assert(size == table->entry_size);
    memcpy(table_append(table), entry, size);
    return table->count;
}

static void index_entry(struct table *table, uint32_t id, size_t key_size)
{
    uint32_t slot = table_hash(table_at(table, id), key_size);
    while (table->slots[slot & table->mask])
        slot++;
    table->slots[slot & table->mask] = id;
}

/* Small tables are kept sparser: a collision costs a mispredicted branch. */
static size_t slots_per_entry(uint32_t capacity)
{
    if (capacity <= 64)
        return 32;
    if (capacity <= 1024)
        return 8;
    return capacity <= 32768 ? 4 : 2;
}

void table_reindex(struct table *table, size_t key_size)
{
    size_t slots = table->capacity * slots_per_entry(table->capacity);
    g_free(table->slots);
    table->slots = g_new0(uint32_t, slots);
    table->mask = (uint32_t)(slots - 1);
    for (uint32_t id = 1; id <= table->count; id++)
        index_entry(table, id, key_size);
}

uint32_t table_insert(struct table *table, const void *key, size_t key_size)
{
    bool grows = table->count == table->capacity;
    memcpy(table_append(table), key, key_size);
    if (grows)
        table_reindex(table, key_size);
    else
        index_entry(table, table->count, key_size);
    return table->count;
}

void table_put(struct table *table, size_t key_size, const void *entry, size_t size)
{
    g_assert(size == table->entry_size);
    memcpy(table_entry(table, entry, key_size), entry, size);
}

void table_sort(struct table *table, int (*compare)(const void *, const void *))
{
    if (table->count > 1)
        qsort(table->entries, table->count, table->entry_size, compare);
}

struct table table_run(const struct table *table, const void *key, int (*compare)(const void *, const void *))
{
    uint32_t first = table_count_before(table, key, compare) + 1, end = first;
    while (end <= table->count && compare(table_at(table, end), key) == 0)
        end++;
    return (struct table){.entries = end > first ? table_at(table, first) : NULL,
                          .count = end - first,
                          .entry_size = table->entry_size};
}
