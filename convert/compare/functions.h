/* SQL functions that the comparison needs. Each gives NULL if an argument is NULL.
 *
 *   sqrt(x)
 *   normal_tail(z)                       the chance that a standard normal variable exceeds z
 *   excess_chance(a, a_step, b, b_step, ratio)
 *                                        the p-value for the rate a being more than `ratio` times b, where
 *                                        each is a Poisson count times its step
 *   regexp_replace(text, pattern, with)  replaces every match
 */
#pragma once

#include "convert/store/database.h"

bool functions_register(sqlite3 *db, GError **err);
