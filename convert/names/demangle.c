#include "convert/names/demangle.h"

#include <libiberty/demangle.h>

GHashTable *demangler_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

const char *demangle(GHashTable *demangler, const char *name)
{
    char *text = g_hash_table_lookup(demangler, name);
    if (text)
        return text;
    /* What follows an @ is a symbol version or "plt", and no part of the mangling. */
    size_t length = strcspn(name, "@");
    g_autofree char *stem = g_strndup(name, length);
    g_autofree char *plain = cplus_demangle(stem, DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI);
    g_autofree char *whole = g_strconcat(plain ?: stem, name + length, NULL);
    text = g_utf8_make_valid(whole, -1);
    g_hash_table_insert(demangler, (char *)name, text);
    return text;
}
