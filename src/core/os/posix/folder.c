#include "core/os/paths.h"

#include <dirent.h>

void kith_each_in_folder(const char *folder, void (*visit)(void *user, const char *name),
                         void *user)
{
    DIR *listing = opendir(folder);
    if (!listing) return;
    for (const struct dirent *entry; (entry = readdir(listing));) visit(user, entry->d_name);
    closedir(listing);
}
