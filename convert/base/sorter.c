#include "convert/base/sorter.h"

#include "convert/base/key_order.h"
#include "convert/base/memory.h"
#include "convert/base/prefetch.h"

#include <string.h>
#include <sys/mman.h>

enum {
    BATCH_BYTES = SMALL_BUFFERS ? 6 << 10 : 4 << 20,
    MEMORY_BYTES = SMALL_BUFFERS ? 1 << 10 : 24 << 20, /* for runs; further ones go to the scratch file */
    RUN_BLOCK_BYTES = 16 << 10,                        /* what a run in that file keeps in memory */
    ITEMS_AHEAD = 32,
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
    sorter->keys = g_new(uint64_t, 3 * sorter->batch_capacity);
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

static void sort_batch(struct sorter *sorter, uint32_t *order)
{
    key_order(sorter->keys, (uint32_t)sorter->batch_count, order, sorter->keys + sorter->batch_count);
}

/* A batch that is at least half full becomes the run, and so is not copied. */
static struct run *run_in_memory(struct sorter *sorter, size_t bytes)
{
    size_t count = sorter->batch_count;
    struct run *run = g_malloc(sizeof *run + count * sizeof *run->order);
    *run = (struct run){.bytes = bytes, .count = (uint32_t)count};
    sort_batch(sorter, run->order);
    if (bytes == BATCH_BYTES) {
        run->items = sorter->batch;
        sorter->batch = g_steal_pointer(&sorter->spare) ?: new_batch();
    } else {
        run->items = g_memdup2(sorter->batch, bytes);
    }
    sorter->bytes_in_memory += bytes;
    return run;
}

static struct run *run_in_file(struct sorter *sorter)
{
    size_t count = sorter->batch_count, size = sorter->item_size;
    g_autofree uint32_t *order = g_new(uint32_t, count);
    sort_batch(sorter, order);
    for (size_t i = 0; i < count; i++)
        memcpy(spool_append(&sorter->overflow), sorter->batch + order[i] * size, size);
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
    prefetch(later);
    prefetch(later + HOST_LINE_SIZE);
    prefetch(later + item_size - 1);
    run->item = run->items + run->order[run->next++] * item_size;
    return true;
}

static void find_first(struct sorter *sorter)
{
    sorter->winner = sorter->runs.count ? tournament_winner(&sorter->runs) : NULL;
    sorter->first = sorter->winner ? sorter->winner->item : NULL;
    sorter->wins_below = 0;
}

void sorter_seal(struct sorter *sorter)
{
    if (!sorter->batch_count)
        return;
    size_t used = sorter->batch_count * sorter->item_size,
           bytes = used >= BATCH_BYTES / 2 ? BATCH_BYTES : used;
    struct run *run =
        sorter->bytes_in_memory + bytes <= MEMORY_BYTES ? run_in_memory(sorter, bytes) : run_in_file(sorter);
    sorter->batch_count = 0;
    if (!run_advance(run, sorter->item_size)) {
        run_free(sorter, run);
        return;
    }
    if (sorter->first)
        tournament_advance(&sorter->runs, key_of(sorter->first));
    tournament_add(&sorter->runs, key_of(run->item), run);
    tournament_begin(&sorter->runs);
    find_first(sorter);
}

/* A run that wins twice running will probably go on winning. */
__attribute__((noinline)) static void play_again(struct sorter *sorter)
{
    const struct run *run = sorter->winner;
    tournament_advance(&sorter->runs, key_of(run->item));
    find_first(sorter);
    if (sorter->winner == run)
        sorter->wins_below = tournament_second_key(&sorter->runs);
}

void sorter_pop(struct sorter *sorter)
{
    struct run *run = sorter->winner;
    if (G_UNLIKELY(!run_advance(run, sorter->item_size))) {
        drop_first_run(sorter);
        find_first(sorter);
    } else if (key_of(run->item) < sorter->wins_below) {
        sorter->first = run->item;
    } else {
        play_again(sorter);
    }
}
