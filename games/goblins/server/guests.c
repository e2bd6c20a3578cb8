// A connection's time in a zone: waiting for its character, playing it, and leaving by a portal.
#include "server/world.h"

enum { SECONDS_BETWEEN_SAVES = 10, SECONDS_TO_DEPART = 5 };

#define SLOW_TRAVEL_SECONDS 1.0

typedef enum guest_stage {
    ARRIVING,   // the keeper has yet to answer
    PLAYING,    // this zone has its character
    TRAVELLING, // the keeper is passing the character on; the entity stands frozen
    DEPARTED,   // this zone has nothing of it, and the client is about to go
} guest_stage;

typedef struct guest {
    char name[LONGEST_NAME + 1];
    guest_stage stage;
    double since;   // when the stage began
    bool in_portal; // it arrived there, and must step out before it can travel
    bool told;      // it has been told that travel has to wait
} guest;

const kith_player_info *find_guest(const world *game, kith_key key)
{
    for (kith_player player = 0; (player = kith_server_next_player(game->server, player));) {
        const kith_player_info *info = kith_server_player(game->server, player);
        if (memcmp(&info->key, &key, sizeof key) == 0) return info;
    }
    return NULL;
}

static void begin_stage(const world *game, guest *who, guest_stage stage)
{
    who->stage = stage;
    who->since = game->now;
}

// The greeting is a name, and after a space any ticket.
const char *on_join(void *user, kith_player_info *info, const char *greeting)
{
    world *game = user;
    char name[KITH_NET_TEXT_SIZE];
    snprintf(name, sizeof name, "%s", greeting);
    char *ticket = strchr(name, ' ');
    if (ticket) *ticket++ = 0;
    if (!is_valid_name(name)) return "a name has 1 to 20 letters, digits, - or _";
    guest *who = info->data = allocate(1, sizeof *who);
    snprintf(who->name, sizeof who->name, "%s", name);
    // The zone is a long message, which can be on its way while the keeper answers.
    welcome(game, info);
    game->keeper->claim(game, info->key, ticket);
    return NULL;
}

void admit_guest(world *game, kith_key key, const Character *stored)
{
    const kith_player_info *info = find_guest(game, key);
    guest *who = info->data;
    Player self = spawn_player(game, info, who->name, stored);
    kith_server_set_entity(game->server, info->player, Player_entity(self));
    begin_stage(game, who, PLAYING);
    who->in_portal = true;
    game->joins++;
    log_line(game, "%s joined as %s%s, with key %s, in %s", who->name,
             kith_entity_id(game->sim, Player_entity(self)).text,
             info->administrator ? ", an administrator" : "", kith_format_key(key).text,
             game->name);
}

static void dismiss_guest(world *game, const kith_player_info *info)
{
    begin_stage(game, info->data, DEPARTED);
    if (kith_alive(game->sim, info->entity)) kith_despawn(game->sim, info->entity);
}

void turn_guest_away(world *game, kith_key key, const char *reason)
{
    const kith_player_info *info = find_guest(game, key);
    dismiss_guest(game, info);
    kith_server_kick(game->server, info->player, reason);
}

void refuse_character(world *game, kith_key key, const kith_error *error)
{
    log_line(game, "cannot open the character of %s: %s", kith_format_key(key).text,
             error->message);
    turn_guest_away(game, key, "the server cannot open your character");
}

void send_guest_onward(world *game, kith_key key, Door door, const char *ticket)
{
    const kith_player_info *info = find_guest(game, key);
    const guest *who = info->data;
    bool by_portal = who->stage == TRAVELLING;
    tell(game, info->player, &Travel_type,
         &(Travel){door, ticket, by_portal, by_portal ? (float)(game->now - who->since) : 0});
    log_line(game, "%s goes to %s", who->name, door.zone);
    dismiss_guest(game, info);
}

static guest_stage stage_of(const kith_player_info *info)
{
    return info ? ((const guest *)info->data)->stage : DEPARTED;
}

bool is_travelling(const world *game, kith_key key)
{
    return stage_of(find_guest(game, key)) == TRAVELLING;
}

void lose_character(world *game, kith_key key)
{
    guest_stage stage = stage_of(find_guest(game, key));
    void_unsettled_bags(game, key);
    if (stage == PLAYING || stage == TRAVELLING)
        turn_guest_away(game, key, "your character is on another server");
}

static character_record describe(const world *game, const kith_player_info *info, Player self)
{
    return (character_record){info->key,
                              Player_nickname(self),
                              {Player_position(self), Player_yaw(self), Player_health(self),
                               Player_inventory(self), Player_skills(self), Player_quests(self),
                               game->name, false, ""}};
}

void on_leave(void *user, const kith_player_info *info, kith_parting parting)
{
    world *game = user;
    guest *who = info->data;
    Player self;
    if (who->stage == ARRIVING) game->keeper->release(game, info->key, NULL);
    if (who->stage == PLAYING && Player_edit(game->sim, info->entity, &self)) {
        character_record last = describe(game, info, self);
        game->keeper->release(game, info->key, &last);
    }
    if (who->stage != DEPARTED)
        log_line(game, "%s left: %s", who->name, kith_parting_text(parting));
    dismiss_guest(game, info);
    free(who);
}

// True once the character is on its way. One that must wait goes as soon as it can, if it stays.
static bool try_portal(world *game, const kith_player_info *info, Player self)
{
    guest *who = info->data;
    const zone_object *portal = portal_at(game->land, Player_position(self));
    if (!portal) who->in_portal = who->told = false;
    if (!portal || who->in_portal || Player_dead(self)) return false;
    character_record traveller = describe(game, info, self);
    traveller.character.zone = portal->props.portal.zone;
    traveller.character.travelling = true;
    traveller.character.arrival = portal->props.portal.arrival;
    kith_error error;
    begin_stage(game, who, TRAVELLING);
    Player_set_travelling(self, true);
    if (game->keeper->hand_off(game, &traveller, &error)) return true;
    who->stage = PLAYING;
    Player_set_travelling(self, false);
    if (!who->told) notify(game, self, true, "Travel has to wait: %s", error.message);
    who->told = true;
    return false;
}

// Position, health and practice change all the time, so their saves are staggered over the players.
static void save_if_due(world *game, const kith_player_info *info, Player self)
{
    uint64_t turn = info->player * 2654435761U + (uint64_t)kith_step_count(game->sim);
    if (!Player_unsaved(self) && turn % (SECONDS_BETWEEN_SAVES * TICKS_PER_SECOND)) return;
    character_record now = describe(game, info, self);
    game->keeper->save(game, &now);
    Player_set_unsaved(self, false);
}

void update_guests(world *game)
{
    for (kith_player player = 0; (player = kith_server_next_player(game->server, player));) {
        const kith_player_info *info = kith_server_player(game->server, player);
        guest *who = info->data;
        double waited = game->now - who->since;
        Player self;
        if (who->stage == DEPARTED && waited > SECONDS_TO_DEPART)
            kith_server_kick(game->server, player, "your character is in another zone");
        if (!Player_edit(game->sim, info->entity, &self)) continue;
        if (who->stage == TRAVELLING && waited > SLOW_TRAVEL_SECONDS && !who->told) {
            notify(game, self, true, "Travel has to wait: NATS does not answer");
            who->told = true;
        }
        if (who->stage == PLAYING && !try_portal(game, info, self)) save_if_due(game, info, self);
    }
}
