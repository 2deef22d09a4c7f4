#include "convert/base/sorter.h"

#include <string.h>

enum {
    BATCH_BYTES = SMALL_BUFFERS ? 6 << 10 : 4 << 20,
    MEMORY_BYTES = SMALL_BUFFERS ? 1 << 10 : 24 << 20, /* for runs; further ones go to the scratch file */
    RUN_BLOCK_BYTES = 16 << 10,                        /* what a run in that file keeps in memory */
    RADIX_BITS = 11,
    FEW = 48,
};

struct sort_key {
    uint64_t key, index;
};

struct run {
    const uint8_t *item;
    const uint8_t *end;         /* of `items`; NULL for a run in the scratch file */
    struct spool_reader reader; /* of such a run */
    _Alignas(8) uint8_t items[];
};

static inline uint64_t key_of(const void *item)
{
    uint64_t key;
    memcpy(&key, item, sizeof key);
    return key;
}

void sorter_init(struct sorter *sorter, size_t item_size, const char *scratch_folder)
{
    *sorter = (struct sorter){.item_size = item_size, .batch_capacity = BATCH_BYTES / item_size};
    sorter->batch = g_malloc(BATCH_BYTES);
    sorter->keys = g_new(struct sort_key, 2 * sorter->batch_capacity);
    spool_init(&sorter->overflow, item_size, scratch_folder);
}

static void drop_first_run(struct sorter *sorter)
{
    struct run *run = sorter->runs.nodes[0].stream;
    if (run->end)
        sorter->bytes_in_memory -= (size_t)(run->end - run->items);
    spool_reader_free(&run->reader);
    g_free(run);
    heap_remove(&sorter->runs);
}

void sorter_free(struct sorter *sorter)
{
    while (sorter->runs.count)
        drop_first_run(sorter);
    heap_free(&sorter->runs);
    spool_free(&sorter->overflow);
    g_free(sorter->batch);
    g_free(sorter->keys);
}

static void insertion_sort(struct sort_key *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        struct sort_key moving = keys[i];
        size_t at = i;
        for (; at && keys[at - 1].key > moving.key; at--)
            keys[at] = keys[at - 1];
        keys[at] = moving;
    }
}

static void radix_pass(const struct sort_key *from, struct sort_key *to, size_t count, unsigned shift)
{
    const uint64_t mask = (1 << RADIX_BITS) - 1;
    uint32_t starts[1 << RADIX_BITS] = {0};
    for (size_t i = 0; i < count; i++)
        starts[from[i].key >> shift & mask]++;
    for (uint32_t digit = 0, total = 0; digit <= mask; digit++) {
        uint32_t here = starts[digit];
        starts[digit] = total;
        total += here;
    }
    for (size_t i = 0; i < count; i++)
        to[starts[from[i].key >> shift & mask]++] = from[i];
}

/* The batch's indexes in key order. */
static const struct sort_key *sort_batch(struct sorter *sorter)
{
    size_t count = sorter->batch_count;
    struct sort_key *keys = sorter->keys, *spare = keys + count;
    uint64_t low = UINT64_MAX, high = 0;
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = key_of(sorter->batch + i * sorter->item_size);
        keys[i] = (struct sort_key){key, i};
        sorted &= key >= high;
        low = MIN(low, key);
        high = MAX(high, key);
    }
    if (sorted || count <= FEW) {
        insertion_sort(keys, count);
        return keys;
    }
    for (size_t i = 0; i < count; i++)
        keys[i].key -= low;
    for (unsigned shift = 0; shift < 64 && (high - low) >> shift; shift += RADIX_BITS) {
        radix_pass(keys, spare, count, shift);
        struct sort_key *done = spare;
        spare = keys;
        keys = done;
    }
    return keys;
}

void sorter_seal(struct sorter *sorter)
{
    size_t count = sorter->batch_count, size = sorter->item_size;
    if (!count)
        return;
    const struct sort_key *order = sort_batch(sorter);
    sorter->batch_count = 0;

    bool fits = sorter->bytes_in_memory + count * size <= MEMORY_BYTES;
    struct run *run = g_malloc(sizeof *run + (fits ? count * size : 0));
    *run = (struct run){0};
    for (size_t i = 0; i < count; i++)
        memcpy(fits ? run->items + i * size : spool_append(&sorter->overflow),
               sorter->batch + order[i].index * size, size);
    if (fits) {
        run->item = run->items;
        run->end = run->items + count * size;
        sorter->bytes_in_memory += count * size;
    } else {
        uint64_t end = sorter->overflow.count;
        spool_flush(&sorter->overflow);
        spool_reader_init(&run->reader, &sorter->overflow, end - count, end, RUN_BLOCK_BYTES);
        run->item = spool_read(&run->reader);
    }
    if (run->item) {
        heap_add(&sorter->runs, key_of(run->item), run);
    } else { /* the failure stays on record in the spool */
        spool_reader_free(&run->reader);
        g_free(run);
    }
}

const void *sorter_first(const struct sorter *sorter)
{
    return sorter->runs.count ? ((const struct run *)sorter->runs.nodes[0].stream)->item : NULL;
}

void sorter_pop(struct sorter *sorter)
{
    struct run *run = sorter->runs.nodes[0].stream;
    run->item = run->end ? run->item + sorter->item_size : spool_read(&run->reader);
    if (run->item == run->end)
        drop_first_run(sorter);
    else
        heap_advance(&sorter->runs, key_of(run->item));
}
