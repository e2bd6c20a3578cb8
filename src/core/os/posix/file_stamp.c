#include "core/os/file_stamp.h"

#include <sys/stat.h>

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

kith_file_stamp kith_stamp_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) return (kith_file_stamp){0};
    return (kith_file_stamp){status.st_ino, (uint64_t)status.st_size, nanoseconds(status.st_mtim),
                             nanoseconds(status.st_ctim)};
}
