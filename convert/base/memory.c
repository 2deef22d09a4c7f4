#include "convert/base/memory.h"

#include <glib.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

_Thread_local bool memory_may_run_out;

void *memory_try_large(size_t size)
{
    memory_may_run_out = true;
    void *bytes = g_try_malloc(size);
    memory_may_run_out = false;
    if (bytes)
        memory_advise(bytes, size, MADV_HUGEPAGE);
    return bytes;
}

void memory_advise(const void *bytes, size_t size, int advice)
{
    size_t page = (size_t)getpagesize(), before = -(uintptr_t)bytes % page;
    if (size > before)
        madvise((char *)bytes + before, (size - before) / page * page, advice);
}
