#include "tools/perfmemdb/text.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

static bool is_invisible(gunichar c)
{
    GUnicodeType type = g_unichar_type(c);
    return type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT || type == G_UNICODE_LINE_SEPARATOR ||
           type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

static void append_character(GString *out, gunichar c)
{
    if (!is_invisible(c))
        g_string_append_unichar(out, c);
    else if (c == '\n')
        g_string_append(out, "\\n");
    else if (c == '\t')
        g_string_append(out, "\\t");
    else if (c < 0x80)
        g_string_append_printf(out, "\\x%02x", c);
    else
        g_string_append_printf(out, c <= 0xffff ? "\\u%04x" : "\\U%08x", c);
}

char *text_printable(const char *bytes, size_t length)
{
    GString *out = g_string_sized_new(length);
    for (const char *at = bytes, *end = bytes + length; at < end;) {
        gunichar c = g_utf8_get_char_validated(at, end - at);
        if (g_unichar_validate(c)) {
            append_character(out, c);
            at = g_utf8_next_char(at);
        } else {
            g_string_append_printf(out, "\\x%02x", (unsigned char)*at++);
        }
    }
    return g_string_free(out, FALSE);
}

static size_t first_character_width(const char *text)
{
    gunichar c = g_utf8_get_char(text);
    if (g_unichar_iszerowidth(c))
        return 0;
    return g_unichar_iswide(c) ? 2 : 1;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += first_character_width(text);
    return width;
}

size_t text_fit(const char *text, size_t width)
{
    const char *end = text;
    for (size_t used = 0; *end; end = g_utf8_next_char(end)) {
        used += first_character_width(end);
        if (used > width)
            break;
    }
    return (size_t)(end - text);
}

char *text_elide(const char *text, size_t width)
{
    if (text_width(text) <= width)
        return g_strdup(text);
    return g_strdup_printf("%.*s…", (int)text_fit(text, width - 1), text);
}

/* The length of the first line of `text`. A cut inside a word keeps a backslash with what it escapes. */
static size_t line_length(const char *text, size_t width)
{
    size_t length = text_fit(text, width);
    if (!text[length])
        return length;
    const char *space = memrchr(text + 1, ' ', length);
    if (space)
        return (size_t)(space - text);
    size_t backslashes = 0;
    while (backslashes < length && text[length - 1 - backslashes] == '\\')
        backslashes++;
    return length - backslashes % 2;
}

char *text_wrap(const char *text, size_t width, size_t indent)
{
    GString *out = g_string_new(NULL);
    for (size_t margin = 0; *text; margin = indent) {
        size_t length = line_length(text, width - margin);
        g_string_append_printf(out, "%*s%.*s\n", (int)margin, "", (int)length, text);
        text += length + strspn(text + length, " ");
    }
    return g_string_free(out, FALSE);
}
