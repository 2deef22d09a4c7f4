/* Seeded random rows from the bulk writer equal the same rows inserted through SQLite.
 * With an argument, it writes a file of that many MiB instead, to pass the page of SQLite's locks. */
#include "convert/store/bulk_table.h"
#include "convert/store/database.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

struct trial {
    char *path;
    sqlite3 *db;
    sqlite3_stmt *insert;
    struct bulk_table *bulk;
    unsigned columns;
    GRand *random;
};

static void execute(const struct trial *trial, const char *sql)
{
    assert_true(database_exec(trial->db, sql, NULL));
}

static uint64_t number(const struct trial *trial, const char *sql)
{
    uint64_t value;
    assert_true(database_number(trial->db, sql, NULL, &value, NULL));
    return value;
}

/* The table `direct` is the bulk writer's, and `inserted` is SQLite's. */
static struct trial begin(unsigned page_size, unsigned columns, uint32_t seed)
{
    struct trial trial = {.columns = columns, .random = g_rand_new_with_seed(seed)};
    assert_true(g_close(g_file_open_tmp("bulk-XXXXXX.db", &trial.path, NULL), NULL));
    assert_int_equal(sqlite3_open(trial.path, &trial.db), SQLITE_OK);
    g_autoptr(GString) names = g_string_new("id INTEGER PRIMARY KEY");
    g_autoptr(GString) insert = g_string_new("INSERT INTO inserted VALUES (?");
    for (unsigned i = 1; i < columns; i++) {
        g_string_append_printf(names, ", c%u BIGINT", i);
        g_string_append(insert, ", ?");
    }
    assert_true(
        database_execf(trial.db, NULL,
                       "PRAGMA page_size = %u; PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY;"
                       "CREATE TABLE direct (%s); CREATE TABLE inserted (%s)",
                       page_size, names->str, names->str));
    assert_true(database_prepare(trial.db, g_string_append_c(insert, ')')->str, &trial.insert, NULL));
    uint64_t root = number(&trial, "SELECT rootpage FROM sqlite_master WHERE name = 'direct'");
    trial.bulk = bulk_open(trial.path, (uint32_t)root, NULL);
    assert_non_null(trial.bulk);
    return trial;
}

static void end(struct trial *trial)
{
    bulk_free(trial->bulk);
    sqlite3_finalize(trial->insert);
    sqlite3_close(trial->db);
    g_unlink(trial->path);
    g_free(trial->path);
    g_rand_free(trial->random);
}

/* Of any number of bits and either sign, and half the time next to a power of two. */
static int64_t random_value(GRand *random)
{
    int shift = g_rand_int_range(random, 0, 64);
    uint64_t any = ((uint64_t)g_rand_int(random) << 32 | g_rand_int(random)) >> shift;
    uint64_t edge = (UINT64_C(1) << shift) + (uint64_t)g_rand_int_range(random, -1, 2);
    uint64_t value = g_rand_boolean(random) ? any : edge;
    return (int64_t)(g_rand_boolean(random) ? value : -value);
}

/* `present` has a bit for each value that is not NULL. */
static bool append(struct bulk_table *table, const int64_t *values, uint32_t present, unsigned columns)
{
    struct bulk_row row = bulk_begin_row(table, columns);
    for (unsigned i = 0; i < columns; i++)
        if (present >> i & 1)
            bulk_put(&row, values[i]);
        else
            bulk_put_null(&row);
    return bulk_end_row(table, row);
}

static void add_rows(struct trial *trial, unsigned count, bool keep)
{
    int64_t(*rows)[BULK_MOST_COLUMNS] = g_malloc0_n(count + 1, sizeof *rows);
    g_autofree uint32_t *present = g_new(uint32_t, count + 1);
    assert_true(bulk_resume(trial->bulk, NULL));
    for (unsigned row = 0; row < count; row++) {
        present[row] = g_rand_int(trial->random) & ~1U;
        present[row] |= g_rand_int(trial->random) & ~1U;
        for (unsigned i = 0; i < trial->columns; i++)
            rows[row][i] = random_value(trial->random);
        assert_true(append(trial->bulk, rows[row], present[row], trial->columns));
    }
    assert_true(bulk_pause(trial->bulk, keep, NULL));
    execute(trial, "BEGIN");
    for (unsigned row = 0; keep && row < count; row++) {
        sqlite3_clear_bindings(trial->insert);
        for (unsigned i = 0; i < trial->columns; i++)
            if (present[row] >> i & 1)
                sqlite3_bind_int64(trial->insert, (int)i + 1, rows[row][i]);
        assert_int_equal(sqlite3_step(trial->insert), SQLITE_DONE);
        sqlite3_reset(trial->insert);
    }
    execute(trial, "COMMIT");
    g_free(rows);
}

static void assert_sound(const struct trial *trial)
{
    g_auto(GStrv) faults = NULL;
    GStatBuf file;
    assert_true(database_strings(trial->db, "PRAGMA integrity_check", &faults, NULL));
    assert_string_equal(faults[0], "ok");
    assert_int_equal(g_stat(trial->path, &file), 0);
    assert_int_equal(file.st_size, number(trial, "PRAGMA page_count") * number(trial, "PRAGMA page_size"));
}

static void assert_same(const struct trial *trial)
{
    assert_sound(trial);
    assert_int_equal(number(trial, "SELECT count(*) FROM direct"),
                     number(trial, "SELECT count(*) FROM inserted"));
    /* Each row is sought by its id, which goes through the interior pages. */
    assert_int_equal(number(trial, "SELECT count(*) FROM (SELECT * FROM inserted EXCEPT"
                                   " SELECT d.* FROM inserted AS i CROSS JOIN direct AS d ON d.id = i.id)"),
                     0);
}

static void finish_and_compare(struct trial *trial)
{
    assert_true(bulk_finish(trial->bulk, NULL));
    assert_same(trial);
    for (const char *const *name = (const char *const[]){"direct", "inserted", NULL}; *name; name++)
        assert_true(database_execf(trial->db, NULL,
                                   "DELETE FROM %s WHERE id %% 7 < 3 OR id BETWEEN 40 AND 400;"
                                   "INSERT INTO %s (id) VALUES (7), (100), (NULL)",
                                   *name, *name));
    assert_same(trial);
    execute(trial, "VACUUM");
    assert_same(trial);
    end(trial);
}

/* A page of 512 bytes takes 33 children and three of the widest rows, so these pass the ends of two levels.
 */
static void every_small_number_of_rows(G_GNUC_UNUSED void **state)
{
    for (unsigned rows = 0; rows < 260; rows++) {
        struct trial trial = begin(512, BULK_MOST_COLUMNS, rows);
        add_rows(&trial, rows, true);
        finish_and_compare(&trial);
    }
}

/* Each of these rows takes a leaf of its own. */
static void around_the_end_of_the_third_level(G_GNUC_UNUSED void **state)
{
    const int64_t values[BULK_MOST_COLUMNS] = {0, [1 ... BULK_MOST_COLUMNS - 1] = INT64_MIN};
    for (unsigned leaves = 33 * 33 - 1; leaves <= 33 * 33 + 2; leaves++) {
        struct trial trial = begin(512, BULK_MOST_COLUMNS, 0);
        assert_true(bulk_resume(trial.bulk, NULL));
        for (unsigned i = 0; i < leaves; i++)
            assert_true(append(trial.bulk, values, ~1U, BULK_MOST_COLUMNS));
        assert_true(bulk_pause(trial.bulk, true, NULL) && bulk_finish(trial.bulk, NULL));
        assert_sound(&trial);
        assert_int_equal(number(&trial, "SELECT count(*) FROM direct WHERE c31 = -9223372036854775808"),
                         leaves);
        end(&trial);
    }
}

static void turns_with_sqlite_and_rows_taken_back(G_GNUC_UNUSED void **state)
{
    static const unsigned page_sizes[] = {512, 4096, 16384, 65536}, widths[] = {1, 2, 16, BULK_MOST_COLUMNS};
    for (uint32_t seed = 0; seed < 16; seed++) {
        struct trial trial = begin(page_sizes[seed % 4], widths[seed / 4], seed);
        for (int turn = 0; turn < 8; turn++)
            add_rows(&trial, (unsigned)g_rand_int_range(trial.random, 0, 2 << turn * 5 % 13), turn % 3 != 1);
        finish_and_compare(&trial);
    }
}

static void a_large_file(void **state)
{
    enum { ROWS_IN_A_MIB = 3648 }; /* 57 in a page */
    uint64_t rows = g_ascii_strtoull(*state, NULL, 10) * ROWS_IN_A_MIB;
    int64_t values[BULK_MOST_COLUMNS] = {0, [1 ... BULK_MOST_COLUMNS - 1] = INT64_MAX};
    struct trial trial = begin(16384, BULK_MOST_COLUMNS, 0);
    assert_true(bulk_resume(trial.bulk, NULL));
    for (uint64_t id = 1; id <= rows; id++) {
        values[1] = INT64_MAX - (int64_t)id;
        assert_true(append(trial.bulk, values, ~1U, BULK_MOST_COLUMNS));
    }
    assert_true(bulk_pause(trial.bulk, true, NULL) && bulk_finish(trial.bulk, NULL));
    assert_true(number(&trial, "PRAGMA page_count") * 16384 > 1 << 30);
    assert_int_equal(number(&trial, "SELECT count(*) FROM direct WHERE c1 = 9223372036854775807 - id"), rows);
    execute(&trial, "DELETE FROM direct WHERE id < 1000; INSERT INTO direct (id) VALUES (NULL)");
    assert_sound(&trial);
    end(&trial);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest large[] = {cmocka_unit_test_prestate(a_large_file, argv[argc - 1])};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_number_of_rows),
        cmocka_unit_test(around_the_end_of_the_third_level),
        cmocka_unit_test(turns_with_sqlite_and_rows_taken_back),
    };
    return argc > 1 ? cmocka_run_group_tests(large, NULL, NULL) : cmocka_run_group_tests(tests, NULL, NULL);
}
