#include "core/os/paths.h"
#include "core/os/windows/wide.h"

#include <stdio.h>

void kith_each_in_folder(const char *folder, void (*visit)(void *user, const char *name),
                         void *user)
{
    char text[KITH_PATH_SIZE];
    if (snprintf(text, sizeof text, "%s/*", folder) >= KITH_PATH_SIZE) return;
    kith_wide_path pattern = kith_widen(text);
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(pattern.text, &entry);
    if (listing == INVALID_HANDLE_VALUE) return;
    do {
        if (kith_narrow(entry.cFileName, text)) visit(user, text);
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
}
