/* An array of objects, streamed a row a line. Several results are members of one object. */
#include "tools/perfmemdb/format/json.h"

#include <math.h>

static void write_and_free(FILE *out, json_t *value)
{
    json_dumpf(value, out, DUMP_FLAGS);
    json_decref(value);
}

static json_t *cell_value(const struct result *result, int column)
{
    switch (sqlite3_column_type(result->statement, column)) {
    case SQLITE_NULL:
        return json_null();
    case SQLITE_INTEGER:
        return json_integer(sqlite3_column_int64(result->statement, column));
    case SQLITE_FLOAT: {
        double value = sqlite3_column_double(result->statement, column);
        return isfinite(value) ? json_real(value) : json_null();
    }
    default: {
        g_autofree char *text = result_text(result, column);
        return json_string(text);
    }
    }
}

GPtrArray *unique_keys(sqlite3_stmt *statement)
{
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
    for (int column = 0; column < sqlite3_column_count(statement); column++) {
        g_autofree char *name = g_utf8_make_valid(sqlite3_column_name(statement, column), -1);
        char *key = g_strdup(name);
        for (int repeat = 1; g_ptr_array_find_with_equal_func(keys, key, g_str_equal, NULL); repeat++) {
            g_free(key);
            key = g_strdup_printf("%s:%d", name, repeat);
        }
        g_ptr_array_add(keys, key);
    }
    return keys;
}

json_t *row_object(const struct result *result, const GPtrArray *keys)
{
    json_t *row = json_object();
    for (guint column = 0; column < keys->len; column++)
        json_object_set_new(row, keys->pdata[column], cell_value(result, (int)column));
    return row;
}

static void print_rows(struct printer *printer, struct result *result)
{
    g_autoptr(GPtrArray) keys = unique_keys(result->statement);
    bool first = true;
    putc('[', printer->out);
    for (; result->has_row && !ferror(printer->out); result_next(result)) {
        fputs(first ? "\n  " : ",\n  ", printer->out);
        write_and_free(printer->out, row_object(result, keys));
        first = false;
    }
    /* After a failure the array stays open, so that no parser takes it for the whole result. */
    if (!result->error)
        fprintf(printer->out, "%s]%s", first ? "" : "\n", printer->several ? "" : "\n");
}

static void print_key(struct printer *printer, const char *title, int level G_GNUC_UNUSED)
{
    g_autofree char *key = g_utf8_make_valid(title, -1);
    fputs(printer->printed ? ",\n" : "{\n", printer->out);
    write_and_free(printer->out, json_string(key));
    fputs(": ", printer->out);
}

static void print_end(struct printer *printer)
{
    fputs(printer->printed ? "\n}\n" : "{}\n", printer->out);
}

const struct format format_json = {
    .name = "json", .heading = print_key, .rows = print_rows, .end = print_end};
