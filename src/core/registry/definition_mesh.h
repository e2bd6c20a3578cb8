// Reads the `mesh` of a definition.
#ifndef KITH_CORE_REGISTRY_DEFINITION_MESH_H
#define KITH_CORE_REGISTRY_DEFINITION_MESH_H

#include "core/base/error_path.h"

#include <kith/class.h>

// `*mesh` points into `arena` and `value`, and is left alone on failure.
kith_status kith_read_mesh_def(kith_arena *arena, const kith_path *path, const kith_value *value,
                               kith_mesh_def *mesh);

// Reads linear `{r, g, b}` or `[r, g, b]`, or sRGB `#rrggbb` or `#rgb`.
kith_status kith_read_color(const kith_path *path, const kith_value *value, kith_color *color);

#endif
