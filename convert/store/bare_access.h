/* SQLite applies a column's type and NOT NULL to every row, which is an eighth of the time to insert an
 * access. So in a new file the table is filled without them, and then given back its definition. Its values
 * are integers either way, so the stored bytes are the same. The ALTER TABLE page of SQLite's manual gives
 * this way of changing a definition. */
#pragma once

#include "convert/store/database.h"

/* The table must be empty. *definition is for bare_access_end. */
bool bare_access_begin(sqlite3 *db, char **definition, GError **err);

/* Only the commit may follow on this connection. */
bool bare_access_end(sqlite3 *db, const char *definition, GError **err);
