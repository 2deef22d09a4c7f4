/* Rules: queries on a comparison whose rows are violations. */
#pragma once

#include "convert/compare/comparison.h"

struct rule {
    char *name;
    char *origin; /* the file and line, for errors */
    bool stock;
    sqlite3_stmt *statement;
};

/* The stock rules that apply, then those in the files, as an array of struct rule; NULL on failure.
 * From here on, SQL on the connection can only read. `paths` ends with NULL, or is NULL. */
GPtrArray *rules_load(sqlite3 *db, bool has_baseline, const char *const *paths, GError **err);

bool rules_is_stock(const char *name);
