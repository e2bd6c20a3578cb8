// Changing the zone while it runs. Every change is written as text and read back, so an edit meets
// the same checks as a file.
#include "server/world.h"

void send_zone(world *game, const kith_player_info *info)
{
    tell(game, info->player, &ZoneNews_type,
         &(ZoneNews){info->administrator ? game->whole_zone : game->scenery});
}

static void remember(world *game, char *text)
{
    if (game->undo_count == UNDO_DEPTH) {
        free(game->undo[0]);
        memmove(game->undo, game->undo + 1, sizeof *game->undo * (size_t)--game->undo_count);
    }
    game->undo[game->undo_count++] = text;
}

// Somebody's work in a text editor must not be written over.
static bool check_file_is_ours(const world *game, kith_error *error)
{
    char *text = read_text_file(game->zone_file, error);
    bool ours = !text || same(text, game->zone_on_disk);
    free(text);
    return ours || fail_at(error, NULL, "%s has changed on disk; reload it first", game->zone_file);
}

static bool install(world *game, const char *text, Edit edit, kith_error *error)
{
    zone *land = read_zone(game->figures, game->zone_file, text, error);
    if (!land) return false;
    char *whole = zone_text(land, false);
    bool good = strlen(whole) < KITH_MAX_EVENT_BYTES - 64 ||
                fail_at(error, NULL, "%s is over the 4 MB that a zone may take", game->zone_file);
    if (good && edit != Edit_reload)
        good = check_file_is_ours(game, error) && write_text_file(game->zone_file, text, error);
    if (!good) {
        free_zone(land);
        free(whole);
        return false;
    }
    if (game->whole_zone && edit != Edit_undo)
        remember(game, game->whole_zone);
    else
        free(game->whole_zone);
    free(game->zone_on_disk);
    free(game->scenery);
    game->zone_on_disk = need(strdup(text));
    game->whole_zone = whole;
    game->scenery = zone_text(land, true);
    adopt_zone(game, land);
    for (kith_player player = 0; (player = kith_server_next_player(game->server, player));)
        send_zone(game, kith_server_player(game->server, player));
    return true;
}

bool reload_zone(world *game, kith_error *error)
{
    char *text = read_text_file(game->zone_file, error);
    bool good = text && install(game, text, Edit_reload, error);
    free(text);
    return good;
}

static bool undo(world *game, kith_error *error)
{
    if (!game->undo_count) return fail_at(error, NULL, "There is nothing to undo");
    if (!install(game, game->undo[game->undo_count - 1], Edit_undo, error)) return false;
    free(game->undo[--game->undo_count]);
    return true;
}

// A new object takes the props of the one that `place.id` names, if that is of the same prefab.
static zone_object new_object(const zone *land, Placement place, char id[KITH_ID_SIZE])
{
    static const GoblinKind pack[] = {GoblinKind_scrapper, GoblinKind_scrapper, GoblinKind_slinger};
    static const char *const greeting[] = {"Good day."};
    const zone_object *model = find_object(land, place.id);
    int number = 0;
    do snprintf(id, KITH_ID_SIZE, "%s_%d", Prefab_type.choices[place.prefab], ++number);
    while (find_object(land, id));
    zone_object made = {.place = place};
    made.place.id = id;
    if (model && model->place.prefab == place.prefab) {
        made.props = model->props;
        if (place.prefab == Prefab_npc_spawn) made.props.npc.npcId = id;
    } else if (place.prefab == Prefab_npc_spawn) {
        made.props.npc = (NpcProps){id, "Stranger", "Villager", {greeting, 1}, {0}};
    } else if (place.prefab == Prefab_quest_trigger) {
        made.props.trigger = (TriggerProps){id, 8};
    } else if (place.prefab == Prefab_mob_camp) {
        made.props.camp = (CampProps){{pack, COUNT_OF(pack)}, 6};
    } else if (place.prefab == Prefab_safe_zone) {
        made.props.safe.radius = 12;
    }
    return made;
}

bool edit_zone(world *game, const EditZone *request, kith_error *error)
{
    if (request->edit == Edit_undo) return undo(game, error);
    if (request->edit == Edit_reload) return reload_zone(game, error);
    const zone *land = game->land;
    const zone_object *chosen = find_object(land, request->object.id);
    if (!chosen && request->edit != Edit_place)
        return fail_at(error, NULL, "There is no object \"%s\"", request->object.id);

    char id[KITH_ID_SIZE];
    zone draft = {.name = land->name, .size = land->size};
    draft.objects = allocate(land->count + 1, sizeof *draft.objects);
    for (int i = 0; i < land->count; i++) {
        zone_object object = land->objects[i];
        if (&land->objects[i] == chosen && request->edit == Edit_delete) continue;
        if (&land->objects[i] == chosen && request->edit == Edit_move) {
            object.place = request->object;
            object.place.prefab = chosen->place.prefab;
        }
        draft.objects[draft.count++] = object;
    }
    if (request->edit == Edit_place)
        draft.objects[draft.count++] = new_object(land, request->object, id);
    char *text = zone_text(&draft, false);
    bool good = install(game, text, request->edit, error);
    free(text);
    free(draft.objects);
    return good;
}
