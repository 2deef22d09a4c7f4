/* Fills an empty table or index in an SQLite file by writing its b-tree pages directly, as the document
 * "Database File Format" of SQLite defines them. That is several times quicker than inserting the rows.
 *
 * It takes turns with an SQLite connection: that must have no transaction open from bulk_resume to
 * bulk_pause, nor during bulk_finish, and notices the change as it would another process's. SQLite sees the
 * table as empty until bulk_finish, and must not write to it before. Nothing here is safe against a crash, so
 * the file must be a new one that no one else has open.
 *
 * Rows must come in the order of their keys. No overflow pages are written, so a row of an index must be
 * smaller than a fifth of a page, and any other smaller than most of one. */
#pragma once

#include "convert/base/error.h"

#include <stdint.h>
#include <string.h>

enum { BULK_MOST_COLUMNS = 32, BULK_LONGEST_TEXT = 57 };

/* A table WITHOUT ROWID is stored as an index is. */
enum bulk_tree { BULK_ROWID_TABLE, BULK_INDEX };

struct bulk_table;

/* `root_page` is the table's, from sqlite_master. */
struct bulk_table *bulk_open(const char *path, uint32_t root_page, enum bulk_tree tree, GError **err);
void bulk_free(struct bulk_table *table);

bool bulk_resume(struct bulk_table *table, GError **err);

/* A row is added by bulk_begin_row or bulk_begin_index_row, then a bulk_put for each column, and
 * bulk_end_row. An INTEGER PRIMARY KEY must be NULL, since the rowid stands for it. A rowid is above 0 and
 * below 2^56. A row of an index has two columns or more. */
struct bulk_row {
    uint8_t *type, *value; /* where the next column's go */
};

struct bulk_row bulk_begin_row(struct bulk_table *table, uint64_t rowid, unsigned columns);
struct bulk_row bulk_begin_index_row(struct bulk_table *table, unsigned columns);

/* False if a write has failed; bulk_pause then says why. */
bool bulk_end_row(struct bulk_table *table, struct bulk_row row);

static inline void bulk_put_null(struct bulk_row *row)
{
    *row->type++ = 0;
}

/* How a number is stored, by how many bits its magnitude has. */
extern const struct bulk_form {
    uint8_t type, size, shift, padding;
} bulk_forms[64];

static inline void bulk_put(struct bulk_row *row, int64_t value)
{
    /* Only 0 and 1 have forms without bytes, so -1 and -2 count as larger. */
    uint64_t magnitude = value < 0 ? ~(uint64_t)value | 2 : (uint64_t)value;
    const struct bulk_form *form = &bulk_forms[63 ^ __builtin_clzll(2 * magnitude + 1)];
    uint64_t stored = GUINT64_TO_BE((uint64_t)value << form->shift);
    memcpy(row->value, &stored, sizeof stored);
    row->value += form->size;
    *row->type++ = form->type;
}

/* It must not be NaN. */
void bulk_put_real(struct bulk_row *row, double value);
/* At most BULK_LONGEST_TEXT bytes of UTF-8. */
void bulk_put_text(struct bulk_row *row, const char *text);

/* Keeps the rows since bulk_resume, or takes them back together with the space that they took. */
bool bulk_pause(struct bulk_table *table, bool keep, GError **err);

/* 0 if there is no row. */
uint64_t bulk_last_rowid(const struct bulk_table *table);

/* Links the pages into the table. Only bulk_free may follow. */
bool bulk_finish(struct bulk_table *table, GError **err);
