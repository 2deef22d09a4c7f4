#include "convert/compare/functions.h"

#include <math.h>

/* NULL becomes NaN, which SQLite turns back into NULL in a result. */
static double number(sqlite3_value *value)
{
    return sqlite3_value_type(value) == SQLITE_NULL ? NAN : sqlite3_value_double(value);
}

static double upper_tail(double z)
{
    return erfc(z / M_SQRT2) / 2;
}

static void sql_sqrt(sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **arguments)
{
    sqlite3_result_double(context, sqrt(number(arguments[0])));
}

static void sql_normal_tail(sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **arguments)
{
    sqlite3_result_double(context, upper_tail(number(arguments[0])));
}

static double deviance(double seen, double expected)
{
    return seen == 0 ? 0 : 2 * seen * log(seen / expected);
}

/* A likelihood-ratio test, which unlike the normal approximation holds when one run is much the shorter. */
static void sql_excess_chance(sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **arguments)
{
    double a_step = number(arguments[1]), b_step = number(arguments[3]), ratio = number(arguments[4]);
    double a = number(arguments[0]) / a_step, b = number(arguments[2]) / b_step;
    double expected = (a + b) * ratio * b_step / (ratio * b_step + a_step);
    double z = sqrt(fabs(deviance(a, expected) + deviance(b, a + b - expected)));
    sqlite3_result_double(context, isnan(expected) ? NAN : upper_tail(a > expected ? z : -z));
}

static void free_regex(void *regex)
{
    g_regex_unref(regex);
}

static void sql_regexp_replace(sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **arguments)
{
    const char *text = (const char *)sqlite3_value_text(arguments[0]);
    const char *pattern = (const char *)sqlite3_value_text(arguments[1]);
    const char *with = (const char *)sqlite3_value_text(arguments[2]);
    if (!text || !pattern || !with)
        return;
    g_autoptr(GError) err = NULL;
    GRegex *kept = sqlite3_get_auxdata(context, 1);
    GRegex *regex = kept ?: g_regex_new(pattern, G_REGEX_RAW, 0, &err);
    char *replaced = regex ? g_regex_replace_literal(regex, text, -1, 0, with, 0, &err) : NULL;
    if (replaced)
        sqlite3_result_text(context, replaced, -1, g_free);
    else
        sqlite3_result_error(context, err->message, -1);
    if (regex && !kept)
        sqlite3_set_auxdata(context, 1, regex, free_regex);
}

bool functions_register(sqlite3 *db, GError **err)
{
    static const struct {
        const char *name;
        int arguments;
        void (*call)(sqlite3_context *, int, sqlite3_value **);
    } functions[] = {{"sqrt", 1, sql_sqrt},
                     {"normal_tail", 1, sql_normal_tail},
                     {"excess_chance", 5, sql_excess_chance},
                     {"regexp_replace", 3, sql_regexp_replace}};
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        if (sqlite3_create_function(db, functions[i].name, functions[i].arguments,
                                    SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, functions[i].call, NULL,
                                    NULL) != SQLITE_OK)
            return database_fail(db, err);
    return true;
}
