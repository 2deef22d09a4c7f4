/* A new database describes itself. */
#include "convert/store/schema.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void assert_answer(const char *sql, const char *expected)
{
    g_autoptr(sqlite3) db = NULL;
    g_autoptr(sqlite3_stmt) statement = NULL;
    g_autoptr(GError) err = NULL;
    assert_int_equal(sqlite3_open(":memory:", &db), SQLITE_OK);
    if (!schema_create(db, &err) || !database_prepare(db, sql, &statement, &err))
        fail_msg("%s", err->message);
    assert_int_equal(sqlite3_step(statement), SQLITE_ROW);
    assert_string_equal((const char *)sqlite3_column_text(statement, 0), expected);
}

static void is_stamped(void **state G_GNUC_UNUSED)
{
    assert_answer("SELECT printf('%x', application_id) FROM pragma_application_id", "504d4442");
    assert_answer("PRAGMA user_version", G_STRINGIFY(DATABASE_VERSION));
}

static void descriptions_are_the_comments(void **state G_GNUC_UNUSED)
{
    assert_answer("SELECT description FROM column_doc WHERE object = 'column_doc' AND name = 'object'",
                  "name of the table or view");
}

static void everything_is_described(void **state G_GNUC_UNUSED)
{
    assert_answer("WITH object AS (SELECT name FROM sqlite_master WHERE type IN ('table', 'view')) "
                  "SELECT coalesce(group_concat(owner || '.' || coalesce(name, ''), ' '), '') FROM ("
                  "  SELECT name AS owner, 0, NULL AS name FROM object"
                  "  UNION SELECT o.name, c.cid + 1, c.name FROM object o, pragma_table_info(o.name) c"
                  "  EXCEPT SELECT object, position, name FROM column_doc WHERE description IS NOT NULL)",
                  "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_stamped),
        cmocka_unit_test(descriptions_are_the_comments),
        cmocka_unit_test(everything_is_described),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
