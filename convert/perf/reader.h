/* Reads a perf.data, in any of its forms, into a trace. */
#pragma once

#include "convert/input/input.h"
#include "convert/trace/trace.h"

bool perf_read(const struct input *input, struct trace *trace, GError **err);
