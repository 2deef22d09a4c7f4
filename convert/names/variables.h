/* Finds the debug entry of a static variable by its address. */
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

struct variable_index;

struct variable_index *variable_index_new(Dwarf *dwarf);
void variable_index_free(struct variable_index *index);

/* The variable that starts at the address. */
bool variable_index_find(struct variable_index *index, uint64_t address, Dwarf_Die *variable);
