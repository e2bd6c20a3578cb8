#include "core/os/library.h"

#include "core/os/windows/wide.h"

#include <stdio.h>

void *kith_library_open(const char *path, const char **cause)
{
    // Only a full path with backslashes is taken as it stands, with no search. The PATH is left out
    // of the search for what the library needs, or a kith.exe on it would be loaded as a second
    // Kith.
    const DWORD places = LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32;
    kith_wide_path given = kith_widen(path), full;
    HMODULE library = _wfullpath(full.text, given.text, KITH_PATH_SIZE)
                          ? LoadLibraryExW(full.text, NULL, places)
                          : NULL;
    DWORD error = GetLastError();
    *cause = library ? NULL : kith_windows_error();
    if (!library && error == ERROR_PROC_NOT_FOUND)
        *cause = "it calls a function that is missing; rebuild it against this release of Kith";
    if (!library && error == ERROR_MOD_NOT_FOUND && kith_path_exists(path))
        *cause = "it needs a DLL that is missing, or must be linked to this program";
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
