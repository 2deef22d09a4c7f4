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
    enum bulk_tree tree;
    unsigned columns;
    int64_t last_id;
    GRand *random;
};

/* The first column is the key. The next holds reals, the third text, and the others integers. */
enum { REAL_COLUMN = 1, TEXT_COLUMN = 2 };

struct row {
    uint32_t present; /* a bit for each value that is not NULL */
    int64_t integers[BULK_MOST_COLUMNS];
    double real;
    char text[BULK_LONGEST_TEXT + 1];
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
static struct trial begin(enum bulk_tree tree, unsigned page_size, unsigned columns, uint32_t seed)
{
    struct trial trial = {.tree = tree, .columns = columns, .random = g_rand_new_with_seed(seed)};
    assert_true(g_close(g_file_open_tmp("bulk-XXXXXX.db", &trial.path, NULL), NULL));
    assert_int_equal(sqlite3_open(trial.path, &trial.db), SQLITE_OK);
    g_autoptr(GString) names = g_string_new("id INTEGER PRIMARY KEY");
    g_autoptr(GString) insert = g_string_new("INSERT INTO inserted VALUES (?");
    for (unsigned i = 1; i < columns; i++) {
        g_string_append_printf(names, ", c%u %s", i,
                               i == REAL_COLUMN   ? "DOUBLE"
                               : i == TEXT_COLUMN ? "TEXT"
                                                  : "BIGINT");
        g_string_append(insert, ", ?");
    }
    assert_true(
        database_execf(trial.db, NULL,
                       "PRAGMA page_size = %u; PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY;"
                       "CREATE TABLE direct (%s) %s; CREATE TABLE inserted (%s)",
                       page_size, names->str, tree == BULK_INDEX ? "WITHOUT ROWID" : "", names->str));
    assert_true(database_prepare(trial.db, g_string_append_c(insert, ')')->str, &trial.insert, NULL));
    uint64_t root = number(&trial, "SELECT rootpage FROM sqlite_master WHERE name = 'direct'");
    trial.bulk = bulk_open(trial.path, (uint32_t)root, tree, NULL);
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

/* Most ids follow the one before, and the others are any distance from it. */
static struct row random_row(GRand *random, int64_t id_before)
{
    struct row row = {.present = g_rand_int(random) | 1};
    row.present |= g_rand_int(random);
    for (unsigned i = 0; i < BULK_MOST_COLUMNS; i++)
        row.integers[i] = random_value(random);
    int distance_bits = g_rand_int_range(random, 0, 16) ? 0 : g_rand_int_range(random, 0, 44);
    row.integers[0] = id_before + (INT64_C(1) << distance_bits);
    row.real = (double)row.integers[REAL_COLUMN] / 3;
    for (int i = g_rand_int_range(random, 0, BULK_LONGEST_TEXT + 1); i--;)
        row.text[i] = (char)g_rand_int_range(random, ' ', '~');
    return row;
}

static bool append(const struct trial *trial, const struct row *row)
{
    bool has_rowid = trial->tree == BULK_ROWID_TABLE;
    struct bulk_row out = has_rowid ? bulk_begin_row(trial->bulk, (uint64_t)row->integers[0], trial->columns)
                                    : bulk_begin_index_row(trial->bulk, trial->columns);
    for (unsigned i = 0; i < trial->columns; i++)
        if (!(row->present >> i & 1) || (has_rowid && !i))
            bulk_put_null(&out);
        else if (i == REAL_COLUMN)
            bulk_put_real(&out, row->real);
        else if (i == TEXT_COLUMN)
            bulk_put_text(&out, row->text);
        else
            bulk_put(&out, row->integers[i]);
    return bulk_end_row(trial->bulk, out);
}

static void insert(const struct trial *trial, const struct row *row)
{
    for (int i = 0; i < (int)trial->columns; i++)
        if (!(row->present >> i & 1))
            sqlite3_bind_null(trial->insert, i + 1);
        else if (i == REAL_COLUMN)
            sqlite3_bind_double(trial->insert, i + 1, row->real);
        else if (i == TEXT_COLUMN)
            sqlite3_bind_text(trial->insert, i + 1, row->text, -1, SQLITE_STATIC);
        else
            sqlite3_bind_int64(trial->insert, i + 1, row->integers[i]);
    assert_int_equal(sqlite3_step(trial->insert), SQLITE_DONE);
    sqlite3_reset(trial->insert);
}

static void add_rows(struct trial *trial, unsigned count, bool keep)
{
    g_autofree struct row *rows = g_new(struct row, count + 1);
    assert_true(bulk_resume(trial->bulk, NULL));
    for (unsigned i = 0; i < count; i++) {
        rows[i] = random_row(trial->random, i ? rows[i - 1].integers[0] : trial->last_id);
        assert_true(append(trial, &rows[i]));
    }
    assert_true(bulk_pause(trial->bulk, keep, NULL));
    execute(trial, "BEGIN");
    for (unsigned i = 0; keep && i < count; i++) {
        insert(trial, &rows[i]);
        trial->last_id = rows[i].integers[0];
    }
    execute(trial, "COMMIT");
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
                                   "INSERT INTO %s (id) VALUES (7), (100), (1 << 60)",
                                   *name, *name));
    assert_same(trial);
    execute(trial, "VACUUM");
    assert_same(trial);
    end(trial);
}

/* A page of 512 bytes takes 33 children and three of these rows, so they pass the ends of two levels. */
static void every_small_number_of_rows(G_GNUC_UNUSED void **state)
{
    for (unsigned rows = 0; rows < 260; rows++) {
        struct trial trial = begin(BULK_ROWID_TABLE, 512, BULK_MOST_COLUMNS, rows);
        add_rows(&trial, rows, true);
        finish_and_compare(&trial);
    }
}

/* Here a page takes about ten rows and five children, so these pass the ends of three levels. */
static void every_small_number_of_rows_in_an_index(G_GNUC_UNUSED void **state)
{
    for (unsigned rows = 0; rows < 400; rows++) {
        struct trial trial = begin(BULK_INDEX, 512, 5, rows);
        add_rows(&trial, rows, true);
        finish_and_compare(&trial);
    }
}

static void add_widest_rows(const struct trial *trial, uint64_t count)
{
    struct row row = {.present = ~(1U << TEXT_COLUMN)};
    assert_true(bulk_resume(trial->bulk, NULL));
    for (int64_t id = 1; id <= (int64_t)count; id++) {
        for (unsigned i = 0; i < BULK_MOST_COLUMNS; i++)
            row.integers[i] = i ? INT64_MAX - id : id;
        assert_true(append(trial, &row));
    }
    assert_true(bulk_pause(trial->bulk, true, NULL) && bulk_finish(trial->bulk, NULL));
    assert_int_equal(number(trial, "SELECT count(*) FROM direct WHERE c31 = 9223372036854775807 - id"),
                     count);
}

/* Each of these rows takes a leaf of its own. */
static void around_the_end_of_the_third_level(G_GNUC_UNUSED void **state)
{
    for (unsigned leaves = 33 * 33 - 1; leaves <= 33 * 33 + 2; leaves++) {
        struct trial trial = begin(BULK_ROWID_TABLE, 512, BULK_MOST_COLUMNS, 0);
        add_widest_rows(&trial, leaves);
        assert_sound(&trial);
        end(&trial);
    }
}

static void take_turns(enum bulk_tree tree, unsigned page_size, unsigned columns, uint32_t seed)
{
    struct trial trial = begin(tree, page_size, columns, seed);
    for (int turn = 0; turn < 8; turn++)
        add_rows(&trial, (unsigned)g_rand_int_range(trial.random, 0, 2 << turn * 5 % 13), turn % 3 != 1);
    finish_and_compare(&trial);
}

static void turns_with_sqlite_and_rows_taken_back(G_GNUC_UNUSED void **state)
{
    static const unsigned page_sizes[] = {512, 4096, 16384, 65536}, widths[] = {1, 3, 16, BULK_MOST_COLUMNS};
    for (uint32_t seed = 0; seed < 16; seed++) {
        unsigned page_size = page_sizes[seed % 4], columns = widths[seed / 4];
        take_turns(BULK_ROWID_TABLE, page_size, columns, seed);
        take_turns(BULK_INDEX, columns > 3 ? MAX(page_size, 2048) : page_size, MAX(columns, 2), seed);
    }
}

static void a_large_file(void **state)
{
    enum { ROWS_IN_A_MIB = 3776 }; /* 59 in a page */
    struct trial trial = begin(BULK_ROWID_TABLE, 16384, BULK_MOST_COLUMNS, 0);
    add_widest_rows(&trial, g_ascii_strtoull(*state, NULL, 10) * ROWS_IN_A_MIB);
    assert_true(number(&trial, "PRAGMA page_count") * 16384 > 1 << 30);
    execute(&trial, "DELETE FROM direct WHERE id < 1000; INSERT INTO direct (id) VALUES (NULL)");
    assert_sound(&trial);
    end(&trial);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest large[] = {cmocka_unit_test_prestate(a_large_file, argv[argc - 1])};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_number_of_rows),
        cmocka_unit_test(every_small_number_of_rows_in_an_index),
        cmocka_unit_test(around_the_end_of_the_third_level),
        cmocka_unit_test(turns_with_sqlite_and_rows_taken_back),
    };
    return argc > 1 ? cmocka_run_group_tests(large, NULL, NULL) : cmocka_run_group_tests(tests, NULL, NULL);
}
