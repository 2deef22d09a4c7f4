/* The inside of a binary, for the files under this folder that answer questions about one.
 *
 * Several inputs work on a binary at once, so the long jobs are done without its lock. libdw lets threads
 * share the reading of entries, and little else. Without the lock, read only the entries and ranges of a unit
 * that `frames` has opened, and follow no reference. A thread that holds the lock takes no other but that of
 * expressions.c. */
#pragma once

#include "convert/base/lock.h"
#include "convert/base/table.h"
#include "convert/names/search.h"

#include <elfutils/libdwfl.h>

struct binary {
    char *path;
    struct binary_files files;
    struct table segments; /* of GElf_Phdr: the loaded ones */
    Dwfl *module;          /* owns a kernel module's DWARF */
    GHashTable *demangler;
    pthread_mutex_t lock; /* guards libelf, libdw and the rest, which is made on first use */
    struct symbol_list *symbols;
    struct frames *frames;
    bool dwarf_tried;
    Dwarf *dwarf, *shared_dwarf;
    const char *damage; /* met on opening the DWARF */
    struct variable_index *variables;
    struct frame_rules *frame_rules;
    struct type_names *type_names;
    void *objects; /* what the folder objects/ has learnt */
    GDestroyNotify free_objects;
};

/* These need the lock. The last is NULL if there is no debug information. */
const struct symbol_list *binary_symbols(struct binary *binary);
struct frames *binary_frames(struct binary *binary);
Dwarf *binary_dwarf(struct binary *binary);

/* The entry of the static variable that starts at the address. This takes the lock. */
bool binary_find_variable(struct binary *binary, uint64_t address, Dwarf_Die *variable, const char **damage);
