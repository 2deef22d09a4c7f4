/* Failures travel as GError. Each layer prefixes what it alone knows; the command prints once. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* These set *err, if err is not NULL, and return false. */
bool fail(GError **err, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* "offset 0x1a40: ..." */
bool fail_at(GError **err, uint64_t offset, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* "...: No space left on device" */
bool fail_errno(GError **err, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Puts "context: " before the error that is already set. */
bool fail_in(GError **err, const char *context);
