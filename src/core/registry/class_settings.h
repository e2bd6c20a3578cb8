// The parts of a class that a definition and a schema's `entity` write alike.
#ifndef KITH_CORE_REGISTRY_CLASS_SETTINGS_H
#define KITH_CORE_REGISTRY_CLASS_SETTINGS_H

#include "core/base/error_path.h"

#include <kith/class.h>

#define KITH_CLASS_SETTING_KEYS                                                                    \
    "tags", "defaultState", "mesh", "actions", "poolable", "poolSize", "model", "children"

// Reads those keys of the map `value` into `result`, whose `node` is set. `result` then points into
// `arena` and `value`. A part that is absent or wrong is left as it was.
kith_status kith_read_class_settings(kith_arena *arena, const kith_path *path,
                                     const kith_value *value, kith_class *result);

#endif
