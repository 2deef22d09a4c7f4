/* Bulk insertion. Rows are served through a virtual table, so that one INSERT ... SELECT statement takes
 * them all: that is faster than binding parameters, even at 100 rows a statement. */
#pragma once

#include "convert/base/error.h"
#include "convert/store/database.h"

enum { FEED_COLUMNS = 24, HEX_SIZE = 44 };

struct cell {
    int type; /* SQLITE_INTEGER, SQLITE_FLOAT or SQLITE_TEXT */
    union {
        int64_t integer;
        double real;
        const char *text;
    };
};

/* One row, filled in the order of the table's columns. */
struct cells {
    int count;
    uint32_t present;  /* a bit for each cell that is not NULL */
    uint32_t constant; /* and for each integer that is the same in every row */
    struct cell cells[FEED_COLUMNS];
    char scratch[HEX_SIZE]; /* room for one short text */
};

/* Fills the next row, or returns false at the end. */
typedef bool (*feed_fn)(void *state, struct cells *row);

struct feed;

/* The feed lives as long as the connection. */
struct feed *feed_attach(sqlite3 *db, GError **err);
bool feed_insert(struct feed *feed, const char *table, feed_fn next, void *state, GError **err);

/* Called before each row is filled. Calling it again lets the compiler see where each cell goes. */
static inline void cells_clear(struct cells *row)
{
    row->count = 0;
    row->present = row->constant = 0;
}

static inline void put_cell(struct cells *row, bool present, struct cell cell)
{
    row->present |= (uint32_t)present << row->count;
    row->cells[row->count++] = cell;
}

static inline void put_if(struct cells *row, bool present, uint64_t value)
{
    put_cell(row, present, (struct cell){SQLITE_INTEGER, .integer = (int64_t)value});
}

static inline void put(struct cells *row, uint64_t value)
{
    put_if(row, true, value);
}

static inline void put_constant(struct cells *row, uint64_t value)
{
    row->constant |= 1U << row->count;
    put(row, value);
}

static inline void put_null(struct cells *row)
{
    put_if(row, false, 0);
}

static inline void put_nonzero(struct cells *row, uint64_t value)
{
    put_if(row, value, value);
}

/* A pid, tid, CPU or node, which is -1 if unknown. */
static inline void put_known(struct cells *row, int32_t value)
{
    put_if(row, value != -1, (uint64_t)(int64_t)value);
}

static inline void put_real_if(struct cells *row, bool present, double value)
{
    put_cell(row, present, (struct cell){SQLITE_FLOAT, .real = value});
}

/* Bytes that are not UTF-8 are stored as U+FFFD, since other databases refuse them. */
static inline void put_text(struct cells *row, const char *text)
{
    put_cell(row, text, (struct cell){SQLITE_TEXT, .text = text});
}

/* An address as lower-case 0x text. It uses the row's scratch. */
void put_hex_if(struct cells *row, bool present, uint64_t value);
