// Players' input. It reaches the simulation once a step, as the values of the actions that classes
// declare, so a run is reproduced by its start and its inputs.
#ifndef KITH_INPUT_H
#define KITH_INPUT_H

#include <kith/sim.h>

KITH_BEGIN_C

#define KITH_MAX_PLAYERS 16
#define KITH_MAX_ACTIONS 64

// One player's input for one step, by action number.
typedef struct kith_input {
    float actions[KITH_MAX_ACTIONS];
} kith_input;

// The action's index in a kith_input. Actions are numbered in the order that they were registered.
// -1 if no class declares the name.
int kith_action_number(const kith_sim *sim, const char *name);

// The action with this number, which the simulation owns. Null past the last.
const kith_action_def *kith_action_at(const kith_sim *sim, int number);

// Sets what `player` (from 0) does in the coming steps, until it is set again. Values are clamped
// to their actions' ranges. Fails for a value that is not finite. Pending input is not state, so a
// restore or a rollback leaves it as it is.
kith_status kith_set_input(kith_sim *sim, int player, const kith_input *input);

// As kith_set_input, for one action. Fails as well for an unknown name.
kith_status kith_set_action(kith_sim *sim, int player, const char *name, float value);

// What has been set for `player`, as by bindings: the input to hand to a session or a match, or to
// fill a client's from. An unknown player is misuse, and gives none.
kith_input kith_input_of(kith_sim *sim, int player);

// The action's value in this step. An unknown name or player is misuse, and gives zero.
float kith_action(kith_sim *sim, int player, const char *name);

// During a step: whether the action is not zero, and was zero in the step before.
bool kith_action_pressed(kith_sim *sim, int player, const char *name);

// Whether `player` is in the game in this step, or between steps in the last one. This is input, so
// all of a session's peers and its replay agree on it. Outside a session, player 0 is present, and
// so is any whose input has been set. An unknown player is misuse, and gives false.
bool kith_player_present(kith_sim *sim, int player);

KITH_END_C

#endif
