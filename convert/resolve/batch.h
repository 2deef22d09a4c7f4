/* Samples that are resolved together. Each needs a chain of look-ups, in which every step waits for the one
 * before. Taking one step for a whole batch lets the CPU overlap those waits.
 *
 * Such a step only finds what is known. What is new is added afterwards, sample by sample, so that no id
 * depends on where a batch ends. */
#pragma once

#include "convert/model/sample.h"

enum { BATCH_SAMPLES = 64 };

struct batch {
    unsigned count;
    struct sample samples[BATCH_SAMPLES];
    /* What has been found for each sample, or 0: */
    uint32_t threads[BATCH_SAMPLES], processes[BATCH_SAMPLES];
    uint32_t sites[BATCH_SAMPLES], data_sites[BATCH_SAMPLES];
};
