// Loading shared libraries.
#ifndef KITH_CORE_OS_LIBRARY_H
#define KITH_CORE_OS_LIBRARY_H

#include <stdbool.h>

// Null on failure. `*cause` then says why, until the next call.
void *kith_library_open(const char *path, const char **cause);

// `function` is the address of a function pointer. False if the library lacks the name.
bool kith_library_function(void *library, const char *name, void *function);

// Null is ignored.
void kith_library_close(void *library);

#endif
