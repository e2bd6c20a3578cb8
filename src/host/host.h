// The inside of a host.
#ifndef KITH_HOST_HOST_H
#define KITH_HOST_HOST_H

#include "core/sim/plugin.h"
#include "host/driver.h"
#include "host/game.h"

typedef struct kith_reloader kith_reloader;

struct kith_host {
    const kith_host_def *program_def;
    kith_host_def def;        // that one, with the callbacks that are in force
    kith_run_options options; // with the level, the assets and the library that `def` implies
    const char *arcade;       // the path of the 2D scene, if the game has no level
    kith_arena *arena;
    kith_report report;

    game_library game;
    kith_sim *sim;
    kith_driver driver;
    kith_reloader *reloader; // null without --watch
    int player;
    const char *invitation; // while this is the host of a match
    bool quitting;
    // The latest quick save is of this playthrough while the simulation has this count of restores.
    uint64_t quick_hash, quick_restore_count;

    kith_app *app; // null if nothing is drawn
    bool has_window;
    int images_watched; // of its canvas
    bool rewound;       // in place of this tick's step
    bool stalled;       // a step has failed under --watch, and the game is paused until a reload
    char notice[KITH_MESSAGE_SIZE];
    double notice_until;
    bool last_words;     // the notice says why the run has ended, so the window waits for it
    double asking_until; // while the player has been warned of leaving, and may confirm it
};

// kith_main, given the arguments after `command`.
int kith_run_host(const kith_host_def *def, const char *command, int argc, char **argv);

// Calls the game's `input`, before a tick of the driver. False if that tick is not to run.
bool kith_host_take_input(kith_host *host);

// One tick of the driver.
kith_status kith_host_tick(kith_host *host);

// For a player who asks to leave. False, with a warning as a notice, if that must be asked twice.
bool kith_host_may_leave(kith_host *host);

// False once the game has quit, the program is interrupted, or the driver has finished.
bool kith_host_goes_on(const kith_host *host);

// False, with the reason as a notice, if the driver forbids it.
bool kith_host_may_edit(kith_host *host);

// Call after changing state between steps.
kith_status kith_host_note_change(kith_host *host);

#endif
