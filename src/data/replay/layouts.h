// The classes as a recording knew them. Its hashes cover those names and fields alone, so playback
// needs them to check a game that has since gained or renamed some.
#ifndef KITH_DATA_REPLAY_LAYOUTS_H
#define KITH_DATA_REPLAY_LAYOUTS_H

#include "core/sim/plugin.h"
#include "data/replay/read.h"

// The payload of a layout's record.
void kith_put_layout(kith_buffer *out, const kith_archetype *archetype);

typedef struct kith_layout {
    const char *key;
    const char **behaviors, **fields; // format 1 does not give the behaviors
    int behavior_count, field_count;
} kith_layout;

typedef struct kith_layouts {
    kith_arena *arena;
    int game_version; // that recorded them
    KITH_ARRAY(kith_layout) recorded;
    KITH_ARRAY(kith_hashed_fields) hashed; // by the number of the simulation's archetype
    KITH_ARRAY(int) unmatched;             // archetypes that no layout fits
} kith_layouts;

// These report to the simulation. Free `layouts` whatever the outcome.
kith_status kith_read_layouts(kith_sim *sim, const kith_recording *recording, int game_version,
                              kith_layouts *layouts);
void kith_free_layouts(kith_sim *sim, kith_layouts *layouts);

// The hash that the recording game would have given the present state.
kith_status kith_hash_as_recorded(kith_sim *sim, kith_layouts *layouts, uint64_t *hash);

// Whether that hash had to guess at any live entity.
bool kith_hash_is_a_guess(const kith_sim *sim, const kith_layouts *layouts);

#endif
