#include "core/os/atomic_file.h"

#include "core/os/file_stamp.h"
#include "core/os/places.h"
#include "core/os/windows/wide.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>

enum { MAX_TEMPORARY_NAMES = 10000 };

static HANDLE handle_of(kith_open_file file)
{
    KITH_ASSERT(file.open);
    return (HANDLE)_get_osfhandle(file.descriptor);
}

static bool write_all(HANDLE file, const char *bytes, size_t size)
{
    for (DWORD count; size > 0; size -= count, bytes += count)
        if (!WriteFile(file, bytes, size < MAXLONG ? (DWORD)size : MAXLONG, &count, NULL))
            return false;
    return true;
}

static HANDLE create_temporary(const char *target, kith_wide_path *name)
{
    HANDLE file = INVALID_HANDLE_VALUE;
    for (int i = 0; i < MAX_TEMPORARY_NAMES; i++) {
        char path[KITH_PATH_SIZE + 64];
        snprintf(path, sizeof path, "%.*s.kith-%lu-%d.tmp", (int)(kith_file_name(target) - target),
                 target, GetCurrentProcessId(), i);
        *name = kith_widen(path);
        file = CreateFileW(name->text, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL,
                           CREATE_NEW, 0, NULL);
        if (file != INVALID_HANDLE_VALUE || GetLastError() != ERROR_FILE_EXISTS) break;
    }
    return file;
}

// Returns why it failed, or null. Without `replaces`, a file that is there stays. `kept` may be
// null.
static const char *put_file(const char *path, const void *bytes, size_t size, bool replaces,
                            kith_open_file *kept)
{
    char real[KITH_PATH_SIZE];
    if (kith_is_folder(path)) return "it is a folder";
    if (kith_real_path(path, real)) path = real;
    kith_wide_path temporary, target = kith_widen(path);
    HANDLE file = create_temporary(path, &temporary);
    if (file == INVALID_HANDLE_VALUE) return kith_windows_error();
    bool moved = write_all(file, bytes, size) && FlushFileBuffers(file) &&
                 MoveFileExW(temporary.text, target.text,
                             MOVEFILE_WRITE_THROUGH | (replaces ? MOVEFILE_REPLACE_EXISTING : 0));
    const char *cause = moved || (!replaces && GetLastError() == ERROR_ALREADY_EXISTS)
                            ? NULL
                            : kith_windows_error();
    int descriptor = moved && kept ? _open_osfhandle((intptr_t)file, _O_BINARY) : -1;
    if (descriptor >= 0) {
        *kept = (kith_open_file){descriptor, true};
        return NULL;
    }
    CloseHandle(file);
    if (!moved) DeleteFileW(temporary.text);
    return moved && kept ? "too many files are open" : cause;
}

kith_status kith_begin_file(const char *path, const void *bytes, size_t size, kith_open_file *file,
                            kith_report *report)
{
    const char *cause = put_file(path, bytes, size, true, file);
    return cause ? KITH_FAIL(report, KITH_ERROR_IO, &(kith_origin){.file = path},
                             "cannot write the file: %s", cause)
                 : KITH_OK;
}

kith_status kith_create_secret_file(const char *path, const void *bytes, size_t size,
                                    kith_report *report)
{
    const char *cause = put_file(path, bytes, size, false, NULL);
    return cause ? KITH_FAIL(report, KITH_ERROR_IO, &(kith_origin){.file = path},
                             "cannot create: %s", cause)
                 : KITH_OK;
}

const char *kith_append_to_file(kith_open_file file, const void *bytes, size_t size)
{
    return write_all(handle_of(file), bytes, size) ? NULL : kith_windows_error();
}

const char *kith_sync_file(kith_open_file file)
{
    return FlushFileBuffers(handle_of(file)) ? NULL : kith_windows_error();
}

bool kith_file_is_at(kith_open_file file, const char *path)
{
    BY_HANDLE_FILE_INFORMATION own;
    return GetFileInformationByHandle(handle_of(file), &own) &&
           kith_stamp_file(path).identity ==
               ((uint64_t)own.nFileIndexHigh << 32 | own.nFileIndexLow);
}

void kith_close_file(kith_open_file file)
{
    if (file.open) _close(file.descriptor);
}

bool kith_same_destination(const char *a, const char *b)
{
    kith_wide_path full[2];
    for (int i = 0; i < 2; i++) {
        char real[KITH_PATH_SIZE];
        const char *path = i ? b : a;
        kith_wide_path wide = kith_widen(kith_real_path(path, real) ? real : path);
        if (!_wfullpath(full[i].text, wide.text, KITH_PATH_SIZE)) return false;
    }
    return CompareStringOrdinal(full[0].text, -1, full[1].text, -1, TRUE) == CSTR_EQUAL;
}
