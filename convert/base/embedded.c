#include "convert/base/embedded.h"

#include <glib.h>
#include <string.h>

const char *embedded_text(const char *path)
{
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file->text;
    g_error("%s is not embedded", path);
}

bool embedded_is_in(const struct embedded_file *file, const char *folder)
{
    return g_str_has_prefix(file->path, folder) && !strchr(file->path + strlen(folder), '/');
}
