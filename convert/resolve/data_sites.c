#include "convert/resolve/data_sites.h"

#include "convert/names/objects/touch.h"

/* Beyond this, the fields of a huge array would make memory grow with the samples. */
enum { MOST_FIELDS = 200000 };

struct data_site_key {
    struct data_object object; /* but its mapping is an id in tasks.mappings, and not yet a row */
    uint64_t position;         /* 1 + the offset in the variable, or 0 for no field in particular */
};

void data_sites_init(struct data_sites *data, struct dsos *dsos, struct positions *positions)
{
    *data = (struct data_sites){.trace = dsos->trace,
                                .tasks = dsos->tasks,
                                .positions = positions,
                                .keys = TABLE_OF(struct data_site_key)};
    statics_init(&data->statics, dsos);
}

void data_sites_free(struct data_sites *data)
{
    statics_free(&data->statics);
    table_free(&data->keys);
}

static void name_field(struct data_sites *data, const struct data_site_key *key, struct data_site *site)
{
    struct recording *recording = &data->trace->recording;
    struct known_variable *variable = statics_variable(&data->statics, key->object.variable);
    struct binary *binary = binary_of_dso(data->statics.dsos, (uint32_t)variable->key.dso);
    struct named_field field;
    struct view view = {binary_variable_shape(binary, &variable->described), key->position - 1};
    site->position = position_of_view(data->positions, view);
    data->fields++;
    if (!binary_field_at(binary, &variable->described, key->position - 1, &field))
        return;
    site->field = g_string_chunk_insert(recording->strings, field.path);
    site->field_shape = recording_intern(recording, field.shape);
    site->field_type = recording_intern(recording, field.type);
    site->field_offset = field.offset;
    site->field_size = field.size;
    g_free(field.path);
    g_free(field.shape);
}

static uint32_t row_of_mapping(struct trace *trace, struct mapping *mapping)
{
    const struct recorded_mapping *recorded = &mapping->recorded;
    if (!mapping->row)
        mapping->row =
            TABLE_ADD(&trace->mappings,
                      (struct accessed_mapping){.path = recorded->path,
                                                .start = recorded->start,
                                                .size = recorded->size,
                                                .file_offset = recorded->file_offset,
                                                .pid = recorded->pid,
                                                .has_file_offset = mapping->has_file && !recorded->kernel});
    return mapping->row;
}

static uint32_t add_site(struct data_sites *data, const struct data_site_key *key)
{
    struct data_object object = key->object;
    struct data_site site = {.space = object.kind == MAPPING_KERNEL ? KERNEL_SPACE : 0};
    if (key->object.mapping) {
        struct mapping *mapping = tasks_mapping(data->tasks, key->object.mapping);
        object.mapping = row_of_mapping(data->trace, mapping);
        if (mapping->shared_space) {
            site.space = mapping->shared_space;
            site.shift = mapping->recorded.file_offset - mapping->recorded.start;
        }
    }
    site.object = table_intern(&data->trace->objects, &object, sizeof object);
    if (key->position)
        name_field(data, key, &site);
    table_insert(&data->keys, key, sizeof *key);
    return TABLE_ADD(&data->trace->data_sites, site);
}

static inline bool may_be_static(const struct mapping *mapping, uint64_t addr)
{
    return addr < mapping->statics.end || mapping->recorded.kernel;
}

/* The address decides, not the CPU's mode: the kernel reads and writes user memory too.
 * Returns whether it could be that of static data. */
static bool find_mapping(struct data_sites *data, const struct process *process, const struct sample *sample,
                         struct data_object *object)
{
    const struct tasks *tasks = data->tasks;
    uint64_t addr = sample->m.addr;
    object->mapping = address_map_find_cached(&tasks->forest, &process->map, addr, &data->spans);
    if (!object->mapping && (addr >> 63 || sample->mode == MODE_KERNEL)) {
        uint32_t id = address_map_find(&tasks->forest, &tasks->kernel, addr);
        /* With kernel addresses hidden, and in old files, the kernel's map starts at 0. */
        if (id && (addr >> 63 || tasks_mapping(tasks, id)->recorded.start))
            object->mapping = id;
    }
    if (!object->mapping) {
        object->kind = addr >> 63 ? MAPPING_KERNEL : MAPPING_NONE;
        return true;
    }
    const struct mapping *mapping = tasks_mapping(tasks, object->mapping);
    object->kind = mapping->kind;
    return may_be_static(mapping, addr);
}

/* Whether the access is contended, or is to a line on which an earlier one was. */
static bool near_contention(const struct trace *trace, const struct process *process,
                            const struct sample *sample, const struct data_object *object)
{
    const struct source *source = trace_source(trace, sample->m.source);
    struct line_key line = {sample->m.addr & -(uint64_t)trace->line_size,
                            object->kind == MAPPING_KERNEL ? KERNEL_SPACE : process->space};
    return source->contention || table_find(&trace->lines, &line, sizeof line);
}

static void find_static(struct data_sites *data, const struct process *process, const struct sample *sample,
                        struct data_site_key *key)
{
    uint64_t offset;
    key->object.variable = variable_at(&data->statics, process, key->object.mapping, sample->m.addr, &offset);
    if (!key->object.variable)
        return;
    if (key->object.kind == MAPPING_HEAP) /* the kernel's name for .bss that adjoins the heap */
        key->object.kind = MAPPING_ANONYMOUS;
    if (!trace_variable(data->trace, key->object.variable)->type)
        return;
    key->position = 1 + offset;
    if (data->fields >= MOST_FIELDS && !table_find(&data->keys, key, sizeof *key) &&
        !near_contention(data->trace, process, sample, &key->object)) {
        key->position = 0;
        data->unnamed++;
    }
}

static inline int32_t memory_node_of(const struct machine *machine, const struct sample *sample)
{
    return sample->m.has & HAS_PHYS_ADDR ? machine_memory_node(machine, sample->m.phys_addr) : NO_ID;
}

static inline bool has_own_address(const struct sample *sample)
{
    return sample->m.has & HAS_ADDR && sample->mode != MODE_GUEST;
}

static inline struct plain_site *place_of_plain(struct data_sites *data, uint32_t mapping,
                                                int32_t memory_node, uint32_t page_shift)
{
    return &data->plain_sites[(9 * mapping + (uint32_t)memory_node + 5 * page_shift) %
                              G_N_ELEMENTS(data->plain_sites)];
}

uint32_t data_site_of(struct data_sites *data, const struct process *process, const struct sample *sample)
{
    struct data_site_key key = {
        .object = {.memory_node = memory_node_of(&data->trace->recording.machine, sample),
                   .page_shift = sample->m.data_page_shift}};
    const struct data_object *object = &key.object;
    bool is_plain = !has_own_address(sample) || !find_mapping(data, process, sample, &key.object);
    if (!is_plain)
        find_static(data, process, sample, &key);
    uint32_t site = table_find(&data->keys, &key, sizeof key) ?: add_site(data, &key);
    if (is_plain)
        *place_of_plain(data, object->mapping, object->memory_node, object->page_shift) =
            (struct plain_site){object->mapping, object->memory_node, object->page_shift, site};
    return site;
}

void data_sites_find_known(struct data_sites *data, struct batch *batch)
{
    const struct tasks *tasks = data->tasks;
    const struct machine *machine = &data->trace->recording.machine;
    for (size_t i = 0, count = batch->count; i < count; i++) {
        const struct sample *sample = &batch->samples[i];
        uint32_t mapping = 0;
        batch->data_sites[i] = 0;
        if (has_own_address(sample)) {
            mapping = address_map_find_cached(&tasks->forest, &tasks_process(tasks, batch->processes[i])->map,
                                              sample->m.addr, &data->spans);
            if (!mapping || may_be_static(tasks_mapping(tasks, mapping), sample->m.addr))
                continue;
        }
        int32_t memory_node = memory_node_of(machine, sample);
        const struct plain_site *plain =
            place_of_plain(data, mapping, memory_node, sample->m.data_page_shift);
        if (G_LIKELY(plain->mapping == mapping && plain->memory_node == memory_node &&
                     plain->page_shift == sample->m.data_page_shift))
            batch->data_sites[i] = plain->site;
    }
}

void data_sites_assess(struct data_sites *data)
{
    notes_count(&data->trace->recording.notes, NOTE, "fields_left_out", data->unnamed,
                "accesses have their variable but no field: after %d distinct fields, only those on "
                "contended lines are named",
                MOST_FIELDS);
}
