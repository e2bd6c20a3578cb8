// The classes and events as a recording knew them. Its hashes cover those names and fields alone,
// so playback needs them to check a game that has changed since.
#ifndef KITH_DATA_REPLAY_LAYOUTS_H
#define KITH_DATA_REPLAY_LAYOUTS_H

#include "core/sim/plugin.h"
#include "data/replay/read.h"

// The payloads of their records.
void kith_put_layout(kith_buffer *out, const kith_archetype *archetype);
void kith_put_event_layout(kith_buffer *out, const kith_type *event);

// Format 1 gives only the key and the fields' names, and only of the classes in its key frames.
typedef struct kith_layout {
    const char *key;
    const char **behaviors;
    kith_field *fields;
    int behavior_count, field_count;
    kith_value undeclared; // what a spawn starts with
} kith_layout;

typedef struct kith_layouts {
    kith_arena *arena;
    KITH_ARRAY(kith_layout) classes;
    KITH_ARRAY(const kith_type *) events;
} kith_layouts;

// Reports to the simulation. `layouts` points into the recording; free it whatever the outcome.
kith_status kith_read_layouts(kith_sim *sim, const kith_recording *recording,
                              kith_layouts *layouts);
void kith_free_layouts(kith_sim *sim, kith_layouts *layouts);

// A class's own part is not one of its behaviors.
static inline int kith_first_behavior(kith_archetype_summary summary)
{
    return summary.entry->definition.own != NULL;
}

#endif
