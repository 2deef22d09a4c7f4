/* Opening a perfmemdb database, and SQLite calls that report through GError. */
#pragma once

#include <glib.h>
#include <sqlite3.h>
#include <stdbool.h>

#define DATABASE_APPLICATION_ID 0x504d4442 /* "PMDB" */
#define DATABASE_VERSION 1

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close_v2)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

/* Opens an existing database. SQL run on the connection can neither change it nor attach or create
 * another. Fails, naming `path`, on anything but a perfmemdb database of a known version. */
bool database_open_readonly(const char *path, sqlite3 **db, GError **err);

/* Sets *err from the connection's latest error and returns false. */
bool database_fail(sqlite3 *db, GError **err);

/* Runs any number of statements, dropping their rows. */
bool database_exec(sqlite3 *db, const char *sql, GError **err);

/* Prepares the first statement in `sql`. */
bool database_prepare(sqlite3 *db, const char *sql, sqlite3_stmt **statement, GError **err);

/* The first column of every row. */
bool database_strings(sqlite3 *db, const char *sql, GStrv *strings, GError **err);
