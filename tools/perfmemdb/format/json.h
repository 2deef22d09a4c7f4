/* Rows as JSON values. */
#pragma once

#include "tools/perfmemdb/format/format.h"

#include <jansson.h>

/* 15 digits, as SQLite prints reals: 0.1 stays 0.1. ASCII, so that no control character is written raw. */
#define DUMP_FLAGS (JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15))

/* Column names, a repeated one numbered ("id", "id:1") so that no value is lost. */
GPtrArray *unique_keys(sqlite3_stmt *statement);

json_t *row_object(const struct result *result, const GPtrArray *keys);
