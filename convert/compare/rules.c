#include "convert/compare/rules.h"

#include "convert/base/embedded.h"
#include "convert/base/error.h"
#include "convert/compare/text_file.h"

#include <string.h>

static const char stock_folder[] = "queries/rules/";

static void free_rule(void *pointer)
{
    struct rule *rule = pointer;
    sqlite3_finalize(rule->statement);
    g_free(rule->name);
    g_free(rule->origin);
    g_free(rule);
}

static int refuse_pragmas(void *data G_GNUC_UNUSED, int action, const char *a G_GNUC_UNUSED,
                          const char *b G_GNUC_UNUSED, const char *c G_GNUC_UNUSED,
                          const char *d G_GNUC_UNUSED)
{
    /* A pragma can act as soon as it is prepared. Writes are refused by prepare_rule. */
    return action == SQLITE_PRAGMA ? SQLITE_DENY : SQLITE_OK;
}

static char *file_stem(const char *path)
{
    char *name = g_path_get_basename(path);
    if (g_str_has_suffix(name, ".sql"))
        *strrchr(name, '.') = '\0';
    return name;
}

/* From a comment "-- name: NAME" in the statement; else the file's name, numbered after the first. */
static char *rule_name(const char *sql, const char *path, int number)
{
    g_auto(GStrv) parts = g_regex_split_simple("^\\h*--\\h*name:\\h*(\\S.*?)\\h*$", sql,
                                               G_REGEX_MULTILINE | G_REGEX_CASELESS, 0);
    if (parts[0] && parts[1])
        return g_strdup(parts[1]);
    g_autofree char *stem = file_stem(path);
    return number == 1 ? g_strdup(stem) : g_strdup_printf("%s:%d", stem, number);
}

static char *origin_of(const char *path, const char *text, const char *at)
{
    int line = 1;
    for (at += strspn(at, " \t\n"); text < at; text++)
        line += *text == '\n';
    return g_strdup_printf("%s:%d", path, line);
}

/* Leaves *statement NULL if only comments remain. */
static bool prepare_rule(sqlite3 *db, const char **sql, sqlite3_stmt **statement, GError **err)
{
    int status = sqlite3_prepare_v2(db, *sql, -1, statement, sql);
    if (status != SQLITE_OK && status != SQLITE_AUTH)
        return database_fail(db, err);
    if (status == SQLITE_AUTH ||
        (*statement && (!sqlite3_stmt_readonly(*statement) || !sqlite3_column_count(*statement))))
        return fail(err, "a rule is a SELECT that returns its violations; it cannot change anything");
    if (sqlite3_bind_parameter_count(*statement) > 0)
        return fail(err, "the rule has a parameter; write its value in the SQL");
    return true;
}

static bool add_rules(GPtrArray *rules, sqlite3 *db, const char *path, const char *text, bool stock,
                      GError **err)
{
    int count = 0;
    for (const char *rest = text; *rest;) {
        g_autofree char *origin = origin_of(path, text, rest);
        g_autoptr(sqlite3_stmt) statement = NULL;
        if (!prepare_rule(db, &rest, &statement, err))
            return fail_in(err, origin);
        if (!statement)
            continue;
        struct rule *rule = g_new(struct rule, 1);
        rule->name = rule_name(sqlite3_sql(statement), path, ++count);
        rule->origin = g_steal_pointer(&origin);
        rule->stock = stock;
        rule->statement = g_steal_pointer(&statement);
        g_ptr_array_add(rules, rule);
    }
    return count || fail(err, "%s: holds no rule", path);
}

GPtrArray *rules_load(sqlite3 *db, bool has_baseline, const char *const *paths, GError **err)
{
    const char *unmet = has_baseline ? "\n-- needs: no baseline\n" : "\n-- needs: baseline\n";
    g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func(free_rule);
    if (!database_exec(db, "PRAGMA query_only = ON", err))
        return NULL;
    sqlite3_set_authorizer(db, refuse_pragmas, NULL);
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (embedded_is_in(file, stock_folder) && !strstr(file->text, unmet) &&
            !add_rules(rules, db, file->path, file->text, true, err))
            return NULL;
    for (; paths && *paths; paths++) {
        g_autofree char *text = text_file_read(*paths, err);
        if (!text || !add_rules(rules, db, *paths, text, false, err))
            return NULL;
    }
    return g_steal_pointer(&rules);
}

bool rules_is_stock(const char *name)
{
    g_autofree char *path = g_strconcat(stock_folder, name, ".sql", NULL);
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return true;
    return false;
}
