/* Whole reads and writes at an offset, and scratch files. */
#pragma once

#include "convert/base/error.h"

/* These return false and set errno on failure. A read that meets the file's end fails with ENODATA. */
bool file_read_at(int fd, void *bytes, size_t size, uint64_t offset);
bool file_write_at(int fd, const void *bytes, size_t size, uint64_t offset);

/* A file in `folder` that has no name, and so vanishes however the program ends. -1 on failure. */
int file_scratch(const char *folder);

/* Opens a regular file for reading, without ever blocking on a FIFO or opening a device. -1 on failure. */
int file_open_regular(const char *path, uint64_t *size);
