#include "tools/perfmemdb/progress.h"

#include "convert/base/path.h"
#include "tools/perfmemdb/text.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, NAME_WIDTH = 36 };

void progress_show(struct progress *progress, const char *name, double fraction)
{
    int percent = (int)(CLAMP(fraction, 0, 1) * 100);
    if ((progress->shown && percent <= progress->percent) || !isatty(STDERR_FILENO))
        return;
    *progress = (struct progress){true, percent};
    g_autofree char *bar = g_strnfill((size_t)percent * BAR_WIDTH / 100, '#');
    g_autofree char *printable = text_printable(path_name(name), strlen(path_name(name)));
    g_autofree char *shortened = text_elide(printable, NAME_WIDTH);
    fprintf(stderr, "\r%s [%-*s] %3d%%", shortened, BAR_WIDTH, bar, percent);
}

void progress_clear(struct progress *progress)
{
    if (progress->shown)
        fputs("\r\033[K", stderr);
    progress->shown = false;
}
