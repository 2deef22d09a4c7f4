#include "convert/resolve/code_sites.h"

#include "convert/base/system_code.h"
#include "convert/base/table_batch.h"

struct call {
    struct call_key {
        uint64_t frame; /* the address of a struct frame */
        uint64_t dso;
    } key;
    uint32_t location;
};

TABLE_ACCESSOR(known_call, struct call, struct code_sites, calls)

struct placed_code {
    struct placed_code_key {
        uint64_t dso, start, file_offset;
    } key;
    uint32_t mapping;
};

void code_sites_init(struct code_sites *code, struct dsos *dsos)
{
    *code = (struct code_sites){
        .trace = dsos->trace,
        .tasks = dsos->tasks,
        .dsos = dsos,
        .keys = TABLE_OF(struct known_site),
        .placements = TABLE_OF(struct placed_code),
        .calls = TABLE_OF(struct call),
    };
}

void code_sites_free(struct code_sites *code)
{
    table_free(&code->keys);
    table_free(&code->placements);
    table_free(&code->calls);
}

static uint32_t location_of_call(struct code_sites *code, uint32_t dso, const struct frame *frame);

static uint32_t location_of(struct code_sites *code, uint32_t dso, const struct frame *frame)
{
    struct place place = {
        .function = frame->function, .source_file = frame->file, .source_line = frame->line, .dso = dso};
    if (frame->caller) {
        place.caller = location_of_call(code, dso, frame->caller);
        place.blamed =
            !frame->file || !is_system_header(frame->file, trace_dso(code->trace, dso)->key.kernel);
    }
    return trace_add_location(code->trace, &place);
}

static uint32_t location_of_call(struct code_sites *code, uint32_t dso, const struct frame *frame)
{
    /* Two binaries of one recording can be the same open file, whose frames then come under both. */
    struct call_key key = {(uintptr_t)frame, dso};
    uint32_t id = table_intern(&code->calls, &key, sizeof key);
    if (!known_call(code, id)->location) {
        uint32_t location = location_of(code, dso, frame); /* this may move the table */
        known_call(code, id)->location = location;
    }
    return known_call(code, id)->location;
}

static uint32_t locate(struct code_sites *code, const struct site_key *key)
{
    struct frame frame = {0};
    if (!key->mapping)
        return location_of(code, 0, &frame);
    uint32_t dso = dso_of_mapping(code->dsos, key->mapping);
    struct binary *binary = binary_of_dso(code->dsos, dso);
    struct load load = load_of_mapping(code->dsos, tasks_mapping(code->tasks, key->mapping));
    uint64_t address;
    dsos_state(code->dsos, dso)->ran = true;
    const char *damage = NULL;
    if (binary && binary_address(binary, &load, key->ip - key->returns, &address))
        frame = binary_frame_at(binary, address, &damage);
    lease_note_damage(&code->dsos->lease, damage);
    return location_of(code, dso, &frame);
}

static uint32_t add_site(struct code_sites *code, const struct site_key *key)
{
    struct code_site site = {
        .ip = key->ip, .location = locate(code, key), .page_shift = key->page_shift, .has_ip = key->has_ip};
    const struct mapping *mapping = key->mapping ? tasks_mapping(code->tasks, key->mapping) : NULL;
    if (mapping && mapping->has_file && !mapping->recorded.kernel) {
        site.file_offset = key->ip - mapping->recorded.start + mapping->recorded.file_offset;
        site.has_file_offset = true;
    }
    table_insert(&code->keys, key, sizeof *key);
    return TABLE_ADD(&code->trace->code_sites, site);
}

/* Programs that load one binary at one address share their sites. */
static uint32_t first_alike(struct code_sites *code, uint32_t id)
{
    struct mapping *mapping = tasks_mapping(code->tasks, id);
    struct placed_code_key key = {dso_of_mapping(code->dsos, id), mapping->recorded.start,
                                  mapping->recorded.file_offset};
    struct placed_code *placed = table_entry(&code->placements, &key, sizeof key);
    placed->mapping = placed->mapping ?: id;
    mapping->first_alike = mapping->recorded.kernel ? id : placed->mapping;
    return mapping->first_alike;
}

static inline uint32_t mapping_at(struct code_sites *code, const struct process *process, uint64_t ip,
                                  enum cpu_mode mode)
{
    const struct tasks *tasks = code->tasks;
    if (mode == MODE_GUEST)
        return 0;
    uint32_t id = mode == MODE_KERNEL
                      ? 0
                      : address_map_find_cached(&tasks->forest, &process->map, ip, &code->user_spans);
    if (!id && mode != MODE_USER)
        id = address_map_find_cached(&tasks->forest, &tasks->kernel, ip, &code->kernel_spans);
    return id;
}

static uint32_t mapping_of(struct code_sites *code, const struct process *process, uint64_t ip,
                           enum cpu_mode mode)
{
    uint32_t id = mapping_at(code, process, ip, mode);
    return id ? tasks_mapping(code->tasks, id)->first_alike ?: first_alike(code, id) : 0;
}

static inline struct site_key key_of_sample(const struct trace *trace, const struct sample *sample,
                                            uint32_t mapping)
{
    return (struct site_key){.ip = sample->ip,
                             .mapping = mapping,
                             .page_shift = sample->m.code_page_shift,
                             .inexact = !(sample->m.has & HAS_EXACT_IP) &&
                                        trace_source(trace, sample->m.source)->class,
                             .has_ip = sample->m.has & HAS_IP};
}

uint32_t code_site_of(struct code_sites *code, const struct process *process, const struct sample *sample)
{
    uint32_t mapping = sample->m.has & HAS_IP ? mapping_of(code, process, sample->ip, sample->mode) : 0;
    struct site_key key = key_of_sample(code->trace, sample, mapping);
    return table_find(&code->keys, &key, sizeof key) ?: add_site(code, &key);
}

/* A mapping that no code has run in yet stands for itself, and so is in no key. */
void code_sites_begin_finding(struct code_sites *code, struct batch *batch)
{
    struct site_key *keys = code->batch_keys;
    for (unsigned i = 0; i < batch->count; i++) {
        const struct sample *sample = &batch->samples[i];
        const struct process *process = tasks_process(code->tasks, batch->processes[i]);
        uint32_t id = sample->m.has & HAS_IP ? mapping_at(code, process, sample->ip, sample->mode) : 0;
        keys[i] =
            key_of_sample(code->trace, sample, id ? tasks_mapping(code->tasks, id)->first_alike ?: id : 0);
    }
    table_hash_all(&code->keys, keys, sizeof *keys, batch->count, batch->sites);
}

void code_sites_find_known(struct code_sites *code, struct batch *batch)
{
    table_find_all_hashed(&code->keys, code->batch_keys, sizeof *code->batch_keys, batch->count,
                          batch->sites);
}

uint32_t code_site_of_frame(struct code_sites *code, const struct process *process, uint64_t ip,
                            enum cpu_mode mode, bool returns)
{
    struct site_key key = {
        .ip = ip, .mapping = mapping_of(code, process, ip, mode), .has_ip = true, .returns = returns};
    return table_find(&code->keys, &key, sizeof key) ?: add_site(code, &key);
}

struct binary *code_site_binary(struct code_sites *code, uint32_t site, uint64_t *address)
{
    const struct site_key *key = &code_sites_known(code, site)->key;
    if (!key->mapping)
        return NULL;
    struct binary *binary = binary_of_dso(code->dsos, dso_of_mapping(code->dsos, key->mapping));
    struct load load = load_of_mapping(code->dsos, tasks_mapping(code->tasks, key->mapping));
    return binary && binary_address(binary, &load, key->ip, address) ? binary : NULL;
}
