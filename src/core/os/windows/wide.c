#include "core/os/windows/wide.h"

kith_wide_path kith_widen(const char *path)
{
    kith_wide_path wide;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide.text, KITH_PATH_SIZE))
        wide.text[0] = 0;
    return wide;
}

bool kith_narrow(const wchar_t *wide, char path[KITH_PATH_SIZE])
{
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, KITH_PATH_SIZE, NULL, NULL)) return false;
    for (; (path = strchr(path, '\\')); path++) *path = '/';
    return true;
}

const char *kith_windows_error(void)
{
    static _Thread_local char text[768];
    wchar_t wide[256] = L"";
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  GetLastError(), 0, wide, KITH_COUNT_OF(wide), NULL);
    while (length > 0 && wcschr(L".\r\n", wide[length - 1])) wide[--length] = 0;
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, sizeof text, NULL, NULL);
    return text;
}

HANDLE kith_open_existing(const char *path, DWORD access)
{
    kith_wide_path wide = kith_widen(path);
    return CreateFileW(wide.text, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                       NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}
