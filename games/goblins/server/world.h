// The authoritative game: one zone, the simulation that fills it, and the players connected to it.
#ifndef GOBLINS_WORLD_H
#define GOBLINS_WORLD_H

#include "common/movement.h"
#include "common/protocol.h"
#include "server/characters.h"

#include <kith/net_server.h>

enum { UNDO_DEPTH = 64 };

// A creature as a hit finds it: an upright capsule.
typedef struct body {
    kith_entity entity;
    kith_vec3 feet;
    float radius, height;
} body;

// Those that can be hit, where they stood as the step began.
typedef struct crowd {
    body *bodies;
    int count, capacity;
    grid cells;
} crowd;

// What one zone object is doing.
typedef struct site {
    uint32_t living;  // of a camp: a bit for each goblin in its list
    int64_t ready_at; // the step in which a camp refills, or a resource node grows back
    kith_entity npc;
} site;

typedef struct world_def {
    const char *folder;       // for the keys and the database
    const char *zone_file;    // null for the folder's, which starts as the shipped zone
    const char *figures_file; // null for the shipped figures
    const char *address;      // null for loopback
    int port;                 // zero for any
    int max_players;          // zero for the library's default
    const kith_key *host;     // an administrator, besides those in administrators.txt; may be null
    uint64_t seed;
    FILE *log; // may be null
} world_def;

typedef struct world {
    kith_arena *arena;
    FILE *log;
    const Figures *figures;
    const char *figures_text;
    kith_sim *sim;
    kith_server *server;
    kith_key key;
    character_store *characters;
    crowd players, goblins;

    zone *land;
    site *sites; // one for each of its objects
    const char *zone_file;
    char *zone_on_disk, *whole_zone, *scenery;
    char *undo[UNDO_DEPTH];
    int undo_count;

    float pressure; // of the Emberwake, from 0 to 1
    int told_percent;
    int64_t kills, bags_looted, joins, drops;
} world;

// Creates the key, the database and the zone file if they are missing. Null on failure.
world *open_world(const world_def *def, kith_error *error);

// Saves every character. False if that failed.
bool close_world(world *game);

// Hears the players, steps, and tells them what they see.
void tick_world(world *game, double now);

void log_line(const world *game, const char *format, ...) PRINTF_LIKE(2);
int64_t steps_from_now(const world *game, float seconds);

void tell(world *game, kith_player player, const kith_type *type, const void *data);
void tell_all(world *game, const kith_type *type, const void *data);
void notify(world *game, Player player, bool refusal, const char *format, ...) PRINTF_LIKE(4);
void show_impact(world *game, kith_entity at, kith_vec3 position, float amount, Outcome outcome);

static inline kith_player connection_of(Player player)
{
    return (kith_player)Player_connection(player);
}

// ---- players.c

kith_join_fn on_join;
kith_leave_fn on_leave;
kith_move_fn on_move;

// Writes the characters that have changed, all in one transaction.
bool save_characters(world *game);

// Counts a use of the skill. `skill_bonus` is 1 at the first level.
void practise(world *game, Player player, Skill skill);
float skill_bonus(const world *game, Player player, Skill skill);

// ---- requests.c

kith_request_fn on_request;

// ---- items.c

// A negative count takes away, as far as there is any.
void give_item(Player player, const char *item, int count);
kith_entity drop_bag(world *game, kith_vec3 position, StackList contents);
void drop_goblin_loot(world *game, GoblinKind kind, kith_vec3 position);
void loot_bag(world *game, Player player, kith_entity bag);
void use_item(world *game, Player player, const char *item);
void gather(world *game, Player player, const char *node);

// ---- quests.c

void talk_to(world *game, Player player, kith_entity npc);
void accept_quest(world *game, Player player, const AcceptQuest *request);
void check_triggers(world *game);

// ---- combat.c

void gather_crowds(world *game);
void free_crowd(crowd *creatures);
void release_attack(world *game, Player player, release attack);

// `damage` is the projectile's own, after the shooter's draw and skill.
kith_entity launch(world *game, kith_entity shooter, ProjectileKind kind, kith_vec3 from,
                   kith_vec3 velocity, float damage);

// ---- camps.c

// Makes `land` the running zone, and owns it. What came from objects that are unchanged stays.
void adopt_zone(world *game, zone *land);
void tend_camps(world *game);

// `camp` is the number of a zone object, or -1 for a goblin that belongs nowhere.
kith_entity spawn_goblin(world *game, GoblinKind kind, kith_vec3 position, int camp, int rank);
void ease_pressure(world *game, float amount);

// ---- editor.c

// Reads the zone file again. On failure the running zone stays.
bool reload_zone(world *game, kith_error *error);
bool edit_zone(world *game, const EditZone *request, kith_error *error);
void send_zone(world *game, const kith_player_info *info);

#endif
