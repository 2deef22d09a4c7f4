/* The events of an export become rows. They are sorted by id, since the clock has ties between streams. */
#include "convert/base/sorter.h"
#include "convert/read/ctf/dialect.h"
#include "convert/read/ctf/exported.h"

#include <inttypes.h>

struct numbered_row {
    uint64_t access_id;
    struct row row;
};

struct reader {
    struct exported export;
    const bt_event_class *checked;
    struct sorter rows;
    uint64_t count;
};

static bool begin(void **state, struct recording *recording, const bt_stream *stream, GError **err)
{
    struct reader *reader = *state = g_new0(struct reader, 1);
    reader->export.trace = recording->sink.trace;
    for (int kind = 0; kind < ID_KINDS; kind++)
        reader->export.ids[kind] = TABLE_OF(struct renumbering);
    sorter_init(&reader->rows, sizeof(struct numbered_row), recording->options->scratch_folder);
    return exported_read_environment(&reader->export, bt_stream_borrow_trace_const(stream), err);
}

static bool find_layouts(struct exported *export, const bt_event_class *class)
{
    const bt_field_class *payload = bt_event_class_borrow_payload_field_class_const(class), *calls;
    export->calls_position = record_find_member(payload, CTF_CALLS, BT_FIELD_CLASS_TYPE_ARRAY, &calls);
    return export->calls_position != NO_POSITION &&
           record_find_layout(&export->access_layout, payload, ctf_access_structure()) &&
           record_find_layout(&export->call_layout,
                              bt_field_class_array_borrow_element_field_class_const(calls),
                              &ctf_call_structure);
}

static uint32_t id_of(struct exported *export, const struct record *access, enum id_kind kind, unsigned field,
                      uint32_t (*add)(struct exported *, const struct record *))
{
    uint32_t *id = exported_id(export, kind, record_number(access, field));
    if (!*id)
        *id = add(export, access);
    return *id;
}

static bool read_measurements(const struct record *access, struct row *row)
{
    const struct ctf_structure *structure = ctf_access_structure();
    for (unsigned i = 0; i < structure->count; i++) {
        const struct column *column = structure->fields[i].column;
        if (!column)
            continue;
        struct value value = {record_has(access, i) ? VALUE_INTEGER : VALUE_NULL,
                              .integer = (int64_t)record_number(access, i)};
        if (!column_set(column, row, value, NULL))
            return false;
    }
    return true;
}

static bool read_row(struct exported *export, const struct record *access, struct row *row)
{
    if (!read_measurements(access, row))
        return false;
    row->m.source = id_of(export, access, ID_SOURCE, FIELD_source_id, exported_add_source);
    row->thread = id_of(export, access, ID_THREAD, FIELD_thread_id, exported_add_thread);
    row->site = id_of(export, access, ID_SITE, FIELD_site_id, exported_add_site);
    row->data_site = id_of(export, access, ID_DATA_SITE, FIELD_data_site_id, exported_add_data_site);
    if (!row->m.source || !row->data_site)
        return false;
    const struct source *source = trace_source(export->trace, row->m.source);
    /* The export has every period, also one that is the event's. */
    if (row->m.period == trace_event(export->trace, source->key.event)->period)
        row->m.has &= ~HAS_OWN_PERIOD;
    else
        row->m.has |= HAS_OWN_PERIOD;
    return true;
}

static bool take(void *state, const bt_event *event, G_GNUC_UNUSED uint64_t clock, GError **err)
{
    struct reader *reader = state;
    const bt_event_class *class = bt_event_borrow_class_const(event);
    if (class != reader->checked && !find_layouts(&reader->export, class))
        return fail(err, "the CTF events lack fields that every release of perfmemdb exports");
    reader->checked = class;
    struct record access =
        record_of(bt_event_borrow_payload_field_const(event), &reader->export.access_layout);
    struct numbered_row item = {.access_id = record_number(&access, FIELD_access_id)};
    if (!read_row(&reader->export, &access, &item.row))
        return fail(err, "a CTF stream is damaged: access %" PRIu64 " has words that no export writes",
                    item.access_id);
    item.row.m.cpu = ctf_cpu(event);
    memcpy(sorter_add(&reader->rows, item.access_id), &item, sizeof item);
    reader->count++;
    return true;
}

static bool end(void *state, uint64_t size, GError **err)
{
    struct reader *reader = state;
    struct trace *trace = reader->export.trace;
    uint64_t expected = reader->export.accesses;
    if (reader->count > expected)
        return fail(err, "has %" PRIu64 " accesses, but %" PRIu64 " were exported; is a stream there twice?",
                    reader->count, expected);
    if (reader->count < expected &&
        !recording_damaged(&trace->recording, err, "ctf_events_missing", size,
                           "%" PRIu64 " of %" PRIu64 " accesses are missing, so a stream is cut off or gone",
                           expected - reader->count, expected))
        return false;
    sorter_seal(&reader->rows);
    for (const struct numbered_row *item; (item = sorter_first(&reader->rows)); sorter_pop(&reader->rows))
        trace_add_access(trace, &item->row);
    return spool_check(&reader->rows.overflow, err);
}

static void free_reader(void *state)
{
    struct reader *reader = state;
    for (int kind = 0; kind < ID_KINDS; kind++)
        table_free(&reader->export.ids[kind]);
    sorter_free(&reader->rows);
    g_free(reader);
}

const struct ctf_dialect ctf_exported = {CTF_TRACER, begin, take, end, free_reader};
