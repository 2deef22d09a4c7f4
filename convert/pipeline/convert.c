#include "convert/pipeline/convert.h"

#include "convert/pipeline/job.h"
#include "convert/read/spe/cores.h"
#include "convert/store/insert.h"
#include "convert/store/schema.h"
#include "convert/store/write.h"

/* The inputs that are decoded at once share this much for their first accesses, and so most recordings need
 * no scratch file for them. */
enum { MEMORY_FOR_ACCESSES = 32 << 20 };

struct conversion {
    const struct convert_request *request;
    struct target *target;
    struct table outcomes;
    unsigned stored;
    struct job *job; /* the one being written */
};

static const char *name_of(const struct conversion *conversion, const struct job *job)
{
    return conversion->request->input_name ?: job->path;
}

static void report_progress(void *state, uint64_t rows)
{
    const struct conversion *conversion = state;
    struct job *job = conversion->job;
    double read = (double)job->trace.recording.bytes_read / (double)job->input_size;
    double written = (double)rows / (double)spool_published(&job->trace.accesses);
    conversion->request->progress(conversion->request->state, input_display_name(name_of(conversion, job)),
                                  read * written);
}

static void note_outcome(struct conversion *conversion, struct job *job, uint64_t earlier)
{
    struct trace *trace = &job->trace;
    struct input_outcome outcome = {.input = input_display_name(name_of(conversion, job)),
                                    .trace_id = earlier ?: store_trace_id(&conversion->target->store),
                                    .repeated = earlier,
                                    .was_stored_before = job->stored_as,
                                    .is_stat = !earlier && recording_is_stat(&trace->recording),
                                    .accesses = trace->accesses.count,
                                    .other_samples = trace->other_samples.count,
                                    .readings = trace->readings.count,
                                    .contended_lines = trace->lines.count,
                                    .notes = notes_copy(&trace->recording.notes)};
    TABLE_ADD(&conversion->outcomes, outcome);
    conversion->stored += !earlier;
}

static bool write_accesses(struct conversion *conversion, struct job *job, GError **err)
{
    conversion->job = job;
    job->accesses_written =
        insert_accesses(&conversion->target->store, &job->trace.accesses, report_progress, conversion, err);
    return job->accesses_written;
}

/* Sets *earlier to the trace that has the input's content already, if it could be read and there is one. */
static bool await_job(struct store *store, struct job *job, uint64_t *earlier, GError **err)
{
    job_await_end(job);
    return job->error || store_find_trace(store, job->content_hash, earlier, err);
}

/* The only input of a new file is written as each part of it is ready. If it fails, the file is dropped. */
static bool write_only_input(struct conversion *conversion, struct job *job, GError **err)
{
    struct store *store = &conversion->target->store;
    job_hash_meanwhile(job);
    if (!store_begin_bulk(store, ID_ACCESS, err) || !write_accesses(conversion, job, err) ||
        !store_end_bulk(store, ID_ACCESS, true, err))
        return false;
    return !job_await(job, JOB_RESOLVED) ||
           (store_facts(store, &job->trace, err) && store_lines_meanwhile(store, &job->analysis, err));
}

/* In a new file, rows are written while the input is decoded, and taken back unless it proves good and new.
 */
static bool write_accesses_early(struct conversion *conversion, struct job *job, uint64_t *earlier,
                                 GError **err)
{
    struct store *store = &conversion->target->store;
    return store_begin_bulk(store, ID_ACCESS, err) && write_accesses(conversion, job, err) &&
           await_job(store, job, earlier, err) &&
           store_end_bulk(store, ID_ACCESS, !job->error && !*earlier, err);
}

static bool write_accesses_if_new(struct conversion *conversion, struct job *job, uint64_t *earlier,
                                  GError **err)
{
    return await_job(&conversion->target->store, job, earlier, err) &&
           (job->error || *earlier || write_accesses(conversion, job, err));
}

static bool write_facts(struct conversion *conversion, struct job *job, uint64_t *earlier, GError **err)
{
    if (!job->context->repeats)
        return write_only_input(conversion, job, err);
    if (conversion->target->in_place ? !write_accesses_if_new(conversion, job, earlier, err)
                                     : !write_accesses_early(conversion, job, earlier, err))
        return false;
    return job->error || *earlier || store_facts(&conversion->target->store, &job->trace, err);
}

/* Sets *earlier for a job that was skipped. It is decoded after all if it repeats an input that failed, or a
 * trace that has been deleted since. */
static bool find_original(struct target *target, struct job *job, uint64_t *earlier, GError **err)
{
    job_await_end(job);
    *earlier = target->in_place ? 0 : job->stored_as;
    if (job->skipped && !*earlier && !store_find_trace(&target->store, job->content_hash, earlier, err))
        return false;
    if (job->skipped && !*earlier)
        job_decode_after_all(job);
    return true;
}

/* Errors here are the database's; the input's stays in the job. */
static bool write_job(struct conversion *conversion, struct job *job, GError **err)
{
    struct store *store = &conversion->target->store;
    uint64_t earlier = 0;
    if (!job_await(job, JOB_DECODING) && !find_original(conversion->target, job, &earlier, err))
        return false;
    if (job_await(job, JOB_DECODING) &&
        !(store_begin_trace(store, err) && write_facts(conversion, job, &earlier, err)))
        return false;
    job_await_end(job);
    if (job->error)
        return true;
    if (!earlier && !(store_results(store, &job->trace, &job->analysis, name_of(conversion, job),
                                    job->content_hash, err) &&
                      store_labels(store, &conversion->request->labels, err)))
        return false;
    note_outcome(conversion, job, earlier);
    return true;
}

static bool fail_with_input(const struct convert_request *request, const struct job *job, GError **err)
{
    return fail(err, "%s%s", job->error->message,
                request->inputs[1] ? "; nothing was written, but --keep-going would keep the good inputs"
                                   : "");
}

static bool finish_job(struct conversion *conversion, struct job *job, GError **err)
{
    const struct convert_request *request = conversion->request;
    bool ok = write_job(conversion, job, err) || fail_in(err, request->output.path);
    if (ok && job->error && request->keep_going)
        request->failed(request->state, job->error);
    else if (ok && job->error)
        ok = fail_with_input(request, job, err);
    job_free(job);
    return ok;
}

/* A database is locked only once every input is decoded. If they are too many to hold at once, they go to a
 * new file first, which target_commit merges. */
static bool begin_writing(struct conversion *conversion, GQueue *running, bool all_running, GError **err)
{
    if (!conversion->target->exists || !all_running)
        return target_begin_new(conversion->target, err);
    bool any_failed = false;
    for (GList *link = running->head; link; link = link->next) {
        struct job *job = link->data;
        job_await_end(job);
        if (any_failed && job->skipped && !job->stored_as)
            job_decode_after_all(job);
        any_failed |= job->error != NULL;
        if (job->error && !conversion->request->keep_going)
            return fail_with_input(conversion->request, job, err);
    }
    return target_begin_in_place(conversion->target, err);
}

static bool run_jobs(struct conversion *conversion, GError **err)
{
    const struct convert_request *request = conversion->request;
    const struct target *target = conversion->target;
    struct repeats repeats;
    repeats_init(&repeats, target->exists ? request->output.path : NULL);
    struct job_context context = {.options = request->recording,
                                  .repeats = request->inputs[1] || target->exists ? &repeats : NULL};
    context.options.scratch_folder = target->folder;
    context.memory_for_accesses = MEMORY_FOR_ACCESSES / (request->inputs[1] ? request->jobs : 1);
    resolver_init(&context.resolver, request->symbol_folders, request->kallsyms);
    GQueue running = G_QUEUE_INIT;
    bool ok = true;
    for (const char *const *next = request->inputs; ok && (*next || running.length);) {
        if (*next && running.length < request->jobs)
            g_queue_push_tail(&running, job_start(*next++, &context));
        else if (!conversion->target->store.db)
            ok = begin_writing(conversion, &running, !*next, err);
        else
            ok = finish_job(conversion, g_queue_pop_head(&running), err);
    }
    while (running.length)
        job_free(g_queue_pop_head(&running));
    resolver_free(&context.resolver);
    repeats_free(&repeats);
    return ok;
}

static bool convert_into_target(struct conversion *conversion, GError **err)
{
    SCOPED_TARGET target;
    conversion->target = &target;
    bool ok = target_open(&target, &conversion->request->output, conversion->request->inputs, err) &&
              run_jobs(conversion, err) && (!conversion->stored || target_commit(&target, err));
    TABLE_FOREACH (struct input_outcome, outcome, &conversion->outcomes) {
        if (outcome->was_stored_before)
            continue;
        struct placement_of_trace placed = target_placement(&target, outcome->trace_id);
        outcome->trace_id = placed.to;
        outcome->repeated |= !placed.added;
    }
    conversion->target = NULL;
    return ok;
}

bool check_cpu_model(const char *model, GError **err)
{
    uint64_t midr;
    g_auto(GStrv) generations = NULL;
    if (spe_parse_model(model, &midr))
        return true;
    if (!schema_cpu_generations(&generations, err))
        return false;
    g_autofree char *lower = g_ascii_strdown(model, -1);
    g_autofree char *cores = spe_core_names();
    g_autofree char *others = g_strjoinv(", ", generations);
    return g_strv_contains((const char *const *)generations, lower) ||
           fail(err, "--cpu-model %s is not known; give a MIDR in hex, or one of %s, %s", model, cores,
                others);
}

bool convert(const struct convert_request *request, GError **err)
{
    struct conversion conversion = {.request = request, .outcomes = TABLE_OF(struct input_outcome)};
    bool ok = convert_into_target(&conversion, err);
    TABLE_FOREACH (struct input_outcome, outcome, &conversion.outcomes) {
        if (ok)
            request->finished(request->state, outcome);
        notes_free(&outcome->notes);
    }
    table_free(&conversion.outcomes);
    return ok;
}
