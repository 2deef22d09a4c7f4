/* Functions, source lines and inlined calls from DWARF, which is read where an address first falls. */
#pragma once

#include "convert/names/source_frame.h"

#include <elfutils/libdw.h>
#include <glib.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct frames;
struct symbol_list;

/* The symbols stand in where DWARF has no full name. The arguments must outlive the result. The lock guards
 * libdw and the demangler. It is held for this call, and must not be for the look-ups. */
struct frames *frames_new(Dwarf *dwarf, const struct symbol_list *symbols, GHashTable *demangler,
                          pthread_mutex_t *lock);
void frames_free(struct frames *frames);

/* The innermost frame. What it points to lasts as long as `frames`. *corrupt tells whether DWARF that may
 * cover the address could not be read. */
struct frame frames_at(struct frames *frames, uint64_t address, bool *corrupt);

/* The function whose code holds the address, whatever is inlined there. *in_unit tells whether any DWARF
 * covers it. */
bool frames_function_at(struct frames *frames, uint64_t address, Dwarf_Die *function, bool *in_unit);
