#include "convert/model/machine.h"

#include "convert/model/sample.h"

#include <stdlib.h>

void machine_init(struct machine *machine)
{
    *machine =
        (struct machine){.cpu_nodes = TABLE_OF(struct cpu_node), .memory = TABLE_OF(struct memory_range)};
}

void machine_free(struct machine *machine)
{
    table_free(&machine->cpu_nodes);
    table_free(&machine->memory);
}

static int compare_ranges(const void *a, const void *b)
{
    return COMPARE(((const struct memory_range *)a)->start, ((const struct memory_range *)b)->start);
}

void machine_sort_memory(struct machine *machine)
{
    table_sort(&machine->memory, compare_ranges);
}

void machine_set_node(struct machine *machine, struct cpu_node cpu)
{
    struct cpu_node *entry = table_entry(&machine->cpu_nodes, &cpu.cpu, sizeof cpu.cpu);
    entry->node = cpu.node;
}

int32_t machine_cpu_node(const struct machine *machine, int32_t cpu)
{
    int64_t key = cpu;
    const struct cpu_node *entry = table_lookup(&machine->cpu_nodes, &key, sizeof key);
    return entry ? entry->node : NO_ID;
}

static bool is_x86_family(const struct machine *machine, const char *vendor, unsigned family, unsigned *model)
{
    g_autofree char *prefix = g_strdup_printf("%s,%u,", vendor, family);
    if (!machine->cpuid || !g_str_has_prefix(machine->cpuid, prefix))
        return false;
    *model = (unsigned)g_ascii_strtoull(machine->cpuid + strlen(prefix), NULL, 10);
    return true;
}

bool machine_is_amd(const struct machine *machine, unsigned family, unsigned *model)
{
    return is_x86_family(machine, "AuthenticAMD", family, model);
}

bool machine_is_intel(const struct machine *machine, unsigned family, unsigned *model)
{
    return is_x86_family(machine, "GenuineIntel", family, model);
}

bool machine_is_zen3(const struct machine *machine)
{
    unsigned model;
    return machine_is_amd(machine, 0x19, &model) && (model <= 0xf || (model >= 0x20 && model <= 0x5f));
}

bool is_line_size(uint64_t bytes)
{
    return bytes >= 8 && bytes <= 4096 && !(bytes & (bytes - 1));
}

uint32_t machine_line_size(const struct machine *machine)
{
    if (machine->line_size)
        return machine->line_size;
    if (machine->arch && g_str_has_prefix(machine->arch, "ppc64"))
        return 128;
    return machine->arch && g_str_has_prefix(machine->arch, "s390") ? 256 : 64;
}

char *utc_text(GDateTime *instant)
{
    g_autoptr(GDateTime) utc = g_date_time_to_utc(instant);
    return g_date_time_format(utc, "%Y-%m-%dT%H:%M:%SZ");
}
