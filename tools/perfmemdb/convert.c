/* perfmemdb convert */
#include "convert/pipeline/convert.h"
#include "tools/perfmemdb/cli.h"
#include "tools/perfmemdb/notes.h"
#include "tools/perfmemdb/progress.h"

#include <inttypes.h>

static void on_progress(void *state, const char *input, double fraction)
{
    progress_show(state, input, fraction);
}

static void on_stored(void *state, const char *input, const struct trace *trace)
{
    progress_clear(state);
    g_autofree char *readings = g_strdup_printf("%" PRIu64 " counter readings", trace->readings.count);
    if (trace_is_stat(trace))
        cli_say("%s: stored %s", input, readings);
    else
        cli_say("%s: stored %" PRIu64 " accesses and %" PRIu64 " other samples; %" PRIu32
                " contended line%s%s%s",
                input, trace->accesses.count, trace->other_samples.count, trace->lines.count,
                trace->lines.count == 1 ? "" : "s", trace->readings.count ? "; " : "",
                trace->readings.count ? readings : "");
    print_notes(input, trace->notes);
}

static bool check_usage(int argc, const struct convert_request *request, int line_size, GError **err)
{
    if (argc < 2)
        return fail(err, "name a recording to convert; see 'perfmemdb convert --help'");
    if (!request->output)
        return fail(err, "name the database to write with -o");
    if (line_size != -1 && !is_line_size((uint64_t)line_size))
        return fail(err, "--line-size must be a power of two from 8 to 4096");
    for (const char *const *folder = request->trace.symbol_folders; folder && *folder; folder++)
        if (!g_file_test(*folder, G_FILE_TEST_IS_DIR))
            return fail(err, "--symbols: %s is not a folder", *folder);
    if (request->trace.kallsyms && !g_file_test(request->trace.kallsyms, G_FILE_TEST_IS_REGULAR))
        return fail(err, "--kallsyms: %s is not a regular file", request->trace.kallsyms);
    return !request->trace.cpu_model || check_cpu_model(request->trace.cpu_model, err);
}

int cmd_convert(int argc, char **argv)
{
    g_autofree char *output = NULL;
    g_autofree char *cpu_model = NULL;
    g_autofree char *kallsyms = NULL;
    g_auto(GStrv) symbols = NULL;
    gboolean force = false, strict = false;
    int line_size = -1;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The database to write", "DB"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace DB if it exists", NULL},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &strict, "Refuse a cut-off or damaged input", NULL},
        {"cpu-model", 0, 0, G_OPTION_ARG_STRING, &cpu_model,
         "The CPU, where the input does not say: neoverse-v2, a hex MIDR, z16, zen4, ...", "NAME"},
        {"line-size", 0, 0, G_OPTION_ARG_INT, &line_size, "Cache line size, if not the recorded one",
         "BYTES"},
        {"symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &symbols,
         "Look here first for binaries and debug files; may be repeated", "DIR"},
        {"kallsyms", 0, 0, G_OPTION_ARG_FILENAME, &kallsyms,
         "A copy of the recording machine's /proc/kallsyms", "FILE"},
        {0},
    };
    g_autoptr(GError) err = NULL;
    if (!cli_parse(&argc, &argv, "INPUT... -o DB",
                   "Converts perf.data files, raw Arm SPE buffers and perf stat output to a SQLite "
                   "database.\n- is standard input.",
                   entries, &err))
        return cli_fail(err);

    struct progress progress = {0};
    struct convert_request request = {
        .inputs = (const char *const *)argv + 1,
        .output = output,
        .replace = force,
        .trace = {.cpu_model = cpu_model,
                  .line_size = (uint32_t)MAX(line_size, 0),
                  .symbol_folders = (const char *const *)symbols,
                  .kallsyms = kallsyms,
                  .strict = strict},
        .progress = on_progress,
        .stored = on_stored,
        .state = &progress,
    };
    bool ok = check_usage(argc, &request, line_size, &err) && convert(&request, &err);
    progress_clear(&progress);
    return ok ? EXIT_OK : cli_fail(err);
}
