/* The text of perf-PID.map, in which a JIT compiler names its code: lines of START SIZE NAME. */
#pragma once

#include "convert/names/symbol_list.h"
#include "convert/names/symbol_text.h"

/* A sorted list, by run-time address. Where entries overlap the later one wins, since code is freed and
 * its memory used again. */
struct symbol_list *jit_map_parse(const char *text, size_t length, struct bad_lines *bad);
