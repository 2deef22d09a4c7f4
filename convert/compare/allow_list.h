/* The allow-list: a line of KEY=PATTERN words, quoted as in a shell, for each piece of intended sharing. */
#pragma once

#include "convert/store/database.h"

/* Fills the table allow_list. */
bool allow_list_load(sqlite3 *db, const char *path, GError **err);
