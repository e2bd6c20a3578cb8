// The simulation that a command works on: Kith's modules, and the game's library if there is one.
#ifndef KITH_HOST_GAME_H
#define KITH_HOST_GAME_H

#include <kith/host.h>

typedef struct game_library {
    void *handle; // null for no game
    kith_status (*set_up)(kith_sim *sim, kith_report *report);
    kith_host_def (*host_def)(void); // null if it has no kith_game_host_def
} game_library;

// `path` may be null. Prints why it fails.
bool kith_open_game(const char *path, game_library *game);

// The same for a library that may be rebuilt while it runs. `path` is not null.
bool kith_open_game_copy(const char *path, game_library *game);

// Only once every simulation made with it has been destroyed.
void kith_close_game(game_library *game);

// Makes a simulation whose problems are printed. Null, having printed why, on failure.
kith_sim *kith_create_game_sim(const game_library *game, kith_sim_def def);

// A reminder of --game, if the error's message suggests that it was forgotten; otherwise null.
const char *kith_remind_of_game(const game_library *game, const char *error);

#endif
