#include "convert/base/error.h"

#include <errno.h>
#include <inttypes.h>

static void set_error(GError **err, const char *before, const char *after, const char *format, va_list args)
{
    g_autofree char *cause = g_strdup_vprintf(format, args);
    g_set_error(err, g_quark_from_static_string("perfmemdb"), 0, "%s%s%s%s", before, cause,
                *after ? ": " : "", after);
}

bool fail(GError **err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    set_error(err, "", "", format, args);
    va_end(args);
    return false;
}

bool fail_at(GError **err, uint64_t offset, const char *format, ...)
{
    g_autofree char *where = g_strdup_printf("offset 0x%" PRIx64 ": ", offset);
    va_list args;
    va_start(args, format);
    set_error(err, where, "", format, args);
    va_end(args);
    return false;
}

bool fail_errno(GError **err, const char *format, ...)
{
    const char *reason = g_strerror(errno);
    va_list args;
    va_start(args, format);
    set_error(err, "", reason, format, args);
    va_end(args);
    return false;
}

bool fail_in(GError **err, const char *context)
{
    g_prefix_error(err, "%s: ", context);
    return false;
}
