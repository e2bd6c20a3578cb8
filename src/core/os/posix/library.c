#include "core/os/library.h"

#include "core/os/atomic_file.h"
#include "core/os/files.h"

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *kith_library_open(const char *path, const char **cause)
{
    // A name with no slash would be looked for among the system's libraries instead.
    char explicit_path[KITH_PATH_SIZE];
    snprintf(explicit_path, sizeof explicit_path, "%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(explicit_path, RTLD_NOW | RTLD_LOCAL);
    *cause = library ? NULL : dlerror();
    return library;
}

// The loader maps a file without checking its length, and the program would die on touching what is
// missing. The table of sections comes last in the file, and so is the part to look for.
static bool is_cut_short(const kith_buffer *file)
{
    Elf64_Ehdr header;
    Elf64_Shdr last;
    if (file->size < sizeof header) return true;
    memcpy(&header, file->data, sizeof header);
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_shnum == 0)
        return false;
    if (header.e_shoff > file->size || (file->size - header.e_shoff) / sizeof last < header.e_shnum)
        return true;
    memcpy(&last, file->data + header.e_shoff + sizeof last * (header.e_shnum - 1U), sizeof last);
    return last.sh_type == SHT_NULL;
}

// The copy lies beside the original, so that it finds the libraries that the original would.
static void *open_bytes(const char *path, const kith_buffer *bytes, const char **cause)
{
    char copy[KITH_PATH_SIZE];
    snprintf(copy, sizeof copy, "%s.XXXXXX", path);
    int file = mkstemp(copy);
    if (file < 0) {
        *cause = "a copy of it cannot be made in its folder";
        return NULL;
    }
    *cause = kith_append_to_file((kith_open_file){file, true}, bytes->data, bytes->size);
    close(file);
    void *library = *cause ? NULL : kith_library_open(copy, cause);
    unlink(copy);
    const char *named = *cause ? strstr(*cause, copy) : NULL;
    if (named && named[strlen(copy)] == ':') *cause = named + strlen(copy) + strlen(": ");
    return library;
}

void *kith_library_open_copy(const char *path, const char **cause)
{
    enum { LARGEST_LIBRARY = 1 << 30 };
    kith_buffer bytes = {0};
    void *library = NULL;
    if (kith_read_file(path, LARGEST_LIBRARY, NULL, &bytes, NULL) != KITH_OK)
        *cause = kith_path_exists(path) ? "the file cannot be read" : strerror(ENOENT);
    else if (is_cut_short(&bytes))
        *cause = "the file is cut short";
    else
        library = open_bytes(path, &bytes, cause);
    kith_buffer_free(&bytes);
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
