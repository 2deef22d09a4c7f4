/* A place in the source, with the calls that it was inlined at. */
#pragma once

#include <stdint.h>

/* What is unknown is NULL or 0. */
struct frame {
    const char *function, *file;
    uint32_t line;
    const struct frame *caller; /* where the function was inlined; the same pointer for the same call */
};
