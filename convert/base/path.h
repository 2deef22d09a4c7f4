#pragma once

#include <string.h>

/* The part after the last slash. A name such as //anon or [heap], and NULL, stay as they are. */
static inline const char *path_name(const char *path)
{
    const char *slash = path && strncmp(path, "//", 2) != 0 ? strrchr(path, '/') : NULL;
    return slash && slash[1] ? slash + 1 : path;
}
