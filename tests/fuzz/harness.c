#include "tests/fuzz/harness.h"

#include "convert/analysis/assess.h"
#include "convert/base/file.h"
#include "convert/read/sniff.h"
#include "convert/resolve/resolution.h"
#include "convert/store/insert.h"
#include "convert/store/write.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

unsigned stored_one_in = 64;

static struct input_file offered = {.fd = -1};

/* The linker puts these in place of the library's functions. Every path that an input names is opened by the
 * first, so none is. */
int __wrap_file_open_regular(const char *path, uint64_t *size);
int __wrap_file_scratch(const char *folder);

int __wrap_file_open_regular(G_GNUC_UNUSED const char *path, uint64_t *size)
{
    int fd = offered.fd;
    offered.fd = -1;
    if (fd < 0)
        errno = ENOENT;
    else if (size)
        *size = offered.size;
    return fd;
}

int __wrap_file_scratch(G_GNUC_UNUSED const char *folder)
{
    return memfd_create("scratch", MFD_CLOEXEC);
}

static struct input_file file_of(const uint8_t *bytes, size_t size)
{
    struct input_file file = {file_scratch("memory"), size, NULL};
    if (!file_write_at(file.fd, bytes, size, 0))
        g_error("cannot copy the input: %s", g_strerror(errno));
    return file;
}

void fuzz_offer_file(const uint8_t *bytes, size_t size)
{
    offered = file_of(bytes, size);
}

/* Values that only an overflow can give. */
static const char IMPOSSIBLE[] =
    "SELECT 'a negative sum' FROM class_summary WHERE period_sum < 0 OR latency_sum < 0 UNION ALL "
    "SELECT 'a negative time' FROM trace WHERE start_ns < 0 OR duration_ns < 0 UNION ALL "
    "SELECT 'a negative interval' FROM counter_summary WHERE grain = 'interval' AND position < 0 UNION ALL "
    "SELECT 'a negative count' FROM diagnostic WHERE count < 0 UNION ALL "
    "SELECT 'an infinite count' FROM counter WHERE 9e999 IN (abs(value), running_pct, noise_pct)";

static struct store store;
static GPtrArray *views;
static sqlite3_stmt *impossible;

static void require(bool ok, GError *const *err)
{
    if (!ok)
        g_error("%s", (*err)->message);
}

static void open_store(void)
{
    GError *err = NULL;
    g_auto(GStrv) selects = NULL;
    require(store_create(&store, ":memory:", &err) && database_exec(store.db, "COMMIT", &err) &&
                database_prepare(store.db, IMPOSSIBLE, &impossible, &err) &&
                database_strings(store.db,
                                 "SELECT 'SELECT * FROM ' || name FROM sqlite_master WHERE type = 'view'",
                                 &selects, &err),
            &err);
    store.new_path = NULL; /* there is no file to write pages to */
    views = g_ptr_array_new();
    for (char **select = selects; *select; select++) {
        sqlite3_stmt *view;
        require(database_prepare(store.db, *select, &view, &err), &err);
        g_ptr_array_add(views, view);
    }
}

static void read_views(void)
{
    for (unsigned i = 0; i < views->len; i++) {
        while (sqlite3_step(views->pdata[i]) == SQLITE_ROW)
            ;
        if (sqlite3_reset(views->pdata[i]) != SQLITE_OK)
            g_error("%s: %s", sqlite3_sql(views->pdata[i]), sqlite3_errmsg(store.db));
    }
    if (sqlite3_step(impossible) == SQLITE_ROW)
        g_error("the database holds %s", sqlite3_column_text(impossible, 0));
    sqlite3_reset(impossible);
}

static void ignore_progress(G_GNUC_UNUSED void *state, G_GNUC_UNUSED uint64_t rows)
{
}

static void store_and_report(struct trace *trace, struct analysis *analysis)
{
    GError *err = NULL;
    if (!store.db)
        open_store();
    require(database_exec(store.db, "BEGIN", &err) && store_begin_trace(&store, &err) &&
                insert_accesses(&store, &trace->accesses, ignore_progress, NULL, &err) &&
                store_facts(&store, trace, &err) &&
                store_results(&store, trace, analysis, "input", "hash", &err),
            &err);
    read_views();
    require(database_exec(store.db, "ROLLBACK", &err), &err);
}

static void convert_input(reader_fn *read, const struct recording_options *options, const struct input *input,
                          bool stored)
{
    g_autoptr(GError) err = NULL;
    struct trace trace;
    struct analysis analysis;
    trace_init(&trace, options);
    analysis_init(&analysis, options->scratch_folder);
    struct resolver resolver;
    resolver_init(&resolver, NULL, NULL);
    struct resolution *resolution = resolution_begin(&trace, &resolver);
    bool ok = read(input, &trace.recording, &err) && recording_check(&trace.recording, &err);
    if (ok == !!err)
        g_error("a reader must fail with a message, or succeed without one");
    resolution_end(resolution);
    resolver_free(&resolver);
    if (ok)
        assess_trace(&trace);
    if (ok && analysis_run(&analysis, &trace, &err) && stored)
        store_and_report(&trace, &analysis);
    analysis_free(&analysis);
    trace_free(&trace);
}

static unsigned sum_of(const uint8_t *bytes, size_t size)
{
    unsigned sum = 0;
    while (size--)
        sum += *bytes++;
    return sum;
}

void fuzz_reader(reader_fn *read, struct recording_options options, const uint8_t *bytes, size_t size)
{
    if (!size)
        return;
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    options.scratch_folder = "memory";
    struct input_file file = file_of(bytes, size);
    struct input input = {.files = TABLE_OVER(&file, 1), .size = size, .packed_size = size};
    sniff(&file, &input.kind, NULL); /* the reader gets the bytes whatever they look like */
    convert_input(read, &options, &input, sum_of(bytes, size) % stored_one_in == 0);
    close(file.fd);
}
