/* The floor for any converter that writes SQLite: rows of 12 integers, 100 rows a statement, 64 KiB pages,
 * no journal, no sync, and nothing to decode. */
#include <sqlite3.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { COLUMNS = 12, ROWS_PER_STATEMENT = 100 };

static void check(sqlite3 *db, int result, int expected)
{
    if (result == expected)
        return;
    fprintf(stderr, "bare_loop: %s\n", sqlite3_errmsg(db));
    exit(1);
}

static sqlite3_stmt *prepare_insert(sqlite3 *db)
{
    sqlite3_str *sql = sqlite3_str_new(db);
    sqlite3_str_appendall(sql, "INSERT INTO t VALUES ");
    for (int row = 0; row < ROWS_PER_STATEMENT; row++)
        sqlite3_str_appendf(sql, "%s(?,?,?,?,?,?,?,?,?,?,?,?)", row ? "," : "");
    sqlite3_stmt *insert;
    check(db, sqlite3_prepare_v2(db, sqlite3_str_value(sql), -1, &insert, NULL), SQLITE_OK);
    sqlite3_free(sqlite3_str_finish(sql));
    return insert;
}

int main(int argc, char **argv)
{
    /* About the widths of an access's ids, time, addresses and latency. */
    static const int bits[COLUMNS] = {1, 40, 4, 4, 14, 4, 2, 47, 36, 8, 2, 1};
    if (argc != 3) {
        fputs("usage: bare_loop ROWS NEW_DB\n", stderr);
        return 2;
    }
    sqlite3 *db;
    int opened =
        sqlite3_open_v2(argv[2], &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL);
    check(db, opened, SQLITE_OK);
    check(db,
          sqlite3_exec(db,
                       "PRAGMA page_size = 65536; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;"
                       "CREATE TABLE t (a, b, c, d, e, f, g, h, i, j, k, l)",
                       NULL, NULL, NULL),
          SQLITE_OK);
    sqlite3_stmt *insert = prepare_insert(db);
    uint64_t noise = 1;
    for (long rows = strtol(argv[1], NULL, 10); rows > 0; rows -= ROWS_PER_STATEMENT) {
        for (int parameter = 1; parameter <= ROWS_PER_STATEMENT * COLUMNS;) {
            noise = noise * 6364136223846793005 + 1442695040888963407;
            for (int column = 0; column < COLUMNS; column++)
                sqlite3_bind_int64(insert, parameter++, (int64_t)(noise >> (64 - bits[column])));
        }
        check(db, sqlite3_step(insert), SQLITE_DONE);
        sqlite3_reset(insert);
    }
    sqlite3_finalize(insert);
    check(db, sqlite3_exec(db, "COMMIT", NULL, NULL, NULL), SQLITE_OK);
    return sqlite3_close(db);
}
