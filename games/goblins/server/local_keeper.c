// Keeps the characters of all of one process's zones in one SQLite file.
#include "server/characters.h"
#include "server/world.h"

typedef struct local_keeper {
    keeper calls;
    character_store *store;
    world *zones[MAX_ZONES];
    int zone_count;
} local_keeper;

static local_keeper *keeper_of(const world *game)
{
    return (local_keeper *)game->keeper;
}

static bool attach(keeper *calls, world *game, kith_error *error)
{
    local_keeper *self = (local_keeper *)calls;
    if (self->zone_count == MAX_ZONES)
        return fail_at(error, NULL, "one process serves at most %d zones", MAX_ZONES);
    self->zones[self->zone_count++] = game;
    return true;
}

static const world *find_zone(const local_keeper *self, const char *name)
{
    for (int i = 0; i < self->zone_count; i++)
        if (same(self->zones[i]->name, name)) return self->zones[i];
    return NULL;
}

// An empty address is the one that the client is using.
static void send_to(world *game, kith_key key, const world *other)
{
    kith_key_text server_key = kith_format_key(other->key);
    send_guest_onward(
        game, key, (Door){other->name, "", kith_server_port(other->server), server_key.text}, "");
}

// Each tick stages all that it changed, so between ticks the staged characters agree with each
// other. The commit comes halfway between two checks of the triggers, so that no tick has both to
// do.
static void update(world *game)
{
    local_keeper *self = keeper_of(game);
    kith_error error;
    if (game == self->zones[0] &&
        kith_step_count(game->sim) % TICKS_PER_SECOND == TICKS_PER_SECOND / 4 &&
        !begin_commit(self->store, &error))
        log_line(game, "cannot save the characters: %s", error.message);
}

static bool finish(keeper *calls, kith_error *error)
{
    local_keeper *self = (local_keeper *)calls;
    bool saved = commit_characters(self->store, error);
    close_characters(self->store);
    free(self);
    return saved;
}

static void claim(world *game, kith_key key, const char *ticket)
{
    (void)ticket; // the stored zone is all the proof that one process needs
    local_keeper *self = keeper_of(game);
    kith_arena *scratch = need(kith_arena_create(NULL));
    Character stored;
    kith_error error;
    bool found;
    if (load_character(self->store, key, scratch, &stored, &found, &error)) {
        const world *home = found ? find_zone(self, stored.zone) : NULL;
        if (home && home != game)
            send_to(game, key, home);
        else
            admit_guest(game, key, found ? &stored : NULL);
    } else {
        refuse_character(game, key, &error);
    }
    kith_arena_destroy(scratch);
}

static void save(world *game, const character_record *who)
{
    stage_character(keeper_of(game)->store, who->key, who->name, &who->character);
}

static void release_character(world *game, kith_key key, const character_record *who)
{
    (void)key;
    if (who) save(game, who);
}

static bool hand_off(world *game, const character_record *who, kith_error *error)
{
    const world *other = find_zone(keeper_of(game), who->character.zone);
    if (!other) return fail_at(error, NULL, "the zone \"%s\" is not running", who->character.zone);
    save(game, who);
    send_to(game, who->key, other);
    return true;
}

// All that is staged goes in one transaction.
static bool is_saved(world *game, kith_key key)
{
    (void)game;
    (void)key;
    return true;
}

keeper *open_local_keeper(const char *folder, kith_error *error)
{
    character_store *store = make_folders(folder, error)
                                 ? open_characters(path_in(folder, "characters.db").text, error)
                                 : NULL;
    if (!store) return NULL;
    local_keeper *self = allocate(1, sizeof *self);
    self->store = store;
    self->calls =
        (keeper){attach, update, finish, claim, save, release_character, hand_off, is_saved};
    return &self->calls;
}
