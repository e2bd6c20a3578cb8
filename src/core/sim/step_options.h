// Running a step on behalf of a session, a replay or a sync test.
#ifndef KITH_CORE_SIM_STEP_OPTIONS_H
#define KITH_CORE_SIM_STEP_OPTIONS_H

#include <kith/event.h>
#include <kith/input.h>

typedef struct kith_step_options {
    // Taken in place of what the game has set, which is left alone. Later players do nothing.
    const kith_input *input;
    int player_count;
    // Effects do not play. If there is a `divert` it hears them, with the sender as it was emitted.
    bool muted;
    kith_subscriber_fn *divert;
    void *user;
    // The step may be rolled back, so it must not drop the checkpoints. If it would have, `held` is
    // set, and the state is one that no true run reaches.
    bool provisional, held;
} kith_step_options;

kith_status kith_step_with(kith_sim *sim, kith_step_options *options);

// For a module that is about to drop the checkpoints as a step ends. True if it must not.
bool kith_hold_transition(kith_sim *sim);

// Tells the effects' subscribers of an event whose data is the caller's own to change.
void kith_play_effect(kith_sim *sim, kith_event event);

#endif
