#include "convert/trace/trace.h"

void code_sites_init(struct code_sites *code)
{
    *code = (struct code_sites){
        .dsos = TABLE_OF(struct dso),
        .symbols = TABLE_OF(struct symbol),
        .locations = TABLE_OF(struct location),
        .sites = TABLE_OF(struct code_site),
        .build_ids = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
}

void code_sites_free(struct code_sites *code)
{
    table_free(&code->dsos);
    table_free(&code->symbols);
    table_free(&code->locations);
    table_free(&code->sites);
    g_hash_table_unref(code->build_ids);
}

static uint32_t dso_of(struct trace *trace, struct mapping *mapping)
{
    if (mapping->dso)
        return mapping->dso;
    struct dso_key key = {.path = mapping->path, .build_id = mapping->build_id, .kernel = mapping->kernel};
    if (g_str_has_prefix(key.path, "[kernel.kallsyms]"))
        key.path = trace_intern(trace, "[kernel.kallsyms]");
    const struct build_id *listed = g_hash_table_lookup(trace->code.build_ids, key.path);
    if (!key.build_id.size && listed)
        key.build_id = *listed;
    return mapping->dso = table_intern(&trace->code.dsos, &key, sizeof key);
}

static uint32_t add_site(struct trace *trace, const struct site_key *key)
{
    struct location_key where = {
        .dso = key->mapping ? dso_of(trace, tasks_mapping(&trace->tasks, key->mapping)) : 0};
    uint32_t location = table_intern(&trace->code.locations, &where, sizeof where);
    ((struct location *)table_at(&trace->code.locations, location))->blame = location;
    uint32_t id = table_insert(&trace->code.sites, key, sizeof *key);
    ((struct code_site *)table_at(&trace->code.sites, id))->location = location;
    return id;
}

static inline uint32_t mapping_of(const struct tasks *tasks, const struct process *process, uint64_t ip,
                                  enum cpu_mode mode)
{
    if (mode == MODE_GUEST)
        return 0;
    uint32_t mapping = mode == MODE_KERNEL ? 0 : address_map_find(&tasks->forest, &process->map, ip);
    return mapping || mode == MODE_USER ? mapping : address_map_find(&tasks->forest, &tasks->kernel, ip);
}

uint32_t code_site_of_sample(struct trace *trace, const struct process *process, const struct sample *sample)
{
    struct site_key key = {.ip = sample->ip, .page_shift = sample->m.code_page_shift};
    if (sample->m.has & HAS_IP) {
        key.flags = SITE_HAS_IP;
        key.mapping = mapping_of(&trace->tasks, process, sample->ip, sample->mode);
    }
    return table_find(&trace->code.sites, &key, sizeof key) ?: add_site(trace, &key);
}

uint32_t code_site_of_frame(struct trace *trace, const struct process *process, uint64_t ip,
                            enum cpu_mode mode, bool returns)
{
    struct site_key key = {.ip = ip,
                           .mapping = mapping_of(&trace->tasks, process, ip, mode),
                           .flags = SITE_HAS_IP | (returns ? SITE_RETURN : 0)};
    return table_find(&trace->code.sites, &key, sizeof key) ?: add_site(trace, &key);
}
