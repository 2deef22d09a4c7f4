/* A bare SPE packet stream: it has no CPU number, clock, processes or maps. */
#pragma once

#include "convert/input/input.h"
#include "convert/trace/trace.h"

bool spe_read_raw(const struct input *input, struct trace *trace, GError **err);
