// Migrations: how the saves of a game's older versions are brought up to date. Part of kith::data.
// A game starts at version 1. Every save records the version that wrote it, and every load or
// restore first runs the migrations above that version, in order. A newer save is refused.
#ifndef KITH_MIGRATION_H
#define KITH_MIGRATION_H

#include <kith/sim.h>

KITH_BEGIN_C

// An entity of a save that is being migrated. It lasts until the function that is given it returns.
typedef struct kith_saved_entity kith_saved_entity;

// The saved entity's ID, which lasts as long as `entity`.
const char *kith_saved_entity_id(const kith_saved_entity *entity);

// The registry key of its class, which lasts as long as `entity`.
const char *kith_saved_entity_name(const kith_saved_entity *entity);

// The field as a JSON save shows it, or null. It lasts until the entity is next changed.
const kith_value *kith_saved_field(const kith_saved_entity *entity, const char *field);

// Adds or replaces a field, copying both arguments. If that fails, so does the load.
void kith_set_saved_field(kith_saved_entity *entity, const char *field, kith_value value);

// Removes a field, if it is there.
void kith_drop_saved_field(kith_saved_entity *entity, const char *field);

// Edits one saved entity. Returns null, or why the save cannot be loaded. It must leave the
// simulation alone.
typedef const char *kith_migration_fn(void *user, kith_saved_entity *entity);

typedef enum kith_migration_kind {
    // `name` is a field, or a path such as `drops.count` through records and lists.
    KITH_RENAME_FIELD = 1,
    KITH_DROP_FIELD,
    KITH_CONVERT_FIELD, // `to` is bool, i32, i64, f32, f64, str, vec2, vec3 or list
    KITH_RENAME_CHOICE, // of the enum, or the string, that `field` holds
    KITH_RENAME_CLASS,
    KITH_DROP_CLASS,      // its entities go, with their descendants
    KITH_RENAME_BEHAVIOR, // where it was attached or detached at run time
    KITH_DROP_BEHAVIOR,
    KITH_RENAME_EVENT, // where one was waiting to be delivered
    KITH_DROP_EVENT,
    KITH_RENAME_NODE, // an adopted node, or a marker
    KITH_DROP_NODE,   // the entity that adopted it goes, with its descendants
    KITH_RUN_FUNCTION,
} kith_migration_kind;

// One change. Names are those that the migrations before it have left.
typedef struct kith_migration {
    int version; // of the game that made the change; at least 2
    kith_migration_kind kind;
    const char *name, *to;
    const char *field; // for a choice
    // Narrows a field, choice, behavior or function to one class. For a field or a choice it may
    // name an event instead, and then changes the members of those that wait or are on timers.
    const char *class_name;
    const char *level;           // narrows a node to the saves of one level
    kith_migration_fn *function; // given each entity, in insertion order
    void *user;
} kith_migration;

// What kith_add_migrations takes.
typedef struct kith_migrations_def {
    uint32_t abi;
    int version;                      // the game's, if it is above that of every migration
    const kith_migration *migrations; // copied, with their strings
    int migration_count;
} kith_migrations_def;

// Returns a def with no migrations.
kith_migrations_def kith_default_migrations_def(void);

// Adds migrations to those that the simulation has; those of one version run in the order added.
// Fails, adding none, if one lacks a member that its kind needs or has one that it does not take.
kith_status kith_add_migrations(kith_sim *sim, const kith_migrations_def *def);

// As kith_add_migrations, from a YAML or JSON file. A file that has been added already is skipped.
kith_status kith_add_migration_file(kith_sim *sim, const char *path);

// The game's version: the highest that has been added, or 1.
int kith_game_version(const kith_sim *sim);

KITH_END_C

#endif
