#include "core/os/files.h"

#include "core/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static kith_status cannot_read(const char *path, const kith_origin *named_at, kith_status code,
                               const char *cause, kith_report *report)
{
    if (named_at) return KITH_FAIL(report, code, named_at, "cannot read \"%s\": %s", path, cause);
    return KITH_FAIL(report, code, &(kith_origin){.file = path}, "cannot read the file: %s", cause);
}

static kith_status read_open_file(int file, const char *path, size_t limit,
                                  const kith_origin *named_at, kith_buffer *bytes,
                                  kith_report *report)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return cannot_read(path, named_at, KITH_ERROR_IO, strerror(errno), report);
    if (!S_ISREG(status.st_mode))
        return cannot_read(path, named_at, KITH_ERROR_IO,
                           S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file",
                           report);
    if ((uint64_t)status.st_size > limit) {
        char cause[80];
        snprintf(cause, sizeof cause, "it is larger than the limit of %zu MiB", limit >> 20);
        return cannot_read(path, named_at, KITH_ERROR_LIMIT, cause, report);
    }

    size_t size = (size_t)status.st_size;
    kith_buffer_clear(bytes);
    char *data = kith_buffer_extend(bytes, size);
    if (!data) return KITH_OUT_OF_MEMORY(report);
    for (size_t done = 0; done < size;) {
        ssize_t count = read(file, data + done, size - done);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0)
            return cannot_read(path, named_at, KITH_ERROR_IO,
                               count < 0 ? strerror(errno) : "it shrank while being read", report);
        done += (size_t)count;
    }
    return KITH_OK;
}

kith_status kith_read_file(const char *path, size_t limit, const kith_origin *named_at,
                           kith_buffer *bytes, kith_report *report)
{
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return cannot_read(path, named_at, KITH_ERROR_IO, strerror(errno), report);
    kith_status status = read_open_file(file, path, limit, named_at, bytes, report);
    close(file);
    return status;
}

const char *kith_folder_of(kith_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash) return ".";
    return slash == path ? "/" : kith_arena_substring(arena, path, (size_t)(slash - path));
}

bool kith_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path);
    return length >= strlen(extension) &&
           kith_strcaseeq(path + length - strlen(extension), extension);
}

static bool lies_within(const char *real_path, const char *real_root)
{
    size_t length = strlen(real_root);
    return strncmp(real_path, real_root, length) == 0 && (length == 1 || real_path[length] == '/');
}

void kith_join_asset_path(const char *root, const char *folder, const char *name, char *path,
                          size_t size)
{
    const char *relative = name + strspn(name, "/\\");
    const char *base = relative == name ? folder : root;
    size_t start = kith_streq(base, ".") ? 0 : strlen(base) + 1;
    snprintf(path, size, "%s%s%s", start ? base : "", start ? "/" : "", relative);
    for (size_t i = start; i < size && path[i]; i++)
        if (path[i] == '\\') path[i] = '/';
}

kith_status kith_resolve_asset(kith_arena *arena, const char *root, const char *folder,
                               const char *name, const kith_origin *named_at, const char **path,
                               kith_report *report)
{
    size_t size = strlen(*name == '/' || *name == '\\' ? root : folder) + strlen(name) + 2;
    char *joined = kith_arena_allocate(arena, size);
    if (!joined) return KITH_OUT_OF_MEMORY(report);
    kith_join_asset_path(root, folder, name, joined, size);

    char real_root[PATH_MAX];
    char real_path[PATH_MAX];
    if (!realpath(root, real_root))
        return KITH_FAIL(report, KITH_ERROR_IO, named_at, "cannot open the asset root \"%s\": %s",
                         root, strerror(errno));
    if (!realpath(joined, real_path))
        return KITH_FAIL(report, KITH_ERROR_IO, named_at, "cannot find \"%s\" at \"%s\": %s", name,
                         joined, strerror(errno));
    if (!lies_within(real_path, real_root))
        return KITH_FAIL(report, KITH_ERROR_VALUE, named_at,
                         "\"%s\" lies outside the asset root \"%s\"", name, root);
    *path = joined;
    return KITH_OK;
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

kith_status kith_make_folders(const char *folder, kith_report *report)
{
    char path[PATH_MAX];
    size_t length = (size_t)snprintf(path, sizeof path, "%s/", folder);
    for (size_t i = 1; i < length && i < sizeof path; i++) {
        if (path[i] != '/') continue;
        path[i] = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return KITH_FAIL(report, KITH_ERROR_IO, &(kith_origin){.file = path},
                             "cannot make the folder: %s", strerror(errno));
        path[i] = '/';
    }
    return KITH_OK;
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
