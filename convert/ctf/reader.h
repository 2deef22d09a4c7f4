/* Reads a CTF folder that perfmemdb export or perf data convert wrote. */
#pragma once

#include "convert/input/input.h"
#include "convert/trace/trace.h"

bool ctf_read(const struct input *input, struct trace *trace, GError **err);
