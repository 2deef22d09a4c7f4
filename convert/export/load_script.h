/* The script that loads an exported folder into another database. */
#pragma once

#include "convert/export/catalog.h"

enum engine { ENGINE_DUCKDB, ENGINE_POSTGRES, ENGINES };

const char *load_script_name(enum engine engine);
char *load_script(enum engine engine, const GPtrArray *catalog, bool gzip);
