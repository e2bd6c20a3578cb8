// An entity's data on its way to being state. Maps are copied as they are changed, and keep their
// origins, so that the spawn's own errors name the line.
#ifndef KITH_ARCADE_DRAFT_H
#define KITH_ARCADE_DRAFT_H

#include "arcade/arcade.h"

typedef struct kith_draft {
    kith_arena *arena;
    const kith_path *path;
    kith_vec2 viewport, shift;
    kith_value state;
    kith_vec2 size; // of the transform, once that has been resolved
    bool failed;    // memory ran out
} kith_draft;

// Replaces or adds a member of a map, which may be null. A null value takes the member out.
void kith_draft_put(kith_draft *draft, kith_value *map, const char *key, kith_value value);

// The member, or a null value.
kith_value kith_draft_part(const kith_value *map, const char *key);

// Lays `over` on `under`, map within map. Anything else replaces.
kith_value kith_draft_merge(kith_draft *draft, kith_value under, kith_value over, int depth);

// Turns relative sizes and positions into a centre and a size.
kith_status kith_resolve_transform(kith_draft *draft);

// Gives every key the form that its field has.
kith_status kith_resolve_draft(kith_draft *draft);

// Warns once of each key, written in a file, that the archetype lacks and that looks like a slip.
void kith_warn_of_stray_keys(kith_sim *sim, const kith_draft *draft,
                             const kith_archetype *archetype);

#endif
