#include "convert/analysis/sharing/visits.h"

#include "convert/base/table_batch.h"

enum { SEEN_STORING = 1, SEEN_LOCKED = 2 };
enum { MOST_CONTENDED_IF_SPARSE = 63, SPARSE_LINES_COPIED = 32768 };

void visits_init(struct visits *visits, const struct trace *trace, const struct roles *roles)
{
    *visits = (struct visits){.trace = trace,
                              .roles = roles,
                              .store_lines = TABLE_OF(struct line),
                              .seen_of_site = g_new0(uint8_t, trace->code_sites.count + 1)};
    sorter_init(&visits->all, sizeof(struct visit), trace->recording.options->scratch_folder);
    sorter_init(&visits->sparse, sizeof(struct visit), trace->recording.options->scratch_folder);
    TABLE_FOREACH (const struct line, line, &trace->store_misses.lines)
        if (!table_find(&trace->lines, &line->key, sizeof line->key))
            TABLE_PUT(&visits->store_lines, sizeof line->key, *line);
    visits->sparse_step = (trace->lines.count + visits->store_lines.count) / SPARSE_LINES_COPIED + 1;
}

void visits_free(struct visits *visits)
{
    table_free(&visits->store_lines);
    sorter_free(&visits->all);
    sorter_free(&visits->sparse);
    g_free(visits->seen_of_site);
}

void find_watched_lines(const struct visits *visits, const struct row *rows, size_t count, uint32_t *lines)
{
    const struct trace *trace = visits->trace;
    const struct line_key no_line = {.space = UINT64_MAX};
    struct line_key keys[ACCESS_BATCH];
    for (size_t i = 0; i < count; i++)
        keys[i] = rows[i].m.has & HAS_ADDR ? trace_line_of(trace, &rows[i]) : no_line;
    table_find_all(&trace->lines, keys, sizeof *keys, count, lines);
    if (!visits->store_lines.count)
        return;
    uint32_t missed[ACCESS_BATCH];
    table_find_all(&visits->store_lines, keys, sizeof *keys, count, missed);
    for (size_t i = 0; i < count; i++)
        lines[i] = missed[i] ? trace->lines.count + missed[i] : lines[i];
}

const struct line *watched_line(const struct visits *visits, uint32_t line)
{
    uint32_t contended = visits->trace->lines.count;
    return line <= contended ? trace_line(visits->trace, line)
                             : table_at(&visits->store_lines, line - contended);
}

bool line_may_be_sparse(const struct line *line)
{
    return line->contended <= MOST_CONTENDED_IF_SPARSE;
}

void visits_add(struct visits *visits, const struct row *row, uint32_t line, uint32_t position)
{
    const struct trace *trace = visits->trace;
    const struct measurement *m = &row->m;
    const struct source *source = trace_source(trace, m->source);
    struct visit visit = {
        .line = line,
        .time = m->has & HAS_TIME ? m->time : m->ticks,
        .period = m->period,
        .code = code_of_access(visits->roles, trace, row),
        .latency = (uint32_t)m->latency,
        .source = m->source,
        .thread = row->thread,
        .data_site = row->data_site,
        .position = position,
        .cpu = m->cpu,
        .offset = (uint16_t)(m->addr & (trace->line_size - 1)),
        .code_roles = roles_of_code(visits->roles, trace, row),
        .has_latency = m->has & HAS_LATENCY,
    };
    *(struct visit *)sorter_add(&visits->all, line) = visit;
    if (line % visits->sparse_step == 0 && line_may_be_sparse(watched_line(visits, line)))
        *(struct visit *)sorter_add(&visits->sparse, line) = visit;
    visits->seen_of_site[row->site] |=
        (source->op == OP_STORE ? SEEN_STORING : 0) | (source->locked ? SEEN_LOCKED : 0);
    if (source->op == OP_STORE)
        estimate_add(&visits->stores, (struct estimate){1, events_of_sample(source, m->period)});
}

static void add_wait(struct waits *waits, const struct visit *visit, const struct source *source,
                     double events)
{
    estimate_add(source->op == OP_STORE ? &waits->stores : &waits->loads, (struct estimate){1, events});
    if (source->op == OP_LOAD)
        waits->cycles += events * visit->latency;
}

static void count_waiting(struct use *use, const struct visit *visit, const struct source *source,
                          double events)
{
    if (waited_for_line(source, visit->latency))
        add_wait(&use->waits, visit, source, events);
    if (source->contention || (source->missed_l1 && source->level != LEVEL_LFB))
        use->fetches += events;
    if (!source->contention)
        return;
    add_wait(&use->contended, visit, source, events);
    use->contended_latency_samples += visit->has_latency;
    use->contended_latency_sum += visit->latency;
}

void add_to_uses(struct table *uses, const struct visits *visits, const struct visit *visit)
{
    const struct trace *trace = visits->trace;
    const struct source *source = trace_source(trace, visit->source);
    const struct code_site *site = trace_code_site(trace, visit->code.site);
    if (source->op != OP_LOAD && source->op != OP_STORE)
        return;
    struct use_key key = {visit->code,
                          trace_thread(trace, visit->thread)->tid,
                          {visit->offset, site->width ?: source->meaning.width}};
    struct use *use = table_entry(uses, &key, sizeof key);
    if (!use->data_site)
        use->accessed = use->written = NO_SPAN;
    /* An earlier access may have been left without its field. */
    if (!use->data_site || trace_data_site(trace, visit->data_site)->field)
        use->data_site = visit->data_site;
    vote_for_position(&use->position, &use->position_lead, visit->position);
    use->thread = visit->thread;
    use->code_roles |= visit->code_roles;
    use->data_roles = roles_of_data(visits->roles, trace, use->data_site, use->position);

    /* Intel marks only the load of a locked instruction, and neither half of one that adds to memory. */
    uint8_t seen = visits->seen_of_site[visit->code.site];
    bool is_store = source->op == OP_STORE, is_decoded = site->width;
    use->atomic |= source->locked || site->atomic == ANSWER_YES || (is_store && seen & SEEN_LOCKED);
    bool writes = source->meaning.writes || site->atomic == ANSWER_YES || (is_decoded && seen & SEEN_STORING);

    struct estimate one = {1, events_of_sample(source, visit->period)};
    estimate_add(is_store ? &use->stores : &use->loads, one);
    if (writes && !is_store)
        estimate_add(&use->writing_loads, one);
    count_waiting(use, visit, source, one.events);
    if (visit->time)
        span_include(&use->accessed, (struct time_span){visit->time, visit->time});
    if (visit->time && writes)
        span_include(&use->written, (struct time_span){visit->time, visit->time});
}
