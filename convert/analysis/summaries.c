#include "convert/analysis/summaries.h"

#include "convert/base/table_batch.h"

#include <stddef.h>

enum { TIMELINE_STEPS = 100, MOST_CELLS = 1024 };

/* Stands in the table of exact latencies for accesses that have none. A real one is below 2^32. */
#define NO_LATENCY UINT64_MAX

/* Accesses of one step of the timeline that agree in all that four of the summaries go by. Rows are added
 * up here first, which takes one look-up for four. */
struct summary_cell {
    struct cell_key {
        uint32_t thread, data_site;
        int32_t cpu;
        uint32_t source : 31, timed : 1;
    } key;
    struct amounts amounts;
};

/* Most latencies are short or missing, and are counted in an array, which takes no look-up. */
enum { SHORT_LATENCIES = 1023, TALLIES_OF_CLASS = SHORT_LATENCIES + 1, CLASSES_TALLIED = 256 };

struct tally {
    uint64_t samples, period_sum;
};

void summaries_init(struct summaries *summaries)
{
    *summaries = (struct summaries){.cells = TABLE_OF(struct summary_cell),
                                    .exact = TABLE_OF(struct summary_row),
                                    .percentiles = TABLE_OF(struct level_percentiles),
                                    .c2c = TABLE_OF(struct c2c_row)};
    user_frames_init(&summaries->user_frames);
    for (int kind = 0; kind < SUMMARY_KINDS; kind++)
        summaries->tables[kind] = TABLE_OF(struct summary_row);
}

void summaries_free(struct summaries *summaries)
{
    for (int kind = 0; kind < SUMMARY_KINDS; kind++)
        table_free(&summaries->tables[kind]);
    table_free(&summaries->cells);
    table_free(&summaries->exact);
    g_free(summaries->short_latencies);
    table_free(&summaries->percentiles);
    table_free(&summaries->c2c);
    user_frames_free(&summaries->user_frames);
}

static size_t classes_tallied(const struct trace *trace)
{
    return MIN(trace->recording.sources.classes.count, CLASSES_TALLIED);
}

/* The timeline's step is the smallest of 1, 2, 5, 10, 20, ... ns that gives few enough steps. */
void summaries_begin(struct summaries *summaries, struct trace *trace)
{
    user_frames_find(&summaries->user_frames, trace);
    summaries->short_latencies = g_new0(struct tally, classes_tallied(trace) * TALLIES_OF_CLASS);
    if (trace->recording.first_time > trace->recording.last_time)
        return;
    uint64_t least = (trace->recording.last_time - trace->recording.first_time) / TIMELINE_STEPS + 1,
             step = 1;
    for (int i = 0; step < least; i++)
        step = i % 3 == 1 ? step / 2 * 5 : step * 2;
    summaries->bucket_ns = step;
    summaries->bucket_start = trace->recording.first_time;
}

static inline void add_up(struct amounts *sum, struct amounts more)
{
    sum->samples += more.samples;
    sum->period_sum += more.period_sum;
    sum->latency_samples += more.latency_samples;
    sum->latency_sum += more.latency_sum;
}

__attribute__((always_inline)) static inline void add(struct table *table, uint64_t by, uint64_t class,
                                                      struct amounts amounts)
{
    struct summary_key key = {.by = by, .class = class};
    struct summary_row *row = table_entry(table, &key, sizeof key);
    add_up(&row->amounts, amounts);
}

static const struct source *source_of(const struct trace *trace, const struct summary_cell *cell)
{
    return trace_source(trace, cell->key.source);
}

static void add_cells_by_thread(struct table *by_thread, const struct trace *trace, const struct table *cells)
{
    struct summary_key keys[MOST_CELLS];
    uint32_t ids[MOST_CELLS];
    const struct summary_cell *all = (const struct summary_cell *)cells->entries;
    for (size_t i = 0; i < cells->count; i++)
        keys[i] = (struct summary_key){.by = all[i].key.thread, .class = source_of(trace, &all[i])->class};
    table_find_all(by_thread, keys, sizeof *keys, cells->count, ids);
    for (size_t i = 0; i < cells->count; i++) {
        struct summary_row *row =
            ids[i] ? table_at(by_thread, ids[i]) : table_entry(by_thread, &keys[i], sizeof *keys);
        add_up(&row->amounts, all[i].amounts);
    }
}

static void empty_cells(struct summaries *summaries, const struct trace *trace)
{
    struct table *tables = summaries->tables;
    add_cells_by_thread(&tables[BY_THREAD], trace, &summaries->cells);
    TABLE_FOREACH (const struct summary_cell, cell, &summaries->cells) {
        const struct source *source = source_of(trace, cell);
        const struct data_site *data = trace_data_site(trace, cell->key.data_site);
        struct summary_key nodes = {.memory_node = trace_object(trace, data->object)->memory_node,
                                    .cpu_node = machine_cpu_node(&trace->recording.machine, cell->key.cpu)};
        add(&tables[BY_DATA], data->object, source->class, cell->amounts);
        add(&tables[BY_NODE], nodes.by, source->class, cell->amounts);
        if (cell->key.timed)
            add(&tables[BY_TIME],
                (summaries->bucket_start - trace->recording.first_time) / summaries->bucket_ns, source->class,
                cell->amounts);
    }
    table_reuse(&summaries->cells, sizeof(struct cell_key));
}

static inline struct amounts amounts_of(const struct measurement *m)
{
    return (struct amounts){1, m->period, !!(m->has & HAS_LATENCY), m->latency};
}

/* Adds each row to the entry that has its key. The amounts follow the key in an entry. */
__attribute__((always_inline)) static inline void
add_all(struct table *table, const void *keys, size_t key_size, const struct row *rows, size_t count)
{
    uint32_t ids[ACCESS_BATCH];
    table_find_all(table, keys, key_size, count, ids);
    for (size_t i = 0; i < count; i++) {
        uint32_t id = ids[i] ?: table_intern(table, (const char *)keys + i * key_size, key_size);
        add_up((struct amounts *)((char *)table_at(table, id) + key_size), amounts_of(&rows[i].m));
    }
}

static bool leaves_step(const struct summaries *summaries, const struct measurement *m)
{
    return m->has & HAS_TIME && m->time - summaries->bucket_start >= summaries->bucket_ns;
}

/* Adds the first row, and those after it that are in the same step of the timeline. Returns how many. */
static size_t add_to_cells(struct summaries *summaries, const struct trace *trace, const struct row *rows,
                           size_t most)
{
    bool new_step = leaves_step(summaries, &rows->m);
    if (new_step || summaries->cells.count + most > MOST_CELLS)
        empty_cells(summaries, trace);
    if (new_step)
        summaries->bucket_start =
            rows->m.time - (rows->m.time - trace->recording.first_time) % summaries->bucket_ns;
    struct cell_key keys[ACCESS_BATCH];
    size_t count = 0;
    for (const struct row *row = rows; count < most && !leaves_step(summaries, &row->m); row++)
        keys[count++] =
            (struct cell_key){row->thread, row->data_site, row->m.cpu, row->m.source, row->m.has & HAS_TIME};
    add_all(&summaries->cells, keys, sizeof *keys, rows, count);
    return count;
}

static inline void add_by_latency(struct summaries *summaries, const struct measurement *m, uint32_t class)
{
    if (G_UNLIKELY(m->latency >= SHORT_LATENCIES || class > CLASSES_TALLIED)) {
        add(&summaries->exact, m->has & HAS_LATENCY ? m->latency : NO_LATENCY, class, amounts_of(m));
        return;
    }
    struct tally *tally =
        &summaries->short_latencies[(class - 1) * TALLIES_OF_CLASS + m->latency + !!(m->has & HAS_LATENCY)];
    tally->samples++;
    tally->period_sum += m->period;
}

/* A class's first tally is for the accesses without a latency. */
static void empty_tallies(struct summaries *summaries, const struct trace *trace)
{
    const struct tally *tally = summaries->short_latencies;
    for (size_t class = 1; class <= classes_tallied(trace); class ++) {
        if (tally->samples)
            add(&summaries->exact, NO_LATENCY, class,
                (struct amounts){tally->samples, tally->period_sum, 0, 0});
        tally++;
        for (uint64_t latency = 0; latency < SHORT_LATENCIES; latency++, tally++)
            if (tally->samples)
                add(&summaries->exact, latency, class,
                    (struct amounts){tally->samples, tally->period_sum, tally->samples,
                                     tally->samples * latency});
    }
    g_clear_pointer(&summaries->short_latencies, g_free);
}

void summaries_add(struct summaries *summaries, const struct trace *trace, const struct row *rows,
                   size_t count)
{
    struct summary_key by_chain[ACCESS_BATCH];
    for (size_t i = 0; i < count; i++) {
        prefetch(&trace_code_site(trace, rows[i].site)->location);
        uint32_t class = trace_source(trace, rows[i].m.source)->class;
        by_chain[i].class = class;
        add_by_latency(summaries, &rows[i].m, class);
    }
    for (size_t done = 0; done < count;)
        done += add_to_cells(summaries, trace, rows + done, count - done);
    for (size_t i = 0; i < count; i++) {
        by_chain[i].location = trace_code_site(trace, rows[i].site)->location;
        by_chain[i].chain = rows[i].chain;
    }
    add_all(&summaries->tables[BY_CHAIN], by_chain, sizeof *by_chain, rows, count);
}

void summaries_add_position(struct summaries *summaries, const struct trace *trace, const struct row *row,
                            uint32_t position)
{
    add(&summaries->tables[BY_TYPE], position, trace_source(trace, row->m.source)->class,
        amounts_of(&row->m));
}

static int compare_keys(const void *left, const void *right)
{
    const struct summary_key *a = left, *b = right;
    return COMPARE(a->by, b->by) ?: COMPARE(a->class, b->class);
}

void summaries_finish_positions(struct summaries *summaries)
{
    table_sort(&summaries->tables[BY_TYPE], compare_keys);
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
    const struct access_class *class = trace_class(trace, (uint32_t)row->key.class);
    struct level_row *level = table_entry(levels, class, sizeof level->key);
    level->result.class = *class;
    return level;
}

static void find_percentiles(struct summaries *summaries, const struct trace *trace)
{
    static const uint64_t percents[PERCENTILES] = {50, 95, 99};
    SCOPED_TABLE levels = TABLE_OF(struct level_row);
    table_sort(&summaries->exact, compare_keys);
    TABLE_FOREACH (const struct summary_row, row, &summaries->exact)
        level_of(&levels, trace, row)->total += row->amounts.latency_samples;
    TABLE_FOREACH (const struct summary_row, row, &summaries->exact) {
        struct level_row *level = level_of(&levels, trace, row);
        for (int i = 0; i < PERCENTILES && row->amounts.latency_samples; i++)
            if (level->seen * 100 < level->total * percents[i])
                level->result.cycles[i] = row->key.by;
        level->seen += row->amounts.latency_samples;
    }
    TABLE_FOREACH (const struct level_row, level, &levels)
        if (level->total)
            TABLE_ADD(&summaries->percentiles, level->result);
}

static void count_as_perf_does(struct table *rows, const struct trace *trace)
{
    uint64_t counters[C2C_COUNTERS] = {0};
    TABLE_FOREACH (const struct source, source, &trace->recording.sources.sources)
        if (source->meaning.perf_counts)
            c2c_count(counters, &source->meaning.perf_src,
                      (source->key.flags & (SOURCE_ADDRESS | SOURCE_NULL_ADDRESS)) == SOURCE_ADDRESS,
                      source->samples);
    for (uint32_t i = 0; i < C2C_COUNTERS; i++)
        TABLE_ADD(rows, (struct c2c_row){i + 1, c2c_labels[i], counters[i]});
}

/* So far every access is in the summary by chain, also one that has none. */
static void finish_by_code(struct summaries *summaries)
{
    struct table *by_chain = &summaries->tables[BY_CHAIN];
    uint32_t kept = 0;
    TABLE_FOREACH (const struct summary_row, row, by_chain) {
        uint32_t location = row->key.location;
        add(&summaries->tables[BY_CODE], location, row->key.class, row->amounts);
        add(&summaries->tables[BY_USER_CODE],
            user_frame_of(&summaries->user_frames, location, row->key.chain) ?: location, row->key.class,
            row->amounts);
        if (row->key.chain)
            *(struct summary_row *)table_at(by_chain, ++kept) = *row;
    }
    by_chain->count = kept;
}

void summaries_finish(struct summaries *summaries, const struct trace *trace)
{
    empty_cells(summaries, trace);
    empty_tallies(summaries, trace);
    TABLE_FOREACH (const struct summary_row, row, &summaries->exact) {
        uint64_t latency = row->key.by;
        add(&summaries->tables[BY_CLASS], 0, row->key.class, row->amounts);
        if (row->amounts.latency_samples)
            add(&summaries->tables[BY_LATENCY], latency ? UINT64_C(1) << (63 - __builtin_clzll(latency)) : 0,
                row->key.class, row->amounts);
    }
    finish_by_code(summaries);
    find_percentiles(summaries, trace);
    table_free(&summaries->exact);
    for (int kind = 0; kind < SUMMARY_KINDS; kind++)
        if (kind != BY_TYPE)
            table_sort(&summaries->tables[kind], compare_keys);
    count_as_perf_does(&summaries->c2c, trace);
}
