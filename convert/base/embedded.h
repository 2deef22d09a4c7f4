/* The project's SQL files and assets, compiled into the program. */
#pragma once

#include <stdbool.h>

struct embedded_file {
    const char *path; /* from the project's root, such as "queries/snoops.sql" */
    const char *text;
};

/* Sorted by path; ends with a NULL path. */
extern const struct embedded_file embedded_files[];

/* The text of a file that the build is known to embed. */
const char *embedded_text(const char *path);

/* Whether the file lies directly in `folder`, which ends with a slash. */
bool embedded_is_in(const struct embedded_file *file, const char *folder);
