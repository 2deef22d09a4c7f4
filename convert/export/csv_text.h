/* Text as one field of RFC 4180 CSV. Empty text is "", since an empty field is NULL. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Text that a spreadsheet would take for a formula gets an apostrophe before it. So does text that starts
 * with one, so that removing a leading apostrophe always restores the original. Returns whether it did. */
bool csv_append_text(GString *out, const char *text);
