// Restoring all of a snapshot but its entities, and putting the result in place.
#include "core/state/restore.h"

#include "core/base/text.h"
#include "core/reflect/value_reader.h"
#include "core/sim/lifecycle.h"
#include "core/state/saved_timers.h"

#include <kith/snapshot.h>

#include <inttypes.h>
#include <stdlib.h>

static kith_status resolve_staged(void *user, const kith_path *path, const char *id,
                                  const kith_origin *origin, kith_entity *entity)
{
    kith_staging *staging = user;
    return kith_store_resolve(&staging->sim->storage, &staging->store, path, id, origin, entity);
}

static kith_status check_format(const kith_path *root, const kith_value *snapshot)
{
    KITH_TRY(kith_expect_map(root, snapshot));
    const kith_value *format;
    KITH_TRY(kith_require(root, snapshot, "format", &format));
    kith_path path = kith_path_key(root, "format");
    int64_t version;
    KITH_TRY(kith_read_integer(&path, format, 1, INT64_MAX, &version));
    if (version > KITH_SNAPSHOT_FORMAT)
        return KITH_FAIL_AT(root, KITH_ERROR_VERSION, format->origin,
                            "this save has format %" PRId64
                            ", from a newer release; this one reads up to format %d",
                            version, KITH_SNAPSHOT_FORMAT);
    return KITH_OK;
}

kith_status kith_check_entity_list(const kith_path *root, const kith_value *document)
{
    kith_path list = kith_path_key(root, "entities");
    const kith_value *entities;
    KITH_TRY(kith_require(root, document, "entities", &entities));
    KITH_TRY(kith_expect_list(&list, entities));
    for (int i = 0; i < entities->count; i++) {
        kith_path path = kith_path_index(&list, i);
        const char *text;
        KITH_TRY(kith_expect_map(&path, &entities->as.items[i]));
        KITH_TRY(kith_require_str(&path, &entities->as.items[i], "id", &text));
        KITH_TRY(kith_require_str(&path, &entities->as.items[i], "name", &text));
    }
    return KITH_OK;
}

kith_status kith_check_snapshot(const kith_value *snapshot, kith_report *report)
{
    kith_path root = kith_path_root(report, NULL, NULL);
    KITH_TRY(check_format(&root, snapshot));
    return kith_check_entity_list(&root, snapshot);
}

const kith_plugin *kith_migrator(const kith_sim *sim)
{
    for (int i = 0; i < sim->plugin_count; i++)
        if (sim->plugins[i].migrate) return &sim->plugins[i];
    return NULL;
}

int kith_current_version(const kith_sim *sim)
{
    const kith_plugin *migrator = kith_migrator(sim);
    return migrator ? migrator->game_version(migrator->user) : 1;
}

static kith_status read_game_version(const kith_sim *sim, kith_report *report,
                                     const kith_value *snapshot, int64_t *version)
{
    kith_path root = kith_path_root(report, NULL, NULL);
    int own = kith_current_version(sim);
    *version = 1;
    KITH_TRY(kith_optional_integer(&root, snapshot, "gameVersion", 1, INT32_MAX, version));
    if (*version <= own) return KITH_OK;
    return KITH_FAIL(report, KITH_ERROR_VERSION, kith_value_find(snapshot, "gameVersion")->origin,
                     "this save is from version %" PRId64
                     " of the game, which is newer than this one, version %d",
                     *version, own);
}

bool kith_migration_due(const kith_sim *sim, const kith_value *snapshot)
{
    int64_t version;
    return read_game_version(sim, NULL, snapshot, &version) == KITH_OK &&
           version < kith_current_version(sim);
}

static kith_status check_shape(const kith_sim *sim, const kith_path *root,
                               const kith_value *snapshot)
{
    int64_t version;
    KITH_TRY(check_format(root, snapshot));
    KITH_TRY(read_game_version(sim, root->report, snapshot, &version));
    const char *keys[16 + KITH_MAX_PLUGINS] = {
        "format", "simulation", "step",       "stepsPerSecond", "random",      "ids",
        "input",  "events",     "undeclared", "entities",       "gameVersion", "timers"};
    int count = 0;
    while (keys[count]) count++;
    for (int i = 0; i < sim->plugin_count; i++)
        if (sim->plugins[i].section) keys[count++] = sim->plugins[i].section;
    const kith_value *level = kith_optional(snapshot, "level");
    if (level && kith_str_list_find((kith_str_list){keys, count}, "level") < 0)
        return KITH_FAIL_AT(root, KITH_ERROR_VALUE, level->origin,
                            "this save was made in a level, so enter that level before loading it");
    return kith_expect_keys(root, snapshot, keys);
}

static kith_status read_bits(const kith_path *path, const kith_value *value, uint64_t *bits)
{
    const char *text;
    KITH_TRY(kith_read_str(path, value, &text));
    size_t length = strlen(text);
    if (length == 0 || length > 16 || strspn(text, "0123456789abcdefABCDEF") != length)
        return KITH_WRONG_TYPE(path, value, "up to 16 hexadecimal digits");
    *bits = strtoull(text, NULL, 16);
    return KITH_OK;
}

// What a snapshot leaves out stays as the live simulation has it, apart from the step.
static kith_status stage_scalars(kith_staging *staging, const kith_path *root)
{
    const kith_value *snapshot = staging->snapshot;
    const kith_store *live = &staging->sim->storage.live;
    kith_scalars *scalars = &staging->store.scalars;
    const char *name = live->ids.counter.name;
    int64_t rate = live->scalars.steps_per_second;
    KITH_TRY(kith_optional_str(root, snapshot, "simulation", &name));
    KITH_TRY(kith_ids_set_name(root, snapshot->origin, &staging->store.ids, name));
    KITH_TRY(kith_optional_integer(root, snapshot, "step", 0, INT64_MAX / 2, &scalars->step));
    KITH_TRY(kith_optional_integer(root, snapshot, "stepsPerSecond", 1, KITH_MAX_STEP_RATE, &rate));
    scalars->steps_per_second = (int)rate;
    if (rate != live->scalars.steps_per_second)
        kith_warn(root->report, KITH_ERROR_VALUE, snapshot->origin,
                  "the save runs at %d steps a second, which replaces this simulation's %d",
                  (int)rate, live->scalars.steps_per_second);

    scalars->random = live->scalars.random;
    const kith_value *random = kith_optional(snapshot, "random");
    kith_path path = kith_path_key(root, "random");
    return random ? read_bits(&path, random, &scalars->random) : KITH_OK;
}

static kith_status stage_retired(kith_staging *staging, const kith_path *path,
                                 const kith_value *item)
{
    kith_ids *ids = &staging->store.ids;
    const char *id;
    KITH_TRY(kith_read_str(path, item, &id));
    if (kith_id_used(&staging->sim->storage, ids, id)) return KITH_OK;
    kith_id_plan plan;
    KITH_TRY(kith_id_plan_exact(&staging->sim->storage, ids, path, item->origin, NULL, id, &plan));
    kith_id_commit(ids, &plan);
    return KITH_OK;
}

static kith_status stage_ids(kith_staging *staging, const kith_path *root)
{
    static const char *const keys[] = {"next", "retired", "scheme", NULL};
    kith_id_counter *counter = &staging->store.ids.counter;
    const kith_value *ids = kith_optional(staging->snapshot, "ids");
    if (!ids) return KITH_OK;
    kith_path path = kith_path_key(root, "ids");
    KITH_TRY(kith_expect_keys(&path, ids, keys));
    int64_t next = 1;
    KITH_TRY(kith_optional_integer(&path, ids, "next", 1, (int64_t)KITH_MAX_COUNTER + 1, &next));
    counter->next = (uint64_t)next;

    kith_value list;
    KITH_TRY(kith_optional_list(&path, ids, "scheme", &list));
    kith_path inner = kith_path_key(&path, "scheme");
    if (list.count != 0 && list.count != 4) return KITH_WRONG_TYPE(&inner, &list, "four numbers");
    for (int i = 0; i < list.count; i++)
        KITH_TRY(read_bits(&inner, &list.as.items[i], &counter->mint_state[i]));

    KITH_TRY(kith_optional_list(&path, ids, "retired", &list));
    inner = kith_path_key(&path, "retired");
    for (int i = 0; i < list.count; i++)
        KITH_TRY(stage_retired(staging, &inner, &list.as.items[i]));
    return KITH_OK;
}

static kith_status stage_undeclared(kith_staging *staging, const kith_path *root)
{
    kith_value list;
    KITH_TRY(kith_optional_list(root, staging->snapshot, "undeclared", &list));
    kith_path path = kith_path_key(root, "undeclared");
    for (int i = 0; i < list.count; i++) {
        const char *name;
        KITH_TRY(kith_read_str(&path, &list.as.items[i], &name));
        kith_index_add_unique(&staging->sim->env.allocator, &staging->undeclared,
                              kith_hash_text(name, 0));
    }
    return KITH_OK;
}

// An action that the game no longer has is skipped.
static kith_status stage_input(kith_staging *staging, const kith_path *root)
{
    kith_value players;
    KITH_TRY(kith_optional_list(root, staging->snapshot, "input", &players));
    kith_path list = kith_path_key(root, "input");
    if (players.count > KITH_MAX_PLAYERS)
        return KITH_FAIL_AT(&list, KITH_ERROR_LIMIT, players.origin,
                            "more than the limit of %d players", KITH_MAX_PLAYERS);
    staging->store.scalars.player_count = players.count;
    const kith_registry *registry = staging->sim->storage.registry;
    for (int player = 0; player < players.count; player++) {
        kith_path path = kith_path_index(&list, player);
        const kith_value *actions = &players.as.items[player];
        KITH_TRY(kith_expect_map(&path, actions));
        for (int i = 0; i < registry->actions.count; i++)
            KITH_TRY(kith_optional_f32(&path, actions, registry->actions.items[i].name,
                                       &staging->store.input[player].actions[i]));
    }
    return KITH_OK;
}

static kith_status decode_optional(const kith_converter *converter, const kith_path *parent,
                                   const kith_value *map, const char *key, const kith_type *type,
                                   void *cell)
{
    const kith_value *value = kith_optional(map, key);
    kith_path path = kith_path_key(parent, key);
    kith_cell_default(type, cell);
    return value ? kith_decode(converter, &path, type, value, cell) : KITH_OK;
}

kith_status kith_read_saved_event(kith_sim *sim, const kith_converter *converter,
                                  const kith_path *path, const kith_value *item, kith_arena *heap,
                                  kith_event *event)
{
    const kith_value *name;
    *event = (kith_event){0};
    KITH_TRY(kith_require(path, item, "name", &name));
    KITH_TRY(kith_require_event(sim->storage.registry, path, name, &event->type));
    KITH_TRY(decode_optional(converter, path, item, "sender", &kith_type_entity, &event->sender));
    KITH_TRY(decode_optional(converter, path, item, "target", &kith_type_entity, &event->target));
    // An event whose target was edited out of the save is dropped, not broadcast.
    if (kith_optional(item, "target") && event->target == KITH_NONE) return KITH_OK;

    void *data = kith_arena_allocate(heap, event->type->size);
    if (!data) return KITH_OUT_OF_MEMORY(&sim->env.report);
    KITH_TRY(decode_optional(converter, path, item, "data", event->type, data));
    event->data = data;
    return kith_cell_own(heap, event->type, data) ? KITH_OK : KITH_OUT_OF_MEMORY(&sim->env.report);
}

static kith_status stage_event(kith_staging *staging, const kith_path *path, const kith_value *item)
{
    static const char *const keys[] = {"name", "sender", "target", "data", NULL};
    kith_sim *sim = staging->sim;
    kith_store *store = &staging->store;
    kith_event event;
    kith_arena_reset(sim->env.scratch);
    KITH_TRY(kith_expect_keys(path, item, keys));
    KITH_TRY(
        kith_read_saved_event(sim, &staging->converter, path, item, store->heap->arena, &event));
    if (!event.data || KITH_PUSH(&sim->env.allocator, &store->events, event)) return KITH_OK;
    return KITH_OUT_OF_MEMORY(&sim->env.report);
}

static kith_status stage_events(kith_staging *staging, const kith_path *root)
{
    kith_value events;
    KITH_TRY(kith_optional_list(root, staging->snapshot, "events", &events));
    kith_path list = kith_path_key(root, "events");
    kith_status status = KITH_OK;
    for (int i = 0; i < events.count; i++) {
        kith_path path = kith_path_index(&list, i);
        if (!kith_keep_going(root->report, &status,
                             stage_event(staging, &path, &events.as.items[i])))
            break;
    }
    return status;
}

// The owner column repeats `enabled`, for the walks that skip the disabled.
static void flag_disabled(kith_table *table)
{
    uint32_t *owners = kith_owners(table);
    table->used.disabled = 0;
    for (int row = 0; row < table->used.count; row++) {
        bool disabled = !*(const bool *)kith_cell_at(table, KITH_COLUMN_ENABLED, (uint32_t)row);
        owners[row] = (owners[row] & KITH_NUMBER_MASK) | (disabled ? KITH_ROW_DISABLED : 0);
        table->used.disabled += disabled;
    }
}

static kith_status stage_all(kith_staging *staging, kith_stage_fn *stage_entities, void *user)
{
    kith_sim *sim = staging->sim;
    kith_path root = kith_path_root(&sim->env.report, NULL, NULL);
    KITH_TRY(check_shape(sim, &root, staging->snapshot));
    kith_heap_share(&staging->store.heap, kith_heap_acquire(&sim->storage));
    if (!staging->store.heap) return KITH_OUT_OF_MEMORY(&sim->env.report);

    for (int i = 0; i < sim->plugin_count; i++) {
        const kith_plugin *plugin = &sim->plugins[i];
        kith_path path = kith_path_key(&root, plugin->section);
        if (plugin->begin_restore)
            KITH_TRY(plugin->begin_restore(plugin->user, &path,
                                           kith_optional(staging->snapshot, plugin->section),
                                           staging->snapshot));
    }
    KITH_TRY(stage_scalars(staging, &root));
    KITH_TRY(stage_ids(staging, &root));
    KITH_TRY(stage_undeclared(staging, &root));
    KITH_TRY(stage_input(staging, &root));
    KITH_TRY(stage_entities(staging, user));
    KITH_TRY(stage_events(staging, &root));
    KITH_TRY(kith_stage_timers(staging, &root));
    if (!kith_store_add_tables(&sim->storage, &staging->store))
        return KITH_OUT_OF_MEMORY(&sim->env.report);

    for (int i = 0; i < staging->store.tables.count; i++)
        flag_disabled(&staging->store.tables.items[i]);

    for (int i = 0; i < sim->plugin_count; i++) {
        const kith_plugin *plugin = &sim->plugins[i];
        kith_path path = kith_path_key(&root, plugin->section);
        if (plugin->stage)
            KITH_TRY(plugin->stage(plugin->user, &path,
                                   kith_optional(staging->snapshot, plugin->section),
                                   staging->snapshot, staging));
    }
    return KITH_OK;
}

static void install(kith_staging *staging)
{
    kith_sim *sim = staging->sim;
    kith_release_all(sim);
    kith_store old = sim->storage.live;
    sim->storage.live = staging->store;
    kith_disable_inline_lookup(&sim->storage);
    staging->store = old;
    sim->restore_count++;
    for (int i = 0; i < sim->storage.archetypes.count; i++)
        kith_archetype_bind(&sim->storage, sim->storage.archetypes.items[i]);
    kith_finish_replacing_store(sim, false);
    for (int i = 0; i < sim->plugin_count; i++)
        if (sim->plugins[i].restored) sim->plugins[i].restored(sim->plugins[i].user);
}

kith_status kith_restore_with(kith_sim *sim, const kith_value *snapshot,
                              kith_stage_fn *stage_entities, void *user)
{
    KITH_TRY(kith_check_between_steps(sim, "restoring"));
    kith_staging staging = {.sim = sim, .snapshot = snapshot};
    staging.converter = (kith_converter){sim->env.scratch, resolve_staged, NULL, &staging};
    kith_store_init(&sim->storage, &staging.store);
    kith_status status = stage_all(&staging, stage_entities, user);
    if (status == KITH_OK) install(&staging);
    for (int i = 0; status != KITH_OK && i < sim->plugin_count; i++)
        if (sim->plugins[i].abandon_restore) sim->plugins[i].abandon_restore(sim->plugins[i].user);
    kith_store_free(&sim->storage, &staging.store);
    kith_index_free(&sim->env.allocator, &staging.undeclared);
    return status;
}

static kith_status migrate_and_restore(kith_sim *sim, kith_arena *arena, kith_value snapshot)
{
    int64_t version;
    KITH_TRY(kith_check_between_steps(sim, "restoring"));
    KITH_TRY(kith_check_snapshot(&snapshot, &sim->env.report));
    KITH_TRY(read_game_version(sim, &sim->env.report, &snapshot, &version));
    const kith_plugin *migrator = kith_migrator(sim);
    KITH_TRY(migrator->migrate(migrator->user, (int)version, arena, &snapshot));
    return kith_restore_with(sim, &snapshot, kith_stage_listed_entities, NULL);
}

kith_status kith_restore(kith_sim *sim, const kith_value *snapshot)
{
    if (!kith_migration_due(sim, snapshot))
        return kith_restore_with(sim, snapshot, kith_stage_listed_entities, NULL);
    kith_arena *arena = kith_arena_create(&sim->env.allocator);
    if (!arena) return KITH_OUT_OF_MEMORY(&sim->env.report);
    kith_status status = migrate_and_restore(sim, arena, *snapshot);
    kith_arena_destroy(arena);
    return status;
}
