// The game that made a recording, matched against the game as it is now.
#ifndef KITH_DATA_REPLAY_OLD_GAME_H
#define KITH_DATA_REPLAY_OLD_GAME_H

#include "data/replay/layouts.h"

// What the recording knew of an archetype.
typedef struct kith_old_class {
    const kith_layout *layout; // null if none fits
    bool guessed;              // so its entities may not be hashed as they were
    bool other_defaults;       // for the fields that it does not declare
} kith_old_class;

typedef struct kith_old_event {
    const kith_type *type; // as it is now
    kith_hashed_event hashed;
    bool guessed;
} kith_old_event;

// An entity's undeclared fields were `recorded` where they are now `present`.
typedef struct kith_old_fields {
    kith_value present, recorded;
} kith_old_fields;

typedef struct kith_old_game {
    kith_sim *sim;
    const kith_recording *recording;
    const kith_layouts *layouts;
    kith_arena *arena; // the layouts'
    int version;

    KITH_ARRAY(kith_old_class) classes; // these two by the number of the archetype
    KITH_ARRAY(kith_hashed_archetype) hashed;
    KITH_ARRAY(kith_old_event) events; // as the registry lists them
    KITH_ARRAY(kith_old_fields) undeclared;
    kith_index undeclared_by_id;

    bool new_globals, new_events, other_defaults; // of any class or event
    bool guessed;              // the latest hash had to guess at an entity or an event
    kith_entity youngest;      // of the entities that the latest hash looked at
    kith_entity accounted_for; // `youngest` as of the latest hash that agreed
    bool out_of_memory;
} kith_old_game;

// matching.c

void kith_init_old_game(kith_old_game *old, kith_sim *sim, const kith_recording *recording,
                        const kith_layouts *layouts, int version);
void kith_free_old_game(kith_old_game *old);

// Matches the archetypes and events that the simulation has gained since the last call.
kith_status kith_match_old_game(kith_old_game *old);

// The present name of a class's field, after the migrations since the recording. With a null
// `field`, the present key of the class.
const char *kith_present_name(const kith_old_game *old, const char *key, const char *field);

// Whether an event that the recording knew has gone.
bool kith_has_lost_events(const kith_old_game *old);

// old_hash.c. These report to the simulation.

// The hash that the old game would have given the present state. `input` is the latest step's, by
// the recording's numbers, and may be null.
kith_status kith_hash_as_recorded(kith_old_game *old, const kith_input *input, uint64_t *hash);

// Records how undeclared fields have changed, for example because a class now declares one.
// `recorded` is a key frame, not migrated, that agrees with the present state.
kith_status kith_learn_undeclared(kith_old_game *old, const kith_value *recorded);

// Whether the game has dropped something that the state no longer shows, so that hashes can differ
// for a while although the run is the same.
bool kith_hash_may_differ(const kith_old_game *old);

#endif
