// Characters in SQLite, one row for each player's key.
#ifndef GOBLINS_CHARACTERS_H
#define GOBLINS_CHARACTERS_H

#include "common/basics.h"

#include <kith/net.h>

typedef struct character_store character_store;

// Creates the database if there is none, and keeps other programs out of it while it is open. Null
// on failure; if another server has it, the error's code is KITH_ERROR_DUPLICATE.
character_store *open_characters(const char *path, kith_error *error);
void close_characters(character_store *store);

// Sets `found`, and if it is true fills `character` from `arena`. Sees staged characters too.
bool load_character(character_store *store, kith_key key, kith_arena *arena, Character *character,
                    bool *found, kith_error *error);

// Visits each row that is committed, with its text. Stops at the first failure.
typedef bool character_fn(void *user, kith_key key, const Character *character, const char *text,
                          kith_error *error);
bool each_character(character_store *store, character_fn *visit, void *user, kith_error *error);

// A character as the JSON that is stored. The text is to be freed, and is null, with a line on
// standard error, for state that is not valid. `source` says in messages where it was kept.
char *character_text(const char *name, const Character *character);
bool read_character(kith_arena *arena, const char *source, const char *text, Character *character,
                    kith_error *error);

// Keeps a copy for the next commit.
void stage_character(character_store *store, kith_key key, const char *name,
                     const Character *character);

// Writes all that is staged, or none of it, which then stays staged. An item that went from one
// player to another is therefore never stored with both.
bool commit_characters(character_store *store, kith_error *error);

// The same on a thread of its own, so that no tick waits for the disk. False if the previous commit
// failed; its rows are then tried again.
bool begin_commit(character_store *store, kith_error *error);

#endif
