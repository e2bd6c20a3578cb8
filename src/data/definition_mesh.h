// Reads the `mesh` of a definition.
#ifndef KITH_DATA_DEFINITION_MESH_H
#define KITH_DATA_DEFINITION_MESH_H

#include "core/path.h"

#include <kith/class.h>

// `*mesh` points into `arena` and `value`, and is left alone on failure.
kith_status kith_read_mesh_def(kith_arena *arena, const kith_path *path, const kith_value *value,
                               kith_mesh_def *mesh);

// Reads linear `{r, g, b}` or `[r, g, b]`, or sRGB `#rrggbb` or `#rgb`.
kith_status kith_read_color(const kith_path *path, const kith_value *value, kith_color *color);

#endif
