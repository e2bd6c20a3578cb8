// Checks a level against a simulation's registry, changing no state.
#include "core/base/text.h"
#include "core/os/files.h"
#include "core/reflect/value_reader.h"
#include "core/registry/children.h"
#include "core/registry/state_reader.h"
#include "core/registry/superseding.h"
#include "core/sim/plugin.h"
#include "data/migration/migration.h"
#include "scene/level/redefine.h"
#include "scene/level/spawn.h"

#include <kith/definition.h>

void kith_mark_definitions(kith_scene *scene)
{
    scene->registry_mark = kith_registry_get_mark(kith_registry_of(scene->sim));
    scene->visit_mark = scene->visits.count;
    scene->migration_mark = kith_migrations_of(scene->sim);
}

void kith_undo_definitions(kith_scene *scene)
{
    kith_registry_undo(kith_registry_of(scene->sim), scene->registry_mark);
    kith_undo_superseding(kith_registry_of(scene->sim));
    scene->visits.count = scene->visit_mark;
    kith_undo_migrations(scene->sim, scene->migration_mark);
}

static kith_status define(kith_sim *sim, const kith_level *level, const kith_value *item)
{
    if (item->kind != KITH_VALUE_STRING)
        return kith_register_definitions(kith_registry_of(sim), item, kith_sim_report(sim));
    const char *path;
    KITH_TRY(kith_resolve_asset(level->arena, level->asset_root, level->folder, item->as.string,
                                item->origin, &path, kith_sim_report(sim)));
    return kith_register_definition_file(kith_registry_of(sim), path, kith_sim_report(sim));
}

kith_status kith_level_define(kith_scene *scene, const kith_level *level)
{
    kith_sim *sim = scene->sim;
    bool visited = false;
    for (int i = 0; i < scene->visits.count; i++)
        visited |= kith_streq(scene->visits.items[i].name, level->name) &&
                   kith_streq(scene->visits.items[i].file, level->file);
    if (visited && !kith_level_make_way(scene, level)) return KITH_OK;

    kith_visited_level visit = {kith_arena_string(kith_sim_arena(sim), level->name),
                                kith_arena_string(kith_sim_arena(sim), level->file),
                                kith_arena_string(kith_sim_arena(sim), level->folder),
                                kith_registry_of(sim)->entries.count, 0};
    kith_status status = KITH_OK;
    for (int i = 0; i < level->definitions.count; i++)
        if (!kith_keep_going(kith_sim_report(sim), &status,
                             define(sim, level, &level->definitions.as.items[i])))
            break;
    visit.end_entry = kith_registry_of(sim)->entries.count;
    if (visit.name && visit.file && visit.folder &&
        KITH_PUSH(kith_sim_allocator(sim), &scene->visits, visit))
        return status;
    return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
}

kith_status kith_check_prefabs(kith_sim *sim, int first)
{
    const kith_registry *registry = kith_registry_of(sim);
    kith_status status = KITH_OK;
    for (int i = first; i < registry->entries.count; i++)
        if (!kith_keep_going(kith_sim_report(sim), &status,
                             kith_check_children(registry, registry->entries.items[i],
                                                 kith_sim_scratch(sim), kith_sim_report(sim))))
            break;
    return status;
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
    KITH_TRY(
        kith_require_entry(kith_registry_of(sim), path, listed->entity, listed->origin, &entry));
    if (adopts && !entry->definition.node)
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, listed->origin,
                            "%s is not a node entity, so it cannot adopt a node", entry->key);
    kith_arena_reset(kith_sim_scratch(sim));
    kith_converter converter = {.arena = kith_sim_scratch(sim), .resolve = resolve_later};
    kith_path named = kith_path_root(kith_sim_report(sim), entry->key, NULL);
    const void *fields[KITH_MAX_FIELDS];
    kith_value undeclared;
    kith_archetype *archetype;
    KITH_TRY(kith_require_archetype(sim, entry, entry->definition.behaviors,
                                    entry->definition.behavior_count, NULL, &archetype));
    kith_status status = kith_read_state(&converter, &named, &entry->composition, &listed->state,
                                         fields, &undeclared);
    kith_warn_of_misspellings(sim, &named, archetype, &undeclared);
    return status;
}

static kith_status check_table(kith_sim *sim, const kith_level *level, const char *key,
                               const kith_entry_table *table, bool definitions_failed)
{
    kith_path root = kith_path_root(kith_sim_report(sim), NULL, NULL);
    kith_path list = kith_path_key(&root, key);
    kith_status status = KITH_OK;
    for (int i = 0; i < table->count; i++) {
        const kith_level_entry *entry = &table->entries[i];
        if (!entry->entity ||
            (definitions_failed && !kith_find_entry(kith_registry_of(sim), entry->entity) &&
             may_define(level, entry->entity)))
            continue;
        kith_path path = entry->key ? kith_path_key(&list, entry->key) : kith_path_index(&list, i);
        if (!kith_keep_going(kith_sim_report(sim), &status,
                             check_entry(sim, &path, entry, table == &level->entities)))
            break;
    }
    return status;
}

// A level that asks for physics would otherwise run without it, in silence.
static kith_status require_plugin(kith_sim *sim, const kith_level *level, const char *key)
{
    const kith_value *value = kith_optional(&level->document, key);
    if (!value || kith_plugin_user(sim, key)) return KITH_OK;
    kith_path root = kith_path_root(kith_sim_report(sim), NULL, NULL);
    kith_path path = kith_path_key(&root, key);
    bool wanted = true;
    if (value->kind != KITH_VALUE_MAP) KITH_TRY(kith_read_bool(&path, value, &wanted));
    if (!wanted) return KITH_OK;
    return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_UNSUPPORTED, value->origin,
                     "the level has %s, so the program must call kith_add_%s first", key, key);
}

static kith_status check_modules(const kith_scene *scene, const kith_level *level)
{
    KITH_TRY(require_plugin(scene->sim, level, "physics"));
    KITH_EACH_SCENE_HOOK (scene->sim, plugin, check_level) {
        KITH_TRY(plugin->scene->check_level(plugin->user, level));
    }
    return KITH_OK;
}

// A save is migrated before its level is known, so a later level's own file would come too late.
static kith_status add_migrations(const kith_scene *scene, const kith_level *level)
{
    if (!level->migrations || kith_has_migration_file(scene->sim, level->migrations))
        return KITH_OK;
    if (!scene->level) return kith_add_migration_file(scene->sim, level->migrations);
    return KITH_FAIL(kith_sim_report(scene->sim), KITH_ERROR_VALUE, level->migrations_origin,
                     "migrations serve the whole game, so the level that it starts in must name "
                     "\"%s\" too",
                     level->migrations);
}

kith_status kith_level_prepare(kith_scene *scene, const kith_level *level)
{
    kith_sim *sim = scene->sim;
    const kith_report *report = kith_sim_report(sim);
    kith_status status = KITH_OK;
    int first_entry = kith_registry_of(sim)->entries.count;
    if (!kith_keep_going(report, &status, kith_level_define(scene, level))) return status;
    bool failed = status != KITH_OK;
    if (!failed && !kith_keep_going(report, &status, kith_check_prefabs(sim, first_entry)))
        return status;
    if (kith_keep_going(report, &status, add_migrations(scene, level)) &&
        kith_keep_going(report, &status,
                        check_table(sim, level, "spawns", &level->spawns, failed)) &&
        kith_keep_going(report, &status,
                        check_table(sim, level, "entities", &level->entities, failed)) &&
        kith_keep_going(report, &status, check_table(sim, level, "place", &level->place, failed)) &&
        kith_keep_going(report, &status, check_table(sim, level, "alone", &level->alone, failed)))
        kith_keep_going(report, &status, check_modules(scene, level));
    return status;
}
