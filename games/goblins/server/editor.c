// Changing the zone while it runs. Every change is written as text and read back, so an edit meets
// the same checks as a file.
#include "common/records.h"
#include "server/world.h"

void send_zone(world *game, const kith_player_info *info)
{
    tell(game, info->player, &ZoneNews_type,
         &(ZoneNews){info->administrator ? game->whole_zone : game->scenery});
}

static void remember(history *past, char *text)
{
    if (past->count == UNDO_DEPTH) {
        free(past->texts[0]);
        memmove(past->texts, past->texts + 1, sizeof *past->texts * (size_t)--past->count);
    }
    past->texts[past->count++] = text;
}

void forget_history(history *past)
{
    while (past->count) free(past->texts[--past->count]);
}

// Refuses to overwrite changes that were made to the file outside the game.
static bool check_file_is_ours(const world *game, kith_error *error)
{
    char *text = read_text_file(game->zone_file, error);
    bool ours = !text || same(text, game->zone_on_disk);
    free(text);
    return ours || fail_at(error, NULL, "%s has changed on disk; reload it first", game->zone_file);
}

// Reading drops a byte order mark, so one that the file has is put back.
static bool write_zone_file(const char *path, const char *text, kith_error *error)
{
    static const char mark[] = "\xef\xbb\xbf";
    char head[sizeof mark] = "";
    FILE *file = fopen(path, "rb");
    bool marked = file && fgets(head, sizeof head, file) && same(head, mark);
    if (file) fclose(file);
    size_t size = sizeof mark + strlen(text);
    char *whole = allocate(1, size);
    snprintf(whole, size, "%s%s", marked ? mark : "", text);
    bool written = write_text_file(path, whole, error);
    free(whole);
    return written;
}

// Makes `text` the running zone, and puts the text that it replaces in `past`.
static bool install(world *game, const char *text, bool writes, history *past, kith_error *error)
{
    zone *land = read_zone(game->figures, game->zone_file, text, error);
    if (!land) return false;
    char *whole = zone_text(land, false);
    bool good = strlen(whole) < KITH_MAX_EVENT_BYTES - 64 ||
                fail_at(error, NULL, "%s is over the 4 MB that a zone may take", game->zone_file);
    if (good && writes)
        good = check_file_is_ours(game, error) && write_zone_file(game->zone_file, text, error);
    if (!good) {
        free_zone(land);
        free(whole);
        return false;
    }
    if (game->zone_on_disk) remember(past, game->zone_on_disk);
    free(game->whole_zone);
    free(game->scenery);
    game->zone_on_disk = need(strdup(text));
    game->whole_zone = whole;
    game->scenery = zone_text(land, true);
    game->edition++;
    adopt_zone(game, land);
    for (kith_player player = 0; (player = kith_server_next_player(game->server, player));)
        send_zone(game, kith_server_player(game->server, player));
    return true;
}

bool reload_zone(world *game, kith_error *error)
{
    char *text = read_text_file(game->zone_file, error);
    bool good = text && install(game, text, false, &game->undo, error);
    if (good) forget_history(&game->redo);
    free(text);
    return good;
}

static bool retrace(world *game, Edit edit, kith_error *error)
{
    history *from = edit == Edit_undo ? &game->undo : &game->redo;
    history *to = edit == Edit_undo ? &game->redo : &game->undo;
    if (!from->count)
        return fail_at(error, NULL, "There is nothing to %s", Edit_type.choices[edit]);
    if (!install(game, from->texts[from->count - 1], true, to, error)) return false;
    free(from->texts[--from->count]);
    return true;
}

// The whole file, written afresh, with `old` replaced by `changed`. Either may be null.
static char *rewrite(const zone *land, const zone_object *old, const zone_object *changed)
{
    zone draft = {.name = land->name, .size = land->size};
    draft.objects = allocate(land->count + 1, sizeof *draft.objects);
    for (int i = 0; i < land->count; i++) {
        const zone_object *object = &land->objects[i] == old ? changed : &land->objects[i];
        if (object) draft.objects[draft.count++] = *object;
    }
    if (!old) draft.objects[draft.count++] = *changed;
    char *text = zone_text(&draft, false);
    free(draft.objects);
    return text;
}

static bool means(const world *game, const char *text, const char *rewritten)
{
    kith_error error;
    zone *land = read_zone(game->figures, game->zone_file, text, &error);
    char *meaning = land ? zone_text(land, false) : NULL;
    bool equal = meaning && same(meaning, rewritten);
    free(meaning);
    free_zone(land);
    return equal;
}

// A change in place can spread to other objects through YAML's anchors. The file is then rewritten.
static bool change_object(world *game, const zone_object *old, const zone_object *changed,
                          kith_error *error)
{
    char *rewritten = rewrite(game->land, old, changed);
    char *spliced = splice_zone(game->zone_file, game->zone_on_disk, game->land, old, changed);
    bool in_place = means(game, spliced, rewritten);
    bool good = install(game, in_place ? spliced : rewritten, true, &game->undo, error);
    if (good) forget_history(&game->redo);
    if (good) game->was_rewritten = !in_place;
    free(rewritten);
    free(spliced);
    return good;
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
    } else if (place.prefab == Prefab_portal) {
        made.props.portal = (PortalProps){FIRST_ZONE, ""};
    }
    return made;
}

bool edit_zone(world *game, const EditZone *request, kith_error *error)
{
    char id[KITH_ID_SIZE];
    if (request->edit == Edit_undo || request->edit == Edit_redo)
        return retrace(game, request->edit, error);
    if (request->edit == Edit_reload) return reload_zone(game, error);
    if (request->edit == Edit_place) {
        zone_object made = new_object(game->land, request->object, id);
        return change_object(game, NULL, &made, error);
    }
    const zone_object *chosen = find_object(game->land, request->object.id);
    if (!chosen) return fail_at(error, NULL, "There is no object \"%s\"", request->object.id);
    zone_object moved = {request->object, chosen->props};
    moved.place.prefab = chosen->place.prefab;
    return change_object(game, chosen, request->edit == Edit_move ? &moved : NULL, error);
}

// Text is taken as typed, and anything else as YAML, of which JSON is a part.
static bool read_prop(kith_arena *arena, const kith_field *member, const char *typed,
                      zone_object *object, kith_error *error)
{
    const record_reader reader = {arena, "the text", "props", -10000, 10000, error};
    kith_value value = kith_value_string(typed);
    return (member->type->kind == KITH_KIND_STR ||
            parse_text(arena, reader.file, typed, &value, error)) &&
           read_record(&reader, member->name, member->type, &value,
                       (char *)&object->props + member->offset);
}

bool set_prop(world *game, const SetProp *request, kith_error *error)
{
    const zone_object *chosen = find_object(game->land, request->object);
    if (!chosen) return fail_at(error, NULL, "There is no object \"%s\"", request->object);
    const kith_type *type = props_type(chosen->place.prefab);
    int index = 0;
    while (index < type->member_count && !same(type->members[index].name, request->key)) index++;
    if (index == type->member_count)
        return fail_at(error, NULL, "\"%s\" has no prop \"%s\"", request->object, request->key);
    kith_arena *scratch = need(kith_arena_create(NULL));
    zone_object changed = *chosen;
    bool good = read_prop(scratch, &type->members[index], request->value, &changed, error) &&
                change_object(game, chosen, &changed, error);
    kith_arena_destroy(scratch);
    return good;
}
