// 2D entities built from plain data. All of kith::arcade; the functions of its behaviors are
// generated into <kith/arcade.kith.h>, and kith_app_draw_arcade draws them. Calls that fail change
// nothing; kith_last_error says why.
#ifndef KITH_ARCADE_H
#define KITH_ARCADE_H

#include <kith/arcade.kith.h>

KITH_BEGIN_C

// Registers the 2D behaviors, and sets the viewport, which is 800 by 600 until then. Every function
// below needs this or kith_add_arcade_file first. A second call changes the viewport alone.
kith_status kith_add_arcade(kith_sim *sim, kith_vec2 viewport);

// The size of the 2D world's viewport.
kith_vec2 kith_arcade_viewport(const kith_sim *sim);

// As kith_add_arcade, from the `arcade` key of a YAML or JSON file, with its systems, domains and
// templates. Register the game's own behaviors first. It spawns nothing. `asset_root` may be null
// for the file's folder. One simulation takes one file.
kith_status kith_add_arcade_file(kith_sim *sim, const char *path, const char *asset_root);

// Spawns the `entities` of the file that kith_add_arcade_file read or, unless `layout` is null, the
// list of that name in its `layouts`. Stops at the first that fails.
kith_status kith_arcade_populate(kith_sim *sim, const char *layout);

typedef enum kith_arcade_system {
    KITH_ARCADE_MOVEMENT,
    KITH_ARCADE_ANIMATION,
    KITH_ARCADE_LIFE,
    KITH_ARCADE_CLAMP,
    KITH_ARCADE_WRAP,
    KITH_ARCADE_CULL,
    KITH_ARCADE_COLLISION, // sends `collided` in the physics phase
} kith_arcade_system;

// Applies a system to every 2D entity that there is or that the functions below build. Each but the
// last is a behavior, which single entities can list under `behaviors` instead.
kith_status kith_add_arcade_system(kith_sim *sim, kith_arcade_system system);

// Builds an entity from `data` with `overrides` merged deeply over it. Each is a map, or null, and
// is copied. Returns none if the result is not valid.
kith_entity kith_arcade_spawn(kith_sim *sim, kith_value data, kith_value overrides);

// As kith_arcade_spawn, from one of the file's `templates`. An unknown name gives none.
kith_entity kith_arcade_spawn_template(kith_sim *sim, const char *name, kith_value overrides);

// Typed overrides, to fill with KITH_WITH. What is left out stays as the template has it.
typedef struct kith_arcade_overrides {
    KITH_OPTIONAL(int32_t, with_id);
    KITH_OPTIONAL(kith_vec2, with_center);
    KITH_OPTIONAL(kith_Size2D, with_size);
    KITH_OPTIONAL(float, with_rotation_deg);
    KITH_OPTIONAL(kith_Velocity2D, with_velocity);
    KITH_OPTIONAL(kith_Acceleration2D, with_acceleration);
    KITH_OPTIONAL(float, with_ttl);
    KITH_OPTIONAL(int32_t, with_z_index);
    kith_value more KITH_OMITTED; // a map of any others, or null; the members above override it
} kith_arcade_overrides;

// As kith_arcade_spawn_template, with typed overrides.
kith_entity kith_arcade_spawn_with(kith_sim *sim, const char *name,
                                   kith_arcade_overrides overrides);

// As kith_first, for the entities with `tag`, which is trimmed and lower-cased first.
kith_entity kith_arcade_first(kith_sim *sim, const char *tag);

// As kith_find_all, for the entities with `tag`, which is trimmed and lower-cased first.
int kith_arcade_find_all(kith_sim *sim, const char *tag, kith_entity *entities, int capacity);

// Names the numbers from `low` to `high`, both included, for entities' `id` fields. `name` is
// copied. Fails for a name that is taken, or a range that is empty or starts below zero.
kith_status kith_add_domain(kith_sim *sim, const char *name, int32_t low, int32_t high);

// As kith_find_all, for the entities whose `id` is in the domain. An unknown domain is misuse.
int kith_domain_entities(kith_sim *sim, const char *domain, kith_entity *entities, int capacity);

// The lowest number of the domain that no entity has; -1 if it is full or unknown. The number is
// not reserved until an entity takes it.
int32_t kith_domain_allocate(kith_sim *sim, const char *domain);

// Drops repeats, and numbers with no living entity, from `tracked`, and keeps the order of the
// rest. Despawns the domain's entities that are not among them. Returns how many are left.
int kith_domain_compact(kith_sim *sim, const char *domain, int32_t *tracked, int count);

// Whether the two have colliders that overlap or touch.
bool kith_arcade_touching(kith_sim *sim, kith_entity first, kith_entity second);

// Two entities that touch.
typedef struct kith_pair {
    kith_entity first, second; // in insertion order
} kith_pair;

// Writes the first `capacity` pairs of enabled entities that touch, in order, and returns how many
// there are in all.
int kith_arcade_collisions(kith_sim *sim, kith_pair *pairs, int capacity);

// As kith_find_all, for the visible 2D entities by layer, then `z_index`, then insertion.
int kith_arcade_draw_order(kith_sim *sim, kith_entity *entities, int capacity);

KITH_END_C

#endif
