/* A progress bar on stderr, if that is a terminal. */
#pragma once

#include <stdbool.h>

struct progress {
    bool shown;
    int percent;
};

void progress_show(struct progress *progress, const char *name, double fraction);
/* Erases the bar, before anything else is printed. */
void progress_clear(struct progress *progress);
