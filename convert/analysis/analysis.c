#include "convert/analysis/analysis.h"

#include "convert/analysis/causes/far_loads.h"
#include "convert/analysis/naming/access_positions.h"

enum { WORTH_A_THREAD = 20000 };

void analysis_init(struct analysis *analysis, const char *scratch_folder)
{
    analysis->counter_sums = TABLE_OF(struct counter_sum);
    analysis->member_uses = TABLE_OF(struct member_use);
    analysis->hot_addresses = TABLE_OF(struct hot_address);
    summaries_init(&analysis->summaries);
    contention_init(&analysis->contention, scratch_folder);
    causes_init(&analysis->causes);
}

void analysis_free(struct analysis *analysis)
{
    table_free(&analysis->counter_sums);
    table_free(&analysis->member_uses);
    table_free(&analysis->hot_addresses);
    summaries_free(&analysis->summaries);
    contention_free(&analysis->contention);
    causes_free(&analysis->causes);
}

static int compare_cost(const void *left, const void *right)
{
    const struct line *a = left, *b = right;
    return COMPARE(b->latency_sum, a->latency_sum)
               ?: COMPARE(b->contended, a->contended)
               ?: COMPARE(a->address, b->address)
               ?: COMPARE(a->pid, b->pid)
               ?: COMPARE(a->key.space, b->key.space);
}

/* Renumbers the lines, costliest first. */
static void rank_lines(struct trace *trace)
{
    if (!trace->lines.count)
        return;
    table_sort(&trace->lines, compare_cost);
    table_reindex(&trace->lines, sizeof(struct line_key));
}

/* What is kept while the accesses are read. */
struct pass {
    struct access_positions positions;
    struct roles roles;
    struct visits visits;
    struct far_loads far_loads;
    struct pools pools;
    uint64_t accesses;
    double load_cycles;
};

static void pass_free(struct pass *pass)
{
    access_positions_free(&pass->positions);
    roles_free(&pass->roles);
    visits_free(&pass->visits);
    far_loads_free(&pass->far_loads);
    pools_free(&pass->pools);
}

static void find_positions(struct analysis *analysis, struct pass *pass, const struct trace *trace,
                           const struct row *rows, size_t count, uint32_t *positions)
{
    for (size_t i = 0; i < count; i++) {
        positions[i] = position_of_access(&pass->positions, trace, &rows[i], pass->accesses + 1 + i);
        if (positions[i]) {
            summaries_add_position(&analysis->summaries, trace, &rows[i], positions[i]);
            member_uses_add(&analysis->member_uses, trace, &rows[i], positions[i]);
        }
    }
}

/* Most accesses are neither far nor on a watched line. The others are picked out without a branch, since no
 * predictor could guess which they are. */
static void add_accesses(struct analysis *analysis, struct pass *pass, const struct trace *trace,
                         const struct row *rows, size_t count)
{
    uint32_t positions[ACCESS_BATCH] = {0}, lines[ACCESS_BATCH], picked[ACCESS_BATCH] = {0};
    if (trace->positions.count)
        find_positions(analysis, pass, trace, rows, count, positions);
    find_watched_lines(&pass->visits, rows, count, lines);
    size_t picks = 0;
    double load_cycles = pass->load_cycles;
    for (uint32_t i = 0; i < count; i++) {
        const struct source *source = trace_source(trace, rows[i].m.source);
        uint32_t load_latency = (uint32_t)rows[i].m.latency * (source->op == OP_LOAD);
        load_cycles += events_of_sample(source, rows[i].m.period) * load_latency;
        picked[picks] = i;
        picks += (lines[i] != 0) | is_far_load(&pass->far_loads, &rows[i]);
    }
    pass->load_cycles = load_cycles;
    for (size_t pick = 0; pick < picks; pick++)
        prefetch(&trace_code_site(trace, rows[picked[pick]].site)->location);
    for (size_t pick = 0; pick < picks; pick++) {
        uint32_t i = picked[pick], line = lines[i];
        const struct row *row = &rows[i];
        if (is_far_load(&pass->far_loads, row) &&
            !(line && waited_for_line(trace_source(trace, row->m.source), row->m.latency)))
            far_loads_add(&pass->far_loads, row, positions[i]);
        if (line)
            visits_add(&pass->visits, row, line, positions[i]);
        if (line && line <= trace->lines.count)
            SPOOL_ADD(&analysis->contention.accesses, (struct line_access){pass->accesses + 1 + i, line});
    }
    pass->accesses += count;
}

/* The summaries that need no types take about as long as all the rest, so they get a reading of their own. */
struct summing {
    struct analysis *analysis;
    struct trace *trace;
};

static void *sum_accesses(void *state)
{
    const struct summing *summing = state;
    struct trace *trace = summing->trace;
    __attribute__((cleanup(spool_reader_free))) struct spool_reader rows;
    spool_reader_init_all(&rows, &trace->accesses);
    size_t count;
    for (const struct row *some;
         !trace->recording.cancelled && (some = spool_read_some(&rows, ACCESS_BATCH, &count));) {
        summaries_add(&summing->analysis->summaries, trace, some, count);
        hot_addresses_add(&summing->analysis->hot_addresses, trace, some, count);
    }
    hot_addresses_finish(&summing->analysis->hot_addresses);
    summaries_finish(&summing->analysis->summaries, trace);
    return NULL;
}

static bool find_causes(struct analysis *analysis, struct trace *trace, GError **err)
{
    __attribute__((cleanup(spool_reader_free))) struct spool_reader rows;
    __attribute__((cleanup(pass_free))) struct pass pass = {0};
    spool_reader_init_all(&rows, &trace->accesses);
    rank_lines(trace);
    access_positions_init(&pass.positions);
    roles_find(&pass.roles, trace, &analysis->summaries.user_frames);
    visits_init(&pass.visits, trace, &pass.roles);
    far_loads_init(&pass.far_loads, trace, &pass.roles);
    pools_init(&pass.pools, trace);

    size_t count;
    for (const struct row *some;
         !trace->recording.cancelled && (some = spool_read_some(&rows, ACCESS_BATCH, &count));)
        add_accesses(analysis, &pass, trace, some, count);
    spool_close(&analysis->contention.accesses);
    summaries_finish_positions(&analysis->summaries);
    member_uses_finish(&analysis->member_uses);
    if (!trace_check(trace, err) || !recording_check(&trace->recording, err) ||
        !contention_finish(&analysis->contention, &pass.visits, &analysis->member_uses, &pass.pools, err))
        return false;
    far_loads_finish(&pass.far_loads, &pass.pools, &analysis->member_uses, pass.load_cycles);
    causes_find(&analysis->causes, &pass.pools, trace, &pass.roles, pass.load_cycles);
    return true;
}

bool analysis_run(struct analysis *analysis, struct trace *trace, GError **err)
{
    summaries_begin(&analysis->summaries, trace);
    struct summing summing = {analysis, trace};
    pthread_t summer;
    bool side_by_side =
        trace->accesses.count >= WORTH_A_THREAD && pthread_create(&summer, NULL, sum_accesses, &summing) == 0;
    bool ok = find_causes(analysis, trace, err);
    ok = contention_close(&analysis->contention, ok ? err : NULL) && ok;
    counter_sums_fill(&analysis->counter_sums, trace, analysis->summaries.bucket_ns);
    if (side_by_side)
        pthread_join(summer, NULL);
    else
        sum_accesses(&summing);
    return ok && trace_check(trace, err) && recording_check(&trace->recording, err);
}
