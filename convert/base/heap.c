#include "convert/base/heap.h"

#include <glib.h>
#include <stdbool.h>

static inline bool precedes(const struct heap_node *a, const struct heap_node *b)
{
    return (a->key < b->key) | ((a->key == b->key) & (a->order < b->order)); /* without branches */
}

void heap_add(struct heap *heap, uint64_t key, void *stream)
{
    if (heap->count == heap->capacity) {
        heap->capacity = MAX(8, heap->capacity * 2);
        heap->nodes = g_renew(struct heap_node, heap->nodes, heap->capacity);
    }
    struct heap_node node = {key, heap->added++, stream};
    uint32_t at = heap->count++;
    for (; at && precedes(&node, &heap->nodes[(at - 1) / 2]); at = (at - 1) / 2)
        heap->nodes[at] = heap->nodes[(at - 1) / 2];
    heap->nodes[at] = node;
}

static void sink(struct heap *heap, struct heap_node node)
{
    struct heap_node *nodes = heap->nodes;
    uint32_t at = 0;
    for (uint32_t child = 1; child < heap->count; at = child, child = 2 * child + 1) {
        child += child + 1 < heap->count && precedes(&nodes[child + 1], &nodes[child]);
        if (!precedes(&nodes[child], &node))
            break;
        nodes[at] = nodes[child];
    }
    nodes[at] = node;
}

void heap_advance(struct heap *heap, uint64_t key)
{
    sink(heap, (struct heap_node){key, heap->nodes[0].order, heap->nodes[0].stream});
}

void heap_remove(struct heap *heap)
{
    heap->count--;
    sink(heap, heap->nodes[heap->count]);
}

void heap_free(struct heap *heap)
{
    g_free(heap->nodes);
    *heap = (struct heap){0};
}
