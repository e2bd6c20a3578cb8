// Poses a chain of bones, with each of glTF's interpolations, a cross-fade and a layer.
#ifndef TESTS_DETERMINISM_PUPPET_H
#define TESTS_DETERMINISM_PUPPET_H

#include <stdint.h>

uint64_t hash_puppet(void);

#endif
