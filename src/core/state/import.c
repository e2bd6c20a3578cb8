// Adding exported entities to a live simulation. They all get their rows first, so that state can
// refer forward, and then their state. No hook runs until that has succeeded, so a failure can take
// the rows back and leave no trace.
#include "core/base/text.h"
#include "core/reflect/value_reader.h"
#include "core/registry/state_reader.h"
#include "core/sim/field.h"
#include "core/sim/lifecycle.h"
#include "core/sim/spawn.h"
#include "core/state/restore.h"
#include "core/state/saved_timers.h"

#include <kith/copy.h>

#include <inttypes.h>

typedef struct copy {
    const char *id; // the original's
    const kith_value *item;
    kith_entity entity;
} copy;

typedef struct importer {
    kith_sim *sim;
    kith_copy_options options;
    bool revives;
    kith_converter converter; // into an arena of the import's own
    kith_value exported;
    copy *copies;
    int count; // of the copies that have rows
    kith_index by_id;
} importer;

kith_entity kith_map_same_id(void *user, kith_sim *sim, const char *id)
{
    (void)user;
    return kith_store_find(&sim->storage, &sim->storage.live, id);
}

static kith_entity find_copy(const importer *self, const char *id)
{
    kith_probe probe = kith_probe_for(&self->by_id, kith_hash_text(id, 0));
    while (kith_probe_next(&probe))
        if (kith_streq(self->copies[probe.number].id, id)) return self->copies[probe.number].entity;
    return KITH_NONE;
}

static kith_status resolve(void *user, const kith_path *path, const char *id,
                           const kith_origin *origin, kith_entity *entity)
{
    (void)path, (void)origin;
    const importer *self = user;
    kith_sim *sim = self->sim;
    *entity = find_copy(self, id);
    if (*entity != KITH_NONE || !self->options.map) return KITH_OK;
    sim->guard = KITH_GUARD_FROZEN;
    kith_entity mapped = self->options.map(self->options.user, sim, id);
    sim->guard = KITH_GUARD_OPEN;
    // A copy's new ID may equal the ID of an unrelated entity in the source, so never map to a
    // copy.
    if (kith_alive(sim, mapped) && mapped < self->copies[0].entity) *entity = mapped;
    return KITH_OK;
}

static kith_status read_header(importer *self, const kith_path *root)
{
    static const char *const keys[] = {"export", "gameVersion", "chosen",
                                       "timers", "entities",    NULL};
    const kith_value *exported = &self->exported;
    int64_t format = 0;
    int64_t version = 1;
    if (!kith_optional(exported, "export"))
        return KITH_FAIL_AT(root, KITH_ERROR_MISSING, exported->origin,
                            "this is not an export of entities: it has no \"export\"");
    KITH_TRY(kith_optional_integer(root, exported, "export", 1, INT64_MAX, &format));
    if (format > KITH_EXPORT_FORMAT)
        return KITH_FAIL_AT(root, KITH_ERROR_VERSION, exported->origin,
                            "this export has format %" PRId64
                            ", from a newer release; this one reads up to format %d",
                            format, KITH_EXPORT_FORMAT);
    KITH_TRY(kith_expect_keys(root, exported, keys));
    KITH_TRY(kith_optional_integer(root, exported, "gameVersion", 1, INT32_MAX, &version));
    KITH_TRY(kith_check_entity_list(root, exported));

    int own = kith_current_version(self->sim);
    if (version > own)
        return KITH_FAIL_AT(root, KITH_ERROR_VERSION, exported->origin,
                            "this export is from version %" PRId64
                            " of the game, which is newer than this one, version %d",
                            version, own);
    if (version == own) return KITH_OK;
    const kith_plugin *migrator = kith_migrator(self->sim);
    return migrator->migrate(migrator->user, (int)version, self->converter.arena, &self->exported);
}

static kith_status add_row(importer *self, const kith_path *path, const kith_value *item)
{
    static const char *const keys[] = {KITH_SAVED_ENTITY_KEYS, NULL};
    kith_sim *sim = self->sim;
    copy *added = &self->copies[self->count];
    kith_archetype *archetype;
    bool started = true;
    added->item = item;
    kith_arena_reset(sim->env.scratch);
    KITH_TRY(kith_expect_keys(path, item, keys));
    KITH_TRY(kith_require_str(path, item, "id", &added->id));
    KITH_TRY(kith_optional_bool(path, item, "started", &started));
    KITH_TRY(kith_read_saved_archetype(sim, path, item, &archetype));
    if (find_copy(self, added->id) != KITH_NONE)
        return KITH_FAIL_AT(path, KITH_ERROR_DUPLICATE, item->origin,
                            "two entities have the ID \"%s\"", added->id);

    const void *supplied[KITH_MAX_FIELDS] = {0};
    const char *node_name = "";
    if (self->revives)
        KITH_TRY(kith_optional_str(path, kith_value_find(item, "state"), "nodeName", &node_name));
    if (archetype->node) supplied[KITH_FIELD_NODE_NAME] = &node_name;
    KITH_TRY(kith_add_bare_entity(sim, archetype, self->options.keep_ids ? added->id : NULL,
                                  supplied, &added->entity));
    if (started)
        kith_store_slot(&sim->storage.live, added->entity)->flags &= (uint8_t)~KITH_SLOT_UNSTARTED;
    if (archetype->node) sim->nodes.added(sim->nodes_user, added->entity);
    kith_index_insert(&self->by_id, kith_hash_text(added->id, 0), (uint32_t)self->count++);
    return KITH_OK;
}

// No computation is active yet, so only `enabled` would run a hook if it were written.
static kith_status put_field(kith_sim *sim, kith_location location, const kith_path *path,
                             int column, const void *cell)
{
    kith_role role = location.archetype->columns[column].role;
    if (role == KITH_ROLE_ENABLED) return kith_store_enabled(sim, location, *(const bool *)cell);
    if (role != KITH_ROLE_FIXED) return kith_write_field(sim, location, column, cell);
    if (*kith_cell_str(cell) && !sim->storage.reviving)
        KITH_WARN_AT(path, KITH_ERROR_UNSUPPORTED, NULL,
                     "its copy gets a node of its own, and not the level's \"%s\"",
                     kith_cell_str(cell));
    return KITH_OK;
}

static kith_status fill_row(importer *self, const copy *added)
{
    kith_sim *sim = self->sim;
    kith_location location = kith_locate(sim, added->entity);
    kith_archetype *archetype = location.archetype;
    kith_path path = kith_path_root(&sim->env.report, archetype->entry->key, added->id);
    const void *fields[KITH_MAX_FIELDS];
    // What the export lacks comes from the behaviors alone, as in a restore.
    for (int i = 0; i < archetype->composition.field_count; i++)
        fields[i] = archetype->composition.fields[i].initial;

    const kith_value *state;
    kith_value undeclared;
    kith_str_list groups = {NULL, 0};
    KITH_TRY(kith_require(&path, added->item, "state", &state));
    KITH_TRY(kith_read_saved_groups(&self->converter, &path, added->item, &groups));
    KITH_TRY(kith_read_state(&self->converter, &path, &archetype->composition, state, fields,
                             &undeclared));
    kith_warn_of_misspellings(sim, &path, archetype, &undeclared);
    KITH_TRY(kith_store_put(&sim->storage, &sim->storage.live, archetype, KITH_COLUMN_GROUPS,
                            location.row, &groups));
    KITH_TRY(kith_store_put(&sim->storage, &sim->storage.live, archetype, KITH_COLUMN_UNDECLARED,
                            location.row, &undeclared));
    for (int i = 0; i < archetype->composition.field_count; i++)
        KITH_TRY(put_field(sim, location, &path, KITH_FIRST_FIELD + i, fields[i]));
    return KITH_OK;
}

static kith_status add_all(importer *self, const kith_path *root)
{
    const kith_value *entities = kith_value_find(&self->exported, "entities");
    kith_path list = kith_path_key(root, "entities");
    // One more, so that `resolve` has a first to look at.
    self->copies = KITH_NEW(self->converter.arena, copy, entities->count + 1);
    if (!self->copies ||
        !kith_index_reserve(&self->sim->env.allocator, &self->by_id, entities->count))
        return KITH_OUT_OF_MEMORY(root->report);
    for (int i = 0; i < entities->count; i++) {
        kith_path path = kith_path_index(&list, i);
        KITH_TRY(add_row(self, &path, &entities->as.items[i]));
    }
    // From the last, so that looking for a cycle finds no long chain of parents to climb.
    for (int i = self->count; i-- > 0;) KITH_TRY(fill_row(self, &self->copies[i]));
    return kith_import_timers(self->sim, &self->converter, root, &self->exported);
}

static void remove_added(const importer *self)
{
    kith_sim *sim = self->sim;
    for (int i = self->count; i-- > 0;) {
        kith_entity entity = self->copies[i].entity;
        if (kith_locate(sim, entity).archetype->node) sim->nodes.removed(sim->nodes_user, entity);
        kith_remove_bare_entity(sim, entity);
    }
}

static void run_hooks(const importer *self)
{
    kith_sim *sim = self->sim;
    for (int i = 0; i < self->count; i++) {
        kith_location location = kith_locate(sim, self->copies[i].entity);
        if (location.archetype->sets_up)
            kith_run_state_ready(sim, location, 0, location.archetype->part_count,
                                 KITH_GUARD_MUTED);
    }
    for (int i = 0; i < self->count; i++)
        if (kith_locate(sim, self->copies[i].entity).archetype->node)
            sim->nodes.created(sim->nodes_user, self->copies[i].entity);
}

static kith_status add_all_or_none(importer *self, const kith_path *root)
{
    kith_sim *sim = self->sim;
    kith_ids_mark mark = kith_ids_get_mark(&sim->storage.live.ids);
    kith_enter_hooks(sim);
    sim->storage.reviving = self->revives;
    kith_status status = add_all(self, root);
    sim->storage.reviving = false;
    if (status == KITH_OK) {
        run_hooks(self);
    } else {
        remove_added(self);
        kith_ids_undo(&sim->storage, &sim->storage.live.ids, &mark);
    }
    kith_leave_hooks(sim);
    return status;
}

static kith_status import(importer *self, kith_entity *copies, int capacity, int *count)
{
    kith_path root = kith_path_root(&self->sim->env.report, NULL, NULL);
    kith_path path = kith_path_key(&root, "chosen");
    kith_value list;
    kith_str_list chosen;
    KITH_TRY(read_header(self, &root));
    KITH_TRY(kith_optional_list(&root, &self->exported, "chosen", &list));
    KITH_TRY(kith_decode(&self->converter, &path, &kith_type_str_list, &list, &chosen));
    KITH_TRY(add_all_or_none(self, &root));
    for (int i = 0; i < chosen.count && i < capacity; i++)
        copies[i] = find_copy(self, chosen.items[i]);
    if (count) *count = chosen.count;
    return KITH_OK;
}

static kith_status run_importer(importer *self, kith_entity *copies, int capacity, int *count)
{
    kith_sim *sim = self->sim;
    self->converter = (kith_converter){kith_arena_create(&sim->env.allocator), resolve, NULL, self};
    if (!self->converter.arena) return KITH_OUT_OF_MEMORY(&sim->env.report);
    kith_status status = import(self, copies, capacity, count);
    kith_index_free(&sim->env.allocator, &self->by_id);
    kith_arena_destroy(self->converter.arena);
    return status;
}

kith_status kith_import_entities(kith_sim *sim, const kith_value *exported,
                                 const kith_copy_options *options, kith_entity *copies,
                                 int capacity, int *count)
{
    if (count) *count = 0;
    KITH_TRY(kith_check_may_change(sim, "importing entities"));
    if (!exported) return KITH_MISUSE(sim, "kith_import_entities needs what was exported");
    importer self = {.sim = sim, .exported = *exported};
    if (options) self.options = *options;
    return run_importer(&self, copies, copies ? capacity : 0, count);
}

kith_status kith_revive_entities(kith_sim *sim, const kith_value *exported)
{
    KITH_TRY(kith_check_between_steps(sim, "reviving entities"));
    importer self = {.sim = sim,
                     .options = {.map = kith_map_same_id, .keep_ids = true},
                     .revives = true,
                     .exported = *exported};
    return run_importer(&self, NULL, 0, NULL);
}
