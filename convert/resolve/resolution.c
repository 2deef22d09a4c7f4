#include "convert/resolve/resolution.h"

#include "convert/resolve/objects.h"
#include "convert/resolve/order.h"
#include "convert/resolve/sample_rows.h"

enum { RECORDS_PER_CHECK = 4096 };

struct resolution {
    struct trace *trace;
    struct order order;
    struct tasks tasks;
    struct dsos dsos;
    struct sample_rows rows;
};

static void apply_change(struct resolution *resolution, const struct task_change *change, uint32_t mapping)
{
    sample_rows_flush(&resolution->rows);
    if (change->kind == CHANGE_USER_CHAIN)
        g_hash_table_remove(resolution->rows.user_chains, &change->chain_cookie);
    else
        tasks_apply(&resolution->tasks, change, mapping);
}

static bool release_until(struct resolution *resolution, uint64_t limit, const struct sample_stream *merged,
                          GError **err)
{
    struct recording *recording = &resolution->trace->recording;
    const struct held_record *held;
    for (unsigned released = 1; (held = order_first(&resolution->order, limit)); released++) {
        if (G_UNLIKELY(released % RECORDS_PER_CHECK == 0) && !recording_check(recording, err))
            return false;
        if (merged && !merged->emit_until(merged->state, held->time - 1, err))
            return false;
        if (held->is_sample)
            *sample_rows_add(&resolution->rows) = held->sample;
        else
            apply_change(resolution, &held->change, held->mapping);
        order_pop(&resolution->order);
    }
    return true;
}

static struct sample *place_sample(void *state, uint64_t held_until)
{
    struct resolution *resolution = state;
    if (!held_until)
        return sample_rows_add(&resolution->rows);
    struct held_record *held = order_hold(&resolution->order, held_until);
    held->is_sample = true;
    return &held->sample;
}

static void hold_change(void *state, const struct task_change *change)
{
    struct resolution *resolution = state;
    if (change->in_file_order) {
        order_seal(&resolution->order);
        release_until(resolution, UINT64_MAX, NULL,
                      NULL); /* the reader's next check meets any failure again */
    }
    sample_rows_flush(&resolution->rows);
    uint32_t mapping = change->mapping ? tasks_add_mapping(&resolution->tasks, change->mapping) : 0;
    if (change->kind == CHANGE_USER_CHAIN)
        g_hash_table_replace(resolution->rows.user_chains,
                             g_memdup2(&change->chain_cookie, sizeof change->chain_cookie),
                             GUINT_TO_POINTER(change->chain));
    if (change->time)
        *order_hold(&resolution->order, change->time) =
            (struct held_record){.change = *change, .mapping = mapping};
    else
        apply_change(resolution, change, mapping);
}

static uint64_t hold_dump(void *state, const struct stack_dump *dump)
{
    struct resolution *resolution = state;
    return held_dumps_put(&resolution->rows.dumps, dump);
}

static void add_reading(void *state, const struct reading *reading)
{
    struct resolution *resolution = state;
    SPOOL_ADD(&resolution->trace->readings, *reading);
}

static bool release(void *state, bool all, const struct sample_stream *merged, GError **err)
{
    struct resolution *resolution = state;
    uint64_t settled = order_end_round(&resolution->order);
    return release_until(resolution, all ? UINT64_MAX : settled, merged, err) &&
           (!all || !merged || merged->emit_until(merged->state, UINT64_MAX, err)) &&
           recording_check(&resolution->trace->recording, err);
}

static bool check(void *state, GError **err)
{
    struct resolution *resolution = state;
    sample_rows_flush(&resolution->rows);
    tasks_check_growth(&resolution->tasks);
    return spool_check(&resolution->order.sorter.overflow, err) &&
           held_dumps_check(&resolution->rows.dumps, err) && trace_check(resolution->trace, err);
}

struct resolution *resolution_begin(struct trace *trace, struct resolver *resolver)
{
    struct resolution *resolution = g_new0(struct resolution, 1);
    resolution->trace = trace;
    order_init(&resolution->order, trace->recording.options->scratch_folder);
    tasks_init(&resolution->tasks, trace);
    dsos_init(&resolution->dsos, &resolution->tasks, resolver);
    sample_rows_init(&resolution->rows, &resolution->dsos);
    trace->recording.sink = (struct record_sink){.room_for_sample = place_sample,
                                                 .hold_change = hold_change,
                                                 .hold_dump = hold_dump,
                                                 .add_reading = add_reading,
                                                 .release = release,
                                                 .check = check,
                                                 .state = resolution,
                                                 .trace = trace};
    return resolution;
}

void resolution_end(struct resolution *resolution)
{
    struct trace *trace = resolution->trace;
    struct sample_rows *rows = &resolution->rows;
    sample_rows_flush(rows);
    trace_close_spools(trace);
    name_objects(&rows->code, &rows->positions);
    notes_count(&trace->recording.notes, NOTE, "spe_no_thread", rows->without_thread,
                "SPE records have no known thread; record as root on a kernel with CONFIG_PID_IN_CONTEXTIDR, "
                "or with ts_enable=1 and --switch-events");
    tasks_assess(&resolution->tasks);
    dsos_assess(&resolution->dsos);
    unwinder_assess(&rows->unwinder);
    data_sites_assess(&rows->data);

    trace->recording.sink = (struct record_sink){0};
    sample_rows_free(rows);
    dsos_free(&resolution->dsos);
    tasks_free(&resolution->tasks);
    order_free(&resolution->order);
    g_free(resolution);
}
