#include "convert/names/spans.h"

bool spans_add(struct table *spans, Dwarf_Die *die, uint32_t depth, void *value)
{
    Dwarf_Addr base, start, end;
    ptrdiff_t next = 0;
    while ((next = dwarf_ranges(die, next, &base, &start, &end)) > 0) {
        if (is_discarded_start(start) || start >= end)
            continue;
        struct code_span *span = table_append(spans);
        *span = (struct code_span){start, end, value, depth, spans->count};
    }
    return next == 0;
}

static int outermost_first(const void *left, const void *right)
{
    const struct code_span *a = left, *b = right;
    return COMPARE(a->start, b->start) ?: COMPARE(b->end, a->end) ?: COMPARE(a->depth, b->depth) ?: COMPARE(a->link, b->link);
}

static struct code_span *span_at(const struct table *spans, uint32_t id)
{
    return table_at(spans, id);
}

static uint32_t covering(const struct table *spans, uint32_t id, uint64_t address)
{
    while (id && address >= span_at(spans, id)->end)
        id = span_at(spans, id)->link;
    return id;
}

void spans_sort(struct table *spans)
{
    table_sort(spans, outermost_first);
    for (uint32_t id = 1; id <= spans->count; id++)
        span_at(spans, id)->link = covering(spans, id - 1, span_at(spans, id)->start);
}

void *spans_find(const struct table *spans, uint64_t address)
{
    uint32_t low = 0, high = spans->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (span_at(spans, middle + 1)->start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t id = covering(spans, low, address);
    return id ? span_at(spans, id)->value : NULL;
}
