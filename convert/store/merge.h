/* Copies traces from one database into another. */
#pragma once

#include "convert/store/store.h"

struct merge_counts {
    unsigned added, repeated;
};

/* Copies the traces that the store lacks, with new ids. */
bool store_merge(struct store *store, sqlite3 *source, struct merge_counts *counts, GError **err);
