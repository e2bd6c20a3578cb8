// Refuses this thread's allocations, whichever allocator they go through. The linker routes them
// here. With KITH_TEST_ARENAS set, each block taken from an arena counts too, since any of them
// could be the one that needs a new page. That takes minutes.
#ifndef TESTS_MEMORY_REFUSAL_H
#define TESTS_MEMORY_REFUSAL_H

#include <stdbool.h>

typedef struct refusal {
    long nth;     // from 1
    bool lasting; // so are all after it
} refusal;

// For each allocation that `attempt` makes between the two calls below, runs it with that one
// refused, and again with a lasting refusal. Returns how many allocations there were.
long refuse_each_allocation(void (*attempt)(void *user, refusal plan), void *user);

void begin_refusing(refusal plan);

// Whether any was refused. It may be called again.
bool end_refusing(void);

// Whether any has been so far.
bool has_refused(void);

#endif
