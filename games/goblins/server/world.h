// The authoritative game: one zone, the simulation that fills it, and the players connected to it.
#ifndef GOBLINS_WORLD_H
#define GOBLINS_WORLD_H

#include "common/movement.h"
#include "common/protocol.h"
#include "server/keeper.h"

#include <kith/net_server.h>

enum { UNDO_DEPTH = 64, MAX_ZONES = 32 };

// A creature's hitbox: an upright capsule.
typedef struct body {
    kith_entity entity;
    kith_vec3 feet;
    float radius, height;
} body;

// The creatures that can be hit, where they stood as the step began.
typedef struct crowd {
    body *bodies;
    int count, capacity;
    grid cells;
} crowd;

// The runtime state of one zone object.
typedef struct site {
    uint32_t living;  // of a camp: a bit for each goblin in its list
    int64_t ready_at; // the step in which a camp refills, or a resource node grows back
    kith_entity npc;
} site;

// Earlier texts of the zone's file, the latest last.
typedef struct history {
    char *texts[UNDO_DEPTH];
    int count;
} history;

// A dead player's bag. Until the owner is stored without its items, a crash would duplicate any
// that another player took.
typedef struct unsettled_bag {
    kith_entity bag;
    kith_key owner;
} unsettled_bag;

typedef struct world_def {
    const char *name;         // of the zone; null for FIRST_ZONE
    keeper *keeper;           // null for one of its own, on the folder's database
    const char *folder;       // for the keys and the database
    const char *zone_file;    // null for the folder's, which starts as the shipped zone
    const char *figures_file; // null for the shipped figures
    const char *address;      // null for loopback
    int port;                 // zero for any
    int max_players;          // zero for the library's default
    const kith_key *host;     // an administrator, besides those in administrators.txt; may be null
    uint64_t seed;
    FILE *log;        // may be null
    bool unannounced; // it is not the zone that `play` should find in the folder
} world_def;

struct world {
    const char *name;
    kith_arena *arena;
    FILE *log;
    const Figures *figures;
    const char *figures_text;
    kith_sim *sim;
    kith_server *server;
    kith_key key;
    keeper *keeper;
    bool owns_keeper;
    bool deposed; // another server has taken the zone
    double now;
    unsettled_bag *unsettled;
    int unsettled_count;
    crowd players, goblins;

    zone *land;
    site *sites; // one for each of its objects
    const char *zone_file;
    char *zone_on_disk, *whole_zone, *scenery;
    history undo, redo;
    int edition;        // counts the changes to `land`
    bool was_rewritten; // by the latest edit, which could not be made in place

    float pressure; // of the Emberwake, from 0 to 1
    int told_percent;
    int64_t kills, bags_looted, joins;
};

// Creates the key, the database and the zone file if they are missing. Null on failure.
world *open_world(const world_def *def, kith_error *error);

// Saves every character. False if that failed.
bool close_world(world *game);

// Says on standard error what could not be saved, and returns false. Null is ignored.
bool close_keeper(keeper *characters);

// A zone's file in a data folder, and whether there is one there or among the shipped ones.
file_path zone_path(const char *folder, const char *name);
bool zone_exists(const char *folder, const char *name);

// Receives the players' input, steps, and sends them their views.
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

// ---- guests.c

kith_join_fn on_join;
kith_leave_fn on_leave;

// Sends players through portals, and gives the keeper the characters that have changed.
void update_guests(world *game);

// Null if that player is not connected.
const kith_player_info *find_guest(const world *game, kith_key key);
bool is_travelling(const world *game, kith_key key);

// A keeper's answers, to a guest that is connected. A null `stored` is a new player.
void admit_guest(world *game, kith_key key, const Character *stored);
void send_guest_onward(world *game, kith_key key, Door door, const char *ticket);
void turn_guest_away(world *game, kith_key key, const char *reason);
void refuse_character(world *game, kith_key key, const kith_error *error);

// Another server has the character, whether or not its player is still connected.
void lose_character(world *game, kith_key key);

// ---- players.c

kith_move_fn on_move;

// Tells a client all that it needs to play here, but for its entity.
void welcome(world *game, const kith_player_info *info);
Player spawn_player(world *game, const kith_player_info *info, const char *name,
                    const Character *stored);

// Counts a use of the skill. `skill_bonus` is 1 at the first level.
void practise(world *game, Player player, Skill skill);
float skill_bonus(const world *game, Player player, Skill skill);

// ---- requests.c

kith_request_fn on_request;

// ---- items.c

// A negative count takes away, as far as there is any.
void give_item(Player player, const char *item, int count);
kith_entity drop_bag(world *game, kith_vec3 position, StackList contents);
void drop_inventory(world *game, Player player);
void settle_bags(world *game);
void void_unsettled_bags(world *game, kith_key owner);
void drop_goblin_loot(world *game, GoblinKind kind, kith_vec3 position);
void loot_bag(world *game, Player player, kith_entity bag);
void use_item(world *game, Player player, const char *item);
void gather(world *game, Player player, const char *node);

// ---- quests.c

void talk_to(world *game, Player player, kith_entity npc);
void accept_quest(world *game, Player player, const AcceptQuest *request);
void check_triggers(world *game);

// Brings the objectives that ask for items into line with the inventory.
void count_quest_items(world *game, Player player, bool announces);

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
void update_camps(world *game);

// `camp` is the number of a zone object, or -1 for a goblin that belongs nowhere.
kith_entity spawn_goblin(world *game, GoblinKind kind, kith_vec3 position, int camp, int rank);
void ease_pressure(world *game, float amount);

// ---- editor.c

// Reads the zone file again. On failure the running zone stays.
bool reload_zone(world *game, kith_error *error);
bool edit_zone(world *game, const EditZone *request, kith_error *error);
bool set_prop(world *game, const SetProp *request, kith_error *error);
void send_zone(world *game, const kith_player_info *info);
void forget_history(history *past);

// ---- splice.c

// `text`, from which `land` was read, with `old` replaced by `changed`. A null `old` adds, and a
// null `changed` removes. The result is to be freed, and may not mean what was intended.
char *splice_zone(const char *file, const char *text, const zone *land, const zone_object *old,
                  const zone_object *changed);

#endif
