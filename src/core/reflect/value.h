// What Kith's own modules can do with values, beyond <kith/value.h>.
#ifndef KITH_CORE_REFLECT_VALUE_H
#define KITH_CORE_REFLECT_VALUE_H

#include "core/base/arena.h"

#include <kith/value.h>

static inline kith_value kith_value_f32(float real)
{
    return (kith_value){.kind = KITH_VALUE_F32, .as.real = (double)real};
}

static inline bool kith_value_is_real(const kith_value *value)
{
    return value->kind == KITH_VALUE_F32 || value->kind == KITH_VALUE_F64;
}

// Whether the value is an integer, or a real that is exactly one. Minus zero counts as zero.
bool kith_value_whole(const kith_value *value, int64_t *integer);

const kith_member *kith_value_member(const kith_value *map, const char *key);

// A list's item, or the value of a map's member.
static inline const kith_value *kith_value_child(const kith_value *value, int index)
{
    return value->kind == KITH_VALUE_MAP ? &value->as.members[index].value
                                         : &value->as.items[index];
}

// Copies deeply into the canonical form of state: keys sorted, whole reals as integers, other reals
// as F64, no origins. False without memory. `copy` may be `value`.
bool kith_value_copy(kith_arena *arena, const kith_value *value, kith_value *copy);

// A word or two for an error message: `a list`, `"fast"`, `true`.
typedef struct kith_phrase {
    char text[96];
} kith_phrase;

kith_phrase kith_value_phrase(const kith_value *value);

// Builds a map of at most `capacity` members. Check `members` for null after making it.
typedef struct kith_map_builder {
    kith_member *members;
    int count;
} kith_map_builder;

static inline kith_map_builder kith_map_begin(kith_arena *arena, int capacity)
{
    return (kith_map_builder){.members = KITH_NEW(arena, kith_member, capacity)};
}

// Adds a member, and returns its value, which is null, to be filled in.
static inline kith_value *kith_map_add(kith_map_builder *map, const char *key)
{
    map->members[map->count].key = key;
    return &map->members[map->count++].value;
}

static inline kith_value kith_map_end(const kith_map_builder *map)
{
    return kith_value_map(map->members, map->count);
}

#endif
