#include "convert/base/spool.h"

#include "convert/base/file.h"
#include "convert/base/memory.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LARGEST_BLOCK = SMALL_BUFFERS ? 2 << 10 : 320 << 10,
    BYTES_READ_AT_ONCE = SMALL_BUFFERS ? 2 << 10 : 128 << 10,
};

enum { BLOCKS_BEFORE_HELP = 3, BLOCKS_UNDER_WAY = 6, BYTES_PREPARED = 4 << 20 };

/* The writer fills the blocks of `ring` in turn, once it has passed the spool's memory. */
struct spool_helper {
    pthread_t thread;
    pthread_cond_t changed; /* the spool's lock guards the counts */
    uint64_t blocks_filled, blocks_done;
    bool stopping;
    _Alignas(8) uint8_t ring[BLOCKS_UNDER_WAY][LARGEST_BLOCK];
};

void spool_init(struct spool *spool, size_t item_size, const char *folder)
{
    *spool = (struct spool){.folder = folder, .item_size = item_size, .fd = -1};
    pthread_mutex_init(&spool->lock, NULL);
    pthread_cond_init(&spool->changed, NULL);
}

/* It is a power of two, so that writes begin and end at round offsets. Linux then caches the file in large
 * pieces, which halves the cost of writing, reading and dropping it. */
static size_t items_in_block(const struct spool *spool)
{
    return (size_t)1 << (g_bit_storage(LARGEST_BLOCK / spool->item_size) - 1);
}

void spool_keep_in_memory(struct spool *spool, size_t bytes)
{
    size_t blocks = MAX(bytes / spool->item_size / items_in_block(spool), 1);
    spool->memory = memory_try_large(blocks * items_in_block(spool) * spool->item_size);
    spool->items_in_memory = spool->memory ? blocks * items_in_block(spool) : 0;
}

/* Waits until it has done all the blocks that it was given. */
static void stop_helper(struct spool *spool)
{
    struct spool_helper *helper = spool->helper;
    if (!helper)
        return;
    pthread_mutex_lock(&spool->lock);
    helper->stopping = true;
    pthread_mutex_unlock(&spool->lock);
    pthread_cond_signal(&helper->changed);
    pthread_join(helper->thread, NULL);
}

static void free_helper(struct spool *spool)
{
    if (spool->helper)
        pthread_cond_destroy(&spool->helper->changed);
    g_clear_pointer(&spool->helper, g_free);
}

void spool_drop_items(struct spool *spool)
{
    stop_helper(spool);
    free_helper(spool);
    if (spool->fd >= 0)
        close(spool->fd);
    spool->fd = -1;
    g_clear_pointer(&spool->buffer, g_free);
    g_clear_pointer(&spool->memory, g_free);
}

void spool_free(struct spool *spool)
{
    spool_drop_items(spool);
    pthread_mutex_destroy(&spool->lock);
    pthread_cond_destroy(&spool->changed);
}

/* `count` is that of the spool's items, up to the block's last. */
static void publish(struct spool *spool, const uint8_t *block, size_t size, uint64_t count, bool closed)
{
    if (size && !spool->error && count > spool->items_in_memory) {
        if (spool->fd < 0)
            spool->fd = file_scratch(spool->folder);
        uint64_t offset = (count - spool->items_in_memory) * spool->item_size - size;
        if (spool->fd < 0 || !file_write_at(spool->fd, block, size, offset))
            spool->error = errno;
    }
    pthread_mutex_lock(&spool->lock);
    if (!spool->error)
        spool->published = count;
    spool->closed = closed;
    pthread_mutex_unlock(&spool->lock);
    pthread_cond_broadcast(&spool->changed);
}

/* Takes the page faults that the writer would, after so many items. */
static void prepare_memory(G_GNUC_UNUSED const struct spool *spool, G_GNUC_UNUSED uint64_t count)
{
#ifdef MADV_POPULATE_WRITE
    if (count < spool->items_in_memory)
        memory_advise(spool->memory + count * spool->item_size,
                      MIN((spool->items_in_memory - count) * spool->item_size, BYTES_PREPARED),
                      MADV_POPULATE_WRITE);
#endif
}

static void *help(void *state)
{
    struct spool *spool = state;
    struct spool_helper *helper = spool->helper;
    for (uint64_t done = helper->blocks_done;; done++) {
        pthread_mutex_lock(&spool->lock);
        helper->blocks_done = done;
        pthread_cond_signal(&helper->changed);
        while (helper->blocks_filled == done && !helper->stopping)
            pthread_cond_wait(&helper->changed, &spool->lock);
        bool has_work = helper->blocks_filled > done;
        pthread_mutex_unlock(&spool->lock);
        if (!has_work)
            return NULL;
        uint64_t count = (done + 1) * (spool->block_size / spool->item_size);
        publish(spool, helper->ring[done % BLOCKS_UNDER_WAY], spool->block_size, count, false);
        prepare_memory(spool, count);
    }
}

static void start_helper(struct spool *spool)
{
    struct spool_helper *helper = spool->helper = g_new(struct spool_helper, 1);
    pthread_cond_init(&helper->changed, NULL);
    helper->blocks_filled = helper->blocks_done = BLOCKS_BEFORE_HELP;
    helper->stopping = false;
    if (pthread_create(&helper->thread, NULL, help, spool) != 0)
        free_helper(spool);
}

/* Waits until the next block of the ring is free, if that is needed. */
static void hand_to_helper(struct spool *spool)
{
    struct spool_helper *helper = spool->helper;
    pthread_mutex_lock(&spool->lock);
    helper->blocks_filled++;
    pthread_cond_signal(&helper->changed);
    while (spool->count >= spool->items_in_memory &&
           helper->blocks_filled - helper->blocks_done >= BLOCKS_UNDER_WAY)
        pthread_cond_wait(&helper->changed, &spool->lock);
    pthread_mutex_unlock(&spool->lock);
}

void spool_flush(struct spool *spool)
{
    if (spool->helper) {
        hand_to_helper(spool);
    } else {
        publish(spool, spool->block, spool->block_used, spool->count, false);
        spool->block_size = items_in_block(spool) * spool->item_size;
        if (spool->memory && spool->count * spool->item_size == BLOCKS_BEFORE_HELP * spool->block_size)
            start_helper(spool);
    }
    spool->block_used = 0;
    if (spool->count < spool->items_in_memory)
        spool->block = spool->memory + spool->count * spool->item_size;
    else if (spool->helper)
        spool->block = spool->helper->ring[spool->helper->blocks_filled % BLOCKS_UNDER_WAY];
    else
        spool->block = spool->buffer = spool->buffer ?: g_malloc(spool->block_size);
}

void spool_close(struct spool *spool)
{
    stop_helper(spool);
    publish(spool, spool->block, spool->block_used, spool->count, true);
    spool->block_used = 0;
    free_helper(spool);
}

bool spool_check(const struct spool *spool, GError **err)
{
    if (G_LIKELY(!spool->error))
        return true;
    errno = spool->error;
    return fail_errno(err, "cannot use a scratch file in %s", spool->folder);
}

uint64_t spool_published(struct spool *spool)
{
    pthread_mutex_lock(&spool->lock);
    uint64_t published = spool->published;
    pthread_mutex_unlock(&spool->lock);
    return published;
}

uint64_t spool_await(struct spool *spool, uint64_t items)
{
    pthread_mutex_lock(&spool->lock);
    while (spool->published < items && !spool->closed && !spool->error)
        pthread_cond_wait(&spool->changed, &spool->lock);
    uint64_t published = spool->published;
    pthread_mutex_unlock(&spool->lock);
    return published;
}

void spool_reader_init(struct spool_reader *reader, struct spool *spool, uint64_t first, uint64_t end,
                       size_t block_bytes)
{
    *reader = (struct spool_reader){.spool = spool, .next = first, .end = end, .item_size = spool->item_size};
    reader->block_items = MIN(block_bytes / spool->item_size, end - first);
    reader->buffer = g_malloc_n(reader->block_items, spool->item_size);
}

void spool_reader_init_all(struct spool_reader *reader, struct spool *spool)
{
    spool_reader_init(reader, spool, 0, UINT64_MAX, BYTES_READ_AT_ONCE);
}

void spool_reader_free(struct spool_reader *reader)
{
    g_clear_pointer(&reader->buffer, g_free);
}

bool spool_reader_fill(struct spool_reader *reader)
{
    struct spool *spool = reader->spool;
    if (reader->next == reader->end)
        return false;
    uint64_t published = spool_await(spool, reader->next + 1), end = MIN(published, reader->end);
    if (spool->error || end <= reader->next)
        return false;

    size_t items = MIN(end - reader->next, reader->block_items);
    reader->block = reader->buffer;
    if (reader->next < spool->items_in_memory) {
        items = MIN(items, spool->items_in_memory - reader->next);
        reader->block = spool->memory + reader->next * reader->item_size;
    } else if (!file_read_at(spool->fd, reader->buffer, items * reader->item_size,
                             (reader->next - spool->items_in_memory) * reader->item_size)) {
        spool->error = errno;
        return false;
    }
    reader->next += items;
    reader->at = 0;
    reader->filled = items * reader->item_size;
    return true;
}
