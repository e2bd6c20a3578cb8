// Where characters are kept, and how they pass between zones: SQLite for zones that share a
// process, or a cluster. A keeper answers through the functions of guests.c, at once or in a later
// update.
#ifndef GOBLINS_KEEPER_H
#define GOBLINS_KEEPER_H

#include "common/basics.h"

#include <kith/net.h>

typedef struct world world;
typedef struct keeper keeper;

// A character, and whose it is.
typedef struct character_record {
    kith_key key;
    const char *name;
    Character character;
} character_record;

struct keeper {
    // A zone is ready for players.
    bool (*attach)(keeper *self, world *game, kith_error *error);
    // Runs as each of a zone's ticks begins.
    void (*update)(world *game);
    // Writes what is left, and frees the keeper. Its zones have closed. False if the writing
    // failed.
    bool (*close)(keeper *self, kith_error *error);

    // Ends in admit_guest, send_guest_onward or turn_guest_away. `ticket` may be null.
    void (*claim)(world *game, kith_key key, const char *ticket);
    void (*save)(world *game, const character_record *who);
    // The player has left. Null `who` means that it did so before its claim was answered.
    void (*release)(world *game, kith_key key, const character_record *who);
    // Passes the character to the zone that it names, and ends in send_guest_onward or
    // lose_character. False, with the reason, if it cannot go now.
    bool (*hand_off)(world *game, const character_record *who, kith_error *error);
    // Whether a crash could no longer undo the character's last save while keeping a later one.
    bool (*is_saved)(world *game, kith_key key);
};

// Opens characters.db in `folder`. Null on failure, as from open_characters.
keeper *open_local_keeper(const char *folder, kith_error *error);

typedef struct cluster_options {
    const char *url;
    const char *address; // where clients reach this server; null for loopback
    const char *credentials, *authorities, *certificate, *certificate_key; // files; may be null
    int lease_seconds;                                                     // zero for the default
    bool imports; // the characters in the data folder's SQLite file
} cluster_options;

// For one zone. The options' texts must last until that is open.
keeper *make_cluster_keeper(const cluster_options *options, const char *folder);

#endif
