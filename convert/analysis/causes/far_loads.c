#include "convert/analysis/causes/far_loads.h"

#include "convert/analysis/naming/member_uses.h"
#include "convert/base/system_code.h"
#include "convert/base/table_batch.h"

enum { MOST_DETAILS = 65536 }; /* of uses and of threads; later ones count only for their kind */
enum { MOST_POOLS = 20, LEAST_PERCENT = 1, LEAST_SAMPLES = 4, MOST_PARTS = 64 };

struct group {
    struct group_key {
        uint32_t kind, variable, type;
        uint32_t function, binary,
            memory; /* only for data without a name; the last is its mapping's kind plus 1 */
    } key;
    struct waits waits;
    uint32_t pool;
};

struct far_use {
    struct far_use_key {
        uint32_t source_kind, object, position;
        uint32_t location, site; /* the site only if the location has no function to go by */
        uint32_t caller;         /* only if it is not the site itself */
    } key;
    struct code code;
    uint32_t data_site, group;
    struct waits waits;
};

/* SPE says of most cores only that the last cache was missed. */
static enum cause_kind kind_of_class(const struct access_class *class)
{
    if (class->op != OP_LOAD || class->contention)
        return CAUSE_UNKNOWN;
    if (class->remote)
        return CAUSE_REMOTE_MEMORY;
    if (class->tlb == TLB_MISS)
        return CAUSE_TLB;
    bool missed_last_cache = class->level == LEVEL_L3 && class->outcome == OUTCOME_MISS;
    return level_is_memory(class->level) || missed_last_cache ? CAUSE_DRAM : CAUSE_UNKNOWN;
}

void far_loads_init(struct far_loads *loads, const struct trace *trace, const struct roles *roles)
{
    const struct table *sources = &trace->recording.sources.sources;
    *loads = (struct far_loads){.trace = trace,
                                .roles = roles,
                                .kind_of_source = g_new0(uint8_t, sources->count + 1),
                                .groups = TABLE_OF(struct group),
                                .uses = TABLE_OF(struct far_use),
                                .threads = TABLE_OF(struct pool_thread)};
    for (uint32_t id = 1; id <= sources->count; id++)
        if (trace_source(trace, id)->class)
            loads->kind_of_source[id] = kind_of_class(trace_class(trace, trace_source(trace, id)->class));
}

void far_loads_free(struct far_loads *loads)
{
    g_free(loads->kind_of_source);
    table_free(&loads->groups);
    table_free(&loads->uses);
    table_free(&loads->threads);
}

static uint32_t group_of(struct far_loads *loads, const struct far_use *use)
{
    const struct trace *trace = loads->trace;
    struct group_key key = {.kind = use->key.source_kind};
    struct datum datum =
        use->data_site ? datum_at(trace, use->data_site, use->key.position) : (struct datum){0};
    if (datum.variable || datum_is_in_users_type(datum)) {
        key.variable = datum.variable;
        key.type = datum.variable ? 0 : datum.type;
    } else if (use->data_site) {
        uint32_t location = location_of_caller(loads->roles, trace, use->code.caller) ?: use->key.location;
        key.function = trace_location(trace, location)->key.symbol;
        key.binary = trace_location(trace, location)->key.dso;
        key.memory = trace_object(trace, use->key.object)->kind + 1U;
        if (key.binary && is_dynamic_loader(trace_dso(trace, key.binary)->key.path))
            key = (struct group_key){.kind = key.kind, .binary = key.binary, .memory = 1};
    }
    return table_intern(&loads->groups, &key, sizeof key);
}

static struct far_use_key key_of_use(const struct far_loads *loads, const struct far_load *load)
{
    const struct trace *trace = loads->trace;
    const struct row *row = &load->row;
    struct code code = code_of_access(loads->roles, trace, row);
    uint32_t location = trace_code_site(trace, row->site)->location;
    return (struct far_use_key){loads->kind_of_source[row->m.source],
                                trace_data_site(trace, row->data_site)->object,
                                load->position,
                                location,
                                trace_location(trace, location)->key.symbol ? 0 : row->site,
                                code.caller == code.site ? 0 : code.caller};
}

static struct far_use *use_with_key(struct far_loads *loads, struct far_use_key key, const struct row *row)
{
    struct far_use *use = table_lookup(&loads->uses, &key, sizeof key);
    if (use)
        return use;
    bool has_room = loads->uses.count < MOST_DETAILS;
    key = has_room ? key : (struct far_use_key){.source_kind = key.source_kind};
    use = table_entry(&loads->uses, &key, sizeof key);
    use->code = has_room ? code_of_access(loads->roles, loads->trace, row) : (struct code){0};
    use->data_site = has_room ? row->data_site : 0;
    use->group = group_of(loads, use);
    return use;
}

static void count_threads(struct table *threads, const struct pool_thread_key *keys, size_t count)
{
    uint32_t ids[ACCESS_BATCH];
    table_find_all(threads, keys, sizeof *keys, count, ids);
    for (size_t i = 0; i < count; i++) {
        uint32_t id = ids[i] ?: table_find(threads, &keys[i], sizeof *keys);
        if (!id && threads->count < MOST_DETAILS)
            id = table_insert(threads, &keys[i], sizeof *keys);
        if (id)
            ((struct pool_thread *)table_at(threads, id))->samples++;
    }
}

static void add_waiting(struct far_loads *loads)
{
    const struct trace *trace = loads->trace;
    size_t count = loads->waiting_count;
    struct far_use_key keys[ACCESS_BATCH];
    struct pool_thread_key by_thread[ACCESS_BATCH];
    uint32_t ids[ACCESS_BATCH];
    for (size_t i = 0; i < count; i++)
        keys[i] = key_of_use(loads, &loads->waiting[i]);
    table_find_all(&loads->uses, keys, sizeof *keys, count, ids);
    for (size_t i = 0; i < count; i++) {
        const struct row *row = &loads->waiting[i].row;
        struct far_use *use = ids[i] ? table_at(&loads->uses, ids[i]) : use_with_key(loads, keys[i], row);
        double events = events_of_sample(trace_source(trace, row->m.source), row->m.period);
        estimate_add(&use->waits.loads, (struct estimate){1, events});
        use->waits.cycles += events * (double)row->m.latency;
        by_thread[i] = (struct pool_thread_key){use->group, trace_thread(trace, row->thread)->tid};
    }
    count_threads(&loads->threads, by_thread, count);
    loads->waiting_count = 0;
}

void far_loads_add(struct far_loads *loads, const struct row *row, uint32_t position)
{
    loads->waiting[loads->waiting_count++] = (struct far_load){*row, position};
    if (loads->waiting_count == ACCESS_BATCH)
        add_waiting(loads);
}

static struct group *group_at(const struct far_loads *loads, uint32_t id)
{
    return table_at(&loads->groups, id);
}

static int compare_groups(const void *left, const void *right, void *loads)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return COMPARE(weight_of_waits(&group_at(loads, b)->waits), weight_of_waits(&group_at(loads, a)->waits))
               ?: COMPARE(a, b);
}

static bool is_named(const struct group *group)
{
    return group->key.variable || group->key.type;
}

static void open_pools(struct far_loads *loads, struct pools *pools, double load_cycles)
{
    g_autofree uint32_t *order = g_new(uint32_t, loads->groups.count);
    uint32_t scattered[CAUSE_KINDS] = {0};
    double all = 0;
    for (uint32_t id = 1; id <= loads->groups.count; id++) {
        order[id - 1] = id;
        all += weight_of_waits(&group_at(loads, id)->waits);
    }
    g_qsort_with_data(order, (int)loads->groups.count, sizeof *order, compare_groups, loads);
    for (uint32_t rank = 0; rank < loads->groups.count; rank++) {
        struct group *group = group_at(loads, order[rank]);
        enum cause_kind kind = group->key.kind;
        bool is_own = rank < MOST_POOLS && (is_named(group) || group->key.memory) &&
                      group->waits.loads.samples >= LEAST_SAMPLES &&
                      100 * weight_of_waits(&group->waits) >= LEAST_PERCENT * MAX(load_cycles, all);
        if (!is_own && !scattered[kind]) {
            scattered[kind] = TABLE_ADD(&pools->pools, (struct pool){.kind = kind, .is_scattered = true});
        }
        group->pool =
            is_own ? TABLE_ADD(&pools->pools, (struct pool){.kind = kind, .judged = group->waits.loads})
                   : scattered[kind];
    }
}

static int compare_uses(const void *left, const void *right)
{
    const struct far_use *a = left, *b = right;
    return COMPARE(weight_of_waits(&b->waits), weight_of_waits(&a->waits)) ?: COMPARE(a->code.site, b->code.site) ?: COMPARE(a->code.caller, b->code.caller)
        ?: COMPARE(a->data_site, b->data_site) ?: COMPARE(a->key.position, b->key.position) ?: COMPARE(a->key.source_kind, b->key.source_kind);
}

static void add_item(struct pools *pools, uint32_t pool, struct datum datum, uint32_t data_site,
                     uint32_t position, double weight)
{
    struct item *item = table_entry(&pools->items, &(struct item_key){datum, pool, 0}, sizeof item->key);
    item->data_site = item->data_site ?: data_site;
    item->position = item->position ?: position;
    item->weight += weight;
}

/* Only the first load of a cache line goes to RAM, so the members that are in use come from all samples. */
static void add_members_in_use(struct pools *pools, uint32_t pool, const struct far_use *use,
                               const struct table *member_uses)
{
    const struct trace *trace = pools->trace;
    struct datum datum = datum_at(trace, use->data_site, use->key.position);
    SCOPED_TABLE seen = TABLE_OF(uint64_t);
    for (uint32_t id = 1; id <= trace->positions.count; id++) {
        const struct type_position *position = trace_position(trace, id);
        uint32_t known = seen.count;
        if (position->type != datum.type || !position->member ||
            table_intern(&seen, &(uint64_t){position->member}, sizeof(uint64_t)) <= known)
            continue;
        datum.member = position->path;
        add_item(pools, pool, datum, use->data_site, id,
                 (double)samples_of_member(member_uses, position->member));
    }
}

static void add_use(struct far_loads *loads, struct pools *pools, const struct far_use *use,
                    const struct table *member_uses)
{
    struct group *group = group_at(loads, use->group);
    struct part part = {.key.pool = group->pool, .burden = {use->waits.loads.samples, {0}, use->waits}};
    uint32_t *parts = &pool_at(pools, group->pool)->parts;
    if (use->data_site && ++*parts <= MOST_PARTS) {
        struct datum datum = datum_at(loads->trace, use->data_site, use->key.position);
        part.key = (struct part_key){group->pool, use->key.object, use->code, datum};
        part.data_site = use->data_site;
        part.position = use->key.position;
        if (!is_named(group) || !datum_is_in_users_type(datum))
            add_item(pools, group->pool, is_named(group) ? datum : (struct datum){0}, use->data_site, 0,
                     weight_of_waits(&use->waits));
        else if (*parts == 1)
            add_members_in_use(pools, group->pool, use, member_uses);
    }
    pools_add_part(pools, &part);
}

void far_loads_finish(struct far_loads *loads, struct pools *pools, const struct table *member_uses,
                      double load_cycles)
{
    add_waiting(loads);
    TABLE_FOREACH (const struct far_use, use, &loads->uses)
        waits_add(&group_at(loads, use->group)->waits, &use->waits);
    open_pools(loads, pools, load_cycles);
    table_sort(&loads->uses, compare_uses);
    TABLE_FOREACH (const struct far_use, use, &loads->uses)
        add_use(loads, pools, use, member_uses);
    TABLE_FOREACH (const struct pool_thread, thread, &loads->threads)
        pools_add_thread(pools, group_at(loads, thread->key.pool)->pool, thread->key.tid, thread->samples, 0);
}
