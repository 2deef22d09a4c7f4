/* Most of the view's columns depend on one id of the access. The view gives them once for each id, and
 * their CSV text is then reused. */
#include "convert/export/access_text.h"

#include "convert/base/error.h"
#include "convert/base/prefetch.h"
#include "convert/export/csv_file.h"
#include "convert/export/view_plan.h"
#include "convert/model/sample_columns.h"
#include "convert/store/tables.h"

#include <stdio.h>
#include <time.h>

enum { CACHE_SLOTS = 1 << 15 };

/* Usual texts lie in the slot itself, which spares each row a second cache miss. */
struct cached_text {
    int64_t id, also;
    size_t size;
    char *long_text;
    char text[160];
};

struct source_facts {
    int64_t id, line_size, period;
    bool spe, has_clock;
    int64_t start_ns, clock_offset_ns;
};

struct site_facts {
    int64_t id, position;
    int32_t decoding; /* its width and atomicity in one number */
    bool by_address;  /* some of its accesses have a row of address_name */
};

struct run {
    struct view_run plan;
    /* For a look-up: */
    sqlite3_stmt *query;
    struct cached_text *texts;
};

struct access_text {
    sqlite3 *db;
    struct relation *view;
    sqlite3_stmt *rows, *lines, *source, *site, *address_name;
    struct table runs;
    const struct run *site_run; /* the look-up that misses the cache most */
    int id_column, source_column, site_column, addr_column, thread_column;
    struct source_facts sources[CACHE_SLOTS];
    struct site_facts sites[CACHE_SLOTS];
    GString *table_rows, *view_rows;
    int64_t line_access; /* the access that `lines` stands on */
    bool failed;
};

/* One row of the table. Each field's text, with its comma, is in table_rows. */
struct access {
    int64_t values[ACCESS_COLUMNS];
    size_t starts[ACCESS_COLUMNS + 1];
};

static void step_to(struct access_text *t, sqlite3_stmt *statement, int64_t id)
{
    sqlite3_reset(statement);
    sqlite3_bind_int64(statement, 1, id);
    t->failed |= sqlite3_step(statement) != SQLITE_ROW;
}

static inline struct cached_text *slot_of(const struct run *run, int64_t id, int64_t also)
{
    /* The factor is even, so that ids that are given twice still reach every slot. */
    return &run->texts[((uint64_t)id + (uint64_t)also * 40502) % CACHE_SLOTS];
}

static void look_up(struct access_text *t, const struct run *run, const struct access *access, int64_t also,
                    struct cached_text *cached)
{
    g_autoptr(GString) text = g_string_new(NULL);
    step_to(t, run->query, access->values[t->id_column]);
    for (int i = run->plan.first; i < run->plan.end; i++)
        csv_put_value(text, sqlite3_column_value(run->query, i - run->plan.first), COLUMN_AT(t->view, i));
    g_free(cached->long_text);
    *cached = (struct cached_text){.id = access->values[run->plan.column], .also = also, .size = text->len};
    if (text->len > sizeof cached->text)
        cached->long_text = g_malloc(text->len);
    memcpy(cached->long_text ?: cached->text, text->str, text->len);
}

static inline const struct site_facts *site_facts(struct access_text *t, int64_t id)
{
    struct site_facts *facts = &t->sites[(uint64_t)id % CACHE_SLOTS];
    if (G_UNLIKELY(facts->id != id)) {
        step_to(t, t->site, id);
        *facts = (struct site_facts){id, sqlite3_column_int64(t->site, 0), sqlite3_column_int(t->site, 1),
                                     sqlite3_column_int(t->site, 2)};
    }
    return facts;
}

/* A position in a type, which is negated if another sample showed the object. */
static int64_t position_by_address(struct access_text *t, const struct access *access, int64_t of_site)
{
    const int columns[] = {t->site_column, t->addr_column, t->thread_column, t->id_column};
    sqlite3_reset(t->address_name);
    for (int i = 0; i < (int)G_N_ELEMENTS(columns); i++)
        sqlite3_bind_int64(t->address_name, i + 1, access->values[columns[i]]);
    int step = sqlite3_step(t->address_name);
    t->failed |= step != SQLITE_ROW && step != SQLITE_DONE;
    bool begun = step == SQLITE_ROW && sqlite3_column_int(t->address_name, 0);
    return begun ? sqlite3_column_int64(t->address_name, 1) : of_site;
}

/* The second half of a look-up's key. */
static inline int64_t also_of(struct access_text *t, const struct run *run, const struct access *access)
{
    if (run->plan.site_part == NO_SITE_PART)
        return access->values[run->plan.also];
    const struct site_facts *site = site_facts(t, access->values[t->site_column]);
    if (run->plan.site_part == SITE_DECODING)
        return site->decoding;
    if (access->starts[t->addr_column + 1] - access->starts[t->addr_column] <= 1)
        return 0;
    return site->by_address ? position_by_address(t, access, site->position) : site->position;
}

static inline void put_looked_up(struct access_text *t, const struct run *run, const struct access *access)
{
    int64_t id = access->values[run->plan.column], also = also_of(t, run, access);
    struct cached_text *cached = slot_of(run, id, also);
    if (G_UNLIKELY(!cached->size || cached->id != id || cached->also != also))
        look_up(t, run, access, also, cached);
    csv_put_bytes(t->view_rows, cached->long_text ?: cached->text, cached->size);
}

static const struct source_facts *source_facts(struct access_text *t, int64_t id)
{
    struct source_facts *facts = &t->sources[(uint64_t)id % CACHE_SLOTS];
    if (G_UNLIKELY(facts->id != id)) {
        step_to(t, t->source, id);
        *facts = (struct source_facts){id,
                                       sqlite3_column_int64(t->source, 0),
                                       sqlite3_column_int64(t->source, 1),
                                       sqlite3_column_int(t->source, 2),
                                       sqlite3_column_type(t->source, 4) != SQLITE_NULL,
                                       sqlite3_column_int64(t->source, 3),
                                       sqlite3_column_int64(t->source, 4)};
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

static void put_wall_time(GString *out, const struct source_facts *source, int64_t time_ns)
{
    int64_t since_1970 = (int64_t)((uint64_t)time_ns + (uint64_t)source->clock_offset_ns);
    time_t seconds = since_1970 / 1000000000;
    struct tm utc;
    char text[64];
    if (source->has_clock && gmtime_r(&seconds, &utc)) {
        size_t size = strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &utc);
        size +=
            (size_t)snprintf(text + size, sizeof text - size, ".%06dZ", (int)(since_1970 / 1000 % 1000000));
        csv_put_bytes(out, text, size);
    }
    csv_put_null(out);
}

__attribute__((always_inline)) static inline void put_run(struct access_text *t, const struct run *run,
                                                          const struct access *access,
                                                          const struct source_facts *source)
{
    int field = run->plan.column;
    int64_t value = access->values[field];
    size_t size = access->starts[field + 1] - access->starts[field];
    bool known = size > 1;
    GString *out = t->view_rows;
    if (run->plan.how == BY_LOOKING_UP) {
        put_looked_up(t, run, access);
    } else if (run->plan.how == AS_LINE_ID) {
        int64_t line = line_of(t, value);
        put_if(out, line, line);
    } else if (run->plan.how == OR_EVENT_PERIOD && !known) {
        put_if(out, source->period, source->period);
    } else if (!known || run->plan.how == (source->spe ? UNLESS_SPE : IF_SPE)) {
        csv_put_null(out);
    } else if (run->plan.how == AS_HEX_TEXT) {
        csv_put_hex(out, (uint64_t)value);
    } else if (run->plan.how == AS_SECONDS) {
        csv_put_seconds(out, (uint64_t)value - (uint64_t)source->start_ns);
    } else if (run->plan.how == AS_WALL_TIME) {
        put_wall_time(out, source, value);
    } else if (run->plan.how == AS_LINE_OFFSET) {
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
    int64_t site_id = sqlite3_value_int64(fields[t->site_run->plan.column]);
    const struct cached_text *site = slot_of(t->site_run, site_id, site_id);
    prefetch_range(site, (size_t)2 * HOST_LINE_SIZE);
    for (int i = 0; i < ACCESS_COLUMNS; i++) {
        access.values[i] = sqlite3_value_int64(fields[i]);
        put_if(t->table_rows, access.values[i] || sqlite3_value_type(fields[i]) != SQLITE_NULL,
               access.values[i]);
        access.starts[i + 1] = t->table_rows->len;
    }
    const struct source_facts *source = source_facts(t, access.values[t->source_column]);
    TABLE_FOREACH (const struct run, run, &t->runs)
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

static bool prepare_runs(struct access_text *t, GError **err)
{
    SCOPED_TABLE plan = view_plan(t->view);
    TABLE_FOREACH (const struct view_run, planned, &plan)
        TABLE_ADD(&t->runs, (struct run){.plan = *planned});
    TABLE_FOREACH (struct run, run, &t->runs) {
        if (run->plan.how != BY_LOOKING_UP)
            continue;
        if (run->plan.column == access_column_named("site_id") && run->plan.also == run->plan.column)
            t->site_run = run;
        g_autofree char *select = relation_select(t->view, run->plan.first, run->plan.end);
        g_autofree char *sql = g_strconcat(select, " WHERE access_id = ?", NULL);
        run->texts = g_new0(struct cached_text, CACHE_SLOTS);
        if (!database_prepare(t->db, sql, &run->query, err))
            return false;
    }
    return true;
}

struct access_text *access_text_open(sqlite3 *db, struct relation *view, GError **err)
{
    static const char LINES[] = "SELECT access_id, line_id FROM line_access WHERE access_id >= ? ORDER BY 1";
    static const char SOURCE_FACTS[] =
        "SELECT t.line_size, e.period, s.spe_op IS NOT NULL, t.start_ns, t.clock_offset_ns"
        " FROM data_source AS s JOIN event AS e USING (event_id)"
        " JOIN trace AS t ON t.trace_id = s.trace_id WHERE s.source_id = ?";
    static const char SITE_FACTS[] = "SELECT position_id, 4 * coalesce(width, 0) + coalesce(atomic + 1, 0),"
                                     " has_address_names FROM code_site WHERE site_id = ?";
    static const char ADDRESS_NAME[] =
        "SELECT first_access_id <= ?4, CASE named_by WHEN 'address' THEN -position_id ELSE position_id END"
        " FROM address_name WHERE site_id = ?1 AND addr = ?2 AND last_access_id >= ?4"
        " AND address_space = (SELECT address_space FROM thread WHERE thread_id = ?3)"
        " ORDER BY last_access_id LIMIT 1";
    struct access_text *t = g_new0(struct access_text, 1);
    t->db = db;
    t->view = view;
    t->runs = TABLE_OF(struct run);
    t->id_column = access_column_named("access_id");
    t->source_column = access_column_named("source_id");
    t->site_column = access_column_named("site_id");
    t->addr_column = access_column_named("addr");
    t->thread_column = access_column_named("thread_id");
    /* An aggregate function gets a whole row for less than sqlite3_step and a call for each column. */
    g_autofree char *columns = table_column_list(table_with_ids(ID_ACCESS));
    g_autofree char *rows =
        g_strdup_printf("SELECT take(%s) FROM access WHERE access_id BETWEEN ? AND ?", columns);
    if ((sqlite3_create_function(t->db, "take", ACCESS_COLUMNS, SQLITE_UTF8, t, NULL, take, finish_taking) ==
             SQLITE_OK ||
         database_fail(t->db, err)) &&
        database_prepare(t->db, rows, &t->rows, err) && database_prepare(t->db, LINES, &t->lines, err) &&
        database_prepare(t->db, SOURCE_FACTS, &t->source, err) &&
        database_prepare(t->db, SITE_FACTS, &t->site, err) &&
        database_prepare(t->db, ADDRESS_NAME, &t->address_name, err) && prepare_runs(t, err))
        return t;
    access_text_close(t);
    return NULL;
}

void access_text_close(struct access_text *t)
{
    if (!t)
        return;
    TABLE_FOREACH (struct run, run, &t->runs) {
        for (int slot = 0; run->texts && slot < CACHE_SLOTS; slot++)
            g_free(run->texts[slot].long_text);
        g_free(run->texts);
        sqlite3_finalize(run->query);
    }
    table_free(&t->runs);
    sqlite3_finalize(t->rows);
    sqlite3_finalize(t->lines);
    sqlite3_finalize(t->source);
    sqlite3_finalize(t->site);
    sqlite3_finalize(t->address_name);
    g_free(t);
}
