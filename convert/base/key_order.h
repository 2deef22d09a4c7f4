/* Finds the order of many 64-bit keys by a radix sort. Equal keys keep theirs. */
#pragma once

#include <stdint.h>

/* Puts the indexes of the keys in `order`, that of the smallest first. `room` holds twice as many words. */
void key_order(const uint64_t *keys, uint32_t count, uint32_t *order, uint64_t *room);
