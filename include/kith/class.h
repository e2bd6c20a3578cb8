// An entity class: a list of behaviors, and how its entities start out. A schema's `entity`, a
// definition in YAML and a struct filled in by hand all produce one.
#ifndef KITH_CLASS_H
#define KITH_CLASS_H

#include <kith/behavior.h>

KITH_BEGIN_C

// Linear light, from 0 to 1.
typedef struct kith_color {
    float r, g, b;
} kith_color;

// In C a member that is left out is zero, so give `color` and `roughness`. In data they default
// to 1.
typedef struct kith_standard_material {
    kith_color color, emissive;
} kith_standard_material;

// A metallic-roughness material. As in a standard one, give `color` and `roughness`.
typedef struct kith_pbr_material {
    kith_color color, emissive;
    float metallic, roughness;
} kith_pbr_material;

// A class's `mesh`: a primitive, or one mesh of a file.
typedef struct kith_mesh_def {
    const char *source; // a primitive's name or `file.glb#name`; null for no mesh
    kith_value params;  // a primitive's dimensions, as a map
    // Set at most one, to replace the mesh's own material.
    const kith_standard_material *standard;
    const kith_pbr_material *pbr;
    bool hidden;
} kith_mesh_def;

typedef enum kith_action_type {
    KITH_ACTION_DIGITAL, // 0 or 1
    KITH_ACTION_ANALOG,  // within its range
} kith_action_type;

// An input action that a class declares.
typedef struct kith_action_def {
    const char *name;
    kith_action_type type;
    const char *label;          // may be null
    float min_value, max_value; // of an analog action; both zero means -1 to 1
} kith_action_def;

// A kind of entity that can be spawned.
typedef struct kith_class {
    const char *name;
    const kith_behavior *const *behaviors;
    int behavior_count;
    // The class's own fields, computations and hooks, which come before the behaviors'; may be
    // null. Its hooks see the whole composition, and its `update` replaces the behaviors' updates.
    const kith_behavior *own;
    bool node; // has a scene node, and so `position`, `rotation`, `parentID` and `nodeName`
    kith_str_list tags;
    kith_value default_state; // a map, laid over the behaviors' defaults at spawn
    kith_mesh_def mesh;
    const kith_action_def *actions;
    int action_count;
    bool poolable;
    int pool_size; // zero for the pool's default
    // `file.glb`, or `file.glb#node` for one node with its descendants; null for none.
    const char *model;
    kith_value children; // a list of spawn entries, spawned beneath each of its entities; or null
    bool global;         // see <kith/global.h>; it has only its own fields
} kith_class;

// Everything that one schema file declares.
struct kith_schema {
    uint32_t abi; // KITH_ABI
    const char *name;
    const kith_schema *const *imports;
    int import_count;
    const kith_type *const *events;
    int event_count;
    const kith_behavior *const *behaviors;
    int behavior_count;
    const kith_class *const *classes;
    int class_count;
    const struct kith_fused_update *fused_updates; // `kith gen` alone fills these
    int fused_update_count;
};

// As kith_view, over the whole composition of an entity of `entity_class`. Fields are numbered in
// order of first declaration: `tags` and `enabled`; a node's four; the class's own; then each
// behavior's. Operations are numbered likewise, without the needed ones. False as well once one of
// the class's behaviors has been detached.
bool kith_view_class(kith_sim *sim, kith_entity entity, const kith_class *entity_class,
                     kith_self *self);

// As kith_view_class, but to write as well. Misuse in a hook, as kith_edit is.
bool kith_edit_class(kith_sim *sim, kith_entity entity, const kith_class *entity_class,
                     kith_self *self);

// Spawns an entity of `entity_class`, which must outlive the simulation. Its name is the first key
// that the class is registered under, or else the class's name. `values[i]` points at field i in
// its C form, or is null for the default; `values` and `id` may be null. Fails as kith_spawn does.
kith_entity kith_spawn_class(kith_sim *sim, const kith_class *entity_class, const char *id,
                             const void *const *values);

// Spawns `count` entities of the class. `arrays[i]` points at `count` values of field i, or is null
// for the default; `arrays` and `entities` may be null. Returns how many it spawned: it stops at
// the first that fails.
int kith_spawn_many(kith_sim *sim, const kith_class *entity_class, int count,
                    const void *const *arrays, kith_entity *entities);

KITH_END_C

#endif
