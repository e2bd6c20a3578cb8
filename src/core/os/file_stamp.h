// Telling whether a file has changed, without reading it.
#ifndef KITH_CORE_OS_FILE_STAMP_H
#define KITH_CORE_OS_FILE_STAMP_H

#include <stdbool.h>
#include <stdint.h>

// All zero for a file that is not there.
typedef struct kith_file_stamp {
    uint64_t identity, size;
    // Nanoseconds; a copy that preserves `written` still changes `touched`.
    int64_t written, touched;
} kith_file_stamp;

// Links are followed.
kith_file_stamp kith_stamp_file(const char *path);

static inline bool kith_same_stamp(kith_file_stamp a, kith_file_stamp b)
{
    return a.identity == b.identity && a.size == b.size && a.written == b.written &&
           a.touched == b.touched;
}

#endif
