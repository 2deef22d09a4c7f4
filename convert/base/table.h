/* A growing array of structs with an optional hash index, which gives each distinct key a small id.
 *
 * Ids count from 1 in order of arrival and become the database's keys; 0 means none. An indexed
 * entry starts with its key, whose size is a multiple of 8 and which has no hidden padding.
 * Every sample makes about ten look-ups, hence inline code and not GHashTable.
 * Adding an entry invalidates pointers to the others. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct table {
    uint8_t *entries;
    uint32_t *slots; /* ids, by open addressing; at most half full */
    uint32_t count, capacity, mask;
    uint32_t entry_size;
};

#define TABLE_OF(type) ((struct table){.entry_size = sizeof(type)})
/* A read-only view of a plain array. */
#define TABLE_OVER(array, n)                                                                                 \
    ((const struct table){.entries = (uint8_t *)(array), .count = (n), .entry_size = sizeof *(array)})
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name */
#define TABLE_FOREACH(type, entry, table)                                                                    \
    for (type *entry = (type *)(table)->entries; entry && entry < (type *)(table)->entries + (table)->count; \
         entry++)
/* Defines `type *name(const owner *, uint32_t id)`, which gives an entry of the owner's table `member`. */
#define TABLE_ACCESSOR(name, type, owner, member)                                                            \
    static inline type *name(const owner *holder, uint32_t id)                                               \
    {                                                                                                        \
        return (type *)holder->member.entries + ((ptrdiff_t)id - 1);                                         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

void table_free(struct table *table);
#define SCOPED_TABLE __attribute__((cleanup(table_free))) struct table
/* Forgets the entries, but keeps a small table's memory. */
void table_clear(struct table *table);
/* Forgets the entries, and keeps the memory. Its cost follows their number, not the table's size. */
void table_reuse(struct table *table, size_t key_size);
/* Adds a zeroed entry to a table that has no index. */
void *table_append(struct table *table);
/* Adds a copy of a variable or a compound literal to such a table. Returns its id. */
#define TABLE_ADD(table, ...) table_add(table, &(__VA_ARGS__), sizeof(__VA_ARGS__))
uint32_t table_add(struct table *table, const void *entry, size_t size);
/* Adds an entry that is zero but for its key, which must be new. Returns its id. */
uint32_t table_insert(struct table *table, const void *key, size_t key_size);
/* Sorts the entries, which changes their ids. Look-ups then need table_reindex. */
void table_sort(struct table *table, int (*compare)(const void *, const void *));
void table_reindex(struct table *table, size_t key_size);

static inline void *table_at(const struct table *table, uint32_t id)
{
    return table->entries + ((size_t)id - 1) * table->entry_size;
}

/* In a sorted table, the number of entries that come before `key`. */
__attribute__((always_inline)) static inline uint32_t
table_count_before(const struct table *table, const void *key, int (*compare)(const void *, const void *))
{
    uint32_t before = 0;
    for (uint32_t end = table->count; before < end;) {
        uint32_t middle = before + (end - before) / 2;
        if (compare(table_at(table, middle + 1), key) < 0)
            before = middle + 1;
        else
            end = middle;
    }
    return before;
}

/* In a sorted table, a view of the entries that compare equal to `key`. */
struct table table_run(const struct table *table, const void *key,
                       int (*compare)(const void *, const void *));

static inline uint64_t table_word_at(const void *key, size_t at)
{
    uint64_t word;
    memcpy(&word, (const uint8_t *)key + at, sizeof word);
    return word;
}

/* A small member's bits in their word of a key. A word that is read just after it was written in parts stalls
 * the CPU, so a look-up that every sample makes by itself puts its words together from these. */
#define KEY_PART(key, member)                                                                                \
    table_key_part((uint64_t)(key).member, offsetof(__typeof__(key), member) % 8, sizeof(key).member)

static inline uint64_t table_key_part(uint64_t value, size_t offset, size_t size)
{
    return (value & UINT64_MAX >> (64 - 8 * size))
           << 8 * (G_BYTE_ORDER == G_BIG_ENDIAN ? 8 - offset - size : offset);
}

/* Each word has a multiplier of its own, so that the products need not wait for each other. */
__attribute__((always_inline)) static inline uint32_t table_hash(const void *key, size_t key_size)
{
    uint64_t hash = 0, multiplier = 0x9e3779b97f4a7c15;
#pragma GCC unroll 4
    for (size_t at = 0; at < key_size; at += 8, multiplier *= 0xd1342543de82ef95)
        hash += table_word_at(key, at) * multiplier;
    return (uint32_t)((hash ^ hash >> 32) * 0xd6e8feb86659fd93 >> 32);
}

/* For a key whose table_hash is known. */
__attribute__((always_inline)) static inline uint32_t
table_find_hashed(const struct table *table, const void *key, size_t key_size, uint32_t hash)
{
    if (G_UNLIKELY(!table->slots))
        return 0;
    for (uint32_t slot = hash;; slot++) {
        uint32_t id = table->slots[slot & table->mask];
        if (!id)
            return 0;
        uint64_t difference = 0;
#pragma GCC unroll 4
        for (size_t at = 0; at < key_size; at += 8)
            difference |= table_word_at(table_at(table, id), at) ^ table_word_at(key, at);
        if (G_LIKELY(!difference))
            return id;
    }
}

__attribute__((always_inline)) static inline uint32_t table_find(const struct table *table, const void *key,
                                                                 size_t key_size)
{
    return table_find_hashed(table, key, key_size, table_hash(key, key_size));
}

/* The entry with this key, or NULL. */
__attribute__((always_inline)) static inline void *table_lookup(const struct table *table, const void *key,
                                                                size_t key_size)
{
    uint32_t id = table_find(table, key, key_size);
    return id ? table_at(table, id) : NULL;
}

/* The id of the entry with this key, added if need be. */
__attribute__((always_inline)) static inline uint32_t table_intern(struct table *table, const void *key,
                                                                   size_t key_size)
{
    uint32_t id = table_find(table, key, key_size);
    return G_LIKELY(id) ? id : table_insert(table, key, key_size);
}

/* The same, giving the entry. */
__attribute__((always_inline)) static inline void *table_entry(struct table *table, const void *key,
                                                               size_t key_size)
{
    uint32_t id = table_intern(table, key, key_size);
    return table_at(table, id);
}

/* Adds a copy of a variable or a compound literal, in place of any entry that has its key. */
#define TABLE_PUT(table, key_size, ...) table_put(table, key_size, &(__VA_ARGS__), sizeof(__VA_ARGS__))
void table_put(struct table *table, size_t key_size, const void *entry, size_t size);

/* -1, 0 or 1, for comparison functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
