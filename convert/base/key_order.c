#include "convert/base/key_order.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { FEW = 48, LARGEST_DIGIT = 13, HALF = 32 };

static void insertion_sort(const uint64_t *keys, uint32_t count, uint32_t *order)
{
    for (uint32_t i = 1; i < count; i++) {
        uint32_t at = i;
        for (; at && keys[order[at - 1]] > keys[i]; at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
}

static void radix_pass(const uint64_t *from, uint64_t *to, uint32_t count, unsigned shift, unsigned bits)
{
    const uint32_t digits = 1U << bits;
    uint32_t starts[1 << LARGEST_DIGIT];
    memset(starts, 0, digits * sizeof *starts);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        starts[from[i] >> shift & (digits - 1)]++;
    for (uint32_t digit = 0, total = 0; digit < digits; digit++) {
        uint32_t here = starts[digit];
        starts[digit] = total;
        total += here;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        to[starts[from[i] >> shift & (digits - 1)]++] = from[i];
}

/* Sorts by so many bits of the words' upper halves. Returns which of the two arrays has the result. */
static const uint64_t *sort_words(uint64_t *words, uint64_t *spare, uint32_t count, unsigned bits)
{
    unsigned largest = MIN(g_bit_storage(count), LARGEST_DIGIT), passes = (bits + largest - 1) / largest;
    unsigned digit = (bits + passes - 1) / passes;
    for (unsigned shift = 0; shift < bits; shift += digit) {
        radix_pass(words, spare, count, HALF + shift, digit);
        uint64_t *sorted = spare;
        spare = words;
        words = sorted;
    }
    return words;
}

/* What is moved is one word for each key: half of its distance from the lowest, and its index. Keys that are
 * close together, as the times of one batch are, need only the lower half. */
void key_order(const uint64_t *keys, uint32_t count, uint32_t *order, uint64_t *room)
{
    uint64_t low = UINT64_MAX, high = 0;
    bool sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
        sorted &= keys[i] >= high;
        low = MIN(low, keys[i]);
        high = MAX(high, keys[i]);
    }
    if (sorted)
        return;
    if (count <= FEW) {
        insertion_sort(keys, count, order);
        return;
    }
    unsigned bits = 64 - (unsigned)__builtin_clzll(high - low);
    for (unsigned shift = 0; shift < bits; shift += HALF) {
        for (size_t i = 0; i < count; i++)
            room[i] = (keys[order[i]] - low) >> shift << HALF | order[i];
        const uint64_t *words = sort_words(room, room + count, count, MIN(bits - shift, HALF));
        for (size_t i = 0; i < count; i++)
            order[i] = (uint32_t)words[i];
    }
}
