/* Writes a trace, and its analysis. */
#pragma once

#include "convert/analysis/analysis.h"
#include "convert/store/store.h"

/* The tables that the analysis leaves alone, but for the accesses, which insert_accesses has written. */
bool store_facts(struct store *store, struct trace *trace, GError **err);

/* For the only trace of a file: follows an analysis that still runs on another thread. */
bool store_lines_meanwhile(struct store *store, struct analysis *analysis, GError **err);

/* All the rest. */
bool store_results(struct store *store, struct trace *trace, struct analysis *analysis, const char *path,
                   const char *content_hash, GError **err);

/* Adds the table's struct label to the trace that was written last. */
bool store_labels(struct store *store, const struct table *labels, GError **err);

/* Only the tables of one origin. */
bool store_analysis(struct store *store, struct analysis *analysis, enum origin origin, GError **err);
