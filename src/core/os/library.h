// Loading shared libraries.
#ifndef KITH_CORE_OS_LIBRARY_H
#define KITH_CORE_OS_LIBRARY_H

#include <stdbool.h>

#ifdef _WIN32
#define KITH_LIBRARY_EXTENSION ".dll"
#else
#define KITH_LIBRARY_EXTENSION ".so"
#endif

// Null on failure. `*cause` then says why, until the next call.
void *kith_library_open(const char *path, const char **cause);

// The same from a private copy of the file, so that a build may replace the original while it runs,
// and the new one can be loaded beside it. A file that is cut short is refused.
void *kith_library_open_copy(const char *path, const char **cause);

// `function` is the address of a function pointer. False if the library lacks the name.
bool kith_library_function(void *library, const char *name, void *function);

// Null is ignored.
void kith_library_close(void *library);

#endif
