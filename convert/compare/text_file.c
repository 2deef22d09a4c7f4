#include "convert/compare/text_file.h"

#include "convert/base/error.h"

char *text_file_read(const char *path, GError **err)
{
    static const char mark[] = "\xef\xbb\xbf";
    g_autofree char *bytes = NULL;
    gsize size;
    if (!g_file_get_contents(path, &bytes, &size, err))
        return NULL;
    if (!g_utf8_validate_len(bytes, size, NULL)) {
        fail(err, "%s: is not UTF-8 text; save it as UTF-8", path);
        return NULL;
    }
    GString *text = g_string_new(bytes + (g_str_has_prefix(bytes, mark) ? sizeof mark - 1 : 0));
    g_string_replace(text, "\r\n", "\n", 0);
    g_string_replace(text, "\r", "\n", 0);
    return g_string_free(text, FALSE);
}
