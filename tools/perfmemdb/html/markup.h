/* What every HTML page shares: its head, and untrusted text made safe. */
#pragma once

#include <stdio.h>

/* Writes all that precedes the content, which may simply end: HTML needs no closing body or html tag. */
void markup_begin(FILE *out, const char *title, const char *more_style);

/* Writes any bytes as text, fit for an element or a quoted attribute. */
void markup_text(FILE *out, const char *bytes, size_t length);

/* Like markup_text for an element, with `quoted names` set as code. */
void markup_sentence(FILE *out, const char *text);
