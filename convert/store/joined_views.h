/* The views `accesses` and `other_samples` look up each column by itself, so that a query pays only for those
 * that it names. Each has a twin, NAME_joined, that gives the same rows by the joins of queries/joined/. That
 * is several times quicker for a query that names most columns. */
#pragma once

#include "convert/store/database.h"

/* A result with at least this many columns gains from the joins. */
enum { COLUMNS_WORTH_JOINS = 16 };

#define JOINED_SUFFIX "_joined"

/* The names of the views with a row for each sample, which have twins. The list ends with NULL. */
extern const char *const flat_views[];

/* The text that defines a view's twin, in the form of a file in queries/. */
char *joined_view_definition(const char *view);

/* Hides the two views, for this connection, by their twins. */
bool joined_views_use(sqlite3 *db, GError **err);
