#include "convert/model/trace.h"

void trace_init(struct trace *trace, const struct recording_options *options)
{
    *trace = (struct trace){
        .threads = TABLE_OF(struct thread),
        .dsos = TABLE_OF(struct dso),
        .symbols = TABLE_OF(struct function),
        .locations = TABLE_OF(struct location),
        .code_sites = TABLE_OF(struct code_site),
        .chains = TABLE_OF(struct call_chain),
        .source_lines = TABLE_OF(struct source_line),
        .mappings = TABLE_OF(struct accessed_mapping),
        .variables = TABLE_OF(struct variable),
        .objects = TABLE_OF(struct data_object),
        .data_sites = TABLE_OF(struct data_site),
        .types = TABLE_OF(struct data_type),
        .members = TABLE_OF(struct type_member),
        .positions = TABLE_OF(struct type_position),
        .address_names = TABLE_OF(struct address_name),
        .lines = TABLE_OF(struct line),
        .period_room = INT64_MAX,
    };
    recording_init(&trace->recording, options);
    store_misses_init(&trace->store_misses);
    spool_init(&trace->accesses, sizeof(struct row), options->scratch_folder);
    spool_init(&trace->other_samples, sizeof(struct row), options->scratch_folder);
    spool_init(&trace->frames, sizeof(struct call_frame), options->scratch_folder);
    spool_init(&trace->readings, sizeof(struct reading), options->scratch_folder);
}

void trace_free(struct trace *trace)
{
    struct table *tables[] = {
        &trace->threads,    &trace->dsos,          &trace->symbols,  &trace->locations,
        &trace->code_sites, &trace->chains,        &trace->mappings, &trace->variables,
        &trace->objects,    &trace->data_sites,    &trace->types,    &trace->members,
        &trace->positions,  &trace->address_names, &trace->lines,    &trace->source_lines};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        table_free(tables[i]);
    store_misses_free(&trace->store_misses);
    spool_free(&trace->accesses);
    spool_free(&trace->other_samples);
    spool_free(&trace->frames);
    spool_free(&trace->readings);
    recording_free(&trace->recording);
}

uint32_t trace_add_location(struct trace *trace, const struct place *place)
{
    struct function function = {recording_intern(&trace->recording, place->function), place->dso};
    struct location_key key = {
        .source_file = recording_intern(&trace->recording, place->source_file),
        .dso = place->dso,
        .symbol = function.name && place->dso ? table_intern(&trace->symbols, &function, sizeof function) : 0,
        .source_line = place->source_line,
        .caller = place->caller,
    };
    uint32_t id = table_intern(&trace->locations, &key, sizeof key);
    trace_location(trace, id)->blame =
        place->blamed || !place->caller ? id : trace_location(trace, place->caller)->blame;
    return id;
}

uint32_t trace_line_size(struct trace *trace)
{
    if (!trace->line_size)
        trace->line_size =
            trace->recording.options->line_size ?: machine_line_size(&trace->recording.machine);
    return trace->line_size;
}

void trace_drop_absurd(struct trace *trace, struct measurement *m)
{
    if (m->time > LATEST_TIME) {
        recording_note_absurd(&trace->recording, "a time of 2^63 ns or more");
        m->time = 0;
        m->has &= ~HAS_TIME;
    }
    if (m->latency > UINT32_MAX) {
        recording_note_absurd(&trace->recording, "a latency of 2^32 cycles or more");
        m->latency = 0;
        m->has &= ~HAS_LATENCY;
    }
    if (m->period > trace->period_room) {
        recording_note_absurd(&trace->recording, "a period that takes the sum of periods to 2^63");
        m->period = 0;
        m->has |= HAS_OWN_PERIOD;
    }
}

static void note_contention(struct trace *trace, const struct row *row)
{
    uint64_t line_size = trace_line_size(trace);
    struct line_key key = trace_line_of(trace, row);
    struct line *line = table_entry(&trace->lines, &key, sizeof key);
    if (!line->contended++) {
        line->address = row->m.addr & -line_size;
        line->pid = trace_thread(trace, row->thread)->pid;
    }
    line->latency_sum += row->m.latency;
}

static void note_store_miss(struct trace *trace, const struct row *row)
{
    uint64_t line_size = trace_line_size(trace);
    const struct thread *thread = trace_thread(trace, row->thread);
    struct line line = {trace_line_of(trace, row), row->m.addr & -line_size, .pid = thread->pid};
    store_misses_note(&trace->store_misses, &line, thread->tid);
}

void trace_mark_line(struct trace *trace, const struct row *row)
{
    if (trace_source(trace, row->m.source)->contention)
        note_contention(trace, row);
    else
        note_store_miss(trace, row);
}

void trace_add_access(struct trace *trace, const struct row *access)
{
    struct row *row = spool_append(&trace->accesses);
    *row = *access;
    trace_count_row(trace, row);
}

bool trace_check(struct trace *trace, GError **err)
{
    struct recording *recording = &trace->recording;
    recording_allows(recording, trace->threads.count, DISTINCT_LIMIT, "threads");
    recording_allows(recording, trace->code_sites.count, DISTINCT_LIMIT, "code addresses");
    recording_allows(recording, trace->data_sites.count, DISTINCT_LIMIT, "data objects");
    recording_allows(recording, trace->lines.count, DISTINCT_LIMIT, "contended lines");
    return spool_check(&trace->accesses, err) && spool_check(&trace->other_samples, err) &&
           spool_check(&trace->frames, err) && spool_check(&trace->readings, err);
}

void trace_close_spools(struct trace *trace)
{
    spool_close(&trace->accesses);
    spool_close(&trace->other_samples);
    spool_close(&trace->frames);
    spool_close(&trace->readings);
}
