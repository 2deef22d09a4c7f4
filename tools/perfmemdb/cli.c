#include "tools/perfmemdb/cli.h"

#include "convert/base/error.h"
#include "tools/perfmemdb/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* GOption keeps the "--" when an argument after it starts with a dash. */
static void remove_separator(int *argc, char **argv)
{
    int at = 1;
    while (at < *argc && strcmp(argv[at], "--") != 0)
        at++;
    if (at == *argc)
        return;
    for (; at < *argc; at++)
        argv[at] = argv[at + 1];
    (*argc)--;
}

bool cli_parse(int *argc, char ***argv, const char *usage, const char *summary, const GOptionEntry *entries,
               GError **err)
{
    /* GOption's own --help would exit 0 even if the help could not be written. */
    gboolean help = FALSE;
    const GOptionEntry common[] = {{"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help", NULL}, {0}};
    g_autofree char *command = g_strconcat("perfmemdb ", (*argv)[0], NULL);
    g_set_prgname(command);

    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_option_context_set_summary(context, summary);
    g_option_context_set_help_enabled(context, FALSE);
    if (entries)
        g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_add_main_entries(context, common, NULL);

    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, argc, argv, &cause))
        return fail(err, "%s; see '%s --help'", cause->message, command);
    if (help) {
        char *text = g_option_context_get_help(context, TRUE, NULL);
        fputs(text, stdout);
        g_free(text);
        exit(cli_finish(EXIT_OK));
    }
    remove_separator(argc, *argv);
    return true;
}

int cli_fail(const GError *err)
{
    cli_say("perfmemdb: %s", err->message);
    return EXIT_ERROR;
}

void cli_say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *line = text_printable(message, strlen(message));
    fprintf(stderr, "%s\n", line);
}

int cli_finish(int status)
{
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    if (written || status == EXIT_ERROR)
        return status;
    g_autoptr(GError) err = NULL;
    fail_errno(&err, "cannot write to standard output");
    return cli_fail(err);
}
