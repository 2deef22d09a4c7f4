/* A small text file that a person wrote. */
#pragma once

#include <glib.h>

/* Its text without a byte order mark, with every line end as \n; NULL on failure. Free with g_free. */
char *text_file_read(const char *path, GError **err);
