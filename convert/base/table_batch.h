/* Looks up many keys in a table at once, so that their cache misses overlap. */
#pragma once

#include "convert/base/prefetch.h"
#include "convert/base/table.h"

enum { TABLE_FITS_CACHE = 2048 }; /* entries */

/* The first half of table_find_all. Other work between the halves hides the wait for the table's index. */
__attribute__((always_inline)) static inline void
table_hash_all(const struct table *table, const void *keys, size_t key_size, size_t count, uint32_t *hashes)
{
    const struct table copy = *table; /* which no store to `hashes` can change */
    for (size_t i = 0; copy.slots && i < count; i++) {
        hashes[i] = table_hash((const uint8_t *)keys + i * key_size, key_size);
        prefetch(&copy.slots[hashes[i] & copy.mask]);
    }
}

/* The second half, which turns the hashes into ids. The table must not have changed since the first. */
__attribute__((always_inline)) static inline void table_find_all_hashed(const struct table *table,
                                                                        const void *keys, size_t key_size,
                                                                        size_t count, uint32_t *ids)
{
    const struct table copy = *table;
    if (!copy.slots) {
        memset(ids, 0, count * sizeof *ids);
        return;
    }
    for (size_t i = 0; copy.count > TABLE_FITS_CACHE && i < count; i++)
        prefetch(table_at(&copy, MAX(copy.slots[ids[i] & copy.mask], 1)));
    for (size_t i = 0; i < count; i++)
        ids[i] = table_find_hashed(&copy, (const uint8_t *)keys + i * key_size, key_size, ids[i]);
}

/* Gives the ids of `count` keys, or 0 for those that are absent. */
__attribute__((always_inline)) static inline void table_find_all(const struct table *table, const void *keys,
                                                                 size_t key_size, size_t count, uint32_t *ids)
{
    const struct table copy = *table;
    if (copy.count > TABLE_FITS_CACHE) {
        table_hash_all(&copy, keys, key_size, count, ids);
        table_find_all_hashed(&copy, keys, key_size, count, ids);
        return;
    }
    for (size_t i = 0; i < count; i++)
        ids[i] = table_find(&copy, (const uint8_t *)keys + i * key_size, key_size);
}
