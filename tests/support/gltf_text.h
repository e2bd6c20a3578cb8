// Writes small glTF files from text that has their numbers in line.
#ifndef TESTS_SUPPORT_GLTF_TEXT_H
#define TESTS_SUPPORT_GLTF_TEXT_H

#include "support/test.h"

// `members` is the inside of the document's object, with ' for ". Each `<VEC3 1 2 3 4 5 6>` in it
// becomes the index of an accessor of those floats. The buffer goes beside the file.
test_path write_gltf(const char *name, const char *members);

#endif
