#include "core/os/library.h"

#include "core/os/windows/wide.h"

#include <stdio.h>

void *kith_library_open(const char *path, const char **cause)
{
    // Only a full path with backslashes is taken as it stands, with no search.
    kith_wide_path given = kith_widen(path), full;
    HMODULE library = _wfullpath(full.text, given.text, KITH_PATH_SIZE)
                          ? LoadLibraryExW(full.text, NULL, LOAD_WITH_ALTERED_SEARCH_PATH)
                          : NULL;
    *cause = library ? NULL : kith_windows_error();
    return library;
}

static const wchar_t copy_ending[] = L".copy";

// A loaded file cannot be deleted, so the copy stays until the library is closed.
void *kith_library_open_copy(const char *path, const char **cause)
{
    static LONG copies;
    char name[KITH_PATH_SIZE];
    snprintf(name, sizeof name, "%s.%lu-%ld%ls", path, GetCurrentProcessId(),
             InterlockedIncrement(&copies), copy_ending);
    kith_wide_path from = kith_widen(path), to = kith_widen(name);
    if (!CopyFileW(from.text, to.text, FALSE)) {
        *cause = kith_windows_error();
        return NULL;
    }
    void *library = kith_library_open(name, cause);
    if (!library) DeleteFileW(to.text);
    return library;
}

bool kith_library_function(void *library, const char *name, void *function)
{
    FARPROC symbol = GetProcAddress(library, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol != NULL;
}

void kith_library_close(void *library)
{
    if (!library) return;
    kith_wide_path name;
    size_t length = GetModuleFileNameW(library, name.text, KITH_PATH_SIZE),
           ending = wcslen(copy_ending);
    FreeLibrary(library);
    if (length > ending && wcscmp(name.text + length - ending, copy_ending) == 0)
        DeleteFileW(name.text);
}
