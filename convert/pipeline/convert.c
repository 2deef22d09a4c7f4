#include "convert/pipeline/convert.h"

#include "convert/base/output.h"
#include "convert/pipeline/job.h"
#include "convert/spe/cores.h"
#include "convert/store/schema.h"
#include "convert/store/store.h"

#include <sys/stat.h>
#include <unistd.h>

struct conversion {
    const struct convert_request *request;
    struct store store;
    struct job *job; /* the one being written */
};

static void report_progress(void *state, uint64_t rows)
{
    const struct conversion *conversion = state;
    struct job *job = conversion->job;
    double read = (double)job->trace.bytes_read / (double)job->input_size;
    double written = (double)rows / (double)spool_published(&job->trace.accesses);
    conversion->request->progress(conversion->request->state, input_display_name(job->path), read * written);
}

static bool write_job(struct conversion *conversion, struct job *job, GError **err)
{
    const struct convert_request *request = conversion->request;
    struct store *store = &conversion->store;
    conversion->job = job;
    if (!store_begin_trace(store, err) ||
        !store_accesses(store, &job->trace.accesses, report_progress, conversion, err))
        return fail_in(err, request->output);
    job_join(job);
    if (job->error) {
        g_propagate_error(err, g_steal_pointer(&job->error));
        return false;
    }
    if (!store_trace(store, &job->trace, &job->analysis, job->path, job->content_hash, err))
        return fail_in(err, request->output);
    request->stored(request->state, input_display_name(job->path), &job->trace);
    return true;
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

static bool check_inputs(const struct convert_request *request, GError **err)
{
    struct stat output, input;
    if (stat(request->output, &output) != 0)
        return true;
    for (const char *const *path = request->inputs; *path; path++)
        if ((strcmp(*path, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(*path, &input)) == 0 &&
            input.st_dev == output.st_dev && input.st_ino == output.st_ino)
            return fail(err, "%s: is both an input and the output", request->output);
    return true;
}

bool convert(const struct convert_request *request, GError **err)
{
    g_auto(Output) output = {0};
    if (!check_inputs(request, err) || !output_begin(&output, request->output, request->replace, err))
        return false;
    g_autofree char *folder = g_path_get_dirname(output.temp_path);
    struct trace_options options = request->trace;
    options.scratch_folder = folder;

    struct conversion conversion = {.request = request};
    bool ok =
        store_open(&conversion.store, output.temp_path, output.fd, err) || fail_in(err, request->output);
    for (const char *const *path = request->inputs; ok && *path; path++) {
        struct job *job = job_start(*path, &options);
        ok = write_job(&conversion, job, err);
        job_free(job);
    }
    ok = ok && (store_commit(&conversion.store, err) || fail_in(err, request->output));
    store_close(&conversion.store);
    return ok && output_commit(&output, err);
}
