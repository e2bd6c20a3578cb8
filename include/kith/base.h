// Versions and memory: what every other header builds on.
#ifndef KITH_BASE_H
#define KITH_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define KITH_BEGIN_C extern "C" {
#define KITH_END_C }
#else
#define KITH_BEGIN_C
#define KITH_END_C
#endif

#define KITH_VERSION "0.2.0"

// The release that a game is written for, as 100 times the major number plus the minor. Generated
// headers leave out the unprefixed names that later releases add, which could be the game's own.
// `find_package(kith 0.1)` defines it as 1.
#ifndef KITH_API_VERSION
#define KITH_API_VERSION 2
#endif

// Releases are compatible in source, not in binary. Def structs, generated code and game libraries
// carry this stamp, and one built against another is refused with a request to rebuild.
#define KITH_ABI 0x4b490002U

// A release may add members to any struct and values to any enum. So start a def from its
// kith_default_ function, write other structs with designated initialisers, and give a switch a
// default. Names that start with `kith_` or `KITH_` are Kith's, and those that are declared only
// under kith/detail are not API. A callback takes its `user` first. A comment on a member of a def
// ends with that member's default.

KITH_BEGIN_C

// Where memory comes from. A zeroed allocator means the C library's.
typedef struct kith_allocator {
    // Acts as realloc does: a null `block` allocates, and failure returns null and leaves `block`
    // alone. A `size` of zero frees. Results are aligned as malloc's are.
    void *(*resize)(void *user, void *block, size_t size);
    void *user;
} kith_allocator;

// Owns many small blocks, such as the parts of a value, and frees them together.
typedef struct kith_arena kith_arena;

// Makes an empty arena. `allocator` is copied and may be null. Returns null without memory.
kith_arena *kith_arena_create(const kith_allocator *allocator);

// Frees the arena and everything in it. Null is ignored.
void kith_arena_destroy(kith_arena *arena);

// Returns `size` zeroed bytes, aligned to 8, that last as long as the arena. Null without memory.
void *kith_arena_allocate(kith_arena *arena, size_t size);

KITH_END_C

#endif
