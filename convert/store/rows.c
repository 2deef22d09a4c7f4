#include "convert/store/rows.h"

struct walk {
    struct row_context context;
    row_fn fill;
    const struct table *table;
    struct spool_reader reader;
};

static bool next_in_table(void *state, struct cells *row)
{
    struct walk *walk = state;
    if (walk->context.id == walk->table->count)
        return false;
    walk->context.id++;
    walk->fill(row, table_at(walk->table, walk->context.id), &walk->context);
    return true;
}

bool insert_table(const struct row_context *context, const char *table, const struct table *entries,
                  row_fn fill, GError **err)
{
    struct walk walk = {.context = *context, .fill = fill, .table = entries};
    return feed_insert(context->store->feed, table, next_in_table, &walk, err);
}

static bool next_in_spool(void *state, struct cells *row)
{
    struct walk *walk = state;
    const void *entry = spool_read(&walk->reader);
    if (entry)
        walk->fill(row, entry, &walk->context);
    return entry;
}

bool insert_spool(const struct row_context *context, const char *table, struct spool *entries, row_fn fill,
                  GError **err)
{
    struct walk walk = {.context = *context, .fill = fill};
    spool_reader_init_all(&walk.reader, entries);
    bool ok =
        feed_insert(context->store->feed, table, next_in_spool, &walk, err) && spool_check(entries, err);
    spool_reader_free(&walk.reader);
    return ok;
}
