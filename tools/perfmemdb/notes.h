#pragma once

#include <glib.h>

/* Prints a trace's diagnostics on stderr, warnings first. */
void print_notes(const char *input, const GPtrArray *notes);
