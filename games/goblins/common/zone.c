#include "common/zone.h"

#include "common/protocol.h"
#include "common/records.h"

#define PICK_DISTANCE 3.5F
#define PORTAL_RADIUS 1.2F

const kith_type *props_type(Prefab prefab)
{
    switch (prefab) {
    case Prefab_npc_spawn: return &NpcProps_type;
    case Prefab_quest_trigger: return &TriggerProps_type;
    case Prefab_mob_camp: return &CampProps_type;
    case Prefab_safe_zone: return &SafeProps_type;
    case Prefab_resource_node: return &NodeProps_type;
    case Prefab_portal: return &PortalProps_type;
    default: return &NoProps_type;
    }
}

bool is_scenery(Prefab prefab)
{
    return prefab < Prefab_npc_spawn;
}

float object_radius(const zone_object *object)
{
    switch (object->place.prefab) {
    case Prefab_quest_trigger: return object->props.trigger.radius * object->place.scale;
    case Prefab_mob_camp: return object->props.camp.radius * object->place.scale;
    case Prefab_safe_zone: return object->props.safe.radius * object->place.scale;
    case Prefab_portal: return PORTAL_RADIUS * object->place.scale;
    default: return 0;
    }
}

// What is wrong with an object whose keys all have the right types, or null.
static const char *find_fault(const Figures *figures, const zone *land, const zone_object *object)
{
    const Placement *place = &object->place;
    if (!*place->id) return "\"id\" must not be empty";
    if (fabsf(place->x) > land->size / 2) return "\"x\" is outside the zone's size";
    if (fabsf(place->z) > land->size / 2) return "\"z\" is outside the zone's size";
    if (place->scale < 0.1F || place->scale > 20) return "\"scale\" must be from 0.1 to 20";
    if (!is_scenery(place->prefab) && place->prefab != Prefab_npc_spawn &&
        place->prefab != Prefab_player_spawn && object_radius(object) <= 0)
        return "\"props.radius\" must be above 0";
    if (place->prefab == Prefab_mob_camp && object->props.camp.goblins.count > MAX_IN_CAMP)
        return "\"props.goblins\" may have at most 32 entries";
    if (place->prefab == Prefab_portal && !is_valid_name(object->props.portal.zone))
        return "\"props.zone\" must have 1 to 20 letters, digits, - or _";
    if (place->prefab != Prefab_npc_spawn) return NULL;
    for (int i = 0; i < object->props.npc.questIds.count; i++)
        if (!find_quest(figures, object->props.npc.questIds.items[i]))
            return "\"props.questIds\" names a quest that the figures do not have";
    return NULL;
}

static bool read_object(const Figures *figures, zone *land, record_reader reader,
                        const kith_value *value, zone_object *object)
{
    char subject[128];
    const kith_value *id = kith_value_find(value, "id");
    if (id && id->kind == KITH_VALUE_STRING)
        snprintf(subject, sizeof subject, "object \"%s\"", id->as.string);
    else
        snprintf(subject, sizeof subject, "object number %d", (int)(object - land->objects) + 1);
    reader.subject = subject;
    if (value->kind != KITH_VALUE_MAP)
        return read_record(&reader, "", &Placement_type, value, &object->place);

    // The prefab decides what the props are, so they are read apart from the rest.
    kith_member *members = allocate(value->count, sizeof *members);
    kith_value bare = {.kind = KITH_VALUE_MAP, .as.members = members, .origin = value->origin};
    kith_value props = bare;
    for (int i = 0; i < value->count; i++) {
        if (!same(value->as.members[i].key, "props"))
            members[bare.count++] = value->as.members[i];
        else if (value->as.members[i].value.kind != KITH_VALUE_NULL)
            props = value->as.members[i].value;
    }
    bool good =
        read_record(&reader, "", &Placement_type, &bare, &object->place) &&
        read_record(&reader, "props", props_type(object->place.prefab), &props, &object->props);
    free(members);
    const char *fault = good ? find_fault(figures, land, object) : NULL;
    if (!fault) return good;
    const kith_origin file = {.file = reader.file};
    return fail_at(reader.error, value->origin ? value->origin : &file, "%s: %s", subject, fault);
}

static int compare_ids(const void *a, const void *b)
{
    return strcmp((*(const zone_object *const *)a)->place.id,
                  (*(const zone_object *const *)b)->place.id);
}

static bool index_objects(zone *land, const kith_origin *file, kith_error *error)
{
    size_t size = sizeof *land->by_id * (size_t)land->count + 1;
    land->by_id = need(kith_arena_allocate(land->arena, size));
    const zone_object **sorted = need(kith_arena_allocate(land->arena, size));
    for (int prefab = 0; prefab < COUNT_OF(land->by_prefab); prefab++) {
        object_list *list = &land->by_prefab[prefab];
        list->items = sorted;
        for (int i = 0; i < land->count; i++)
            if ((int)land->objects[i].place.prefab == prefab)
                list->items[list->count++] = &land->objects[i];
        sorted += list->count;
    }
    for (int i = 0; i < land->count; i++) land->by_id[i] = &land->objects[i];
    qsort(land->by_id, (size_t)land->count, sizeof *land->by_id, compare_ids);
    for (int i = 1; i < land->count; i++)
        if (compare_ids(&land->by_id[i - 1], &land->by_id[i]) == 0)
            return fail_at(error, file, "object \"%s\": \"id\" is used twice",
                           land->by_id[i]->place.id);
    return true;
}

static void index_portals(zone *land)
{
    object_list portals = land->by_prefab[Prefab_portal];
    clear_grid(&land->portals, portals.count ? land->size : 0);
    for (int i = 0; i < portals.count; i++)
        add_to_grid(&land->portals, i, object_position(portals.items[i]),
                    object_radius(portals.items[i]));
}

// Finds the list of objects, which may also be the whole file.
static const kith_value *read_heading(zone *land, const record_reader *reader,
                                      const kith_value *document)
{
    const kith_origin file = {.file = reader->file};
    if (document->kind == KITH_VALUE_LIST) return document;
    const kith_value *objects = kith_value_find(document, "objects");
    const kith_value *version = kith_value_find(document, "version");
    bool good = true;
    if (!objects || objects->kind != KITH_VALUE_LIST)
        good = fail_at(reader->error, &file, "a zone must have a list of \"objects\"");
    else if (kith_value_number(version, 0) != 1)
        good = fail_at(reader->error, version ? version->origin : &file,
                       "a zone must have \"version\": 1");
    for (int i = 0; good && i < document->count; i++) {
        const kith_member *member = &document->as.members[i];
        if (same(member->key, "name"))
            good = read_record(reader, "name", &kith_type_str, &member->value, &land->name);
        else if (same(member->key, "size"))
            good = read_record(reader, "size", &kith_type_f32, &member->value, &land->size);
        else if (!same(member->key, "objects") && !same(member->key, "version"))
            good = fail_at(reader->error, member->origin,
                           "zone: unknown key \"%s\"; the keys are version, name, size and objects",
                           member->key);
    }
    if (good && land->size < 10)
        good = fail_at(reader->error, &file, "zone: \"size\" must be at least 10");
    return good ? objects : NULL;
}

zone *read_zone(const Figures *figures, const char *file, const char *text, kith_error *error)
{
    kith_arena *scratch = need(kith_arena_create(NULL));
    zone *land = allocate(1, sizeof *land);
    *land = (zone){.arena = need(kith_arena_create(NULL)), .name = "The wilds", .size = 1000};
    const record_reader reader = {land->arena, file, "zone", -10000, 10000, error};
    kith_value document;
    const kith_value *objects = parse_text(scratch, file, text, &document, error)
                                    ? read_heading(land, &reader, &document)
                                    : NULL;
    bool good = objects != NULL;
    land->count = good ? objects->count : 0;
    land->objects = allocate(land->count, sizeof *land->objects);
    for (int i = 0; good && i < land->count; i++)
        good = read_object(figures, land, reader, &objects->as.items[i], &land->objects[i]);
    good = good && index_objects(land, &(kith_origin){.file = file}, error);
    kith_arena_destroy(scratch);
    if (!good) {
        free_zone(land);
        return NULL;
    }
    derive_colliders(land, figures);
    index_portals(land);
    return land;
}

void free_zone(zone *land)
{
    if (!land) return;
    kith_arena_destroy(land->arena);
    free_grid(&land->solids);
    free_grid(&land->portals);
    free(land->objects);
    free(land->colliders);
    free(land);
}

static void write_object(FILE *out, const zone_object *object)
{
    const kith_type *props = props_type(object->place.prefab);
    fputc('{', out);
    write_members(out, &Placement_type, &object->place);
    if (props->member_count) {
        fputs(", \"props\": {", out);
        write_members(out, props, &object->props);
        fputc('}', out);
    }
    fputc('}', out);
}

char *zone_text(const zone *land, bool scenery_only)
{
    char *text = NULL;
    size_t size;
    FILE *out = need(open_memstream(&text, &size));
    fputs("{\"version\": 1, \"name\": ", out);
    write_json(out, &kith_type_str, &land->name);
    fputs(", \"size\": ", out);
    write_json(out, &kith_type_f32, &land->size);
    fputs(", \"objects\": [", out);
    const char *separator = "\n";
    for (int i = 0; i < land->count; i++) {
        if (scenery_only && !is_scenery(land->objects[i].place.prefab)) continue;
        fputs(separator, out);
        write_object(out, &land->objects[i]);
        separator = ",\n";
    }
    fputs("\n]}\n", out);
    fclose(out);
    return need(text);
}

char *object_text(const zone_object *object)
{
    char *text = NULL;
    size_t size;
    FILE *out = need(open_memstream(&text, &size));
    write_object(out, object);
    fclose(out);
    return need(text);
}

bool same_object(const zone_object *a, const zone_object *b)
{
    char *first = object_text(a), *second = object_text(b);
    bool equal = same(first, second);
    free(first);
    free(second);
    return equal;
}

const zone_object *find_object(const zone *land, const char *id)
{
    const zone_object *wanted = &(zone_object){.place.id = id};
    const zone_object *const *found =
        bsearch(&wanted, land->by_id, (size_t)land->count, sizeof *land->by_id, compare_ids);
    return found ? *found : NULL;
}

const zone_object *ember_source(const zone *land)
{
    object_list relays = land->by_prefab[Prefab_ember_relay];
    return relays.count ? relays.items[0] : NULL;
}

bool in_safe_area(const zone *land, kith_vec3 position)
{
    object_list areas = land->by_prefab[Prefab_safe_zone];
    for (int i = 0; i < areas.count; i++)
        if (flat_distance(position, object_position(areas.items[i])) <=
            object_radius(areas.items[i]))
            return true;
    return false;
}

const zone_object *portal_at(const zone *land, kith_vec3 position)
{
    grid_walk walk = walk_grid(&land->portals, position, 0);
    for (int i; next_in_grid(&walk, &i);) {
        const zone_object *portal = land->by_prefab[Prefab_portal].items[i];
        if (flat_distance(position, object_position(portal)) <= object_radius(portal))
            return portal;
    }
    return NULL;
}

// Paths lie under everything, so they are picked last.
static float pick_distance(const zone_object *object, kith_vec3 point)
{
    return flat_distance(point, object_position(object)) +
           (object->place.prefab == Prefab_path ? PICK_DISTANCE / 2 : 0);
}

// Of two at the same distance, the earlier in the list comes first.
static bool picked_before(const zone_object *a, const zone_object *b, kith_vec3 point)
{
    float first = pick_distance(a, point), second = pick_distance(b, point);
    return first < second || (first == second && a < b);
}

const zone_object *pick_object(const zone *land, kith_vec3 point, const zone_object *previous)
{
    const zone_object *best = NULL;
    for (const zone_object *object = land->objects; object < land->objects + land->count; object++)
        if (pick_distance(object, point) < PICK_DISTANCE &&
            (!previous || picked_before(previous, object, point)) &&
            (!best || picked_before(object, best, point)))
            best = object;
    return best || !previous ? best : pick_object(land, point, NULL);
}
