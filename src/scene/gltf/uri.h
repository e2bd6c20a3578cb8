// The names that a glTF file gives its other files by.
#ifndef KITH_SCENE_GLTF_URI_H
#define KITH_SCENE_GLTF_URI_H

#include <stddef.h>

// Works in place, and returns the new length. A `%` that starts no escape stays as it is.
size_t kith_decode_percents(char *text);

#endif
