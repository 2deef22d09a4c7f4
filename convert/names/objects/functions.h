/* Analyses a binary's functions, each when it is first asked for, and keeps what their instructions reach.
 * Any number of threads may ask at once, and none may hold the binary's lock. */
#pragma once

#include "convert/names/objects/function_analysis.h"

struct functions {
    struct analysed_binary subject;
    const uint8_t *image; /* the bytes of its file, or NULL */
    size_t image_size;
    pthread_mutex_t lock; /* guards the list, but not what is in it */
    struct table analysed;
};

struct functions *functions_of(struct binary *binary);

/* The code from that address to the end of its segment. NULL if the binary's files have none there. */
const uint8_t *functions_code(const struct functions *functions, uint64_t address, uint64_t *size);

/* What the function that holds the address does with the types that DWARF gives. */
const struct function_analysis *functions_follow_types(struct functions *functions, uint64_t address);

/* What it does with its arguments, which needs only its symbol. */
const struct function_analysis *functions_follow_arguments(struct functions *functions, uint64_t address);
