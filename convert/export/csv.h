/* A database as a folder of CSV files, with scripts that load them into DuckDB and PostgreSQL. */
#pragma once

#include "convert/store/database.h"

/* The folder exists. The scripts are written last, so they mark a whole export. */
bool export_csv(sqlite3 *db, const char *db_path, const char *folder, bool gzip, GError **err);
