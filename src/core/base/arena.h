// What Kith's own modules can do with an arena. Every function that allocates gives null or false
// without memory.
#ifndef KITH_CORE_BASE_ARENA_H
#define KITH_CORE_BASE_ARENA_H

#include "core/base/memory.h"

#define KITH_NEW(arena, Type, count)                                                               \
    ((Type *)kith_arena_allocate(arena, sizeof(Type) * (size_t)(count)))

void *kith_arena_copy(kith_arena *arena, const void *bytes, size_t size);
char *kith_arena_string(kith_arena *arena, const char *text);

// Copies `length` bytes and ends them with a zero.
char *kith_arena_substring(kith_arena *arena, const char *text, size_t length);

// Builds long text that the arena then owns without a copy. Append to the buffer, which starts with
// a page header in it, and adopt it if it has not failed. Adopting returns the appended text, and
// empties the buffer.
kith_buffer kith_arena_begin_buffer(kith_arena *arena);
char *kith_arena_adopt(kith_arena *arena, kith_buffer *buffer, size_t *size);

const kith_allocator *kith_arena_allocator(const kith_arena *arena);
size_t kith_arena_used(const kith_arena *arena);
bool kith_arena_contains(const kith_arena *arena, const void *pointer);

// Makes sure that allocations of `size` bytes in all, as kith_arena_used counts, will succeed.
bool kith_arena_reserve(kith_arena *arena, size_t size);

// Forgets every allocation, and keeps the largest page for the next ones.
void kith_arena_reset(kith_arena *arena);

#endif
