/* Reads what perf stat prints, as text, with -x or with -j, among any other output. */
#pragma once

#include "convert/input/input.h"
#include "convert/trace/trace.h"

bool stat_read(const struct input *input, struct trace *trace, GError **err);
