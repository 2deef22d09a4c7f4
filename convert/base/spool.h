/* A sequence of equal-sized items in a scratch file, or at first in memory. One thread appends; any thread
 * may read, also while it grows. It is how rows pass between stages in constant memory, and since it never
 * fills up, the writer never waits for a reader. */
#pragma once

#include "convert/base/error.h"
#include "convert/base/prefetch.h"

#include <pthread.h>

/* A fuzzing build sets this: it runs many times faster, and its small inputs fill the buffers. */
#ifndef SMALL_BUFFERS
#define SMALL_BUFFERS 0
#endif

struct spool {
    const char *folder;
    size_t item_size;
    uint64_t count; /* items appended; the writer's own until the spool is closed */
    uint8_t *block; /* the items that are not published yet: in `memory`, the helper or `buffer` */
    uint8_t *buffer;
    size_t block_used, block_size;
    uint8_t *memory;             /* the first items, which then are not in the file; NULL if none are kept */
    uint64_t items_in_memory;    /* as many as fit */
    struct spool_helper *helper; /* or NULL */
    int fd;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    uint64_t published; /* items that may be read */
    bool closed;
    _Atomic int error; /* the errno of the first failure, after which items are dropped */
};

void spool_init(struct spool *spool, size_t item_size, const char *folder);
/* For a spool whose writer should lose little time: keeps the first items in memory, a block at least, and
 * leaves the writing of further ones to another thread. Call it before the first item, and never spool_flush.
 */
void spool_keep_in_memory(struct spool *spool, size_t bytes);
/* Gives back the memory and the file of a spool that will not be read again. Its count stays. */
void spool_drop_items(struct spool *spool);
void spool_free(struct spool *spool);
/* Makes all items so far readable. */
void spool_flush(struct spool *spool);
/* Does so too, and tells readers that no more will come. */
void spool_close(struct spool *spool);
/* Reports whether every write and read so far has worked. */
bool spool_check(const struct spool *spool, GError **err);
uint64_t spool_published(struct spool *spool);
/* Waits until so many items can be read, or no more will come. Returns how many can. */
uint64_t spool_await(struct spool *spool, uint64_t items);

/* Room for one more item, which the caller fills before it is handed on. */
static inline void *spool_append(struct spool *spool)
{
    if (G_UNLIKELY(spool->block_used == spool->block_size))
        spool_flush(spool);
    void *item = spool->block + spool->block_used;
    spool->block_used += spool->item_size;
    spool->count++;
    return item;
}

/* For a writer that has other work to do before it appends so many items. */
static inline void spool_prefetch_room(const struct spool *spool, size_t items)
{
    if (spool->block)
        prefetch_range(spool->block + spool->block_used,
                       MIN(items * spool->item_size, spool->block_size - spool->block_used));
}

/* Appends a copy of a variable or a compound literal. */
#define SPOOL_ADD(spool, ...) spool_add(spool, &(__VA_ARGS__), sizeof(__VA_ARGS__))

static inline void spool_add(struct spool *spool, const void *item, size_t size)
{
    g_assert(size == spool->item_size);
    memcpy(spool_append(spool), item, size);
}

struct spool_reader {
    struct spool *spool;
    uint64_t next, end;   /* the items that are still to be fetched from the file */
    const uint8_t *block; /* in the spool's memory, or else in `buffer` */
    uint8_t *buffer;
    size_t at, filled, block_items, item_size;
};

/* Reads items first to end - 1, or until the spool is closed, `block_bytes` at a time. */
void spool_reader_init(struct spool_reader *reader, struct spool *spool, uint64_t first, uint64_t end,
                       size_t block_bytes);
void spool_reader_init_all(struct spool_reader *reader, struct spool *spool);
void spool_reader_free(struct spool_reader *reader);
bool spool_reader_fill(struct spool_reader *reader);

/* Waits for the next item, which is valid until the next call. NULL at the end, or on failure. */
static inline const void *spool_read(struct spool_reader *reader)
{
    if (G_UNLIKELY(reader->at == reader->filled) && !spool_reader_fill(reader))
        return NULL;
    reader->at += reader->item_size;
    return reader->block + reader->at - reader->item_size;
}

/* The same for the next few items, which lie one after another: at least one, and at most `most`. */
static inline const void *spool_read_some(struct spool_reader *reader, size_t most, size_t *count)
{
    const void *first = spool_read(reader);
    *count = first ? MIN(most, (reader->filled - reader->at) / reader->item_size + 1) : 0;
    reader->at += first ? (*count - 1) * reader->item_size : 0;
    if (first && reader->block != reader->buffer)
        prefetch_range(reader->block + reader->at,
                       MIN(most * reader->item_size, reader->filled - reader->at));
    return first;
}
