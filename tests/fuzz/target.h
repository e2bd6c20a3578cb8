// What each fuzz target defines, and what it may use.
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include "support/test.h"

#include <stdlib.h>

// Calls add_seed with the project's own samples. It runs once, before any input.
void make_seeds(void);

// Whether the input was accepted. It asserts what must hold either way.
bool try_input(const uint8_t *bytes, size_t size);

// Each seed must be accepted, or fuzzing would start nowhere.
void add_seed(const void *bytes, size_t size);

// `path` is from the project's root.
void add_seed_file(const char *path);

// Copies a file of the project's into the temporary folder.
void copy_sample(const char *path, const char *name);

#endif
