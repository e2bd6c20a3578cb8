// Checks a level against a simulation's registry, changing no state.
#include "core/base/text.h"
#include "core/os/files.h"
#include "core/reflect/value_reader.h"
#include "core/registry/state_reader.h"
#include "core/sim/spawn.h"
#include "data/migration/migration.h"
#include "scene/level/spawn.h"

#include <kith/definition.h>

void kith_mark_definitions(kith_scene *scene)
{
    scene->registry_mark = kith_registry_get_mark(scene->sim->registry);
    scene->visit_mark = scene->visits.count;
    scene->migrator_mark = scene->sim->migrator;
}

void kith_undo_definitions(kith_scene *scene)
{
    kith_registry_undo(scene->sim->registry, scene->registry_mark);
    scene->visits.count = scene->visit_mark;
    scene->sim->migrator = scene->migrator_mark;
}

static kith_status define(kith_sim *sim, const kith_level *level, const kith_value *item)
{
    if (item->kind != KITH_VALUE_STRING)
        return kith_register_definitions(sim->registry, item, &sim->report);
    const char *path;
    KITH_TRY(kith_resolve_asset(level->arena, level->asset_root, level->folder, item->as.string,
                                item->origin, &path, &sim->report));
    return kith_register_definition_file(sim->registry, path, &sim->report);
}

kith_status kith_level_define(kith_scene *scene, const kith_level *level)
{
    kith_sim *sim = scene->sim;
    for (int i = 0; i < scene->visits.count; i++)
        if (kith_streq(scene->visits.items[i].name, level->name) &&
            kith_streq(scene->visits.items[i].file, level->file))
            return KITH_OK;

    kith_visited_level visit = {
        kith_arena_string(sim->arena, level->name), kith_arena_string(sim->arena, level->file),
        kith_arena_string(sim->arena, level->folder), sim->registry->entries.count, 0};
    kith_status status = KITH_OK;
    for (int i = 0; i < level->definitions.count; i++)
        if (!kith_keep_going(&sim->report, &status,
                             define(sim, level, &level->definitions.as.items[i])))
            break;
    visit.end_entry = sim->registry->entries.count;
    if (visit.name && visit.file && visit.folder &&
        KITH_PUSH(&sim->allocator, &scene->visits, visit))
        return status;
    return KITH_OUT_OF_MEMORY(&sim->report);
}

// Whether a definition that failed may have been this class's, which then needs no second error.
static bool may_define(const kith_level *level, const char *name)
{
    for (int i = 0; i < level->definitions.count; i++) {
        const kith_value *type = kith_value_find(&level->definitions.as.items[i], "type");
        if (!type || type->kind != KITH_VALUE_STRING || kith_streq(type->as.string, name))
            return true;
    }
    return false;
}

// Which entities will exist is known only as they spawn.
static kith_status resolve_later(void *user, const kith_path *path, const char *id,
                                 const kith_origin *origin, kith_entity *entity)
{
    (void)user, (void)path, (void)id, (void)origin;
    *entity = KITH_NONE;
    return KITH_OK;
}

static kith_status check_entry(kith_sim *sim, const kith_path *path, const kith_level_entry *listed,
                               bool adopts)
{
    const kith_entry *entry;
    KITH_TRY(kith_require_entry(sim->registry, path, listed->entity, listed->origin, &entry));
    if (adopts && !entry->definition.node)
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, listed->origin,
                            "%s is not a node entity, so it cannot adopt a node", entry->key);
    kith_arena_reset(sim->scratch);
    kith_converter converter = {.arena = sim->scratch, .resolve = resolve_later};
    kith_path named = kith_path_root(&sim->report, entry->key, NULL);
    const void *fields[KITH_MAX_FIELDS];
    kith_value undeclared;
    kith_archetype *archetype;
    KITH_TRY(kith_entry_archetype(sim, entry, &archetype));
    kith_status status = kith_read_state(&converter, &named, &entry->composition, &listed->state,
                                         fields, &undeclared);
    kith_warn_of_misspellings(sim, &named, archetype, &undeclared);
    return status;
}

static kith_status check_table(kith_sim *sim, const kith_level *level, const char *key,
                               const kith_entry_table *table, bool definitions_failed)
{
    kith_path root = kith_path_root(&sim->report, NULL, NULL);
    kith_path list = kith_path_key(&root, key);
    kith_status status = KITH_OK;
    for (int i = 0; i < table->count; i++) {
        const kith_level_entry *entry = &table->entries[i];
        if (!entry->entity ||
            (definitions_failed && !kith_find_entry(sim->registry, entry->entity) &&
             may_define(level, entry->entity)))
            continue;
        kith_path path = entry->key ? kith_path_key(&list, entry->key) : kith_path_index(&list, i);
        if (!kith_keep_going(&sim->report, &status,
                             check_entry(sim, &path, entry, table == &level->entities)))
            break;
    }
    return status;
}

static kith_status check_modules(const kith_scene *scene, const kith_level *level)
{
    if (level->physics && !kith_scene_observer_user(scene, "physics"))
        return KITH_FAIL(&scene->sim->report, KITH_ERROR_UNSUPPORTED, level->physics_origin,
                         "the level has physics, so the program must call kith_add_physics first");
    for (int i = 0; i < scene->observer_count; i++) {
        const kith_scene_observer *observer = &scene->observers[i];
        if (observer->check_level) KITH_TRY(observer->check_level(observer->user, level));
    }
    return KITH_OK;
}

// A save is migrated before its level is known, so a later level's own file would come too late.
static kith_status add_migrations(const kith_scene *scene, const kith_level *level)
{
    if (!level->migrations || kith_has_migration_file(scene->sim, level->migrations))
        return KITH_OK;
    if (!scene->level) return kith_add_migration_file(scene->sim, level->migrations);
    return KITH_FAIL(&scene->sim->report, KITH_ERROR_VALUE, level->migrations_origin,
                     "migrations serve the whole game, so the level that it starts in must name "
                     "\"%s\" too",
                     level->migrations);
}

kith_status kith_level_prepare(kith_scene *scene, const kith_level *level)
{
    kith_sim *sim = scene->sim;
    const kith_report *report = &sim->report;
    kith_status status = KITH_OK;
    if (!kith_keep_going(report, &status, kith_level_define(scene, level))) return status;
    bool failed = status != KITH_OK;
    if (kith_keep_going(report, &status, add_migrations(scene, level)) &&
        kith_keep_going(report, &status,
                        check_table(sim, level, "spawns", &level->spawns, failed)) &&
        kith_keep_going(report, &status,
                        check_table(sim, level, "entities", &level->entities, failed)) &&
        kith_keep_going(report, &status, check_table(sim, level, "place", &level->place, failed)))
        kith_keep_going(report, &status, check_modules(scene, level));
    return status;
}
