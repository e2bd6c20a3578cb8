// The recent steps of an app's simulation, to scrub through: their input, and the states between
// them. A state that is missing is made again from an earlier one and the input, so after an edit
// or a reload the later steps play out under the new rules.
#ifndef KITH_APP_HISTORY_H
#define KITH_APP_HISTORY_H

#include "core/sim/plugin.h"

#include <kith/app.h>

typedef struct kith_past_step {
    bool has_state;                // the ring's checkpoint of the state before it holds good
    KITH_ARRAY(kith_input) inputs; // by player
} kith_past_step;

// The step counts from `first` to `last` can be gone to. It has the input of each before `last`.
typedef struct kith_history {
    kith_checkpoint_ring ring;
    kith_past_step *steps; // as long as the ring, and indexed as it is
    int64_t first, last;
    uint64_t timeline; // the simulation's, after the history's own last rollback
    int64_t stepping;  // the step count at which the step in hand began
    bool replays;      // steps before `last` take their recorded input
    bool fed;          // the simulation's actions hold recorded input
} kith_history;

// The step counts that can be gone to.
void kith_history_span(kith_app *app, int64_t *first, int64_t *last);

// Goes to a step count that the history has, and calls the app's `on_change`. Steps from there take
// their recorded input, until the player touches a control or a step's input differs.
bool kith_history_go(kith_app *app, int64_t step);

// Call after changing state between steps. It tells the game, and forgets the later states.
void kith_note_change(kith_app *app);

// A step is: begin; set the actions; feed; run it; end. `touched` says that a control is in use.
// Feeding twice is harmless.
void kith_history_begin_step(kith_app *app);
void kith_history_feed(kith_app *app, bool touched);
void kith_history_end_step(kith_app *app);

// Gives `to` a state that corresponds to the present one of `from`. False if it cannot.
typedef bool kith_carry_fn(void *user, kith_sim *from, kith_sim *to);

// Makes it the history of `to`, which has taken over the present state of the app's simulation. The
// input is kept, and as many key states as `carry` brings over in a moment. The old simulation is
// left at some earlier step.
void kith_history_move(kith_app *app, kith_sim *to, kith_carry_fn *carry, void *user);

void kith_history_free(kith_app *app);

#endif
