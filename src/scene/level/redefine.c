#include "scene/level/redefine.h"

#include "core/os/files.h"
#include "core/registry/class_copy.h"
#include "core/registry/superseding.h"
#include "data/migration/mutable_value.h"

#include <kith/definition.h>
#include <kith/document.h>
#include <kith/query.h>

// An item of a level's `definitions`, with its file read. Null if that cannot be, which registering
// it will report.
static kith_value read_item(kith_arena *arena, const kith_level *level, kith_value item)
{
    if (item.kind != KITH_VALUE_STRING) return item;
    const char *path;
    bool read = kith_resolve_asset(arena, level->asset_root, level->folder, item.as.string, NULL,
                                   &path, NULL) == KITH_OK &&
                kith_read_document(arena, path, &item, NULL) == KITH_OK;
    return read ? item : kith_value_null();
}

// A class that the game's code registered is not a level's to replace.
static bool comes_from_level(const kith_scene *scene, const kith_entry *entry)
{
    for (int i = 0; i < scene->visits.count; i++)
        if (entry->number >= scene->visits.items[i].first_entry &&
            entry->number < scene->visits.items[i].end_entry)
            return true;
    return false;
}

static void free_keys(kith_scene *scene, const kith_value *definitions)
{
    kith_registry *registry = kith_registry_of(scene->sim);
    const kith_value *inner = kith_value_find(definitions, "definitions");
    if (inner) free_keys(scene, inner);
    for (int i = 0; kith_value_at(definitions, i); i++)
        free_keys(scene, kith_value_at(definitions, i));
    const char *type = kith_draft_text(kith_value_find(definitions, "type"));
    const kith_entry *entry = kith_find_entry(registry, type);
    if (entry && comes_from_level(scene, entry)) kith_supersede_entry(registry, entry);
}

// Registering what the registry has already adds nothing, and so tells whether it has changed.
bool kith_level_make_way(kith_scene *scene, const kith_level *level)
{
    kith_registry *registry = kith_registry_of(scene->sim);
    kith_arena *arena = kith_arena_create(kith_sim_allocator(scene->sim));
    int count = level->definitions.count;
    kith_value *items = arena ? KITH_NEW(arena, kith_value, count) : NULL;
    kith_registry_mark mark = kith_registry_get_mark(registry);
    bool same = items != NULL;
    for (int i = 0; items && i < count; i++) {
        items[i] = read_item(arena, level, level->definitions.as.items[i]);
        same = same && kith_register_definitions(registry, &items[i], &(kith_report){0}) == KITH_OK;
    }
    bool grew = registry->entries.count > mark.entries;
    kith_registry_undo(registry, mark);
    if (items && !same) {
        kith_begin_superseding(registry);
        for (int i = 0; i < count; i++) free_keys(scene, &items[i]);
    }
    kith_arena_destroy(arena);
    return grew || !same;
}

void kith_keep_carried_classes(kith_sim *sim)
{
    kith_registry *registry = kith_registry_of(sim);
    for (kith_entity entity = kith_first(sim, NULL); entity;
         entity = kith_next(sim, NULL, entity)) {
        const kith_entry *own = kith_entry_of(sim, entity);
        const kith_entry *edited = kith_find_entry(registry, own->key);
        if (edited == own || !comes_from_level(kith_scene_of(sim), own)) continue;
        if (edited && !kith_class_equal(&own->definition, &edited->definition))
            kith_warn(kith_sim_report(sim), KITH_ERROR_UNSUPPORTED, NULL,
                      "the definition of %s has been edited, but %s is carried, so the class stays "
                      "as it was; --watch would take the edit up",
                      own->key, kith_entity_id(sim, entity).text);
        kith_reinstate_entry(registry, own);
    }
}
