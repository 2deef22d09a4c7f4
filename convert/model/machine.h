/* The machine that a trace was recorded on. */
#pragma once

#include "convert/base/table.h"
#include "convert/model/sample.h"

struct cpu_node {
    int64_t cpu; /* key */
    int32_t node;
};

struct memory_range {
    uint64_t start, end; /* physical addresses */
    int32_t node;
};

/* Strings are NULL, and numbers 0, where the input does not say. */
struct machine {
    const char *host, *arch, *cpuid, *cpu_model, *cpu_name, *kernel, *perf_version, *command;
    const char *recorded_at; /* as from utc_text */
    uint64_t clock_offset;   /* added to a record's time, modulo 2^64, it gives nanoseconds since 1970 */
    bool has_clock;
    uint32_t line_size;
    struct table cpu_nodes;
    struct table memory; /* sorted by machine_sort_memory */
};

void machine_init(struct machine *machine);
void machine_free(struct machine *machine);
void machine_sort_memory(struct machine *machine);
void machine_set_node(struct machine *machine, struct cpu_node cpu);

/* The instant in UTC to the second, as in 2026-03-01T02:00:00Z, so that such texts sort by time. */
char *utc_text(GDateTime *instant);

/* NUMA nodes; NO_ID if unknown. */
int32_t machine_cpu_node(const struct machine *machine, int32_t cpu);

/* The search has no branch that depends on the address, since no predictor could guess it. */
static inline int32_t machine_memory_node(const struct machine *machine, uint64_t phys_addr)
{
    const struct memory_range *range = (const struct memory_range *)machine->memory.entries;
    if (!machine->memory.count)
        return NO_ID;
    for (size_t left = machine->memory.count; left > 1; left -= left / 2)
        range += left / 2 & -(size_t)(range[left / 2].start <= phys_addr);
    return phys_addr >= range->start && phys_addr < range->end ? range->node : NO_ID;
}

/* Whether the CPU id is that of the vendor's CPUs of this family, and if so its model. */
bool machine_is_amd(const struct machine *machine, unsigned family, unsigned *model);
bool machine_is_intel(const struct machine *machine, unsigned family, unsigned *model);
bool machine_is_zen3(const struct machine *machine);

/* The recorded line size or, failing that, the architecture's usual one. */
uint32_t machine_line_size(const struct machine *machine);
bool is_line_size(uint64_t bytes);
