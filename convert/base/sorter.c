#include "convert/base/sorter.h"

#include "convert/base/memory.h"

#include <string.h>
#include <sys/mman.h>

enum {
    BATCH_BYTES = SMALL_BUFFERS ? 6 << 10 : 4 << 20,
    MEMORY_BYTES = SMALL_BUFFERS ? 1 << 10 : 24 << 20, /* for runs; further ones go to the scratch file */
    RUN_BLOCK_BYTES = 16 << 10,                        /* what a run in that file keeps in memory */
    RADIX_BITS = 11,
    FEW = 48,
    ITEMS_AHEAD = 8,
};

struct sort_key {
    uint64_t key, index;
};

/* A run in memory has its items as they came, and their indexes in key order. */
struct run {
    const uint8_t *item;
    uint8_t *items; /* NULL for a run in the scratch file */
    size_t bytes;   /* that `items` takes */
    uint32_t next, count;
    struct spool_reader reader; /* of a run in the scratch file */
    uint32_t order[];
};

static inline uint64_t key_of(const void *item)
{
    uint64_t key;
    memcpy(&key, item, sizeof key);
    return key;
}

static uint8_t *new_batch(void)
{
    uint8_t *batch = g_malloc(BATCH_BYTES);
    memory_advise(batch, BATCH_BYTES, MADV_HUGEPAGE);
    return batch;
}

void sorter_init(struct sorter *sorter, size_t item_size, const char *scratch_folder)
{
    *sorter = (struct sorter){.item_size = item_size, .batch_capacity = BATCH_BYTES / item_size};
    sorter->batch = new_batch();
    sorter->keys = g_new(struct sort_key, 2 * sorter->batch_capacity);
    spool_init(&sorter->overflow, item_size, scratch_folder);
}

static void run_free(struct sorter *sorter, struct run *run)
{
    sorter->bytes_in_memory -= run->bytes;
    if (run->bytes == BATCH_BYTES && !sorter->spare)
        sorter->spare = run->items;
    else
        g_free(run->items);
    spool_reader_free(&run->reader);
    g_free(run);
}

static void drop_first_run(struct sorter *sorter)
{
    run_free(sorter, tournament_winner(&sorter->runs));
    tournament_remove(&sorter->runs);
}

void sorter_free(struct sorter *sorter)
{
    while (sorter->runs.count)
        drop_first_run(sorter);
    tournament_free(&sorter->runs);
    spool_free(&sorter->overflow);
    g_free(sorter->batch);
    g_free(sorter->spare);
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

/* A batch that is at least half full becomes the run, and so is not copied. */
static struct run *run_in_memory(struct sorter *sorter, const struct sort_key *order, size_t bytes)
{
    size_t count = sorter->batch_count;
    struct run *run = g_malloc(sizeof *run + count * sizeof *run->order);
    *run = (struct run){.bytes = bytes, .count = (uint32_t)count};
    for (size_t i = 0; i < count; i++)
        run->order[i] = (uint32_t)order[i].index;
    if (bytes == BATCH_BYTES) {
        run->items = sorter->batch;
        sorter->batch = g_steal_pointer(&sorter->spare) ?: new_batch();
    } else {
        run->items = g_memdup2(sorter->batch, bytes);
    }
    sorter->bytes_in_memory += bytes;
    return run;
}

static struct run *run_in_file(struct sorter *sorter, const struct sort_key *order)
{
    size_t count = sorter->batch_count, size = sorter->item_size;
    for (size_t i = 0; i < count; i++)
        memcpy(spool_append(&sorter->overflow), sorter->batch + order[i].index * size, size);
    spool_flush(&sorter->overflow);
    struct run *run = g_new0(struct run, 1);
    spool_reader_init(&run->reader, &sorter->overflow, sorter->overflow.count - count, sorter->overflow.count,
                      RUN_BLOCK_BYTES);
    return run;
}

/* False at its end. A failure to read stays on record in the spool. */
static inline bool run_advance(struct run *run, size_t item_size)
{
    if (!run->items)
        return (run->item = spool_read(&run->reader));
    if (run->next == run->count)
        return false;
    const uint8_t *later = run->items + run->order[MIN(run->next + ITEMS_AHEAD, run->count - 1)] * item_size;
    __builtin_prefetch(later);
    __builtin_prefetch(later + item_size - 1);
    run->item = run->items + run->order[run->next++] * item_size;
    return true;
}

static void find_first(struct sorter *sorter)
{
    sorter->first = sorter->runs.count ? ((const struct run *)tournament_winner(&sorter->runs))->item : NULL;
}

void sorter_seal(struct sorter *sorter)
{
    if (!sorter->batch_count)
        return;
    const struct sort_key *order = sort_batch(sorter);
    size_t used = sorter->batch_count * sorter->item_size,
           bytes = used >= BATCH_BYTES / 2 ? BATCH_BYTES : used;
    struct run *run = sorter->bytes_in_memory + bytes <= MEMORY_BYTES ? run_in_memory(sorter, order, bytes)
                                                                      : run_in_file(sorter, order);
    sorter->batch_count = 0;
    if (!run_advance(run, sorter->item_size)) {
        run_free(sorter, run);
        return;
    }
    tournament_add(&sorter->runs, key_of(run->item), run);
    tournament_begin(&sorter->runs);
    find_first(sorter);
}

void sorter_pop(struct sorter *sorter)
{
    struct run *run = tournament_winner(&sorter->runs);
    if (run_advance(run, sorter->item_size))
        tournament_advance(&sorter->runs, key_of(run->item));
    else
        drop_first_run(sorter);
    find_first(sorter);
}
