#include "convert/pipeline/job.h"

#include "convert/analysis/assess.h"
#include "convert/pipeline/embed_source.h"
#include "convert/read/read.h"
#include "convert/resolve/resolution.h"

const char *input_display_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static void reach(struct job *job, enum job_stage stage)
{
    pthread_mutex_lock(&job->lock);
    job->reached |= stage;
    pthread_mutex_unlock(&job->lock);
    pthread_cond_signal(&job->advanced);
}

static bool decode(struct job *job, GError **err)
{
    struct trace *trace = &job->trace;
    struct recording *recording = &trace->recording;
    /* A small input reserves little: a row is seldom more than twice as large as its record. */
    spool_keep_in_memory(&trace->accesses, MIN(job->context->memory_for_accesses, 2 * job->input.size));
    reach(job, JOB_DECODING);
    struct resolution *resolution = resolution_begin(trace, &job->context->resolver);
    bool ok = read_input(&job->input, recording, err) && recording_check(recording, err);
    recording->bytes_read = job->input.size;
    resolution_end(resolution);
    if (!ok)
        return false;
    assess_trace(trace);
    reach(job, JOB_RESOLVED);
    if (!analysis_run(&job->analysis, trace, err))
        return false;
    if (recording->options->embed_source)
        embed_source(trace, &job->analysis.causes);
    return true;
}

static bool decode_unless_repeated(struct job *job, bool opened, GError **err)
{
    bool hashed = opened && input_hash(&job->input, job->content_hash, err);
    /* With --strict, damage must be refused also in a repeat. */
    const char *hash = hashed && !job->context->options.strict ? job->content_hash : NULL;
    job->skipped = repeats_check(job->context->repeats, job->place, hash, &job->stored_as);
    return hashed && (job->skipped || decode(job, err));
}

static void end(struct job *job, bool ok)
{
    if (!ok)
        fail_in(&job->error, input_display_name(job->path));
    reach(job, JOB_ENDED);
    if (job->accesses_written) /* this takes a while, in which the other thread writes the rest */
        spool_drop_items(&job->trace.accesses);
}

static void *run(void *state)
{
    struct job *job = state;
    GError **err = &job->error;
    bool opened = read_open(&job->input, job->path, job->context->options.scratch_folder, err);
    job->input_size = job->input.size;
    end(job, job->context->repeats ? decode_unless_repeated(job, opened, err) : opened && decode(job, err));
    return NULL;
}

struct job *job_start(const char *path, struct job_context *context)
{
    struct job *job = g_new0(struct job, 1);
    job->path = path;
    job->context = context;
    job->place = context->started++;
    pthread_mutex_init(&job->lock, NULL);
    pthread_cond_init(&job->advanced, NULL);
    trace_init(&job->trace, &context->options);
    analysis_init(&job->analysis, context->options.scratch_folder);
    /* The spools never fill up, so without a thread the same work just happens first. */
    job->has_thread = pthread_create(&job->thread, NULL, run, job) == 0;
    if (!job->has_thread)
        run(job);
    return job;
}

bool job_await(struct job *job, enum job_stage stage)
{
    pthread_mutex_lock(&job->lock);
    while (!(job->reached & (stage | JOB_ENDED)))
        pthread_cond_wait(&job->advanced, &job->lock);
    bool has_reached = job->reached & stage;
    pthread_mutex_unlock(&job->lock);
    return has_reached;
}

void job_hash_meanwhile(struct job *job)
{
    input_hash(&job->input, job->content_hash, &job->hash_error);
}

void job_decode_after_all(struct job *job)
{
    job->skipped = false;
    job->stored_as = 0;
    end(job, decode(job, &job->error));
}

void job_await_end(struct job *job)
{
    job_await(job, JOB_ENDED);
    if (job->hash_error && !job->error) {
        job->error = g_steal_pointer(&job->hash_error);
        fail_in(&job->error, input_display_name(job->path));
    }
}

void job_free(struct job *job)
{
    job->trace.recording.cancelled = true;
    if (job->has_thread)
        pthread_join(job->thread, NULL);
    input_close(&job->input);
    pthread_cond_destroy(&job->advanced);
    pthread_mutex_destroy(&job->lock);
    analysis_free(&job->analysis);
    trace_free(&job->trace);
    g_clear_error(&job->error);
    g_clear_error(&job->hash_error);
    g_free(job);
}
