/* Finds the debug entry of a static variable by its address. */
#pragma once

#include "convert/names/entry_tree.h"

#include <elfutils/libdw.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct variable_index;

/* `path` is that of the DWARF's file. The arguments must outlive the result. The lock guards libdw and the
 * tree. It is held for this call, and must not be for a look-up. */
struct variable_index *variable_index_new(Dwarf *dwarf, const char *path, struct entry_tree *tree,
                                          pthread_mutex_t *lock);
void variable_index_free(struct variable_index *index);

/* The variable that starts at the address. If there is none and a damaged file may be why, sets *damage,
 * unless that is set already. */
bool variable_index_find(struct variable_index *index, uint64_t address, Dwarf_Die *variable,
                         const char **damage);
