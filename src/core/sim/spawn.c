// All that can fail comes first and changes no state; then the entity is added; then its hooks run.
#include "core/sim/spawn.h"

#include "core/base/text.h"
#include "core/reflect/validate.h"
#include "core/registry/state_reader.h"
#include "core/sim/lifecycle.h"

typedef struct spawning {
    kith_sim *sim;
    kith_archetype *archetype;
    const char *id;
    const void *const *supplied;  // by field, or null
    const kith_value *undeclared; // or null
    const kith_value *state;      // that those were read from, or null
} spawning;

static kith_path path_of(const spawning *spawn)
{
    return kith_path_root(&spawn->sim->env.report, spawn->archetype->entry->key, spawn->id);
}

static inline bool all_finite(const void *cell, int count)
{
    const uint32_t exponent = 0x7f800000U;
    bool finite = true;
    for (int i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, (const char *)cell + sizeof bits * (size_t)i, sizeof bits);
        finite &= (bits & exponent) != exponent;
    }
    return finite;
}

// Makes `cell` fit to be stored, with its column taking memory if need be.
static kith_status take_cell(const spawning *spawn, int column, const void *cell,
                             const void **cells)
{
    kith_sim *sim = spawn->sim;
    cells[column] = cell;
    return kith_store_reserve_cell(&sim->storage, &sim->storage.live, spawn->archetype, column,
                                   cell);
}

// The same for a cell that holds pointers, which is copied into the heap.
static kith_status take_copy(const spawning *spawn, int column, const void *cell,
                             const void **cells)
{
    const kith_type *type = spawn->archetype->columns[column].type;
    if (kith_cell_equal(type, cell, cells[column])) return KITH_OK;
    const void *copy = kith_cell_clone(spawn->sim->storage.live.heap->arena, type, cell);
    if (!copy) return KITH_OUT_OF_MEMORY(&spawn->sim->env.report);
    return take_cell(spawn, column, copy, cells);
}

static kith_status take_field(const spawning *spawn, int column, const void *cell,
                              const void **cells)
{
    const kith_column *info = &spawn->archetype->columns[column];
    kith_path root = path_of(spawn);
    kith_path path = kith_path_key(&root, info->name);
    if (info->role != KITH_ROLE_TAGS) {
        KITH_TRY(kith_validate_cell(&path, info->type, cell));
        return (info->traits & KITH_HOLDS_POINTERS ? take_copy : take_cell)(spawn, column, cell,
                                                                            cells);
    }
    kith_str_list tags;
    kith_str_list class_tags;
    memcpy(&tags, cell, sizeof tags);
    memcpy(&class_tags, cells[column], sizeof class_tags);
    KITH_TRY(kith_validate_tags(&path, tags, NULL));
    if (!kith_merge_tags(spawn->sim->storage.live.heap->arena, class_tags, tags, &tags))
        return KITH_OUT_OF_MEMORY(path.report);
    KITH_TRY(kith_validate_tags(&path, tags, NULL));
    return take_copy(spawn, column, &tags, cells);
}

static inline kith_status take_supplied(const spawning *spawn, const void **cells)
{
    const kith_archetype *archetype = spawn->archetype;
    for (int column = KITH_FIRST_FIELD; column < archetype->field_end; column++) {
        const void *cell = spawn->supplied[column - KITH_FIRST_FIELD];
        if (!cell) continue;
        const kith_column *info = &archetype->columns[column];
        bool ready = info->float_count > 0 ? all_finite(cell, info->float_count)
                                           : !(info->traits & KITH_HOLDS_RULES) && !info->lazy;
        if (KITH_LIKELY(ready))
            cells[column] = cell;
        else
            KITH_TRY(take_field(spawn, column, cell, cells));
    }
    return KITH_OK;
}

static kith_status take_undeclared(const spawning *spawn, const void **cells)
{
    kith_sim *sim = spawn->sim;
    kith_value merged;
    if (!kith_merge_maps(sim->env.scratch, cells[KITH_COLUMN_UNDECLARED], spawn->undeclared,
                         &merged))
        return KITH_OUT_OF_MEMORY(&sim->env.report);
    return take_copy(spawn, KITH_COLUMN_UNDECLARED, &merged, cells);
}

static kith_status check_with_plugins(const kith_sim *sim, const kith_path *path,
                                      const kith_pending_spawn *newcomer)
{
    for (const kith_plugin *plugin = sim->plugins; plugin < sim->plugins + sim->plugin_count;
         plugin++)
        if (plugin->check_spawn) KITH_TRY(plugin->check_spawn(plugin->user, path, newcomer));
    return KITH_OK;
}

static kith_status admit_node(const spawning *spawn, const void **cells)
{
    const kith_sim *sim = spawn->sim;
    kith_path path = path_of(spawn);
    if (!sim->nodes.admit)
        return KITH_FAIL_AT(&path, KITH_ERROR_UNSUPPORTED, NULL,
                            "a node entity needs a scene; call kith_add_scene or load a level");
    KITH_TRY(sim->nodes.admit(sim->nodes_user, &path, spawn->supplied, cells + KITH_FIRST_FIELD));
    kith_pending_spawn newcomer = {spawn->archetype, cells + KITH_FIRST_FIELD, spawn->state};
    return check_with_plugins(sim, &path, &newcomer);
}

// The last step that can fail, so it also commits the ID.
static kith_status take_given_id(const spawning *spawn, const void **cells, uint64_t *number)
{
    kith_path path = path_of(spawn);
    kith_id_plan plan;
    KITH_TRY(kith_id_plan_spawn(&spawn->sim->storage, &path, spawn->archetype, spawn->id, &plan));
    const char *text = plan.id.text;
    if (plan.as_text) KITH_TRY(take_copy(spawn, KITH_COLUMN_ID, &text, cells));
    kith_id_commit(&spawn->sim->storage.live.ids, &plan);
    *number = plan.number;
    return KITH_OK;
}

static inline kith_status take_id(const spawning *spawn, const void **cells, uint64_t *number)
{
    kith_sim *sim = spawn->sim;
    kith_ids *ids = &sim->storage.live.ids;
    if (KITH_UNLIKELY(spawn->id || sim->storage.mint_id))
        return take_given_id(spawn, cells, number);
    if (KITH_UNLIKELY(ids->counter.next + (uint64_t)ids->claimed.count > KITH_MAX_COUNTER))
        return KITH_FAIL(&sim->env.report, KITH_ERROR_LIMIT, NULL, "the ID counter has run out");
    if (KITH_UNLIKELY(ids->claimed.count > 0)) kith_ids_skip_claimed(ids);
    *number = ids->counter.next++;
    return KITH_OK;
}

static inline kith_status reserve(kith_sim *sim, kith_archetype *archetype)
{
    kith_store *store = &sim->storage.live;
    const kith_table *table = kith_live_table(&sim->storage, archetype);
    if (KITH_UNLIKELY(table->used.count == table->capacity))
        KITH_TRY(kith_store_reserve_row(&sim->storage, store, archetype));
    bool has_slot = store->scalars.free_slots > 0 || (store->slots.count < store->slots.capacity &&
                                                      store->order.count == store->scalars.alive);
    if (has_slot && store->order.count < store->order.capacity &&
        store->scalars.alive < KITH_MAX_ENTITIES)
        return KITH_OK;
    return kith_store_reserve_slot(&sim->storage, store);
}

static inline void make_ready(kith_sim *sim, kith_location location)
{
    if (location.archetype->sets_up)
        kith_run_state_ready(sim, location, 0, location.archetype->part_count,
                             KITH_GUARD_OWN_FIELDS);
}

static inline void create(kith_sim *sim, kith_location location, kith_entity entity)
{
    if (location.archetype->has_create) kith_run_create(sim, location, 0);
    if (location.archetype->node && !kith_location_dead(location))
        sim->nodes.created(sim->nodes_user, entity);
}

void kith_make_ready(kith_sim *sim, kith_entity entity)
{
    make_ready(sim, kith_locate(sim, entity));
}

void kith_create_entity(kith_sim *sim, kith_entity entity)
{
    create(sim, kith_locate(sim, entity), entity);
}

static void run_spawn_hooks(kith_sim *sim, kith_entity entity)
{
    kith_location location = kith_locate(sim, entity);
    kith_enter_hooks(sim);
    if (location.archetype->node) sim->nodes.added(sim->nodes_user, entity);
    make_ready(sim, location);
    create(sim, location, entity);
    kith_leave_hooks(sim);
}

// Kept apart from the hooks, so that `cells` is off the stack when they spawn in turn.
__attribute__((noinline)) static kith_status add_entity(const spawning *spawn, kith_entity *entity)
{
    kith_sim *sim = spawn->sim;
    kith_archetype *archetype = spawn->archetype;
    if (KITH_UNLIKELY(sim->guard != KITH_GUARD_OPEN)) return kith_check_may_change(sim, "spawning");
    if (KITH_UNLIKELY(archetype->global)) {
        kith_path path = kith_path_root(&sim->env.report, NULL, NULL);
        KITH_TRY(kith_check_only_global(sim, &sim->storage.live, &path, NULL, archetype));
    }
    KITH_TRY(reserve(sim, archetype));

    const void *cells[KITH_MAX_COLUMNS];
    memcpy(cells, archetype->defaults, (size_t)archetype->column_count * sizeof *cells);
    if (spawn->supplied) KITH_TRY(take_supplied(spawn, cells));
    if (spawn->undeclared) KITH_TRY(take_undeclared(spawn, cells));
    if (archetype->node) KITH_TRY(admit_node(spawn, cells));
    uint64_t number;
    KITH_TRY(take_id(spawn, cells, &number));
    *entity = kith_store_add(&sim->storage, &sim->storage.live, archetype, cells, number,
                             KITH_SLOT_UNSTARTED);
    return KITH_OK;
}

kith_status kith_add_bare_entity(kith_sim *sim, kith_archetype *archetype, const char *id,
                                 const void *const *supplied, kith_entity *entity)
{
    return add_entity(&(spawning){sim, archetype, id, supplied, NULL, NULL}, entity);
}

static inline bool has_spawn_hooks(const kith_archetype *archetype)
{
    return archetype->node || archetype->sets_up || archetype->has_create;
}

static inline kith_status spawn_entity(const spawning *spawn, kith_entity *entity)
{
    KITH_TRY(add_entity(spawn, entity));
    if (has_spawn_hooks(spawn->archetype)) run_spawn_hooks(spawn->sim, *entity);
    return KITH_OK;
}

kith_status kith_archetype_of_class(kith_sim *sim, const kith_class *entity_class,
                                    kith_archetype **archetype)
{
    KITH_TRY(kith_check_may_change(sim, "spawning"));
    kith_registry *registry = sim->storage.registry;
    for (int i = 0; i < registry->entries.count; i++) {
        const kith_entry *entry = registry->entries.items[i];
        if (kith_entry_is(entry, entity_class) &&
            kith_streq(entry->definition.name, entity_class->name))
            return kith_entry_archetype(&sim->storage, entry, archetype);
    }
    KITH_TRY(kith_register_class(registry, NULL, entity_class, &sim->env.report));
    return kith_entry_archetype(&sim->storage, kith_find_entry(registry, entity_class->name),
                                archetype);
}

kith_entity kith_spawn_class(kith_sim *sim, const kith_class *entity_class, const char *id,
                             const void *const *values)
{
    kith_cached_class *cached = kith_class_cache_line(sim, entity_class);
    spawning spawn = {sim, cached->archetype, id, values, NULL, NULL};
    if (KITH_UNLIKELY(cached->entity_class != entity_class)) {
        if (kith_archetype_of_class(sim, entity_class, &spawn.archetype) != KITH_OK)
            return KITH_NONE;
        *cached = (kith_cached_class){entity_class, spawn.archetype};
    }
    kith_entity entity = KITH_NONE;
    if (KITH_UNLIKELY(spawn.archetype->entry->child_count > 0))
        kith_spawn_prefab(
            sim, &(kith_spawn_request){.archetype = spawn.archetype, .id = id, .values = values},
            &entity);
    else
        spawn_entity(&spawn, &entity);
    return entity;
}

void kith_warn_of_misspellings(kith_sim *sim, const kith_path *path,
                               const kith_archetype *archetype, const kith_value *undeclared)
{
    for (int i = 0; i < undeclared->count; i++) {
        const kith_member *member = &undeclared->as.members[i];
        uint64_t line = member->origin ? (uint64_t)member->origin->line : 0;
        if (kith_looks_mistaken(&archetype->composition, member->key) &&
            kith_index_add_unique(&sim->env.allocator, &sim->warned,
                                  kith_hash_text(member->key, archetype->names_hash + line)))
            kith_warn_if_misspelled(path, &archetype->composition, member);
    }
}

kith_status kith_add_requested_entity(kith_sim *sim, const kith_spawn_request *request,
                                      kith_entity *entity)
{
    const kith_value *state = request->state;
    spawning spawn = {sim, request->archetype, request->id, request->values, NULL, state};
    if (!state) return add_entity(&spawn, entity);

    kith_arena_reset(sim->env.scratch);
    const kith_composition *composition = &spawn.archetype->composition;
    const void **fields = KITH_NEW(sim->env.scratch, const void *, composition->field_count);
    if (!fields) return KITH_OUT_OF_MEMORY(&sim->env.report);

    kith_converter converter = kith_live_converter(sim, sim->env.scratch);
    kith_path path = path_of(&spawn);
    kith_value undeclared;
    struct kith_link *waiting = NULL;
    if (request->links)
        KITH_TRY(kith_defer_links(sim, request->links, composition, state, &converter, &waiting));
    KITH_TRY(kith_read_state(&converter, &path, composition, state, fields, &undeclared));
    kith_warn_of_misspellings(sim, &path, spawn.archetype, &undeclared);
    if (request->parent != KITH_NONE) fields[KITH_FIELD_PARENT] = &request->parent;
    spawn.supplied = fields;
    spawn.undeclared = undeclared.count > 0 ? &undeclared : NULL;
    KITH_TRY(add_entity(&spawn, entity));
    if (waiting) kith_keep_links(request->links, waiting, *entity);
    return KITH_OK;
}

kith_status kith_spawn_childless(kith_sim *sim, const kith_spawn_request *request,
                                 kith_entity *entity)
{
    KITH_TRY(kith_add_requested_entity(sim, request, entity));
    if (has_spawn_hooks(request->archetype)) run_spawn_hooks(sim, *entity);
    return KITH_OK;
}

kith_status kith_spawn_in_archetype(kith_sim *sim, kith_archetype *archetype, const char *id,
                                    const kith_value *state, kith_links *links, kith_entity *entity)
{
    kith_spawn_request request = {archetype, id, .state = state, .links = links};
    return archetype->entry->child_count > 0 ? kith_spawn_prefab(sim, &request, entity)
                                             : kith_spawn_childless(sim, &request, entity);
}

kith_status kith_spawn_entry(kith_sim *sim, const kith_entry *entry, const char *id,
                             const kith_value *state, kith_links *links, kith_entity *entity)
{
    *entity = KITH_NONE;
    // Before anything else: a restore or a setter may be using the archetypes and the scratch
    // arena.
    KITH_TRY(kith_check_may_change(sim, "spawning"));
    kith_archetype *archetype;
    KITH_TRY(kith_entry_archetype(&sim->storage, entry, &archetype));
    return kith_spawn_in_archetype(sim, archetype, id, state, links, entity);
}

kith_entity kith_spawn_with_id(kith_sim *sim, const char *name, const char *id, kith_value state)
{
    kith_path path = kith_path_root(&sim->env.report, NULL, NULL);
    const kith_entry *entry;
    kith_entity entity = KITH_NONE;
    if (kith_require_entry(sim->storage.registry, &path, name ? name : "", NULL, &entry) == KITH_OK)
        kith_spawn_entry(sim, entry, id, &state, NULL, &entity);
    return entity;
}

kith_entity kith_spawn(kith_sim *sim, const char *name, kith_value state)
{
    return kith_spawn_with_id(sim, name, NULL, state);
}
