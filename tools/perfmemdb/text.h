/* Untrusted text, prepared for people to read. Results are freed with g_free. */
#pragma once

#include <stddef.h>

/* One line of valid UTF-8 that cannot steer a terminal. Invalid bytes and control, format and
 * line-separator characters become escapes: \n, \t, \x1b, \u202e. */
char *text_printable(const char *bytes, size_t length);

/* The functions below take printable text. Widths are in terminal columns. */
size_t text_width(const char *text);

/* The number of bytes at the start of `text` that fit in `width`. */
size_t text_fit(const char *text, size_t width);

/* `text`, or its start and an ellipsis if it is wider than `width`, which is at least 1. */
char *text_elide(const char *text, size_t width);

/* Breaks `text` into lines, at spaces where possible, and indents all but the first by `indent`.
 * The result ends with a newline. `width` exceeds `indent` by 3 or more. */
char *text_wrap(const char *text, size_t width, size_t indent);
