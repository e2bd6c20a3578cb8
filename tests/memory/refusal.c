#include "refusal.h"

#include "core/base/arena.h"

#include <stdlib.h>

// Bytes that kith_arena_reserve has promised, and that therefore cannot be refused.
typedef struct promise {
    const kith_arena *arena;
    size_t left;
} promise;

static _Thread_local struct {
    refusal plan; // `nth` is zero while nothing is refused
    long count;
    bool refused, arenas;
    promise promises[16];
    int next_promise;
} state;

void begin_refusing(refusal plan)
{
    state.plan = plan;
    state.count = 0;
    state.refused = false;
    state.arenas = getenv("KITH_TEST_ARENAS") != NULL;
    memset(state.promises, 0, sizeof state.promises);
}

bool has_refused(void)
{
    return state.refused;
}

bool end_refusing(void)
{
    state.plan.nth = 0;
    return state.refused;
}

long refuse_each_allocation(void (*attempt)(void *user, refusal plan), void *user)
{
    for (long nth = 1;; nth++) {
        attempt(user, (refusal){nth, false});
        if (!end_refusing()) return nth - 1;
        attempt(user, (refusal){nth, true});
    }
}

static bool refuses(void)
{
    if (state.plan.nth == 0) return false;
    bool refused = ++state.count == state.plan.nth || (state.refused && state.plan.lasting);
    state.refused |= refused;
    return refused;
}

static bool refuses_block(const kith_arena *arena, size_t size)
{
    if (!state.arenas || size == 0) return false;
    for (int i = 0; i < KITH_COUNT_OF(state.promises); i++) {
        if (state.promises[i].arena != arena || state.promises[i].left < size) continue;
        state.promises[i].left -= size;
        return false;
    }
    return refuses();
}

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names
#define WRAP(Result, name, parameters)                                                             \
    Result __real_##name parameters;                                                               \
    Result __wrap_##name parameters;                                                               \
    Result __wrap_##name parameters

WRAP(void *, realloc, (void *block, size_t size))
{
    return refuses() ? NULL : __real_realloc(block, size);
}

WRAP(void *, kith_arena_allocate, (kith_arena * arena, size_t size))
{
    return refuses_block(arena, size) ? NULL : __real_kith_arena_allocate(arena, size);
}

WRAP(void *, kith_arena_copy, (kith_arena * arena, const void *bytes, size_t size))
{
    return refuses_block(arena, size) ? NULL : __real_kith_arena_copy(arena, bytes, size);
}

WRAP(char *, kith_arena_string, (kith_arena * arena, const char *text))
{
    return refuses_block(arena, strlen(text) + 1) ? NULL : __real_kith_arena_string(arena, text);
}

WRAP(char *, kith_arena_substring, (kith_arena * arena, const char *text, size_t length))
{
    return refuses_block(arena, length + 1) ? NULL
                                            : __real_kith_arena_substring(arena, text, length);
}

WRAP(bool, kith_arena_reserve, (kith_arena * arena, size_t size))
{
    if (refuses_block(arena, size) || !__real_kith_arena_reserve(arena, size)) return false;
    state.promises[state.next_promise++ % KITH_COUNT_OF(state.promises)] = (promise){arena, size};
    return true;
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
