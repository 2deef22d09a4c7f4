/* Makes the shapes of one binary from its DWARF types. */
#pragma once

#include "convert/names/objects/shape.h"
#include "convert/names/types.h"

#include <pthread.h>

struct catalog;

/* The look-ups take `lock`, which guards libdw and the names. `is_system` if the binary is a run-time
 * library, all of whose types are then a library's. */
struct catalog *catalog_new(pthread_mutex_t *lock, Dwarf *dwarf, struct type_names *names, bool is_system);
void catalog_free(struct catalog *catalog);

/* NULL for void, a function, and a type that is defined nowhere. */
const struct shape *catalog_shape(struct catalog *catalog, Dwarf_Die *type);

/* The shape of a variable or member, or of what a function returns. */
const struct shape *catalog_shape_of(struct catalog *catalog, Dwarf_Die *typed);

/* What a pointer or reference points at. NULL for any other shape, and for bytes, which can be anything. */
const struct shape *catalog_target(struct catalog *catalog, const struct shape *pointer);
