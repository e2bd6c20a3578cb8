#include "core/os/files.h"

#include "core/os/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static kith_status read_open_file(int file, const char *path, size_t limit,
                                  const kith_origin *named_at, kith_buffer *bytes,
                                  kith_report *report)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return kith_cannot_read(path, named_at, KITH_ERROR_IO, strerror(errno), report);
    if (!S_ISREG(status.st_mode))
        return kith_cannot_read(
            path, named_at, KITH_ERROR_IO,
            S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file", report);
    if ((uint64_t)status.st_size > limit) return kith_refuse_size(path, named_at, limit, report);

    size_t size = (size_t)status.st_size;
    kith_buffer_clear(bytes);
    char *data = kith_buffer_extend(bytes, size);
    if (!data) return KITH_OUT_OF_MEMORY(report);
    for (size_t done = 0; done < size;) {
        ssize_t count = read(file, data + done, size - done);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0)
            return kith_cannot_read(path, named_at, KITH_ERROR_IO,
                                    count < 0 ? strerror(errno) : "it shrank while being read",
                                    report);
        done += (size_t)count;
    }
    return KITH_OK;
}

kith_status kith_read_file(const char *path, size_t limit, const kith_origin *named_at,
                           kith_buffer *bytes, kith_report *report)
{
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return kith_cannot_read(path, named_at, KITH_ERROR_IO, strerror(errno), report);
    kith_status status = read_open_file(file, path, limit, named_at, bytes, report);
    close(file);
    return status;
}

bool kith_real_path(const char *path, char real[KITH_PATH_SIZE])
{
    _Static_assert(PATH_MAX <= KITH_PATH_SIZE, "realpath takes no size");
    return realpath(path, real) != NULL;
}

bool kith_path_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool kith_is_absolute(const char *path)
{
    return *path == '/';
}

bool kith_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

static kith_status read_secret(int file, const kith_origin *origin, const char *what, void *bytes,
                               size_t *size, kith_report *report)
{
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return KITH_FAIL(report, KITH_ERROR_IO, origin, "a %s must be a regular file", what);
    if (status.st_mode & (S_IRWXG | S_IRWXO))
        return KITH_FAIL(report, KITH_ERROR_IO, origin,
                         "other users have access to this %s; run chmod 600 on it", what);
    ssize_t count = read(file, bytes, *size);
    if (count < 0)
        return KITH_FAIL(report, KITH_ERROR_IO, origin, "cannot read: %s", strerror(errno));
    *size = (size_t)count;
    return KITH_OK;
}

kith_status kith_read_secret_file(const char *path, const char *what, void *bytes, size_t *size,
                                  kith_report *report)
{
    const kith_origin origin = {.file = path};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return KITH_FAIL(report, KITH_ERROR_IO, &origin, "cannot open: %s", strerror(errno));
    kith_status status = read_secret(file, &origin, what, bytes, size, report);
    close(file);
    return status;
}
