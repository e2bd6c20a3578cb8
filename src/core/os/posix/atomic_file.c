#include "core/os/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_TEMPORARY_NAMES = 10000 };

typedef struct destination {
    char path[PATH_MAX]; // not a link
    bool exists;
    struct stat status;
} destination;

// With its last slash.
static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

// These functions return zero or an errno. This one is not realpath, because a link may point at a
// file that is yet to be made.
static int follow_links(const char *path, destination *target)
{
    if (!*path) return ENOENT;
    if (snprintf(target->path, PATH_MAX, "%s", path) >= PATH_MAX) return ENAMETOOLONG;
    for (int i = 0; i < MAX_LINKS; i++) {
        target->exists = lstat(target->path, &target->status) == 0;
        if (!target->exists) return errno == ENOENT ? 0 : errno;
        if (!S_ISLNK(target->status.st_mode)) return 0;

        char link[PATH_MAX];
        ssize_t length = readlink(target->path, link, sizeof link);
        if (length <= 0) return length < 0 ? errno : ENOENT;
        size_t start = link[0] == '/' ? 0 : folder_length(target->path);
        if (start + (size_t)length >= PATH_MAX) return ENAMETOOLONG;
        memcpy(target->path + start, link, (size_t)length);
        target->path[start + (size_t)length] = '\0';
    }
    return ELOOP;
}

// Not mkstemp, whose file ignores the umask; nor can the umask be read safely among threads.
static int create_temporary(const destination *target, mode_t mode, char name[PATH_MAX], int *file)
{
    for (int i = 0; i < MAX_TEMPORARY_NAMES; i++) {
        if (snprintf(name, PATH_MAX, "%.*s.kith-%ld-%d.tmp", (int)folder_length(target->path),
                     target->path, (long)getpid(), i) >= PATH_MAX)
            return ENAMETOOLONG;
        *file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (*file >= 0) return 0;
        if (errno != EEXIST) return errno;
    }
    return EEXIST;
}

// Errors are ignored: not every user may change a file's owner, and not every file system has
// permissions. Neither is a reason to lose a save.
static void inherit_access(int file, const struct stat *old)
{
    bool same_group =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    fchmod(file, old->st_mode & (same_group ? 0777 : 0707));
}

static int write_all(int file, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, bytes + done, size - done);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) return count < 0 ? errno : ENOSPC;
        done += (size_t)count;
    }
    return 0;
}

static int fill(int file, const char *bytes, size_t size)
{
    int error = write_all(file, bytes, size);
    return error || fsync(file) == 0 ? error : errno;
}

// `kept` may be null.
static int replace(const destination *target, const void *bytes, size_t size, kith_open_file *kept)
{
    if (target->exists && faccessat(AT_FDCWD, target->path, W_OK, AT_EACCESS) != 0) return errno;
    char temporary[PATH_MAX];
    int file = -1;
    int error = create_temporary(target, target->exists ? 0600 : 0666, temporary, &file);
    if (error) return error;

    if (target->exists) inherit_access(file, &target->status);
    error = fill(file, bytes, size);
    if (!kept && close(file) != 0 && !error) error = errno;
    if (!error && rename(temporary, target->path) != 0) error = errno;
    if (error) unlink(temporary);
    if (kept && error) close(file);
    if (kept && !error) *kept = (kith_open_file){file, true};
    return error;
}

static void name_folder(const destination *target, char name[PATH_MAX + 1])
{
    snprintf(name, PATH_MAX + 1, "%.*s.", (int)folder_length(target->path), target->path);
}

static int sync_folder(const destination *target)
{
    char name[PATH_MAX + 1];
    name_folder(target, name);
    int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return errno;
    // EINVAL means that the file system cannot sync a folder.
    int error = fsync(folder) == 0 || errno == EINVAL ? 0 : errno;
    close(folder);
    return error;
}

static void sync_or_warn(const destination *target, const kith_origin *origin, kith_report *report)
{
    int error = sync_folder(target);
    if (error)
        kith_warn(report, KITH_ERROR_IO, origin,
                  "the file is written, but its folder could not be synced: %s", strerror(error));
}

kith_status kith_begin_file(const char *path, const void *bytes, size_t size, kith_open_file *file,
                            kith_report *report)
{
    const kith_origin origin = {.file = path};
    // The kernel is asked first, since it can follow links that name no path, as /dev/stdout may.
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return KITH_FAIL(report, KITH_ERROR_IO, &origin, "cannot write the file: it is %s",
                         S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");

    destination target;
    int error = follow_links(path, &target);
    if (!error) error = replace(&target, bytes, size, file);
    if (error)
        return KITH_FAIL(report, KITH_ERROR_IO, &origin, "cannot write the file: %s",
                         strerror(error));
    sync_or_warn(&target, &origin, report);
    return KITH_OK;
}

const char *kith_append_to_file(kith_open_file file, const void *bytes, size_t size)
{
    KITH_ASSERT(file.open);
    int error = write_all(file.descriptor, bytes, size);
    return error ? strerror(error) : NULL;
}

const char *kith_sync_file(kith_open_file file)
{
    KITH_ASSERT(file.open);
    return fsync(file.descriptor) == 0 ? NULL : strerror(errno);
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool kith_file_is_at(kith_open_file file, const char *path)
{
    struct stat own, named;
    return fstat(file.descriptor, &own) == 0 && stat(path, &named) == 0 && same_file(&own, &named);
}

void kith_close_file(kith_open_file file)
{
    if (file.open) close(file.descriptor);
}

kith_status kith_create_secret_file(const char *path, const void *bytes, size_t size,
                                    kith_report *report)
{
    const kith_origin origin = {.file = path};
    destination target;
    char temporary[PATH_MAX];
    int file = -1;
    int error = follow_links(path, &target);
    if (!error) error = create_temporary(&target, 0600, temporary, &file);
    if (!error) {
        error = fill(file, bytes, size);
        // Unlike a rename, a link never replaces a file.
        if (!error && link(temporary, target.path) != 0 && errno != EEXIST) error = errno;
        close(file);
        unlink(temporary);
    }
    if (error)
        return KITH_FAIL(report, KITH_ERROR_IO, &origin, "cannot create: %s", strerror(error));
    sync_or_warn(&target, &origin, report);
    return KITH_OK;
}

bool kith_same_destination(const char *a, const char *b)
{
    destination targets[2];
    struct stat folders[2];
    for (int i = 0; i < 2; i++) {
        char name[PATH_MAX + 1];
        if (follow_links(i ? b : a, &targets[i]) != 0) return false;
        name_folder(&targets[i], name);
        if (stat(name, &folders[i]) != 0) return false;
    }
    return same_file(&folders[0], &folders[1]) &&
           strcmp(targets[0].path + folder_length(targets[0].path),
                  targets[1].path + folder_length(targets[1].path)) == 0;
}
