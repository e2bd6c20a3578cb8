// Between cells and values: how typed state is written in files, and read from them.
#ifndef KITH_CORE_REFLECT_CONVERT_H
#define KITH_CORE_REFLECT_CONVERT_H

#include "core/base/error_path.h"
#include "core/reflect/cell.h"

#include <kith/entity.h>

typedef struct kith_converter {
    kith_arena *arena;
    // Turns an ID into a handle, or reports at `path` why not. Null where no entity can be named.
    kith_status (*resolve)(void *user, const kith_path *path, const char *id,
                           const kith_origin *origin, kith_entity *entity);
    // Gives a handle's ID, or an empty one. Null where no entity can be named.
    kith_id (*identify)(void *user, kith_entity entity);
    void *user;
} kith_converter;

// Checks `value` against `type` and fills `cell`, which then points into the arena and `value`.
kith_status kith_decode(const kith_converter *converter, const kith_path *path,
                        const kith_type *type, const kith_value *value, void *cell);

// Builds the value for a valid cell, wholly in the arena. False without memory.
bool kith_encode(const kith_converter *converter, const kith_type *type, const void *cell,
                 kith_value *value);

#endif
