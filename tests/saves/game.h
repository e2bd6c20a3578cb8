// A game with a field of every type, for the tests of saves. The stored samples were written by it,
// so its tables must stay as they are.
#ifndef TESTS_SAVES_GAME_H
#define TESTS_SAVES_GAME_H

#include "support/test.h"

#include <kith/save.h>

// Chest has every type. Walker moves at random, spawns and despawns. Goblin's IDs start `gob_`.
// Any of these may be null.
kith_sim *make_game(counting_memory *memory, problem_log *log);

// As the game was later: Chest also has `weight`, which is 5.
kith_sim *make_later_game(void);

// Spawns the state that the samples hold.
void populate(kith_sim *sim);

extern const kith_behavior walking;

// Each of these lives in an arena that lasts until end_scratch, which is a group's teardown.
typedef struct saved_bytes {
    char *data;
    size_t size;
} saved_bytes;

kith_arena *scratch(void);
int end_scratch(void **state);
saved_bytes save_bytes(kith_sim *sim, kith_save_format format);
kith_value snapshot_of(kith_sim *sim);
kith_value yaml(const char *text);
const char *json_line(const kith_value *value);

// A field as one line of JSON; null if the entity has none.
const char *field_of(kith_sim *sim, const char *id, const char *field);

#endif
