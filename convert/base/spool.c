#include "convert/base/spool.h"

#include "convert/base/file.h"
#include "convert/base/memory.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BLOCK_BYTES = SMALL_BUFFERS ? 2 << 10 : 128 << 10 };

enum { BLOCKS_BEFORE_HELP = 8, BLOCKS_UNDER_WAY = 16, BYTES_PREPARED = 4 << 20 };

struct filled_block {
    uint8_t *bytes;
    size_t size;
    uint64_t count; /* of the spool's items, up to the block's last */
};

struct spool_helper {
    struct spool *spool;
    pthread_t thread;
    GAsyncQueue *full, *empty; /* of struct filled_block, and of their bytes */
};

void spool_init(struct spool *spool, size_t item_size, const char *folder)
{
    *spool = (struct spool){.folder = folder, .item_size = item_size, .fd = -1};
    pthread_mutex_init(&spool->lock, NULL);
    pthread_cond_init(&spool->changed, NULL);
}

void spool_keep_in_memory(struct spool *spool, size_t bytes)
{
    spool->memory = bytes >= BLOCK_BYTES ? memory_try_large(bytes) : NULL;
    spool->items_in_memory = spool->memory ? bytes / BLOCK_BYTES * (BLOCK_BYTES / spool->item_size) : 0;
}

static void stop_helper(struct spool *spool)
{
    struct spool_helper *helper = g_steal_pointer(&spool->helper);
    if (!helper)
        return;
    g_async_queue_push(helper->full, g_new0(struct filled_block, 1));
    pthread_join(helper->thread, NULL);
    g_async_queue_unref(helper->full);
    g_async_queue_unref(helper->empty);
    g_free(helper);
}

void spool_drop_items(struct spool *spool)
{
    stop_helper(spool);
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

static bool is_in_memory(const struct spool *spool, const struct filled_block *block)
{
    return block->count <= spool->items_in_memory;
}

static void write_block(struct spool *spool, const struct filled_block *block)
{
    if (!block->size || spool->error || is_in_memory(spool, block))
        return;
    if (spool->fd < 0)
        spool->fd = file_scratch(spool->folder);
    uint64_t offset = (block->count - spool->items_in_memory) * spool->item_size - block->size;
    if (spool->fd < 0 || !file_write_at(spool->fd, block->bytes, block->size, offset))
        spool->error = errno;
}

static void publish(struct spool *spool, const struct filled_block *block, bool closed)
{
    write_block(spool, block);
    pthread_mutex_lock(&spool->lock);
    if (!spool->error)
        spool->published = block->count;
    spool->closed = closed;
    pthread_mutex_unlock(&spool->lock);
    pthread_cond_broadcast(&spool->changed);
}

/* Takes the page faults that the writer would. */
static void prepare_memory(const struct spool *spool, const struct filled_block *block)
{
#ifdef MADV_POPULATE_WRITE
    size_t used = block->count * spool->item_size, room = spool->items_in_memory * spool->item_size - used;
    memory_advise(spool->memory + used, MIN(room, BYTES_PREPARED), MADV_POPULATE_WRITE);
#endif
}

/* A block without bytes ends it. */
static void *help(void *state)
{
    const struct spool_helper *helper = state;
    for (;;) {
        g_autofree struct filled_block *block = g_async_queue_pop(helper->full);
        if (!block->bytes)
            return NULL;
        publish(helper->spool, block, false);
        if (is_in_memory(helper->spool, block))
            prepare_memory(helper->spool, block);
        else
            g_async_queue_push(helper->empty, block->bytes);
    }
}

static void start_helper(struct spool *spool)
{
    struct spool_helper *helper = g_new(struct spool_helper, 1);
    *helper = (struct spool_helper){
        .spool = spool, .full = g_async_queue_new(), .empty = g_async_queue_new_full(g_free)};
    if (pthread_create(&helper->thread, NULL, help, helper) != 0) {
        g_async_queue_unref(helper->full);
        g_async_queue_unref(helper->empty);
        g_free(helper);
        return;
    }
    for (int i = 0; i < BLOCKS_UNDER_WAY; i++)
        g_async_queue_push(helper->empty, g_malloc(spool->block_size));
    spool->helper = helper;
}

static struct filled_block take_block(struct spool *spool)
{
    struct filled_block block = {spool->block, spool->block_used, spool->count};
    spool->block_used = 0;
    return block;
}

void spool_flush(struct spool *spool)
{
    struct filled_block block = take_block(spool);
    spool->block_size = BLOCK_BYTES / spool->item_size * spool->item_size;
    if (spool->memory && spool->count * spool->item_size == BLOCKS_BEFORE_HELP * spool->block_size)
        start_helper(spool);
    if (spool->helper)
        g_async_queue_push(spool->helper->full, g_memdup2(&block, sizeof block));
    else
        publish(spool, &block, false);

    if (spool->count < spool->items_in_memory)
        spool->block = spool->memory + spool->count * spool->item_size;
    else if (spool->helper)
        spool->block = spool->buffer = g_async_queue_pop(spool->helper->empty);
    else
        spool->block = spool->buffer = spool->buffer ?: g_malloc(spool->block_size);
}

void spool_close(struct spool *spool)
{
    struct filled_block block = take_block(spool);
    stop_helper(spool);
    publish(spool, &block, true);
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

void spool_reader_init(struct spool_reader *reader, struct spool *spool, uint64_t first, uint64_t end,
                       size_t block_bytes)
{
    *reader = (struct spool_reader){.spool = spool, .next = first, .end = end, .item_size = spool->item_size};
    reader->block_items = MIN(block_bytes / spool->item_size, end - first);
    reader->buffer = g_malloc_n(reader->block_items, spool->item_size);
}

void spool_reader_init_all(struct spool_reader *reader, struct spool *spool)
{
    spool_reader_init(reader, spool, 0, UINT64_MAX, BLOCK_BYTES);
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
    pthread_mutex_lock(&spool->lock);
    while (spool->published <= reader->next && !spool->closed && !spool->error)
        pthread_cond_wait(&spool->changed, &spool->lock);
    uint64_t end = MIN(spool->published, reader->end);
    pthread_mutex_unlock(&spool->lock);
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
