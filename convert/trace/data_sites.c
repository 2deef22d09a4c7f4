#include "convert/trace/trace.h"

void data_sites_init(struct data_sites *data)
{
    *data = (struct data_sites){TABLE_OF(struct variable), TABLE_OF(struct data_object),
                                TABLE_OF(struct data_site), TABLE_OF(uint32_t)};
}

void data_sites_free(struct data_sites *data)
{
    table_free(&data->variables);
    table_free(&data->objects);
    table_free(&data->sites);
    table_free(&data->mappings);
}

static uint32_t add_site(struct trace *trace, const struct data_site_key *key)
{
    struct data_sites *data = &trace->data;
    uint32_t id = table_insert(&data->sites, key, sizeof *key);
    struct data_site *site = table_at(&data->sites, id);
    site->object = table_intern(&data->objects, &key->object, sizeof key->object);
    site->space = key->object.kind == MAPPING_KERNEL ? KERNEL_SPACE : 0;
    if (!key->object.mapping)
        return id;

    struct mapping *mapping = tasks_mapping(&trace->tasks, key->object.mapping);
    if (!mapping->row) {
        *(uint32_t *)table_append(&data->mappings) = key->object.mapping;
        mapping->row = data->mappings.count;
    }
    if (mapping->shared_space) {
        site->space = mapping->shared_space;
        site->shift = mapping->file_offset - mapping->start;
    }
    return id;
}

/* The address decides, not the CPU's mode: the kernel reads and writes user memory too. */
static inline void find_mapping(const struct tasks *tasks, const struct process *process,
                                const struct sample *sample, struct data_object *object)
{
    uint64_t addr = sample->m.addr;
    object->mapping = address_map_find(&tasks->forest, &process->map, addr);
    if (G_UNLIKELY(!object->mapping) && (addr >> 63 || sample->mode == MODE_KERNEL)) {
        uint32_t id = address_map_find(&tasks->forest, &tasks->kernel, addr);
        /* With kernel addresses hidden, and in old files, the kernel's map starts at 0. */
        if (id && (addr >> 63 || tasks_mapping(tasks, id)->start))
            object->mapping = id;
    }
    if (G_LIKELY(object->mapping))
        object->kind = tasks_mapping(tasks, object->mapping)->kind;
    else if (addr >> 63)
        object->kind = MAPPING_KERNEL;
}

uint32_t data_site_of(struct trace *trace, const struct process *process, const struct sample *sample)
{
    struct data_site_key key = {.object = {.memory_node = NO_ID, .page_shift = sample->m.data_page_shift}};
    if (sample->m.has & HAS_PHYS_ADDR)
        key.object.memory_node = machine_memory_node(&trace->machine, sample->m.phys_addr);
    if (sample->m.has & HAS_ADDR && sample->mode != MODE_GUEST)
        find_mapping(&trace->tasks, process, sample, &key.object);
    return table_find(&trace->data.sites, &key, sizeof key) ?: add_site(trace, &key);
}
