/* One exported CSV file, which appears only when whole. */
#pragma once

#include "convert/base/output.h"
#include "convert/export/catalog.h"

#include <stdint.h>
#include <string.h>
#include <zlib.h>

struct csv_file {
    struct relation *relation;
    struct output output;
    gzFile stream;
    int error; /* the errno of the first failed write */
};

/* Writes the heading. Close the file after a failure too. */
bool csv_open(struct csv_file *file, const char *folder, struct relation *relation, bool gzip, GError **err);
bool csv_check(const struct csv_file *file, GError **err);
bool csv_commit(struct csv_file *file, GError **err);
void csv_close(struct csv_file *file);
#define SCOPED_CSV_FILE __attribute__((cleanup(csv_close))) struct csv_file

/* Writes whole rows and empties `rows`. False once writing has failed; csv_check then says why. */
bool csv_write(struct csv_file *file, GString *rows);

/* Rows are built in a GString, each field with a comma after it. These functions bypass GLib's and
 * printf, which would take most of an export's time, and leave no NUL at the end. */
void csv_put_value(GString *out, sqlite3_value *value, struct column *column);
void csv_put_integer(GString *out, int64_t value);
void csv_put_hex(GString *out, uint64_t value);

static inline char *csv_room(GString *out, size_t size)
{
    size_t length = out->len;
    if (G_UNLIKELY(length + size >= out->allocated_len))
        g_string_set_size(out, length + size)->len = length;
    return out->str + length;
}

static inline void csv_put_bytes(GString *out, const char *bytes, size_t size)
{
    memcpy(csv_room(out, size), bytes, size);
    out->len += size;
}

static inline void csv_put_null(GString *out)
{
    csv_put_bytes(out, ",", 1);
}

static inline void csv_end_row(GString *out)
{
    out->len--;
    csv_put_bytes(out, "\r\n", 2);
}
