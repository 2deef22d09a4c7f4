/* What data addresses refer to. */
#pragma once

#include "convert/resolve/batch.h"
#include "convert/resolve/positions.h"
#include "convert/resolve/statics.h"

struct data_sites {
    struct trace *trace;
    struct tasks *tasks;
    struct positions *positions;
    struct statics statics;
    struct span_cache spans;
    /* Recent sites in mappings without static data, which is where most accesses go. */
    struct plain_site {
        uint32_t mapping;
        int32_t memory_node;
        uint32_t page_shift, site;
    } plain_sites[256];
    struct table keys; /* of the rows of trace.data_sites that have the same ids */
    uint32_t fields;   /* sites that have a position */
    uint64_t unnamed;  /* accesses that came too late for one */
};

void data_sites_init(struct data_sites *data, struct dsos *dsos, struct positions *positions);
void data_sites_free(struct data_sites *data);

uint32_t data_site_of(struct data_sites *data, const struct process *process, const struct sample *sample);
void data_sites_find_known(struct data_sites *data, struct batch *batch);

/* After the last sample: says how many accesses were left without their field. */
void data_sites_assess(struct data_sites *data);
