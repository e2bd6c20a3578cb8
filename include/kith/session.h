// A rollback session: steps a simulation for several players whose input may come late. It
// predicts what is missing, and runs steps again when it was wrong. <kith/netplay.h> puts one on
// the network. Sounds and effects use <kith/effect.h>.
#ifndef KITH_SESSION_H
#define KITH_SESSION_H

#include <kith/input.h>

KITH_BEGIN_C

#define KITH_MAX_SESSION_WINDOW 64

// How far past the confirmed step input is accepted, and how many hashes are kept, in steps.
#define KITH_SESSION_REACH 256

typedef struct kith_session kith_session;

typedef struct kith_session_def {
    uint32_t abi;
    int players;       // 2
    int window;        // steps that may rest on predicted input, 0 for lockstep; 8
    int hash_interval; // hash every nth step, 0 for never; 1
    int effect_slack;  // steps by which a correction may move an effect that has played; 2
    int history;       // steps before the confirmed one that kith_session_visit can reach; 0
} kith_session_def;

kith_session_def kith_default_session_def(void);

// Starts at the simulation's present state, which every peer must share. From then on change that
// state only through the session. Destroy the session before the simulation. Null on failure, with
// the reason in kith_last_error. `def` may be null.
kith_session *kith_session_create(kith_sim *sim, const kith_session_def *def);

// Null is ignored.
void kith_session_destroy(kith_session *session);

// Gives a local or remote player's input for the step that begins when kith_step_count is `step`.
// Input may come in any order, and more than once. Fails, changing nothing, for a player who does
// not exist, a value that is not finite, a step beyond reach, or input that contradicts what was
// given for a step that is not yet confirmed. None of these is misuse, as a peer may have sent it.
kith_status kith_session_add_input(kith_session *session, int player, int64_t step,
                                   const kith_input *input);

// As kith_session_add_input, for a player who is not there in that step. Its actions are zero, and
// kith_player_present is false.
kith_status kith_session_add_absence(kith_session *session, int player, int64_t step);

// Predicts with `input` until the real one is added: for a local player whose input counts only
// once a server has accepted it. Fails as kith_session_add_input does, but nothing contradicts it.
kith_status kith_session_guess_input(kith_session *session, int player, int64_t step,
                                     const kith_input *input);

// The first step for which the session lacks the player's input: the next to sample for a local
// player, and what to acknowledge to a remote one. -1 if there is no such player.
int64_t kith_session_awaited(const kith_session *session, int player);

// Corrects wrong predictions, and then runs one new step unless it must wait: because the window is
// full, or because the step changes the level, which is never done on predicted input. Waiting is
// not a failure. Returns the error of a step that failed, or fails without memory; either way the
// session can go on. A step that ran out of memory is undone, to be run again, unless its input was
// all known and there is no `history`.
kith_status kith_session_advance(kith_session *session);

// As kith_session_advance, with no new step: for a pause, or the end of a match.
kith_status kith_session_correct(kith_session *session);

typedef struct kith_session_progress {
    int64_t confirmed_step; // the state at this step count rests on no prediction
    int steps_repeated;     // by the last advance or correction
    bool waiting;           // the last one stalled, waiting for input
} kith_session_progress;

kith_session_progress kith_session_progress_of(const kith_session *session);

// The hash of the state at step count `step`, to compare with a peer's. False if that step is not
// confirmed, was not hashed, or is no longer remembered.
bool kith_session_hash(const kith_session *session, int64_t step, uint64_t *hash);

// It may read, hash and save the simulation, and must leave it as it is.
typedef kith_status kith_state_fn(void *user, kith_sim *sim);

// Shows `visit` the state at step count `step`, and then returns to the present with the same
// handles. `step` is the confirmed one, or up to `history` steps before it and since the last
// change of level. It costs two rollbacks. Returns what `visit` does, or KITH_ERROR_MISSING for
// another step.
kith_status kith_session_visit(kith_session *session, int64_t step, kith_state_fn *visit,
                               void *user);

KITH_END_C

#endif
