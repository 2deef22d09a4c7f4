/* A sample as a reader emits it, and the row that comes of it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Which fields were recorded. */
enum {
    HAS_TIME = 1 << 0,
    HAS_TICKS = 1 << 1,
    HAS_IP = 1 << 2,
    HAS_ADDR = 1 << 3,
    HAS_PHYS_ADDR = 1 << 4,
    HAS_OWN_PERIOD = 1 << 5, /* a period other than the fixed one of its event */
    HAS_LATENCY = 1 << 6,
    HAS_LATENCY2 = 1 << 7,
    HAS_LATENCY3 = 1 << 8,
    HAS_EXACT_IP = 1 << 9, /* the ip is that of the very instruction that made the access */
};

/* Which maps hold the instruction. */
enum cpu_mode { MODE_UNKNOWN, MODE_KERNEL, MODE_USER, MODE_GUEST };

/* How sure a sample's pid and tid are. An SPE record without a context packet names no thread. */
enum thread_origin {
    THREAD_RECORDED,
    THREAD_OF_CONTEXT, /* `tid` is the host's, which is not the other records' if perf ran in a pid namespace
                        */
    THREAD_ON_CPU, /* it is the one that switch records put on the CPU; `tid` stands in if there are none */
    THREAD_OF_BUFFER, /* there is no time to look it up by; `tid` is the one that the buffer is for, if any */
};

enum { NO_ID = -1 }; /* a pid, tid or CPU that was not recorded */

/* The database's integers are signed. */
#define LATEST_TIME ((uint64_t)INT64_MAX)

/* The part of a sample that reaches the database unchanged. Fields that were not recorded are zero. */
struct measurement {
    uint64_t time, ticks;
    uint64_t addr; /* of the data or, in a sample that is no access, of the branch target */
    uint64_t phys_addr, period, latency;
    uint32_t source; /* in recording.sources */
    int32_t cpu;
    uint16_t latency2, latency3;
    uint16_t has;
    uint8_t data_page_shift, code_page_shift;
};

struct sample {
    struct measurement m;
    uint64_t ip;
    /* Stands for the user half of the call chain, which a later record brings or a stack dump holds; or 0. */
    uint64_t chain_cookie;
    int32_t pid, tid;
    uint32_t chain;  /* in recording.chains, or 0 */
    uint16_t cgroup; /* in recording.cgroups, or 0 */
    uint8_t mode;
    uint8_t thread_origin : 7;
    bool has_dump : 1; /* the cookie is from the sink's hold_dump */
};

/* Fills all but the measurement. An initializer would clear the whole sample first, which is slow. */
static inline void sample_set_origin(struct sample *sample, uint64_t ip, int32_t pid, int32_t tid,
                                     enum cpu_mode mode)
{
    sample->ip = ip;
    sample->chain_cookie = sample->chain = sample->cgroup = 0;
    sample->pid = pid;
    sample->tid = tid;
    sample->mode = mode;
    sample->thread_origin = THREAD_RECORDED;
    sample->has_dump = false;
}

/* A row of access or other_sample. */
struct row {
    struct measurement m;
    uint32_t thread, site, data_site, chain;
};

/* How many rows the analysis takes at once. */
enum { ACCESS_BATCH = 128 };
