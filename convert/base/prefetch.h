/* Asks the CPU for memory that will be needed soon. */
#pragma once

#include <stddef.h>

enum { HOST_LINE_SIZE = 64 };

/* GCC takes a function or a loop that only has __builtin_prefetch for one without effect, and deletes it. The
 * empty assembly prevents that. */
static inline void prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile("");
}

static inline void prefetch_range(const void *start, size_t size)
{
#pragma GCC unroll 4
    for (size_t at = 0; at < size; at += HOST_LINE_SIZE)
        prefetch((const char *)start + at);
}
