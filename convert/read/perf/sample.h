/* The fields of SAMPLE records, and the trailer that other kernel records end with. */
#pragma once

#include "convert/read/perf/events.h"
#include "convert/read/perf/stream.h"

/* Fields that the event does not record are zero, empty or NO_ID. */
struct perf_sample {
    const struct perf_attr *attr;
    uint64_t ip, time, addr, period, weight, data_src, phys_addr, cgroup, data_page_size, code_page_size;
    int32_t pid, tid, cpu;
};

enum {
    VARIABLE_FIELDS = SAMPLE_READ | SAMPLE_CALLCHAIN | SAMPLE_RAW | SAMPLE_BRANCH_STACK | SAMPLE_REGS_USER |
                      SAMPLE_STACK_USER
};

struct perf_variable_fields {
    struct cursor read;  /* the counter values */
    struct cursor chain; /* u64 addresses and markers */
    struct cursor raw;
    struct stack_dump dump;
};

void perf_take_variable_fields(struct cursor *c, const struct perf_attr *attr,
                               struct perf_variable_fields *fields);
struct stack_dump perf_take_registers(struct cursor *c, uint64_t mask);

/* The size of a u64 for each set bit. */
static inline size_t words(uint64_t bits)
{
    size_t size = 0;
    for (; bits; bits &= bits - 1)
        size += 8;
    return size;
}

static inline uint64_t u64_if(struct cursor *c, uint64_t present)
{
    return present ? cursor_u64(c) : 0;
}

static inline int32_t id_if(struct cursor *c, uint64_t present)
{
    return present ? (int32_t)cursor_u32(c) : NO_ID;
}

/* All events of a file keep their id in the same place, however their layouts differ otherwise. */
__attribute__((always_inline)) static inline const struct perf_attr *
attr_of_sample(const struct perf_file *file, struct cursor body)
{
    if (file->attrs.count <= 1)
        return perf_attr_by_id(file, 0);
    uint64_t type = perf_attr_at(file, 1)->sample_type;
    if (!(type & SAMPLE_IDENTIFIER))
        cursor_bytes(&body, words(type & (SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR)));
    return perf_attr_by_id(file, u64_if(&body, type & (SAMPLE_IDENTIFIER | SAMPLE_ID)));
}

enum perf_parse { PERF_PARSED, PERF_UNKNOWN_EVENT, PERF_TOO_SHORT };

/* Leaves `variable` alone unless the event has VARIABLE_FIELDS. The stored order is not that of the
 * sample_type bits. This is inline so that the fields can stay in registers. */
__attribute__((always_inline)) static inline enum perf_parse
perf_sample_parse(const struct perf_file *file, struct cursor body, struct perf_sample *sample,
                  struct perf_variable_fields *variable)
{
    const struct perf_attr *attr = sample->attr = attr_of_sample(file, body);
    if (G_UNLIKELY(!attr))
        return PERF_UNKNOWN_EVENT;
    uint64_t type = attr->sample_type;
    struct cursor c = body;

    u64_if(&c, type & SAMPLE_IDENTIFIER);
    sample->ip = u64_if(&c, type & SAMPLE_IP);
    sample->pid = id_if(&c, type & SAMPLE_TID);
    sample->tid = id_if(&c, type & SAMPLE_TID);
    sample->time = u64_if(&c, type & SAMPLE_TIME);
    sample->addr = u64_if(&c, type & SAMPLE_ADDR);
    u64_if(&c, type & SAMPLE_ID);
    u64_if(&c, type & SAMPLE_STREAM_ID);
    sample->cpu = id_if(&c, type & SAMPLE_CPU);
    id_if(&c, type & SAMPLE_CPU);
    sample->period = u64_if(&c, type & SAMPLE_PERIOD);
    if (type & VARIABLE_FIELDS) {
        struct cursor rest = c; /* a copy, so that `c` can stay in registers */
        perf_take_variable_fields(&rest, attr, variable);
        c = rest;
    }
    sample->weight = u64_if(&c, type & (SAMPLE_WEIGHT | SAMPLE_WEIGHT_STRUCT));
    sample->data_src = u64_if(&c, type & SAMPLE_DATA_SRC);
    u64_if(&c, type & SAMPLE_TRANSACTION);
    if (type & SAMPLE_REGS_INTR) {
        struct cursor rest = c;
        perf_take_registers(&rest, attr->regs_intr);
        c = rest;
    }
    sample->phys_addr = u64_if(&c, type & SAMPLE_PHYS_ADDR);
    sample->cgroup = u64_if(&c, type & SAMPLE_CGROUP);
    sample->data_page_size = u64_if(&c, type & SAMPLE_DATA_PAGE_SIZE);
    sample->code_page_size = u64_if(&c, type & SAMPLE_CODE_PAGE_SIZE);
    if (type & SAMPLE_AUX)
        cursor_bytes(&c, cursor_u64(&c));
    return c.overrun ? PERF_TOO_SHORT : PERF_PARSED;
}

struct perf_trailer {
    uint64_t time; /* 0 if the record is to take effect at once */
    int32_t pid, tid, cpu;
    bool has_time_field;
};

/* Takes the trailer, if there is one, off the end of the body. */
struct perf_trailer perf_trailer_take(const struct perf_file *file, struct cursor *body);
