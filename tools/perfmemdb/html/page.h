/* The default report as an HTML page with charts: report.html, filled from queries/page/. */
#pragma once

#include "tools/perfmemdb/brief.h"

bool page_print(FILE *out, sqlite3 *db, const char *db_path, const struct selection *selection, GError **err);
