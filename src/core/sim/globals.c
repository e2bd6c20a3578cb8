// Globals: finding, making, reading and writing the one entity of each global class.
#include "core/base/text.h"
#include "core/reflect/value_reader.h"
#include "core/registry/state_reader.h"
#include "core/sim/field.h"
#include "core/sim/spawn.h"
#include "core/sim/step.h"

#include <kith/global.h>

#include <inttypes.h>
#include <stdio.h>

// False if the archetype's table is empty.
static bool locate_global(kith_archetype *archetype, const kith_sim *sim, kith_location *location)
{
    const kith_table *table = kith_live_table(&sim->storage, archetype);
    if (kith_table_alive(table) == 0) return false;
    uint32_t row = 0;
    while (archetype->owners[row] & KITH_ROW_HOLE) row++;
    *location = (kith_location){archetype, row, archetype->owners[row] & KITH_NUMBER_MASK};
    return true;
}

// It writes nothing, so that workers can call it.
static bool find_global(const kith_sim *sim, const kith_class *global, kith_location *location)
{
    for (kith_archetype *at = sim->storage.globals; at; at = at->next_global)
        if (kith_entry_is(at->entry, global) && locate_global(at, sim, location)) return true;
    return false;
}

int kith_global_count(const kith_sim *sim)
{
    int count = 0;
    for (const kith_archetype *at = sim->storage.globals; at; at = at->next_global)
        count += kith_table_alive(kith_live_table(&sim->storage, at));
    return count;
}

kith_entity kith_global_at(const kith_sim *sim, int index)
{
    const kith_registry *registry = sim->storage.registry;
    kith_location location;
    for (int i = 0; i < registry->globals.count; i++)
        if (find_global(sim, &registry->globals.items[i]->definition, &location) && index-- == 0)
            return kith_store_handle(&sim->storage.live, location.slot);
    return KITH_NONE;
}

kith_status kith_check_only_global(kith_sim *sim, const kith_store *store, const kith_path *path,
                                   const kith_origin *origin, const kith_archetype *archetype)
{
    for (const kith_archetype *at = sim->storage.globals; at; at = at->next_global)
        if (at->entry == archetype->entry && at->number < store->tables.count &&
            kith_table_alive(&store->tables.items[at->number]) > 0)
            return KITH_FAIL_AT(path, KITH_ERROR_DUPLICATE, origin,
                                "%s is a global, so there is only one", archetype->entry->key);
    return KITH_OK;
}

// The global gets an explicit ID, so that declaring one changes no other entity's ID. IDs are never
// reused, so a global that has been reset needs a new one.
static kith_status require_global(kith_sim *sim, const kith_class *global, kith_location *location)
{
    if (find_global(sim, global, location)) return KITH_OK;
    kith_archetype *archetype;
    KITH_TRY(kith_archetype_of_class(sim, global, &archetype));
    char id[KITH_ID_SIZE];
    int length = snprintf(id, sizeof id, KITH_GLOBAL_ID_PREFIX "%s", archetype->entry->key);
    if (kith_id_used(&sim->storage, &sim->storage.live.ids, id))
        length = snprintf(id, sizeof id, KITH_GLOBAL_ID_PREFIX "%s.%" PRId64, archetype->entry->key,
                          kith_step_count(sim));
    bool free = length < KITH_ID_SIZE && !kith_id_used(&sim->storage, &sim->storage.live.ids, id);
    kith_entity entity;
    KITH_TRY(kith_add_bare_entity(sim, archetype, free ? id : NULL, NULL, &entity));
    *location = kith_locate(sim, entity);
    return KITH_OK;
}

kith_status kith_make_globals(kith_sim *sim)
{
    const kith_registry *registry = sim->storage.registry;
    kith_location location;
    for (int i = 0; i < registry->globals.count; i++)
        KITH_TRY(require_global(sim, &registry->globals.items[i]->definition, &location));
    return KITH_OK;
}

void kith_share_globals(kith_sim *sim, bool shared)
{
    kith_location location;
    for (kith_archetype *at = sim->storage.globals; shared && at; at = at->next_global)
        for (int i = KITH_FIRST_FIELD; i < at->field_end && locate_global(at, sim, &location); i++)
            kith_read_field(sim, location, i);
    sim->globals_shared = shared;
}

// Null for a number that no field has.
static const void *default_of(const kith_class *global, int field)
{
    static const kith_str_list no_tags = {NULL, 0};
    static const bool enabled = true;
    const void *found = field == KITH_FIELD_TAGS      ? (const void *)&no_tags
                        : field == KITH_FIELD_ENABLED ? &enabled
                                                      : NULL;
    for (int i = 0, next = KITH_PLAIN_FIELD_COUNT; global->own && i < global->own->field_count;
         i++) {
        const kith_field *own = &global->own->fields[i];
        int number = kith_streq(own->name, "tags")      ? KITH_FIELD_TAGS
                     : kith_streq(own->name, "enabled") ? KITH_FIELD_ENABLED
                                                        : next++;
        if (number == field) found = own->initial;
    }
    return found;
}

static kith_status check_field(kith_sim *sim, const kith_class *global, int field)
{
    if (!global) return KITH_MISUSE(sim, "a global needs its class");
    if (global->global && default_of(global, field)) return KITH_OK;
    return KITH_MISUSE(sim, "%s is not a global with a field number %d", global->name, field);
}

const void *kith_read_global(kith_sim *sim, const kith_class *global, int field)
{
    kith_location location;
    if (!global || !find_global(sim, global, &location) || field < 0 ||
        field >= location.archetype->composition.field_count)
        return check_field(sim, global, field) == KITH_OK ? default_of(global, field) : NULL;
    return sim->globals_shared ? kith_location_cell(sim, location, KITH_FIRST_FIELD + field)
                               : kith_read_field(sim, location, KITH_FIRST_FIELD + field);
}

static kith_status write_global(kith_sim *sim, const kith_class *global, int field,
                                const void *value)
{
    kith_location location;
    KITH_TRY(check_field(sim, global, field));
    KITH_TRY(require_global(sim, global, &location));
    return kith_write_field(sim, location, KITH_FIRST_FIELD + field, value);
}

kith_status kith_write_global(kith_sim *sim, const kith_class *global, int field, const void *value)
{
    KITH_TRY(kith_check_may_signal(sim, "writing a global"));
    // No run holds a global's columns, so they may move.
    kith_guard guard = sim->guard;
    sim->guard = KITH_GUARD_OPEN;
    kith_status status = write_global(sim, global, field, value);
    sim->guard = guard;
    kith_fail_step(sim, status);
    return status;
}

static kith_status find_global_entry(kith_sim *sim, const kith_path *path, const kith_member *named,
                                     const kith_entry **entry)
{
    const kith_registry *registry = sim->storage.registry;
    kith_suggestion suggestion = {.written = named->key};
    for (int i = 0; i < registry->globals.count; i++) {
        *entry = registry->globals.items[i];
        if (kith_streq((*entry)->key, named->key)) return KITH_OK;
        kith_suggest(&suggestion, (*entry)->key);
    }
    return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, named->origin, "unknown global \"%s\"%s",
                        named->key, kith_suggestion_text(&suggestion));
}

static kith_status set_field(kith_sim *sim, const kith_path *path, kith_location location,
                             const kith_member *member, const kith_links *links)
{
    int column = kith_archetype_column(location.archetype, member->key);
    if (column < 0) {
        if (links) return KITH_OK;
        kith_suggestion suggestion = {
            .best = kith_misspelled_field(&location.archetype->composition, member->key)};
        return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, member->origin, "there is no field \"%s\"%s",
                            member->key, kith_suggestion_text(&suggestion));
    }
    bool references = location.archetype->columns[column].traits & KITH_HOLDS_ENTITIES;
    if (references != (links != NULL)) return KITH_OK;
    return links ? kith_write_linked(sim, links, location, column, &member->value)
                 : kith_write_value(sim, location, column, &member->value);
}

static kith_status set_global(kith_sim *sim, const kith_path *parent, const kith_member *named,
                              const kith_links *links)
{
    const kith_entry *entry;
    kith_location location;
    kith_path path = kith_path_key(parent, named->key);
    KITH_TRY(find_global_entry(sim, parent, named, &entry));
    if (named->value.kind == KITH_VALUE_NULL) return KITH_OK;
    KITH_TRY(kith_expect_map(&path, &named->value));
    KITH_TRY(require_global(sim, &entry->definition, &location));
    kith_status status = KITH_OK;
    for (int i = 0; i < named->value.count; i++)
        if (!kith_keep_going(path.report, &status,
                             set_field(sim, &path, location, &named->value.as.members[i], links)))
            break;
    return status;
}

kith_status kith_set_globals(kith_sim *sim, const kith_value *globals, const kith_links *links)
{
    KITH_TRY(kith_make_globals(sim));
    if (!globals) return KITH_OK;
    kith_path root = kith_path_root(&sim->env.report, NULL, NULL);
    kith_path path = kith_path_key(&root, "globals");
    KITH_TRY(kith_expect_map(&path, globals));
    kith_status status = KITH_OK;
    for (int i = 0; i < globals->count; i++)
        if (!kith_keep_going(path.report, &status,
                             set_global(sim, &path, &globals->as.members[i], links)))
            break;
    return status;
}
