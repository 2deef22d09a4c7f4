/* Which mapping holds each address of a process.
 *
 * A map is a treap of boundaries: each node says what lies from its address up to the next node's.
 * Maps share nodes until one of them changes, so a fork costs nothing however many mappings there are. */
#pragma once

#include "convert/base/table.h"

struct map_node {
    uint64_t start;
    uint32_t child[2];
    uint32_t mapping; /* 0 for a hole */
    uint32_t priority;
    uint32_t owner; /* the only map that may change this node in place */
};

/* The nodes of all maps. */
struct map_forest {
    struct table nodes;
    uint32_t owners;
};

/* All zero is an empty map. */
struct address_map {
    uint32_t root, owner;
    uint32_t version; /* equal versions have equal contents */
};

/* Puts `mapping` at [start, end), over whatever is there. */
void address_map_set(struct map_forest *forest, struct address_map *map, uint64_t start, uint64_t end,
                     uint32_t mapping);
struct address_map address_map_copy(struct address_map *map);

/* The stretch around an address that one mapping, or none, holds. */
struct map_span {
    uint64_t first, last;
    uint32_t mapping;
};

struct map_span address_map_span(const struct map_forest *forest, const struct address_map *map,
                                 uint64_t address);

/* 0 if there is none. */
static inline uint32_t address_map_find(const struct map_forest *forest, const struct address_map *map,
                                        uint64_t address)
{
    return address_map_span(forest, map, address).mapping;
}

/* Recent answers, for the look-ups that every sample makes. All zero is an empty cache. */
struct span_cache {
    struct cached_span {
        uint64_t first, last;
        uint32_t mapping, version;
    } spans[256];
};

static inline uint32_t address_map_find_cached(const struct map_forest *forest, const struct address_map *map,
                                               uint64_t address, struct span_cache *cache)
{
    enum { REGION_BITS = 16 };
    struct cached_span *cached =
        &cache->spans[((address >> REGION_BITS) + map->version) * 0x9e3779b97f4a7c15 >> 56];
    if (G_UNLIKELY(cached->version != map->version || address < cached->first || address > cached->last)) {
        struct map_span span = address_map_span(forest, map, address);
        *cached = (struct cached_span){span.first, span.last, span.mapping, map->version};
    }
    return cached->mapping;
}
