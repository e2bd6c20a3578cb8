#include "core/os/library.h"

#include "core/os/files.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

void *kith_library_open(const char *path, const char **cause)
{
    // A name with no slash would be looked for among the system's libraries instead.
    char explicit_path[KITH_PATH_SIZE];
    snprintf(explicit_path, sizeof explicit_path, "%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(explicit_path, RTLD_NOW | RTLD_LOCAL);
    *cause = library ? NULL : dlerror();
    return library;
}

bool kith_library_function(void *library, const char *name, void *function)
{
    // ISO C has no cast from what dlsym returns to a function.
    void *symbol = dlsym(library, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol != NULL;
}

void kith_library_close(void *library)
{
    if (library) dlclose(library);
}
