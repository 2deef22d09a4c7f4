#include "convert/store/insert.h"

#include "convert/model/sample_columns.h"
#include "convert/store/direct.h"
#include "convert/store/tables.h"

enum { ROWS_PER_PROGRESS = 1 << 14 };

struct walk {
    const struct store *store;
    const struct table_description *table;
    const struct table *rows; /* or else: */
    struct spool_reader reader;
    uint64_t done;
    store_progress_fn progress;
    void *progress_state;
    struct value_room rooms[FEED_COLUMNS];
};

/* The value of a column that holds a trace's id, another id or a number. */
__attribute__((always_inline)) static inline int64_t
integer_of(const struct store *store, const struct column *column, const void *source)
{
    if (column->kind == COLUMN_TRACE_ID)
        return (int64_t)store_trace_id(store);
    uint64_t base = column->kind == COLUMN_ID ? store->bases.of[column->id_of] : 0;
    return (int64_t)(base + member_get(column->member, source));
}

/* A row's own id is left NULL: SQLite appends faster when it picks the id, the highest so far plus 1. */
static void fill_column(struct walk *walk, const struct column *column, size_t index, const void *source,
                        struct feed_row *row)
{
    struct value value = {0};
    if (column->kind == COLUMN_TRACE_ID || column->kind == COLUMN_ID || column->kind == COLUMN_NUMBER) {
        value.type = column_is_null(column, source) ? VALUE_NULL : VALUE_INTEGER;
        value.integer = integer_of(walk->store, column, source);
        row->constant |= (uint32_t)(column->kind == COLUMN_TRACE_ID) << index;
    } else if (column->kind != COLUMN_OWN_ID) {
        value = column_get(column, source, &walk->rooms[index]);
    }
    feed_put(row, index, value);
}

static bool fill_row(struct walk *walk, const void *source, struct feed_row *row)
{
    for (size_t i = 0; source && i < walk->table->column_count; i++)
        fill_column(walk, &walk->table->columns[i], i, source, row);
    return source;
}

static bool next_in_table(void *state, struct feed_row *row)
{
    struct walk *walk = state;
    return walk->done < walk->rows->count &&
           fill_row(walk, table_at(walk->rows, (uint32_t)++walk->done), row);
}

bool insert_table(struct store *store, const struct table_description *table, const struct table *rows,
                  GError **err)
{
    struct walk walk = {.store = store, .table = table, .rows = rows};
    g_assert(rows->entry_size == table->row_size);
    bool written = false;
    if (store->new_path && rows->count >= DIRECT_LEAST_ROWS &&
        !direct_insert(store, table, next_in_table, &walk, &written, err))
        return false;
    walk.done = 0;
    return written || feed_insert(store->feed, table, next_in_table, &walk, err);
}

static inline void count_progress(struct walk *walk)
{
    if (++walk->done % ROWS_PER_PROGRESS == 0 && walk->progress)
        walk->progress(walk->progress_state, walk->done);
}

static bool next_in_spool(void *state, struct feed_row *row)
{
    struct walk *walk = state;
    count_progress(walk);
    return fill_row(walk, spool_read(&walk->reader), row);
}

static bool walk_spool(struct walk *walk, struct spool *rows, GError **err)
{
    g_assert(rows->item_size == walk->table->row_size);
    spool_reader_init_all(&walk->reader, rows);
    bool ok = feed_insert(walk->store->feed, walk->table, next_in_spool, walk, err) && spool_check(rows, err);
    spool_reader_free(&walk->reader);
    return ok;
}

bool insert_spool_directly(struct store *store, const struct table_description *table, struct spool *rows,
                           bool *written, GError **err)
{
    *written = false;
    if (!store->new_path || spool_await(rows, DIRECT_LEAST_ROWS) < DIRECT_LEAST_ROWS)
        return true;
    struct walk walk = {.store = store, .table = table};
    spool_reader_init_all(&walk.reader, rows);
    bool ok = direct_insert(store, table, next_in_spool, &walk, written, err) && spool_check(rows, err);
    spool_reader_free(&walk.reader);
    return ok;
}

bool insert_spool_through_sqlite(struct store *store, const struct table_description *table,
                                 struct spool *rows, GError **err)
{
    return walk_spool(&(struct walk){.store = store, .table = table}, rows, err);
}

bool insert_spool(struct store *store, const struct table_description *table, struct spool *rows,
                  GError **err)
{
    bool written;
    return insert_spool_directly(store, table, rows, &written, err) &&
           (written || insert_spool_through_sqlite(store, table, rows, err));
}

/* The same as fill_row for a table of integers. Inlined with columns that the compiler can see, it is
 * straight code. */
__attribute__((always_inline)) static inline bool append_in_bulk(const struct store *store,
                                                                 const struct column *columns, unsigned count,
                                                                 uint64_t rowid, const struct row *sample)
{
    struct bulk_table *table = store->bulk[columns[0].id_of];
    struct bulk_row row = bulk_begin_row(table, rowid, count);
#pragma GCC unroll 32
    for (unsigned i = 0; i < count; i++) {
        if (columns[i].kind == COLUMN_OWN_ID || column_is_null(&columns[i], sample))
            bulk_put_null(&row);
        else
            bulk_put(&row, integer_of(store, &columns[i], sample));
    }
    return bulk_end_row(table, row);
}

__attribute__((flatten)) static bool write_in_bulk(struct walk *walk, struct spool *rows, GError **err)
{
    bool are_accesses = walk->table == table_with_ids(ID_ACCESS), writing = true;
    struct bulk_table *table = walk->store->bulk[walk->table->columns[0].id_of];
    uint64_t rowid = bulk_last_rowid(table);
    spool_reader_init_all(&walk->reader, rows);
    for (const struct row *sample; writing && (sample = spool_read(&walk->reader));) {
        writing = are_accesses ? append_in_bulk(walk->store, access_columns, ACCESS_COLUMNS, ++rowid, sample)
                               : append_in_bulk(walk->store, other_sample_columns,
                                                G_N_ELEMENTS(other_sample_columns), ++rowid, sample);
        count_progress(walk);
    }
    spool_reader_free(&walk->reader);
    return writing ? spool_check(rows, err) : bulk_pause(table, false, err);
}

bool insert_accesses(struct store *store, struct spool *rows, store_progress_fn progress, void *state,
                     GError **err)
{
    struct walk walk = {
        .store = store, .table = table_with_ids(ID_ACCESS), .progress = progress, .progress_state = state};
    return store->bulk[ID_ACCESS] ? write_in_bulk(&walk, rows, err) : walk_spool(&walk, rows, err);
}

bool insert_other_samples(struct store *store, struct spool *rows, GError **err)
{
    struct walk walk = {.store = store, .table = table_with_ids(ID_SAMPLE)};
    if (!store->new_path || !rows->count)
        return walk_spool(&walk, rows, err);
    return store_begin_bulk(store, ID_SAMPLE, err) && write_in_bulk(&walk, rows, err) &&
           store_end_bulk(store, ID_SAMPLE, true, err);
}
