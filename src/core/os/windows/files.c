#include "core/os/files.h"

#include "core/os/file_stamp.h"
#include "core/os/paths.h"
#include "core/os/places.h"
#include "core/os/windows/wide.h"

#include <direct.h>
#include <errno.h>

static uint64_t join(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

static kith_status read_open_file(HANDLE file, const char *path, size_t limit,
                                  const kith_origin *named_at, kith_buffer *bytes,
                                  kith_report *report)
{
    BY_HANDLE_FILE_INFORMATION status;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &status))
        return kith_cannot_read(path, named_at, KITH_ERROR_IO, "it is not a regular file", report);
    if (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return kith_cannot_read(path, named_at, KITH_ERROR_IO, "it is a folder", report);
    uint64_t size = join(status.nFileSizeHigh, status.nFileSizeLow);
    if (size > limit) return kith_refuse_size(path, named_at, limit, report);

    kith_buffer_clear(bytes);
    char *data = kith_buffer_extend(bytes, size);
    if (!data) return KITH_OUT_OF_MEMORY(report);
    for (DWORD count; size > 0; size -= count, data += count) {
        bool good = ReadFile(file, data, size < MAXLONG ? (DWORD)size : MAXLONG, &count, NULL);
        if (!good || count == 0)
            return kith_cannot_read(path, named_at, KITH_ERROR_IO,
                                    good ? "it shrank while being read" : kith_windows_error(),
                                    report);
    }
    return KITH_OK;
}

kith_status kith_read_file(const char *path, size_t limit, const kith_origin *named_at,
                           kith_buffer *bytes, kith_report *report)
{
    HANDLE file = kith_open_existing(path, GENERIC_READ);
    if (file == INVALID_HANDLE_VALUE)
        return kith_cannot_read(path, named_at, KITH_ERROR_IO, kith_windows_error(), report);
    kith_status status = read_open_file(file, path, limit, named_at, bytes, report);
    CloseHandle(file);
    return status;
}

// No permission check here: on Windows the user's own folders already keep others out.
kith_status kith_read_secret_file(const char *path, const char *what, void *bytes, size_t *size,
                                  kith_report *report)
{
    HANDLE file = kith_open_existing(path, GENERIC_READ);
    DWORD count = 0;
    bool good = file != INVALID_HANDLE_VALUE && ReadFile(file, bytes, (DWORD)*size, &count, NULL);
    kith_status status = good ? KITH_OK
                              : KITH_FAIL(report, KITH_ERROR_IO, &(kith_origin){.file = path},
                                          "cannot read the %s: %s", what, kith_windows_error());
    if (file != INVALID_HANDLE_VALUE) CloseHandle(file);
    *size = count;
    return status;
}

bool kith_real_path(const char *path, char real[KITH_PATH_SIZE])
{
    errno = ENOENT;
    HANDLE file = kith_open_existing(path, 0);
    if (file == INVALID_HANDLE_VALUE) return false;
    kith_wide_path wide;
    DWORD length = GetFinalPathNameByHandleW(file, wide.text, KITH_PATH_SIZE, 0);
    CloseHandle(file);
    if (length == 0 || length >= KITH_PATH_SIZE) return false;
    // It begins \\?\C:\ or \\?\UNC\server, and in that form `/` would not separate folders.
    if (wcsncmp(wide.text + 4, L"UNC\\", 4) != 0) return kith_narrow(wide.text + 4, real);
    wide.text[6] = L'\\';
    return kith_narrow(wide.text + 6, real);
}

static DWORD attributes_of(const char *path)
{
    kith_wide_path wide = kith_widen(path);
    return GetFileAttributesW(wide.text);
}

bool kith_path_exists(const char *path)
{
    return attributes_of(path) != INVALID_FILE_ATTRIBUTES;
}

bool kith_is_folder(const char *path)
{
    DWORD attributes = attributes_of(path);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

bool kith_is_absolute(const char *path)
{
    return *path && (strchr(KITH_SEPARATORS, *path) || path[1] == ':');
}

bool kith_make_folder(const char *path)
{
    kith_wide_path wide = kith_widen(path);
    return kith_path_exists(path) || _wmkdir(wide.text) == 0 || errno == EEXIST;
}

bool kith_program_path(char path[KITH_PATH_SIZE])
{
    kith_wide_path wide;
    DWORD length = GetModuleFileNameW(NULL, wide.text, KITH_PATH_SIZE);
    return length > 0 && length < KITH_PATH_SIZE && kith_narrow(wide.text, path);
}

kith_status kith_user_data_folder(char path[KITH_PATH_SIZE], kith_report *report)
{
    const wchar_t *folder = _wgetenv(L"APPDATA");
    if (folder && kith_narrow(folder, path)) return KITH_OK;
    return KITH_FAIL(report, KITH_ERROR_IO, NULL,
                     "APPDATA is not set, so there is no folder for the user's data");
}

kith_file_stamp kith_stamp_file(const char *path)
{
    HANDLE file = kith_open_existing(path, 0);
    if (file == INVALID_HANDLE_VALUE) return (kith_file_stamp){0};
    BY_HANDLE_FILE_INFORMATION status;
    FILE_BASIC_INFO times;
    bool known = GetFileInformationByHandle(file, &status) &&
                 GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    CloseHandle(file);
    if (!known) return (kith_file_stamp){0};
    const int64_t epoch = 116444736000000000; // 1970, in tenths of a microsecond since 1601
    return (kith_file_stamp){join(status.nFileIndexHigh, status.nFileIndexLow),
                             join(status.nFileSizeHigh, status.nFileSizeLow),
                             (times.LastWriteTime.QuadPart - epoch) * 100,
                             (times.ChangeTime.QuadPart - epoch) * 100};
}
