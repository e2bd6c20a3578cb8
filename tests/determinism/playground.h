#ifndef TESTS_DETERMINISM_PLAYGROUND_H
#define TESTS_DETERMINISM_PLAYGROUND_H

#include <kith/sim.h>

// Plays bodies of each shape, joints of each kind and a character, and hashes every step.
bool play_playground(const kith_sim_def *def, uint64_t *hashes);

#endif
