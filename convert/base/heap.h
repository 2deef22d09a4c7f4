/* Picks, among sorted streams, the one whose next item has the smallest key.
 * Of equal keys, the stream that was added first wins. */
#pragma once

#include <stdint.h>

struct heap_node {
    uint64_t key, order;
    void *stream;
};

struct heap {
    struct heap_node *nodes; /* the winner is nodes[0] */
    uint32_t count, capacity;
    uint64_t added;
};

void heap_add(struct heap *heap, uint64_t key, void *stream);
/* The winner has moved on to an item with this key. */
void heap_advance(struct heap *heap, uint64_t key);
/* The winner has run out. */
void heap_remove(struct heap *heap);
void heap_free(struct heap *heap);
