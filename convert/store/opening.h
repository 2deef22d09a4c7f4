/* Opens an existing database. Each function fails, naming `path`, on anything but a perfmemdb database of a
 * known format. SQL run on the connection can neither attach nor create another. */
#pragma once

#include "convert/store/database.h"

/* The connection cannot change the file, and sees one state of it until it is closed. Commands that read use
 * reading_open, which also gives an older file today's views. */
bool open_to_read(const char *path, sqlite3 **db, GError **err);

/* Begins a transaction that keeps every other writer out. Closing the connection rolls it back. */
bool open_to_write(const char *path, sqlite3 **db, GError **err);

/* Whether open_to_write could work, as far as that can be told without waiting for a lock. */
bool check_can_write(const char *path, GError **err);

/* Opens any file, and reads nothing yet. Close the connection after a failure too. */
bool open_unchecked(const char *path, int flags, sqlite3 **db, GError **err);

/* For a file that may be written to. A statement fails if the file is locked. Close *db after a failure too.
 */
bool open_without_waiting(const char *path, sqlite3 **db, GError **err);
