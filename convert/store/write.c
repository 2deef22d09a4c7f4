#include "convert/store/write.h"

#include "convert/analysis/analysis_tables.h"
#include "convert/model/trace_tables.h"
#include "convert/store/formulas.h"
#include "convert/store/insert.h"
#include "convert/store/tables.h"

#include <inttypes.h>

static bool insert_kept(struct store *store, const struct table_description *table, void *owner, GError **err)
{
    return table->kept == KEPT_IN_SPOOL ? insert_spool(store, table, rows_of(table, owner), err)
                                        : insert_table(store, table, rows_of(table, owner), err);
}

static bool store_own_row(struct store *store, const struct trace *trace, struct trace_row row, GError **err)
{
    const struct recording *recording = &trace->recording;
    row.format = recording->format;
    row.machine = recording->machine;
    row.machine.cpu_model = row.machine.cpu_model ?: row.machine.cpuid ?: recording->options->cpu_model;
    row.machine.recorded_at = recording->options->recorded_at ?: row.machine.recorded_at;
    row.accesses = trace->accesses.count;
    row.other_samples = trace->other_samples.count;
    row.timed = recording->first_time <= recording->last_time;
    row.start_ns = recording->first_time;
    row.duration_ns = recording->last_time - recording->first_time;
    row.line_size = trace->line_size;
    row.complete = recording->complete;
    row.contention_observable = trace->contention_observable;
    return insert_table(store, table_with_ids(ID_TRACE), &TABLE_OVER(&row, 1), err);
}

static bool store_inlined_calls(struct store *store, const struct trace *trace, GError **err)
{
    SCOPED_TABLE calls = TABLE_OF(struct inlined_call);
    for (uint32_t location = 1; location <= trace->locations.count; location++) {
        struct inlined_call call = {.location = location, .caller = location};
        while ((call.caller = trace_location(trace, call.caller)->key.caller)) {
            call.depth++;
            TABLE_ADD(&calls, call);
        }
    }
    return insert_table(store, table_named("inlined_call"), &calls, err);
}

static bool store_spellings(struct store *store, const struct trace *trace, GError **err)
{
    SCOPED_TABLE spellings = TABLE_OF(struct spelled_event);
    for (uint32_t id = 1; id <= trace->recording.events.count; id++) {
        const struct event *event = trace_event(trace, id);
        struct spelled_event spelled = {.event = id};
        if (event->counted && spelling_parse(event, &spelled.spelling))
            TABLE_ADD(&spellings, spelled);
        else
            spelling_free(&spelled.spelling);
    }
    bool ok = insert_table(store, table_named("event_spelling"), &spellings, err);
    TABLE_FOREACH (struct spelled_event, spelled, &spellings)
        spelling_free(&spelled->spelling);
    return ok;
}

/* Rows reach the index in no order, so sorting them all anew is faster unless these are few among many. */
static bool insert_line_accesses(struct store *store, struct spool *accesses, GError **err)
{
    enum { FEW = 1000 };
    uint64_t count = spool_await(accesses, UINT64_MAX);
    g_auto(GStrv) index = NULL;
    g_autofree char *query = g_strdup_printf(
        "SELECT sql FROM sqlite_master WHERE name = 'line_access_by_line' AND %" PRIu64 " > %d AND "
        "NOT EXISTS (SELECT 1 FROM sqlite_temp_master WHERE name = 'line_access') AND "
        "NOT EXISTS (SELECT 1 FROM line_access LIMIT 1 OFFSET %" PRIu64 ")",
        count, FEW, count);
    return database_strings(store->db, query, &index, err) &&
           (!*index || database_exec(store->db, "DROP INDEX line_access_by_line", err)) &&
           insert_spool_through_sqlite(store, table_named("line_access"), accesses, err) &&
           (!*index || database_exec_one(store->db, *index, err));
}

/* The analysis keeps the rows about lines, and no others, in spools. */
static bool write_lines(struct store *store, struct analysis *analysis, GError **err)
{
    struct spool *accesses = &analysis->contention.accesses;
    bool written;
    if (!insert_spool_directly(store, table_named("line_access"), accesses, &written, err) ||
        !(written || insert_line_accesses(store, accesses, err)))
        return false;
    for (const struct table_description *table = analysis_tables; table->name; table++)
        if (table->kept == KEPT_IN_SPOOL && rows_of(table, analysis) != accesses &&
            !insert_kept(store, table, analysis, err))
            return false;
    return true;
}

bool store_lines_meanwhile(struct store *store, struct analysis *analysis, GError **err)
{
    store->has_lines = true;
    return write_lines(store, analysis, err);
}

bool store_analysis(struct store *store, struct analysis *analysis, enum origin origin, GError **err)
{
    if (origin == ORIGIN_ACCESSES && !store->has_lines && !write_lines(store, analysis, err))
        return false;
    for (const struct table_description *table = analysis_tables; table->name; table++)
        if (table->origin == origin && table->kept != KEPT_IN_SPOOL &&
            !insert_kept(store, table, analysis, err))
            return false;
    return true;
}

static bool store_counter_meanings(struct store *store, struct trace *trace, GError **err)
{
    struct recording *recording = &trace->recording;
    return store_spellings(store, trace, err) &&
           formulas_match(store, recording->options->cpu_model, &recording->notes, err) &&
           formulas_name_events(store, err);
}

bool store_facts(struct store *store, struct trace *trace, GError **err)
{
    for (const struct table_description *table = trace_tables; table->name; table++) {
        const void *rows = rows_of(table, trace);
        if (rows != &trace->accesses && rows != &trace->other_samples && rows != &trace->source_lines &&
            !insert_kept(store, table, trace, err))
            return false;
    }
    return insert_other_samples(store, &trace->other_samples, err) && store_inlined_calls(store, trace, err);
}

bool store_results(struct store *store, struct trace *trace, struct analysis *analysis, const char *path,
                   const char *content_hash, GError **err)
{
    struct trace_row row = {
        .path = path, .content_hash = content_hash, .bucket_ns = analysis->summaries.bucket_ns};
    return store_own_row(store, trace, row, err) &&
           insert_kept(store, table_named("source_text"), trace, err) &&
           store_analysis(store, analysis, ORIGIN_FACT, err) &&
           store_analysis(store, analysis, ORIGIN_ACCESSES, err) &&
           store_analysis(store, analysis, ORIGIN_READINGS, err) &&
           (!trace->readings.count || store_counter_meanings(store, trace, err)) &&
           insert_table(store, table_named("diagnostic"), &trace->recording.notes, err);
}

bool store_labels(struct store *store, const struct table *labels, GError **err)
{
    return insert_table(store, table_named("label"), labels, err);
}
