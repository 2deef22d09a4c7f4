/* Code addresses: each distinct one is resolved once, when it is first sampled. */
#pragma once

#include "convert/resolve/batch.h"
#include "convert/resolve/dsos.h"

/* What tells one code site from another. */
struct site_key {
    uint64_t ip;
    uint32_t mapping;
    uint8_t page_shift;
    bool inexact; /* it was sampled for an access that another instruction may have made */
    bool has_ip;
    bool returns; /* a return address: it is named after the call, which ends one byte earlier */
};

struct known_site {
    struct site_key key;
    uint64_t sought; /* its accesses for which trace_type_is_sought holds */
    bool accessed;
};

struct code_sites {
    struct trace *trace;
    struct tasks *tasks;
    struct dsos *dsos;
    struct table keys; /* of the rows of trace.code_sites that have the same ids */
    struct table placements;
    struct table calls; /* the location of each inlined call that a binary has given */
    struct span_cache user_spans, kernel_spans;
    struct site_key batch_keys[BATCH_SAMPLES];
};

void code_sites_init(struct code_sites *code, struct dsos *dsos);
void code_sites_free(struct code_sites *code);

TABLE_ACCESSOR(code_sites_known, struct known_site, struct code_sites, keys)

uint32_t code_site_of(struct code_sites *code, const struct process *process, const struct sample *sample);

/* Together these fill the batch's sites. What is done between them hides the wait for memory. */
void code_sites_begin_finding(struct code_sites *code, struct batch *batch);
void code_sites_find_known(struct code_sites *code, struct batch *batch);

static inline void code_sites_count_access(struct code_sites *code, const struct row *access)
{
    struct known_site *known = code_sites_known(code, access->site);
    known->accessed = true;
    known->sought += trace_type_is_sought(code->trace, access);
}

uint32_t code_site_of_frame(struct code_sites *code, const struct process *process, uint64_t ip,
                            enum cpu_mode mode, bool returns);

/* The binary that holds a site, with the site's address in it. NULL if none can be trusted to. */
struct binary *code_site_binary(struct code_sites *code, uint32_t site, uint64_t *address);
