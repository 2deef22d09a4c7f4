/* A database as CTF: one trace in the folder itself, or several in its folders trace-ID. */
#pragma once

#include "convert/store/database.h"

/* The folder exists. An earlier export in it is replaced. Traces without accesses are left out. */
bool export_ctf(sqlite3 *db, const char *folder, GError **err);
