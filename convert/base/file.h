/* Whole reads and writes at an offset, and scratch files. */
#pragma once

#include "convert/base/error.h"

#include <sys/stat.h>

/* These return false and set errno on failure. A read that meets the file's end fails with ENODATA. */
bool file_read_at(int fd, void *bytes, size_t size, uint64_t offset);
bool file_write_at(int fd, const void *bytes, size_t size, uint64_t offset);

/* A file in `folder` that has no name, and so vanishes however the program ends. -1 on failure. */
int file_scratch(const char *folder);

/* Opens a regular file for reading, without ever blocking on a FIFO or opening a device. -1 on failure. */
int file_open_regular(const char *path, uint64_t *size);

static inline bool file_is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Far beyond what recordings reach; it stops a tiny file from filling the disk, or taking hours to read. */
enum { EXPANSION_LIMIT = 2000, EXPANSION_ALLOWANCE = 256 << 20 };

static inline bool may_expand(uint64_t stored, uint64_t size)
{
    return size <= EXPANSION_ALLOWANCE || size / EXPANSION_LIMIT <= stored;
}

/* Fails for a sparse file that is past that limit. Moves the file's offset. */
bool file_check_holes(int fd, uint64_t size, GError **err);
