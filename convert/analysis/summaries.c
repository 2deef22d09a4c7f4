#include "convert/analysis/summaries.h"

#include <stddef.h>

enum { TIMELINE_STEPS = 100 };

#define NO_LATENCY UINT64_MAX

void summaries_init(struct summaries *summaries)
{
    *summaries = (struct summaries){.exact = TABLE_OF(struct summary_row),
                                    .percentiles = TABLE_OF(struct level_percentiles)};
    for (int kind = 0; kind < SUMMARY_KINDS; kind++)
        summaries->tables[kind] = TABLE_OF(struct summary_row);
}

void summaries_free(struct summaries *summaries)
{
    for (int kind = 0; kind < SUMMARY_KINDS; kind++)
        table_free(&summaries->tables[kind]);
    table_free(&summaries->exact);
    table_free(&summaries->percentiles);
}

/* The timeline's step is the smallest of 1, 2, 5, 10, 20, ... ns that gives few enough steps. */
void summaries_begin(struct summaries *summaries, const struct trace *trace)
{
    if (trace->first_time > trace->last_time)
        return;
    uint64_t least = (trace->last_time - trace->first_time) / TIMELINE_STEPS + 1, step = 1;
    for (int i = 0; step < least; i++)
        step = i % 3 == 1 ? step / 2 * 5 : step * 2;
    summaries->bucket_ns = step;
}

static inline void add(struct table *table, uint64_t by, const struct summary_row *amounts)
{
    struct summary_key key = {by, amounts->key.class};
    struct summary_row *row = table_entry(table, &key, sizeof key);
    row->samples += amounts->samples;
    row->period_sum += amounts->period_sum;
    row->latency_samples += amounts->latency_samples;
    row->latency_sum += amounts->latency_sum;
}

void summaries_add(struct summaries *summaries, const struct trace *trace, const struct row *row)
{
    const struct measurement *m = &row->m;
    const struct source *source = table_at(&trace->sources.sources, m->source);
    const struct code_site *code = table_at(&trace->code.sites, row->site);
    const struct data_site *data = table_at(&trace->data.sites, row->data_site);
    const struct summary_row one = {{0, source->class}, 1, m->period, !!(m->has & HAS_LATENCY), m->latency};
    uint64_t cpu_node = (uint32_t)machine_cpu_node(&trace->machine, m->cpu);
    struct table *tables = summaries->tables;

    add(&summaries->exact, m->has & HAS_LATENCY ? m->latency : NO_LATENCY, &one);
    add(&tables[BY_CODE], code->location, &one);
    add(&tables[BY_DATA], data->object, &one);
    add(&tables[BY_THREAD], row->thread, &one);
    add(&tables[BY_NODE], cpu_node << 32 | (uint32_t)data->key.object.memory_node, &one);
    if (m->has & HAS_TIME)
        add(&tables[BY_TIME], (m->time - trace->first_time) / summaries->bucket_ns, &one);
}

static int compare_keys(const void *left, const void *right)
{
    const struct summary_key *a = left, *b = right;
    return COMPARE(a->by, b->by) ?: COMPARE(a->class, b->class);
}

/* A row of cache_levels, while its percentiles are found. */
struct level_row {
    uint8_t key[offsetof(struct access_class, snoop)];
    uint64_t total, seen;
    struct level_percentiles result;
};

static struct level_row *level_of(struct table *levels, const struct trace *trace,
                                  const struct summary_row *row)
{
    const struct access_class *class = table_at(&trace->sources.classes, (uint32_t)row->key.class);
    struct level_row *level = table_entry(levels, class, sizeof level->key);
    level->result.class = (uint32_t)row->key.class;
    return level;
}

static void find_percentiles(struct summaries *summaries, const struct trace *trace)
{
    static const uint64_t percents[PERCENTILES] = {50, 95, 99};
    SCOPED_TABLE levels = TABLE_OF(struct level_row);
    table_sort(&summaries->exact, compare_keys);
    TABLE_FOREACH (const struct summary_row, row, &summaries->exact)
        level_of(&levels, trace, row)->total += row->latency_samples;
    TABLE_FOREACH (const struct summary_row, row, &summaries->exact) {
        struct level_row *level = level_of(&levels, trace, row);
        for (int i = 0; i < PERCENTILES && row->latency_samples; i++)
            if (level->seen * 100 < level->total * percents[i])
                level->result.cycles[i] = row->key.by;
        level->seen += row->latency_samples;
    }
    TABLE_FOREACH (const struct level_row, level, &levels)
        if (level->total)
            *(struct level_percentiles *)table_append(&summaries->percentiles) = level->result;
}

void summaries_finish(struct summaries *summaries, const struct trace *trace)
{
    TABLE_FOREACH (const struct summary_row, row, &summaries->exact) {
        uint64_t latency = row->key.by;
        add(&summaries->tables[BY_CLASS], 0, row);
        if (row->latency_samples)
            add(&summaries->tables[BY_LATENCY], latency ? UINT64_C(1) << (63 - __builtin_clzll(latency)) : 0,
                row);
    }
    find_percentiles(summaries, trace);
    table_free(&summaries->exact);
    for (int kind = 0; kind < SUMMARY_KINDS; kind++)
        table_sort(&summaries->tables[kind], compare_keys);
    TABLE_FOREACH (const struct source, source, &trace->sources.sources)
        if (source->meaning.perf_counts)
            c2c_count(summaries->c2c, &source->meaning.perf_src, source->key.flags & SOURCE_ADDRESS,
                      source->samples);
}
