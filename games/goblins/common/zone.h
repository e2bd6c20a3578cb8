// A zone: the list of objects in its file, and all that is derived from that list.
#ifndef GOBLINS_ZONE_H
#define GOBLINS_ZONE_H

#include "common/figures.h"
#include "common/grid.h"

enum { MAX_IN_CAMP = 32 };

typedef struct zone_object {
    Placement place;
    union {
        NpcProps npc;
        TriggerProps trigger;
        CampProps camp;
        SafeProps safe;
        NodeProps node;
        PortalProps portal;
    } props;
} zone_object;

typedef struct collider {
    kith_vec3 base;
    float sine, cosine, half_width, half_depth, radius, height;
} collider;

typedef struct object_list {
    const zone_object **items;
    int count;
} object_list;

typedef struct zone {
    kith_arena *arena;
    const char *name;
    float size; // the side of the square, about the origin, that creatures are kept in
    zone_object *objects;
    int count;
    const zone_object **by_id;
    object_list by_prefab[Prefab_player_spawn + 1];
    collider *colliders;
    grid solids, portals; // the second numbers those in `by_prefab`
} zone;

// Null on failure, with a message that names the file, the object and the key.
zone *read_zone(const Figures *figures, const char *file, const char *text, kith_error *error);
void free_zone(zone *land);

// The file's text for `land`'s name, size and objects, to be freed. Scenery leaves out what only
// administrators should know: where camps, triggers, villagers and spawn points are.
char *zone_text(const zone *land, bool scenery_only);

// One object as a line of JSON, to be freed.
char *object_text(const zone_object *object);

const kith_type *props_type(Prefab prefab);
bool is_scenery(Prefab prefab);
bool same_object(const zone_object *a, const zone_object *b);

// Null if there is none.
const zone_object *find_object(const zone *land, const char *id);
const zone_object *ember_source(const zone *land);
const zone_object *portal_at(const zone *land, kith_vec3 position);

// What a click at `point` chooses after `previous`, which may be null: the objects near there in
// turn, the nearest first. Null if there is none.
const zone_object *pick_object(const zone *land, kith_vec3 point, const zone_object *previous);

static inline kith_vec3 object_position(const zone_object *object)
{
    return (kith_vec3){object->place.x, object->place.y, object->place.z};
}

// Of a camp, a trigger, a safe area or a portal, with its scale; zero for anything else.
float object_radius(const zone_object *object);
bool in_safe_area(const zone *land, kith_vec3 position);

// ---- colliders.c

void derive_colliders(zone *land, const Figures *figures);

// Where an upright body with its feet at `feet` comes to rest: out of what is solid, and inside the
// zone. It passes over what rises no more than `step` above its feet.
kith_vec3 push_out(const zone *land, kith_vec3 feet, float radius, float height, float step);

// The height of what such a body would land on.
float floor_under(const zone *land, kith_vec3 feet, float radius, float step);

// How far along the line, from 0 to 1, a ball first meets the ground or something solid. Above 1
// if it never does.
float sweep_zone(const zone *land, kith_vec3 from, kith_vec3 to, float radius);

#endif
