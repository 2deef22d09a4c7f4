/* Reads what a CTF trace holds from the database. */
#pragma once

#include "convert/store/database.h"

#include <stdint.h>

/* Creates `folder`. The trace has accesses. */
bool export_ctf_trace(sqlite3 *db, int64_t trace_id, const char *folder, GError **err);
