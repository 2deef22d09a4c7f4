#include "convert/export/csv_file.h"

#include "convert/base/error.h"
#include "convert/base/hex.h"
#include "convert/export/csv_text.h"

#include <errno.h>

enum { NUMBER_SIZE = 24 };

bool csv_open(struct csv_file *file, const char *folder, struct relation *relation, bool gzip, GError **err)
{
    *file = (struct csv_file){.relation = relation};
    g_autofree char *path = g_strdup_printf("%s/%s.csv%s", folder, relation->name, gzip ? ".gz" : "");
    if (!output_begin(&file->output, path, true, err))
        return false;
    file->output.unsynced = true;
    /* Level 1 is several times faster than the default on these rows. T writes without compressing. */
    file->stream = gzopen(file->output.temp_path, gzip ? "we1" : "weT");
    if (!file->stream)
        return fail_errno(err, "%s: cannot write", path);
    g_autoptr(GString) heading = g_string_new(NULL);
    for (unsigned i = 0; i < relation->columns->len; i++)
        g_string_append_printf(heading, "%s,", COLUMN_AT(relation, i)->name);
    csv_end_row(heading);
    csv_write(file, heading);
    return true;
}

bool csv_write(struct csv_file *file, GString *rows)
{
    if (!file->error && rows->len && !gzfwrite(rows->str, rows->len, 1, file->stream))
        file->error = errno ?: EIO;
    g_string_truncate(rows, 0);
    return !file->error;
}

bool csv_check(const struct csv_file *file, GError **err)
{
    errno = file->error;
    return !file->error || fail_errno(err, "%s: cannot write", file->output.path);
}

bool csv_commit(struct csv_file *file, GError **err)
{
    if (gzclose(g_steal_pointer(&file->stream)) != Z_OK && !file->error)
        file->error = errno ?: EIO;
    return csv_check(file, err) && output_commit(&file->output, err);
}

void csv_close(struct csv_file *file)
{
    g_clear_pointer(&file->stream, gzclose);
    output_discard(&file->output);
}

void csv_put_integer(GString *out, int64_t value)
{
#define TENS(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"
    static const char pairs[] =
        TENS("0") TENS("1") TENS("2") TENS("3") TENS("4") TENS("5") TENS("6") TENS("7") TENS("8") TENS("9");
    static const uint64_t powers[] = {0,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                      1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    unsigned digits = (unsigned)(64 - __builtin_clzll(rest | 1)) * 1233 >> 12; /* 1233 / 4096 is log10(2) */
    digits += rest >= powers[digits];
    char *start = csv_room(out, NUMBER_SIZE), *at = start + (value < 0) + digits;
    *start = '-';
    *at = ',';
    out->len += (size_t)(at + 1 - start);
    for (; rest >= 10; rest /= 100)
        memcpy(at -= 2, pairs + rest % 100 * 2, 2);
    if (digits % 2)
        at[-1] = (char)('0' + rest);
}

void csv_put_hex(GString *out, uint64_t value)
{
    size_t size = 2 + (size_t)(67 - __builtin_clzll(value | 1)) / 4;
    char *end = csv_room(out, NUMBER_SIZE) + size;
    hex_before(end, value);
    *end = ',';
    out->len += size + 1;
}

void csv_put_value(GString *out, sqlite3_value *value, struct column *column)
{
    int type = sqlite3_value_type(value);
    if (type == SQLITE_INTEGER) {
        csv_put_integer(out, sqlite3_value_int64(value));
        return;
    }
    if (type == SQLITE_FLOAT) {
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append(out, g_ascii_dtostr(text, sizeof text, sqlite3_value_double(value)));
    } else if (type != SQLITE_NULL) {
        if (csv_append_text(out, (const char *)sqlite3_value_text(value) ?: ""))
            column->guarded = true;
    }
    csv_put_null(out);
}
