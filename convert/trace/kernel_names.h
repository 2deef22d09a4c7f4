/* Names for the kernel, its modules and the code that it makes at run time. */
#pragma once

#include "convert/trace/dsos.h"

/* NULL if nothing can be trusted to name this part of the kernel. */
struct binary *kernel_names_open(struct trace *trace, struct dso *dso);
