#include "convert/export/csv_text.h"

#include <string.h>

static bool looks_like_formula(const char *text)
{
    text += strspn(text, " ");
    return *text && strchr("=+-@\t\r\n", *text);
}

/* Semicolons and tabs are quoted because some spreadsheets split at them too. */
bool csv_append_text(GString *out, const char *text)
{
    bool guarded = *text == '\'' || looks_like_formula(text);
    if (*text && !guarded && !strpbrk(text, "\",;\t\r\n")) {
        g_string_append(out, text);
        return false;
    }
    g_string_append(out, guarded ? "\"'" : "\"");
    for (; *text; text++) {
        if (*text == '"')
            g_string_append_c(out, '"');
        g_string_append_c(out, *text);
    }
    g_string_append_c(out, '"');
    return guarded;
}
