/* access.csv and accesses.csv, which are nearly all of an export. Threads take turns at blocks of rows. */
#pragma once

#include "convert/export/csv_file.h"

bool access_files_write(sqlite3 *db, const char *db_path, struct csv_file *table, struct csv_file *view,
                        GError **err);
