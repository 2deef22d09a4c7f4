#include "convert/resolve/sample_rows.h"

void sample_rows_init(struct sample_rows *rows, struct dsos *dsos)
{
    *rows =
        (struct sample_rows){.trace = dsos->trace,
                             .tasks = dsos->tasks,
                             .user_chains = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    code_sites_init(&rows->code, dsos);
    chains_init(&rows->chains, &rows->code);
    held_dumps_init(&rows->dumps, rows->trace->recording.options->scratch_folder);
    unwinder_init(&rows->unwinder, dsos);
    positions_init(&rows->positions, rows->trace);
    data_sites_init(&rows->data, dsos, &rows->positions);
}

void sample_rows_free(struct sample_rows *rows)
{
    data_sites_free(&rows->data);
    unwinder_free(&rows->unwinder);
    held_dumps_free(&rows->dumps);
    positions_free(&rows->positions);
    chains_free(&rows->chains);
    code_sites_free(&rows->code);
    g_hash_table_unref(rows->user_chains);
}

static void find_threads(struct sample_rows *rows, struct batch *batch)
{
    for (unsigned i = 0; i < batch->count; i++) {
        struct sample *sample = &batch->samples[i];
        if (G_UNLIKELY(sample->thread_origin == THREAD_ON_CPU || sample->thread_origin == THREAD_OF_BUFFER)) {
            if (sample->thread_origin == THREAD_ON_CPU)
                tasks_running(rows->tasks, sample->m.cpu, &sample->pid, &sample->tid);
            rows->without_thread += sample->tid == NO_ID;
        }
        const struct task *task = tasks_sampled(rows->tasks, sample);
        batch->threads[i] = task->thread;
        batch->processes[i] = task->process;
    }
}

static void join_user_chain(struct sample_rows *rows, struct sample *sample)
{
    struct recording *recording = &rows->trace->recording;
    uint32_t user = GPOINTER_TO_UINT(g_hash_table_lookup(rows->user_chains, &sample->chain_cookie));
    notes_count(
        &recording->notes, NOTE, "partial_call_chains", !user,
        "call chains lack their deferred user half, which came late or never; record without deferring it");
    sample->chain = chains_join(&recording->chains, sample->chain, user);
}

static void complete_chain(struct sample_rows *rows, const struct process *process, struct sample *sample)
{
    struct stack_dump dump;
    if (!sample->has_dump)
        join_user_chain(rows, sample);
    else if (held_dumps_take(&rows->dumps, sample->chain_cookie, &dump))
        sample->chain = unwinder_complete(&rows->unwinder, process, sample->chain, &dump);
}

static void add_row(struct sample_rows *rows, struct batch *batch, unsigned index)
{
    struct trace *trace = rows->trace;
    struct sample *sample = &batch->samples[index];
    const struct process *process = tasks_process(rows->tasks, batch->processes[index]);
    bool is_access = trace_source(trace, sample->m.source)->class;
    if (G_UNLIKELY(sample->chain_cookie))
        complete_chain(rows, process, sample);

    struct row *row = spool_append(is_access ? &trace->accesses : &trace->other_samples);
    row->m = sample->m;
    row->thread = batch->threads[index];
    row->data_site = is_access ? batch->data_sites[index] ?: data_site_of(&rows->data, process, sample) : 0;
    row->site = batch->sites[index] ?: code_site_of(&rows->code, process, sample);
    row->chain = sample->chain ? chain_of_sample(&rows->chains, process, sample) : 0;
    if (is_access)
        code_sites_count_access(&rows->code, row);
    trace_count_row(trace, row);
}

void sample_rows_flush(struct sample_rows *rows)
{
    struct batch *batch = &rows->batch;
    if (!batch->count)
        return;
    find_threads(rows, batch);
    spool_prefetch_room(&rows->trace->accesses, batch->count);
    code_sites_begin_finding(&rows->code, batch);
    data_sites_find_known(&rows->data, batch);
    code_sites_find_known(&rows->code, batch);
    for (unsigned i = 0; i < batch->count; i++)
        add_row(rows, batch, i);
    batch->count = 0;
}
