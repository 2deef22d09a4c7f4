/* The namespaces, classes and functions that types are declared in. Only those that are asked about are read.
 */
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>
#include <stdbool.h>

struct scopes;

struct scopes *scopes_new(void);
void scopes_free(struct scopes *scopes);

/* For others who go down to an entry. */
struct entry_tree *scopes_tree(struct scopes *scopes);

/* Such as "app::Ticker::", or empty. It lasts as long as `scopes`. */
const char *scopes_prefix(struct scopes *scopes, Dwarf_Die *type);

/* The definition of a struct, class or union that is only declared here. False if there is none, or several
 * that differ. It may be in any unit of `dwarf`, so the first call reads the outermost entries of them all.
 */
bool scopes_definition(struct scopes *scopes, Dwarf *dwarf, Dwarf_Die *declaration, Dwarf_Die *definition);
