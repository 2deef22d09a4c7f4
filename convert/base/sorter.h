/* A stable sort in bounded memory, of items that start with a uint64_t key.
 * Items are gathered into sorted runs, which go to a scratch file once memory is used up.
 * Adding and taking may alternate, so a nearly sorted stream passes through without touching the disk. */
#pragma once

#include "convert/base/spool.h"
#include "convert/base/tournament.h"

struct sorter {
    size_t item_size;
    uint8_t *batch; /* items that are in no run yet */
    uint8_t *spare; /* a batch that a run has given back, or NULL */
    size_t batch_count, batch_capacity;
    uint64_t *keys; /* of the batch's items, and room to sort them in */
    struct tournament runs;
    struct run *winner;
    const void *first;   /* the winning run's item, or NULL */
    uint64_t wins_below; /* the tournament is not told of the winner's keys until they reach this */
    size_t bytes_in_memory;
    struct spool overflow;
};

void sorter_init(struct sorter *sorter, size_t item_size, const char *scratch_folder);
void sorter_free(struct sorter *sorter);
/* Makes the items added so far available to sorter_first. */
void sorter_seal(struct sorter *sorter);
/* The sealed item with the smallest key, valid until sorter_pop. NULL if there is none. */
static inline const void *sorter_first(const struct sorter *sorter)
{
    return sorter->first;
}

void sorter_pop(struct sorter *sorter);

/* Room for one more item, which the caller fills before any other call, beginning with the key. */
static inline void *sorter_add(struct sorter *sorter, uint64_t key)
{
    if (G_UNLIKELY(sorter->batch_count == sorter->batch_capacity))
        sorter_seal(sorter);
    sorter->keys[sorter->batch_count] = key;
    return sorter->batch + sorter->batch_count++ * sorter->item_size;
}
