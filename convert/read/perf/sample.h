/* The fields of SAMPLE records, and the trailer that other kernel records end with. */
#pragma once

#include "convert/read/perf/events.h"
#include "convert/read/perf/stream.h"

/* Fields that the event does not record are zero, empty or NO_ID. */
struct perf_sample {
    const struct perf_attr *attr;
    uint64_t type; /* the attr's sample_type */
    uint64_t ip, time, addr, period, weight, data_src, phys_addr, cgroup, data_page_size, code_page_size;
    int32_t pid, tid, cpu;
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

/* A stretch of fields that is known to be all there. So its size is checked once, and not at each field. */
static inline struct cursor stretch_at(const uint8_t *bytes, bool big_endian)
{
    return (struct cursor){bytes, SIZE_MAX, big_endian, false};
}

enum perf_parse { PERF_PARSED, PERF_UNKNOWN_EVENT, PERF_TOO_SHORT };

/* Takes the fields that sample->type names, and returns whether they were all there. The stored order is not
 * that of the bits. This is inline so that the fields can stay in registers. */
__attribute__((always_inline)) static inline bool
perf_take_fields(struct cursor body, struct perf_sample *sample, struct perf_variable_fields *variable)
{
    const struct perf_attr *attr = sample->attr;
    uint64_t type = sample->type;
    struct cursor c = stretch_at(cursor_bytes(&body, attr->head_size), body.big_endian);
    if (G_UNLIKELY(!c.at))
        return false;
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
        struct cursor rest = body; /* a copy, so that `body` can stay in registers */
        perf_take_variable_fields(&rest, attr, variable);
        body = rest;
    }

    c = stretch_at(cursor_bytes(&body, attr->middle_size), body.big_endian);
    if (G_UNLIKELY(!c.at))
        return false;
    sample->weight = u64_if(&c, type & WEIGHT_FIELDS);
    sample->data_src = u64_if(&c, type & SAMPLE_DATA_SRC);
    if (type & SAMPLE_REGS_INTR) {
        struct cursor rest = body;
        perf_take_registers(&rest, attr->regs_intr);
        body = rest;
    }

    c = stretch_at(cursor_bytes(&body, attr->tail_size), body.big_endian);
    if (G_UNLIKELY(!c.at))
        return false;
    sample->phys_addr = u64_if(&c, type & SAMPLE_PHYS_ADDR);
    sample->cgroup = u64_if(&c, type & SAMPLE_CGROUP);
    sample->data_page_size = u64_if(&c, type & SAMPLE_DATA_PAGE_SIZE);
    sample->code_page_size = u64_if(&c, type & SAMPLE_CODE_PAGE_SIZE);
    if (type & SAMPLE_AUX)
        cursor_bytes(&body, cursor_u64(&body));
    return !body.overrun;
}

/* Leaves `variable` alone unless the event has VARIABLE_FIELDS. */
__attribute__((always_inline)) static inline enum perf_parse
perf_sample_parse(const struct perf_file *file, struct cursor body, struct perf_sample *sample,
                  struct perf_variable_fields *variable)
{
    sample->attr = attr_of_sample(file, body);
    if (G_UNLIKELY(!sample->attr))
        return PERF_UNKNOWN_EVENT;
    sample->type = sample->attr->sample_type;
    return perf_take_fields(body, sample, variable) ? PERF_PARSED : PERF_TOO_SHORT;
}

struct perf_trailer {
    uint64_t time; /* 0 if the record is to take effect at once */
    int32_t pid, tid, cpu;
    bool has_time_field;
};

/* Takes the trailer, if there is one, off the end of the body. */
struct perf_trailer perf_trailer_take(const struct perf_file *file, struct cursor *body);
