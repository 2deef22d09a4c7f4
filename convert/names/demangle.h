/* C++ and Rust names as people write them. */
#pragma once

#include <glib.h>

/* Remembers each answer by the address of the mangled name. Free with g_hash_table_unref. */
GHashTable *demangler_new(void);

/* Valid UTF-8 that lasts as long as the demangler. `name` must last as long too. */
const char *demangle(GHashTable *demangler, const char *name);
