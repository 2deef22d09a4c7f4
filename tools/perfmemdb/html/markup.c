#include "tools/perfmemdb/html/markup.h"

#include "convert/base/embedded.h"
#include "tools/perfmemdb/text.h"

#include <glib.h>
#include <string.h>

static char *escape(const char *bytes, size_t length)
{
    g_autofree char *printable = text_printable(bytes, length);
    return g_markup_escape_text(printable, -1);
}

void markup_text(FILE *out, const char *bytes, size_t length)
{
    g_autofree char *escaped = escape(bytes, length);
    fputs(escaped, out);
}

void markup_sentence(FILE *out, const char *text)
{
    g_autofree char *escaped = escape(text, strlen(text));
    g_autoptr(GRegex) quoted = g_regex_new("(?<![^ (])`(.+?)`(?![^ ,.:;)])", 0, 0, NULL);
    g_autofree char *marked = g_regex_replace(quoted, escaped, -1, 0, "<code>\\1</code>", 0, NULL);
    fputs(marked ? marked : escaped, out);
}

void markup_begin(FILE *out, const char *title, const char *more_style)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
          out);
    markup_text(out, title, strlen(title));
    fprintf(out, "</title>\n<style>\n%s%s</style>\n<body>\n", embedded_text("tools/perfmemdb/html/base.css"),
            more_style);
}
