/* One input, as the database holds it: dictionaries of the distinct things, and spools of the rows that refer
 * to them. A conversion fills one, and so does loading from a database. */
#pragma once

#include "convert/base/spool.h"
#include "convert/model/recording.h"
#include "convert/model/rows.h"
#include "convert/model/store_misses.h"

struct trace {
    struct recording recording;
    struct table threads;
    struct table dsos, symbols, locations, code_sites, chains, source_lines;
    struct table mappings, variables, objects, data_sites;
    struct table types, members, positions, address_names;
    struct table lines;
    struct store_misses store_misses;
    struct spool accesses, other_samples; /* of struct row */
    struct spool frames, readings;

    uint32_t line_size; /* fixed once the first line is noted */
    uint64_t with_phys_addr;
    uint64_t period_room; /* what the periods may still add up to */
    bool contention_observable;
};

void trace_init(struct trace *trace, const struct recording_options *options);
void trace_free(struct trace *trace);

TABLE_ACCESSOR(trace_event, struct event, struct trace, recording.events)
TABLE_ACCESSOR(trace_source, struct source, struct trace, recording.sources.sources)
TABLE_ACCESSOR(trace_class, struct access_class, struct trace, recording.sources.classes)
TABLE_ACCESSOR(trace_thread, struct thread, struct trace, threads)
TABLE_ACCESSOR(trace_dso, struct dso, struct trace, dsos)
TABLE_ACCESSOR(trace_location, struct location, struct trace, locations)
TABLE_ACCESSOR(trace_code_site, struct code_site, struct trace, code_sites)
TABLE_ACCESSOR(trace_variable, struct variable, struct trace, variables)
TABLE_ACCESSOR(trace_object, struct data_object, struct trace, objects)
TABLE_ACCESSOR(trace_data_site, struct data_site, struct trace, data_sites)
TABLE_ACCESSOR(trace_type, struct data_type, struct trace, types)
TABLE_ACCESSOR(trace_member, struct type_member, struct trace, members)
TABLE_ACCESSOR(trace_position, struct type_position, struct trace, positions)
TABLE_ACCESSOR(trace_line, struct line, struct trace, lines)

/* NULL if the location has no symbol. */
static inline const char *trace_function_name(const struct trace *trace, const struct location_key *location)
{
    const struct function *function = location->symbol ? table_at(&trace->symbols, location->symbol) : NULL;
    return function ? function->name : NULL;
}

/* A place in the source, and the binary that holds its code. */
struct place {
    const char *function, *source_file; /* need not be interned */
    uint32_t source_line, dso;
    uint32_t caller; /* the location that it was inlined at, or 0 */
    bool blamed;     /* a fix belongs here, and not with its caller */
};

/* The id of the place's location, added if need be. */
uint32_t trace_add_location(struct trace *trace, const struct place *place);

/* One garbled value must not cost the recording, nor make a sum overflow and every report fail. */
__attribute__((cold)) void trace_drop_absurd(struct trace *trace, struct measurement *m);
void trace_mark_line(struct trace *trace, const struct row *row);

/* Counts a row that has just been put in `accesses` or `other_samples`, and notes its line if it is
 * contended or a store that missed. Its code site may still be missing. */
static inline void trace_count_row(struct trace *trace, struct row *row)
{
    struct source *source = trace_source(trace, row->m.source);
    if (G_UNLIKELY(row->m.time > LATEST_TIME || row->m.latency > UINT32_MAX ||
                   row->m.period > trace->period_room))
        trace_drop_absurd(trace, &row->m);
    trace->period_room -= row->m.period;
    source->samples++;
    if (row->m.has & HAS_TIME)
        recording_saw_time(&trace->recording, row->m.time);
    trace->with_phys_addr += source->class && row->m.has & HAS_PHYS_ADDR;
    if (G_UNLIKELY(source->marks_line) && row->m.has & HAS_ADDR)
        trace_mark_line(trace, row);
}

/* Adds and counts an access whose ids are all known. */
void trace_add_access(struct trace *trace, const struct row *access);

/* The line of an access that has an address. */
static inline struct line_key trace_line_of(const struct trace *trace, const struct row *row)
{
    const struct data_site *site = trace_data_site(trace, row->data_site);
    return (struct line_key){(row->m.addr + site->shift) & -(uint64_t)trace->line_size,
                             site->space ?: trace_thread(trace, row->thread)->space};
}

/* Whether the access's type is to be sought from its instruction and address, since no symbol gives it. */
static inline bool trace_type_is_sought(const struct trace *trace, const struct row *row)
{
    return row->m.has & HAS_ADDR && !trace_data_site(trace, row->data_site)->position;
}

static inline struct address_name_key address_name_key_of(const struct trace *trace, const struct row *row)
{
    return (struct address_name_key){row->m.addr, row->site, trace_thread(trace, row->thread)->space};
}

uint32_t trace_line_size(struct trace *trace);

/* Applies DISTINCT_LIMIT to the dictionaries, and reports whether the spools have kept every row. */
bool trace_check(struct trace *trace, GError **err);

/* After the last row, or a failure: lets the spools' readers finish. */
void trace_close_spools(struct trace *trace);
