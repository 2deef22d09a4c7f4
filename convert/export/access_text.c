/* Most of the view's columns depend on one id of the access. The view gives them once for each id, and
 * their CSV text is then reused. */
#include "convert/export/access_text.h"

#include "convert/base/error.h"
#include "convert/export/csv_file.h"

enum { CACHE_SLOTS = 1 << 15, SITE_RUN = 7 };

/* The columns of the table. */
enum field {
    ACCESS,
    TRACE,
    TIME,
    TICKS,
    CPU,
    THREAD,
    SITE,
    SOURCE,
    DATA_SITE,
    ADDR,
    PHYS_ADDR,
    LATENCY,
    LATENCY2,
    LATENCY3,
    PERIOD,
    CHAIN,
    FIELDS
};

/* An aggregate function gets a whole row for less than sqlite3_step and a call for each column. */
static const char ROWS[] =
    "SELECT take(access_id, trace_id, time_ns, time_ticks, cpu, thread_id, site_id, source_id,"
    " data_site_id, addr, phys_addr, latency, latency2, latency3, period, chain_id)"
    " FROM access WHERE access_id BETWEEN ? AND ?";

/* How a run of the view's columns, from `first` up to the next run's, comes from a row of the table. */
static const struct run {
    const char *first;
    enum field field;
    enum { COPY, HEX, LOOK_UP, LINE, LINE_OFFSET, IF_SPE, UNLESS_SPE, OR_EVENT_PERIOD } how;
} runs[] = {
    {"trace_id", TRACE, COPY},
    {"access_id", ACCESS, COPY},
    {"time_ns", TIME, COPY},
    {"time_ticks", TICKS, COPY},
    {"cpu", CPU, COPY},
    {"pid", THREAD, LOOK_UP},
    {"event", SOURCE, LOOK_UP},
    [SITE_RUN] = {"ip", SITE, LOOK_UP},
    {"addr", ADDR, COPY},
    {"addr_hex", ADDR, HEX},
    {"line_id", ACCESS, LINE},
    {"line_offset", ADDR, LINE_OFFSET},
    {"phys_addr", PHYS_ADDR, COPY},
    {"phys_addr_hex", PHYS_ADDR, HEX},
    {"mapping", DATA_SITE, LOOK_UP},
    {"op", SOURCE, LOOK_UP},
    {"latency", LATENCY, COPY},
    {"issue_latency", LATENCY2, IF_SPE},
    {"translation_latency", LATENCY3, IF_SPE},
    {"instruction_latency", LATENCY2, UNLESS_SPE},
    {"retire_latency", LATENCY3, UNLESS_SPE},
    {"period", PERIOD, OR_EVENT_PERIOD},
    {"data_src", SOURCE, LOOK_UP},
    {"site_id", SITE, COPY},
    {"chain_id", CHAIN, COPY},
};
enum { RUNS = G_N_ELEMENTS(runs) };

/* Usual texts lie in the slot itself, which spares each row a second cache miss. */
struct cached_text {
    int64_t id;
    size_t size;
    char *long_text;
    char text[168];
};

struct source_facts {
    int64_t id, line_size, period;
    bool spe;
};

struct access_text {
    sqlite3 *db;
    struct relation *view;
    sqlite3_stmt *rows, *lines, *source, *look_ups[RUNS];
    int starts[RUNS + 1];
    struct cached_text *texts[RUNS];
    struct source_facts sources[CACHE_SLOTS];
    GString *table_rows, *view_rows;
    int64_t line_access; /* the access that `lines` stands on */
    bool failed;
};

/* One row of the table. Each field's text, with its comma, is in table_rows. */
struct access {
    int64_t values[FIELDS];
    size_t starts[FIELDS + 1];
};

static void step_to(struct access_text *t, sqlite3_stmt *statement, int64_t id)
{
    sqlite3_reset(statement);
    sqlite3_bind_int64(statement, 1, id);
    t->failed |= sqlite3_step(statement) != SQLITE_ROW;
}

static inline struct cached_text *slot_of(const struct access_text *t, int run, const struct access *access)
{
    return &t->texts[run][(uint64_t)access->values[runs[run].field] % CACHE_SLOTS];
}

static void look_up(struct access_text *t, int run, const struct access *access, struct cached_text *cached)
{
    g_autoptr(GString) text = g_string_new(NULL);
    step_to(t, t->look_ups[run], access->values[ACCESS]);
    for (int i = t->starts[run]; i < t->starts[run + 1]; i++)
        csv_put_value(text, sqlite3_column_value(t->look_ups[run], i - t->starts[run]),
                      COLUMN_AT(t->view, i));
    g_free(cached->long_text);
    *cached = (struct cached_text){.id = access->values[runs[run].field], .size = text->len};
    if (text->len > sizeof cached->text)
        cached->long_text = g_malloc(text->len);
    memcpy(cached->long_text ?: cached->text, text->str, text->len);
}

static inline void put_looked_up(struct access_text *t, int run, const struct access *access)
{
    struct cached_text *cached = slot_of(t, run, access);
    if (G_UNLIKELY(!cached->size || cached->id != access->values[runs[run].field]))
        look_up(t, run, access, cached);
    csv_put_bytes(t->view_rows, cached->long_text ?: cached->text, cached->size);
}

static const struct source_facts *source_facts(struct access_text *t, int64_t id)
{
    struct source_facts *facts = &t->sources[(uint64_t)id % CACHE_SLOTS];
    if (G_UNLIKELY(facts->id != id)) {
        step_to(t, t->source, id);
        *facts = (struct source_facts){id, sqlite3_column_int64(t->source, 0),
                                       sqlite3_column_int64(t->source, 1), sqlite3_column_int(t->source, 2)};
    }
    return facts;
}

/* line_access is in the same order as the accesses, so the two are read side by side. */
static int64_t line_of(struct access_text *t, int64_t access)
{
    while (t->line_access < access) {
        int step = sqlite3_step(t->lines);
        t->failed |= step != SQLITE_ROW && step != SQLITE_DONE;
        t->line_access = step == SQLITE_ROW ? sqlite3_column_int64(t->lines, 0) : INT64_MAX;
    }
    return t->line_access == access ? sqlite3_column_int64(t->lines, 1) : 0;
}

static inline void put_if(GString *out, bool known, int64_t value)
{
    if (known)
        csv_put_integer(out, value);
    else
        csv_put_null(out);
}

__attribute__((always_inline)) static inline void
put_run(struct access_text *t, int run, const struct access *access, const struct source_facts *source)
{
    enum field field = runs[run].field;
    int64_t value = access->values[field];
    size_t size = access->starts[field + 1] - access->starts[field];
    bool known = size > 1;
    GString *out = t->view_rows;
    if (runs[run].how == LOOK_UP) {
        put_looked_up(t, run, access);
    } else if (runs[run].how == LINE) {
        int64_t line = line_of(t, value);
        put_if(out, line, line);
    } else if (runs[run].how == OR_EVENT_PERIOD && !known) {
        put_if(out, source->period, source->period);
    } else if (!known || runs[run].how == (source->spe ? UNLESS_SPE : IF_SPE)) {
        csv_put_null(out);
    } else if (runs[run].how == HEX) {
        csv_put_hex(out, (uint64_t)value);
    } else if (runs[run].how == LINE_OFFSET) {
        csv_put_integer(out, value & (source->line_size - 1));
    } else {
        csv_put_bytes(out, t->table_rows->str + access->starts[field], size);
    }
}

static void take(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **fields)
{
    struct access_text *t = sqlite3_user_data(context);
    struct access access;
    access.starts[0] = t->table_rows->len;
    access.values[SITE] = sqlite3_value_int64(fields[SITE]);
    for (size_t line = 0; line < 2; line++)
        __builtin_prefetch((const char *)slot_of(t, SITE_RUN, &access) + 64 * line);
    for (int i = 0; i < FIELDS; i++) {
        access.values[i] = sqlite3_value_int64(fields[i]);
        put_if(t->table_rows, access.values[i] || sqlite3_value_type(fields[i]) != SQLITE_NULL,
               access.values[i]);
        access.starts[i + 1] = t->table_rows->len;
    }
    const struct source_facts *source = source_facts(t, access.values[SOURCE]);
#pragma GCC unroll 32
    for (int run = 0; run < RUNS; run++)
        put_run(t, run, &access, source);
    csv_end_row(t->table_rows);
    csv_end_row(t->view_rows);
}

static void finish_taking(G_GNUC_UNUSED sqlite3_context *context)
{
}

bool access_text_append(struct access_text *t, int64_t first, int64_t last, GString *table_rows,
                        GString *view_rows, GError **err)
{
    t->table_rows = table_rows;
    t->view_rows = view_rows;
    t->line_access = 0;
    sqlite3_reset(t->lines);
    sqlite3_bind_int64(t->lines, 1, first);
    sqlite3_reset(t->rows);
    sqlite3_bind_int64(t->rows, 1, first);
    sqlite3_bind_int64(t->rows, 2, last);
    if (sqlite3_step(t->rows) != SQLITE_ROW)
        return database_fail(t->db, err);
    return !t->failed || fail(err, "is damaged: an access refers to a row that cannot be read");
}

static bool prepare_look_ups(struct access_text *t, GError **err)
{
    int count = (int)t->view->columns->len;
    for (int i = 0, run = 0; i < count; i++)
        if (run < RUNS && strcmp(COLUMN_AT(t->view, i)->name, runs[run].first) == 0)
            t->starts[run++] = i;
    t->starts[RUNS] = count;
    for (int run = 0; run < RUNS; run++) {
        if (runs[run].how != LOOK_UP)
            continue;
        g_autofree char *select = relation_select(t->view, t->starts[run], t->starts[run + 1]);
        g_autofree char *sql = g_strconcat(select, " WHERE access_id = ?", NULL);
        t->texts[run] = g_new0(struct cached_text, CACHE_SLOTS);
        if (!database_prepare(t->db, sql, &t->look_ups[run], err))
            return false;
    }
    return true;
}

struct access_text *access_text_open(const char *db_path, struct relation *view, GError **err)
{
    static const char LINES[] = "SELECT access_id, line_id FROM line_access WHERE access_id >= ? ORDER BY 1";
    static const char SOURCE_FACTS[] = "SELECT t.line_size, e.period, s.spe_op IS NOT NULL FROM data_source "
                                       "AS s JOIN event AS e USING (event_id)"
                                       " JOIN trace AS t ON t.trace_id = s.trace_id WHERE s.source_id = ?";
    struct access_text *t = g_new0(struct access_text, 1);
    t->view = view;
    if (database_open_readonly(db_path, &t->db, err) &&
        (sqlite3_create_function(t->db, "take", FIELDS, SQLITE_UTF8, t, NULL, take, finish_taking) ==
             SQLITE_OK ||
         database_fail(t->db, err)) &&
        database_prepare(t->db, ROWS, &t->rows, err) && database_prepare(t->db, LINES, &t->lines, err) &&
        database_prepare(t->db, SOURCE_FACTS, &t->source, err) && prepare_look_ups(t, err))
        return t;
    access_text_close(t);
    return NULL;
}

void access_text_close(struct access_text *t)
{
    if (!t)
        return;
    for (int run = 0; run < RUNS; run++) {
        for (int slot = 0; t->texts[run] && slot < CACHE_SLOTS; slot++)
            g_free(t->texts[run][slot].long_text);
        g_free(t->texts[run]);
        sqlite3_finalize(t->look_ups[run]);
    }
    sqlite3_finalize(t->rows);
    sqlite3_finalize(t->lines);
    sqlite3_finalize(t->source);
    sqlite3_close(t->db);
    g_free(t);
}
