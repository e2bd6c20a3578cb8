// A simulation's 2D settings. They are code, not state.
#ifndef KITH_ARCADE_ARCADE_H
#define KITH_ARCADE_ARCADE_H

#include "core/math/grid.h"
#include "core/sim/plugin.h"

#include <kith/arcade.h>

typedef struct kith_domain {
    const char *name;
    int32_t low, high;
} kith_domain;

// The settings of one file, or those that code has given.
typedef struct kith_arcade_scene {
    kith_vec2 viewport;
    uint32_t background; // 0xRRGGBBAA
    unsigned systems;    // a bit for each
    KITH_ARRAY(kith_domain) domains;

    // Of a file.
    kith_arena *arena;
    kith_value data;
    const char *path, *folder, *asset_root;
    struct kith_arcade_scene *next;
} kith_arcade_scene;

typedef struct kith_arcade {
    kith_sim *sim;
    kith_arcade_scene own;    // its systems and domains hold whichever scene is in force
    kith_arcade_scene *files; // all that have been read
    kith_arcade_scene *scene; // in force
    kith_arcade_scene *first; // in force in a level that has none
    bool has_collision_system;

    kith_arena *building; // holds an entity's data until it has been spawned
    int building_depth;
    kith_links *links; // while a list of entities is being placed
    kith_grid grid;
    kith_buffer bodies, sort_spare, sort_counts, pairs, points, sorted; // room that searches reuse
} kith_arcade;

// Null if the simulation has none. kith_require_arcade then reports misuse of `call`.
kith_arcade *kith_arcade_of(const kith_sim *sim);
kith_arcade *kith_require_arcade(kith_sim *sim, const char *call);

bool kith_is_viewport(kith_vec2 size);

// Reads the `arcade` key of a file, unless that has been done, and leaves the scene in force alone.
// `asset_root` may be null for the file's folder.
kith_status kith_read_arcade_scene(kith_arcade *arcade, const char *path, const char *asset_root);

// Null if it has not been read.
kith_arcade_scene *kith_find_arcade_scene(const kith_arcade *arcade, const char *path);
void kith_free_arcade_scene(kith_arcade *arcade, kith_arcade_scene *scene);

// Reports at `origin`, which may be null.
kith_status kith_add_scene_domain(kith_arcade *arcade, kith_arcade_scene *scene, kith_domain domain,
                                  const kith_origin *origin);

static inline bool kith_arcade_runs(const kith_arcade *arcade, kith_arcade_system system)
{
    return (arcade->own.systems | arcade->scene->systems) & 1U << system;
}

// Makes ready the systems of a scene, which do nothing until it is in force.
kith_status kith_prepare_arcade_systems(kith_arcade *arcade, unsigned systems);

// Gives their behaviors to the 2D entities that there are.
kith_status kith_attach_arcade_systems(kith_sim *sim, unsigned systems);

// Null for collision.
const kith_behavior *kith_system_behavior(kith_arcade_system system);
void kith_send_collisions(void *user, kith_sim *sim);

// As kith_arcade_spawn, with `shift` added to the centre. Problems are named after `path`.
kith_status kith_arcade_build(kith_arcade *arcade, const kith_path *path, const kith_value *data,
                              const kith_value *overrides, kith_vec2 shift, kith_entity *entity);

// Reads a colour in any of its forms.
kith_status kith_read_rgba(const kith_path *path, const kith_value *value, int32_t channels[4]);

// Trimmed and lower-cased, in `arena`. Null without memory.
char *kith_normalize_tag(kith_arena *arena, const char *tag);

// Sizes `buffer` for `count` items, and returns them. Null without memory.
#define KITH_RESIZE_BUFFER(buffer, Type, count)                                                    \
    ((Type *)(kith_buffer_clear(buffer),                                                           \
              kith_buffer_extend(buffer, sizeof(Type) * ((size_t)(count) + 1))))

#define KITH_EACH_ARCADE(sim, entity)                                                              \
    for (kith_entity entity = kith_first(sim, &kith_arcade_query); (entity) != KITH_NONE;          \
         (entity) = kith_next(sim, &kith_arcade_query, entity))

extern const kith_query kith_arcade_query;

#endif
