/* GitHub-flavoured Markdown, with tables that are aligned in the source too. */
#include "tools/perfmemdb/format/grid.h"
#include "tools/perfmemdb/text.h"

#include <string.h>

/* Whether the character at `at` could make markup or a link. An underscore inside a word cannot. */
static bool is_markup(const char *text, const char *at)
{
    if (*at == '_')
        return at == text || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[1]);
    if (g_str_has_prefix(at, "://") ||
        (*at == '.' && at - text >= 3 && !g_ascii_strncasecmp(at - 3, "www", 3)))
        return true;
    return strchr("\\`*[]<>|&~$#@", *at) != NULL;
}

static char *escape(const char *text)
{
    GString *out = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (is_markup(text, at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
    return g_string_free(out, FALSE);
}

/* Elides before escaping, so that a cut never parts a backslash from its character. */
static char *render(const char *text, size_t width)
{
    for (size_t room = width;; room--) {
        g_autofree char *elided = text_elide(text, room);
        char *escaped = escape(elided);
        if (text_width(escaped) <= width)
            return escaped;
        g_free(escaped);
    }
}

static const struct grid_style style = {
    .left = "| ", .between = " | ", .right = " |", .min_width = 3, .render = render, .right_mark = ':'};

static void print_rows(struct printer *printer, struct result *result)
{
    if (printer->printed)
        putc('\n', printer->out);
    grid_print(&style, printer, result);
}

/* Continuation lines are indented by four, where nothing can start a list or underline a heading. */
static void print_sentence(struct printer *printer, const char *text)
{
    g_autofree char *printable = text_printable(text, strlen(text));
    g_autofree char *escaped = escape(printable);
    g_autofree char *lines = text_wrap(escaped, printer_width(printer), 4);
    fprintf(printer->out, "\n%s", lines);
}

static void print_heading(struct printer *printer, const char *title, int level)
{
    g_autofree char *printable = text_printable(title, strlen(title));
    g_autofree char *shown = render(printable, printer_width(printer) - (size_t)level - 1);
    g_autofree char *marks = g_strnfill((size_t)level, '#');
    fprintf(printer->out, "%s%s %s\n", printer->printed ? "\n" : "", marks, shown);
}

const struct format format_markdown = {
    .name = "markdown", .heading = print_heading, .rows = print_rows, .sentence = print_sentence};
