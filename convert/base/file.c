#include "convert/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read_at(int fd, void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t n = TEMP_FAILURE_RETRY(pread(fd, (char *)bytes + done, size - done, (off_t)(offset + done)));
        if (n == 0)
            errno = ENODATA;
        if (n <= 0)
            return false;
        done += (size_t)n;
    }
    return true;
}

bool file_write_at(int fd, const void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t n =
            TEMP_FAILURE_RETRY(pwrite(fd, (const char *)bytes + done, size - done, (off_t)(offset + done)));
        if (n < 0)
            return false;
        done += (size_t)n;
    }
    return true;
}

int file_scratch(const char *folder)
{
    int fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0)
        return fd;
    /* NFS and some container file systems lack O_TMPFILE. */
    g_autofree char *path = g_build_filename(folder, ".perfmemdb-XXXXXX", NULL);
    fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0)
        unlink(path);
    return fd;
}

int file_open_regular(const char *path, uint64_t *size)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return -1;
    if (!S_ISREG(status.st_mode)) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
        return -1;
    }
    *size = (uint64_t)status.st_size;
    return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

/* Not by st_blocks, which some network file systems leave at 0. One that knows no holes shows only data. */
bool file_check_holes(int fd, uint64_t size, GError **err)
{
    uint64_t stored = 0;
    for (off_t end = 0; !may_expand(stored, size);) {
        off_t start = lseek(fd, end, SEEK_DATA);
        if (start < 0 && errno == ENXIO)
            return fail(err, "is a sparse file, longer than the limit of %d times its data", EXPANSION_LIMIT);
        if (start < 0 || (end = lseek(fd, start, SEEK_HOLE)) <= start)
            break;
        stored += (uint64_t)(end - start);
    }
    return true;
}
