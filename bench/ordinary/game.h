// An ordinary game, through the API of release 0.1 alone, so that it builds against any release.
#ifndef BENCH_ORDINARY_GAME_H
#define BENCH_ORDINARY_GAME_H

#include <kith/session.h>

typedef struct game {
    kith_sim *sim;
    kith_session *session; // null until start_session
    int64_t frame, first_step;
} game;

// Ends the benchmark unless `status` is KITH_OK.
void check(const kith_sim *sim, kith_status status);

// Works out every world matrix, as a renderer would.
void drain_uploads(kith_sim *sim);

// About `size` node entities: 40% scenery, 40% mobs, 10% their weapons and 10% their bullets.
game open_game(int size);
void close_game(game *played);

// A default session, whose remote input is always 7 steps late and always mispredicted. Each frame
// is then one rollback, 8 steps and a hash.
void start_session(game *played);
void play_frame(void *played);

#endif
