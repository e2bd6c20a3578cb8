// --watch. A reload makes a whole new simulation from the files, and carries the state over through
// a snapshot. So no registry or cache has to unlearn anything, and until it has succeeded the
// running game is untouched.
#ifndef KITH_HOST_RELOAD_H
#define KITH_HOST_RELOAD_H

#include "host/host.h"

// Before any of the game's files is read, so that no change to one is missed. Each function here
// does nothing in a run with no --watch.
kith_status kith_begin_watching(kith_host *host);
void kith_end_watching(kith_host *host);

// Call it often, between steps, with kith_seconds_now. It reloads if a file has changed; a failure
// is printed and shown.
void kith_poll_watch(kith_host *host, double now);

// Call once the game has started, or started again. A `new_game` has yet to be changed in any way.
void kith_note_authored(kith_host *host, bool new_game);

// After a load of a state that this run has been in, an ID stands for the entity that it did. Any
// other load needs no call, since kith_poll_watch notices it.
void kith_note_load(kith_host *host, bool same_playthrough);

#endif
