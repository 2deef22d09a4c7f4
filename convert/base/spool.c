#include "convert/base/spool.h"

#include "convert/base/file.h"
#include "convert/base/memory.h"

#include <errno.h>
#include <unistd.h>

enum { BLOCK_BYTES = SMALL_BUFFERS ? 2 << 10 : 128 << 10 };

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

void spool_free(struct spool *spool)
{
    if (spool->fd >= 0)
        close(spool->fd);
    g_free(spool->buffer);
    g_free(spool->memory);
    pthread_mutex_destroy(&spool->lock);
    pthread_cond_destroy(&spool->changed);
}

static void write_block(struct spool *spool)
{
    if (!spool->block_used || spool->error || spool->count <= spool->items_in_memory)
        return;
    if (spool->fd < 0)
        spool->fd = file_scratch(spool->folder);
    uint64_t offset = (spool->count - spool->items_in_memory) * spool->item_size - spool->block_used;
    if (spool->fd < 0 || !file_write_at(spool->fd, spool->block, spool->block_used, offset))
        spool->error = errno;
}

static void publish(struct spool *spool, bool closed)
{
    write_block(spool);
    spool->block_used = 0;
    pthread_mutex_lock(&spool->lock);
    if (!spool->error)
        spool->published = spool->count;
    spool->closed = closed;
    pthread_mutex_unlock(&spool->lock);
    pthread_cond_broadcast(&spool->changed);
}

void spool_flush(struct spool *spool)
{
    publish(spool, false);
    spool->block_size = BLOCK_BYTES / spool->item_size * spool->item_size;
    if (spool->count < spool->items_in_memory)
        spool->block = spool->memory + spool->count * spool->item_size;
    else
        spool->block = spool->buffer = spool->buffer ?: g_malloc(spool->block_size);
}

void spool_close(struct spool *spool)
{
    publish(spool, true);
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
