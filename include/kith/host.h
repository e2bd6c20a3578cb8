// One call that is a whole game's `main`, with all of `kith run`'s flags. Part of kith::host.
//
//     int main(int argc, char **argv)
//     {
//         kith_host_def def = kith_default_host_def();
//         def.name = "meadow";
//         def.level = "level.yaml";
//         def.set_up = kith_game_set_up;
//         return kith_main(argc, argv, &def);
//     }
#ifndef KITH_HOST_H
#define KITH_HOST_H

#include <kith/app.h>
#include <kith/game.h>

KITH_BEGIN_C

// A game while kith_main runs it.
typedef struct kith_host kith_host;

// One of a game's callbacks. `user` is the def's.
typedef void kith_host_fn(void *user, kith_host *host);

// Called when a key or a button is pressed. `name` is as kith_app_pressed takes it. Return true to
// suppress the key's built-in action.
typedef bool kith_key_fn(void *user, kith_host *host, const char *name);

// The options of kith_main. Every function may be null, and flags override the rest.
typedef struct kith_host_def {
    uint32_t abi;
    const char *name;  // of the game, and of its folder in the user's data; the program's
    const char *title; // of the window; the simulation's name

    const char *version; // of its rules: netplay refuses a peer with another; may be null

    // The asset root, from the folder that the program is in; "assets". See kith_add_game in CMake.
    const char *assets;
    // The level to start in, under the asset root. With neither this nor `arcade`, the command
    // line names one, as for `kith run`.
    const char *level;
    // In place of a level: a 2D scene, as kith_add_arcade_file takes it, with its `bindings`.
    const char *arcade;

    // Prepares each new simulation, which has Kith's own modules already: see KITH_GAME.
    kith_status (*set_up)(kith_sim *sim, kith_report *report);
    // A library with the same function, from the program's folder and without its extension. With
    // --watch it takes the place of `set_up`, and is loaded again when it changes. See also
    // kith_game_host_def.
    const char *library;
    // Spawns what a new game has beyond its level. A load or a replay does not call it.
    kith_status (*populate)(void *user, kith_sim *sim);

    int width, height;      // of the window; 1280 by 720
    bool fullscreen;        // F11 changes it
    bool free_camera;       // as in kith_app_def
    int steps;              // of a run with no window; 60
    const char *picture;    // the screenshot to write if there is no display; null for none
    const char *quick_save; // the file of F5 and F9; null for one in the user's data folder

    kith_host_fn *begin;    // before the first step: make meshes and sounds, and subscribe
    kith_host_fn *reloaded; // a reload has replaced the simulation: subscribe again
    kith_host_fn *input;    // before each step, after the bindings: set actions of your own
    kith_key_fn *key;       // a key or a button has gone down
    kith_host_fn *draw;     // in each frame, over the 2D entities: set the camera, draw the HUD
    kith_host_fn *end;      // after the last step, if `begin` was reached, however the run went
    void *user;             // given to the seven functions above; also kith_sim_user
} kith_host_def;

// Returns a def with every default. Start from it, and set what you need.
kith_host_def kith_default_host_def(void);

// For the game to define, in a file that both its program and its `library` are built from. While
// the library's rules run, so do the callbacks of the library's def, from `populate` to `end`. They
// are then reloaded too, and can use generated accessors. `user` stays the program's.
KITH_EXPORTED kith_host_def kith_game_host_def(void);

// Runs the game until its window is closed, its steps are done or it is interrupted. Unlike the
// rest of Kith it prints: problems to standard error, and a last line with the step and the hash.
// Returns the exit status: 0, 1 for bad input, 2 for bad usage, or 128 plus the number of a signal.
int kith_main(int argc, char **argv, const kith_host_def *def);

// A kith_problem_fn that prints to standard error as the host does, for an audio manager and the
// like. A repeated warning is not printed again. Call it from one thread only.
void kith_print_problem(void *user, const kith_error *problem);

// The running simulation, which the host owns. Ask each time: a reload replaces it, and with it
// every handle.
kith_sim *kith_host_sim(const kith_host *host);

// The app, which the host owns. Null in a run that draws nothing, but never in `draw` or `key`.
kith_app *kith_host_app(const kith_host *host);

// The local player's number: its seat in netplay, -1 for a spectator, and otherwise 0. It differs
// between peers, so it is for drawing and never for rules.
int kith_host_player(const kith_host *host);

// Whether there is a window, and so possibly a human player.
bool kith_host_has_window(const kith_host *host);

// The path of a file under the asset root, which lasts until kith_main returns. Null, having said
// why, if there is no such file.
const char *kith_host_asset(kith_host *host, const char *name);

// Shows a line of text for a moment. It is copied.
void kith_host_notice(kith_host *host, const char *text);

// Ends the run before the next step.
void kith_host_quit(kith_host *host);

// Starts a new game in the first level. If that fails it says why, and the game runs on. Netplay
// refuses it, with a notice.
kith_status kith_host_restart(kith_host *host);

// Goes back `steps` steps in place of the coming one; call it from `input`. False once the history
// is used up, and the game then stands still. Only a window keeps a history. Netplay refuses it,
// with a notice.
bool kith_host_rewind(kith_host *host, int steps);

KITH_END_C

#endif
