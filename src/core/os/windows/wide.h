// Windows takes text as UTF-16.
#ifndef KITH_CORE_OS_WINDOWS_WIDE_H
#define KITH_CORE_OS_WINDOWS_WIDE_H

#include "core/os/files.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef struct kith_wide_path {
    wchar_t text[KITH_PATH_SIZE];
} kith_wide_path;

// Empty, which names no file, if the path is too long or is not UTF-8.
kith_wide_path kith_widen(const char *path);

// With `/` between folders. False if it does not fit.
bool kith_narrow(const wchar_t *wide, char path[KITH_PATH_SIZE]);

// Why the thread's last call failed. It lasts until the next.
const char *kith_windows_error(void);

// Opens a file or folder, only to query it if `access` is zero. Others may still replace it.
HANDLE kith_open_existing(const char *path, DWORD access);

#endif
