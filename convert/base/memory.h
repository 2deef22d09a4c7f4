/* The command ends when an allocation fails, so no code checks for that. The exception is a library call
 * whose need for memory is set by one file, and which reports a failure itself. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* While it is set, a failed allocation in this thread returns NULL. Of GLib, call only g_try_malloc
 * meanwhile. */
extern _Thread_local bool memory_may_run_out;

/* Many megabytes that will be filled from the start, on huge pages if the system has them; or NULL. Free them
 * with g_free. */
void *memory_try_large(size_t size);

/* madvise, for the whole pages among these bytes. */
void memory_advise(const void *bytes, size_t size, int advice);
