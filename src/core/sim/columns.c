// Running a column query. Its function holds pointers into tables, so nothing that could move one
// is allowed until the last run has ended.
#include "core/sim/field.h"
#include "core/sim/step.h"

#include <limits.h>

// Long enough to be worth a job. Short enough to balance the workers' load, and for the scene to
// compare the open run whenever it is asked.
enum { SHORT_RUN = 256 };

typedef struct walker {
    kith_sim *sim;
    const kith_column_query *query;
    kith_walk *walk;
    kith_run_fn *function;
    void *user;
} walker;

static void visit_run(void *user, int number)
{
    const walker *self = user;
    const kith_row_run *rows = &self->walk->runs.items[number];
    const kith_walked_archetype *walked = &self->walk->archetypes.items[rows->walked];
    const kith_table *table = kith_live_table(&self->sim->storage, walked->archetype);
    void *columns[KITH_MAX_QUERY_COLUMNS];
    for (int i = 0; i < self->query->column_count; i++)
        columns[i] = kith_cell_at(table, walked->columns[i], (uint32_t)rows->first);
    const kith_entity *entities = rows->first_entity < 0
                                      ? walked->archetype->row_order.entities.items + rows->first
                                      : self->walk->entities.items + rows->first_entity;
    self->function(self->user,
                   &(kith_run){self->sim, rows->count, entities, columns, walked->types});
}

typedef enum cell_job { READ, KEEP, TELL_SETTER } cell_job;

// `kept` is this pass's offset into the walk's `computed` buffer.
static void do_cell(const walker *self, cell_job job, kith_location location, int column,
                    size_t *kept)
{
    kith_buffer *computed = &self->walk->computed;
    size_t size = location.archetype->columns[column].size;
    if (job == READ) {
        kith_read_field(self->sim, location, column);
    } else if (job == KEEP) {
        kith_buffer_append(computed, kith_location_cell(self->sim, location, column), size);
    } else {
        const char *before = computed->data + *kept;
        const char *after = before + computed->size / 2;
        *kept += size;
        if (memcmp(before, after, size) != 0)
            kith_call_setter(self->sim, location, column, after, KITH_GUARD_OWN_FIELDS);
    }
}

// Reading asks the getters and clears references to the despawned. The other two jobs are for the
// computed cells that may be written.
static void do_cells(const walker *self, cell_job job)
{
    const kith_walk *walk = self->walk;
    size_t kept = 0;
    for (const kith_row_run *run = walk->runs.items;
         run && run < walk->runs.items + walk->runs.count; run++) {
        const kith_walked_archetype *walked = &walk->archetypes.items[run->walked];
        kith_archetype *archetype = walked->archetype;
        for (int i = 0; walked->needs_reading && i < self->query->column_count; i++) {
            const kith_column *info = &archetype->columns[walked->columns[i]];
            bool wanted = job == READ
                              ? info->accessor_count > 0 || (info->traits & KITH_HOLDS_ENTITIES)
                              : info->accessor_count > 0 && self->query->columns[i].writes;
            for (int row = run->first; wanted && row < run->first + run->count; row++) {
                kith_location location = {archetype, (uint32_t)row, archetype->owners[row]};
                do_cell(self, job, location, walked->columns[i], &kept);
            }
        }
    }
}

// A getter would overwrite what the query has written. So the getters of written columns are called
// now, for every row, and then suspended until the query ends.
static void hold_computed(const walker *self, bool held)
{
    for (int i = 0; i < self->walk->archetypes.count; i++) {
        const kith_walked_archetype *walked = &self->walk->archetypes.items[i];
        kith_archetype *archetype = walked->archetype;
        for (int j = 0; j < self->query->column_count; j++) {
            kith_column *info = &archetype->columns[walked->columns[j]];
            if (info->accessor_count == 0 || !self->query->columns[j].writes) continue;
            if (held) kith_flush_computed_column(self->sim, archetype, walked->columns[j]);
            info->writing_queries += held ? 1 : -1;
        }
    }
}

static void mark_written(kith_sim *sim, const kith_walk *walk, const kith_row_run *run)
{
    const kith_walked_archetype *walked = &walk->archetypes.items[run->walked];
    for (int i = 0; i < walk->query->column_count; i++)
        if (walk->query->columns[i].writes)
            kith_columns_written(sim, walked->archetype, walked->columns[i], run->first,
                                 run->count);
}

void kith_mark_open_runs(kith_sim *sim)
{
    for (const kith_walk *walk = sim->walks.walks; walk < sim->walks.walks + sim->walks.depth;
         walk++) {
        if (!walk->open_run) continue;
        mark_written(sim, walk, walk->open_run);
        // Fields other than the pose, such as `scale`, can move nodes too.
        sim->storage.unreported_moves = true;
    }
}

static bool may_move_nodes(const walker *self)
{
    bool writes = false;
    for (int i = 0; i < self->query->column_count; i++) writes |= self->query->columns[i].writes;
    return writes && self->sim->nodes_user != NULL;
}

static void visit_in_turn(walker *self, bool moves_nodes)
{
    kith_walk *walk = self->walk;
    for (int i = 0; i < walk->runs.count; i++) {
        if (moves_nodes) {
            walk->open_run = &walk->runs.items[i];
            kith_mark_open_runs(self->sim);
        }
        visit_run(self, i);
        mark_written(self->sim, walk, &walk->runs.items[i]);
    }
    walk->open_run = NULL;
}

static void visit_in_parallel(walker *self)
{
    kith_sim *sim = self->sim;
    const kith_walk *walk = self->walk;
    bool shared = sim->globals_shared;
    kith_share_globals(sim, true);
    kith_workers_run(sim->workers, visit_run, self, walk->runs.count);
    kith_share_globals(sim, shared);
    for (int i = 0; i < walk->runs.count; i++) mark_written(sim, walk, &walk->runs.items[i]);
}

static void tell_plugins(const walker *self, bool before)
{
    const kith_plugin *plugins = self->sim->plugins;
    for (int i = 0; i < self->sim->plugin_count; i++)
        if (plugins[i].around_runs) plugins[i].around_runs(plugins[i].user, self->query, before);
}

static kith_status visit_runs(walker *self, bool parallel)
{
    kith_sim *sim = self->sim;
    kith_walk *walk = self->walk;
    bool moves_nodes = may_move_nodes(self);
    walk->query = self->query;
    KITH_TRY(kith_find_runs(sim, self->query, parallel || moves_nodes ? SHORT_RUN : INT_MAX, walk));
    if (walk->runs.count == 0) return KITH_OK;
    walk->computed.allocator = &sim->env.allocator;
    kith_buffer_clear(&walk->computed);
    bool needs_reading = false;
    for (int i = 0; i < walk->archetypes.count; i++)
        needs_reading |= walk->archetypes.items[i].needs_reading;
    if (needs_reading) {
        do_cells(self, READ);
        do_cells(self, KEEP);
    }
    if (walk->computed.failed ||
        (walk->computed.size > 0 && !kith_buffer_reserve(&walk->computed, 2 * walk->computed.size)))
        return KITH_OUT_OF_MEMORY(&sim->env.report);
    if (!parallel) tell_plugins(self, true);
    if (walk->computed.size > 0) hold_computed(self, true);

    kith_guard guard = sim->guard;
    if (parallel) {
        sim->guard = KITH_GUARD_FROZEN;
        visit_in_parallel(self);
    } else {
        if (guard == KITH_GUARD_OPEN) sim->guard = KITH_GUARD_RUN;
        visit_in_turn(self, moves_nodes);
    }
    sim->guard = guard;
    if (!parallel) tell_plugins(self, false);
    if (walk->computed.size == 0) return KITH_OK;
    hold_computed(self, false);
    do_cells(self, KEEP);
    do_cells(self, TELL_SETTER);
    return KITH_OK;
}

static kith_status check_query(kith_sim *sim, const kith_column_query *query, kith_run_fn *function)
{
    if (!query || !function || query->column_count < 0 ||
        query->column_count > KITH_MAX_QUERY_COLUMNS ||
        (query->column_count > 0 && !query->columns))
        return KITH_MISUSE(sim, "a column query needs a function, and 0 to %d columns",
                           KITH_MAX_QUERY_COLUMNS);
    if (sim->walks.depth == KITH_MAX_WALK_DEPTH)
        return KITH_MISUSE(sim, "column queries nest deeper than the limit of %d",
                           KITH_MAX_WALK_DEPTH);
    for (int i = 0; i < query->column_count; i++) {
        if (!query->columns[i].field) return KITH_MISUSE(sim, "a query's column needs a field");
        if (!query->columns[i].writes) continue;
        KITH_TRY(kith_check_outside_hooks(sim, "writing a query's columns"));
        KITH_TRY(kith_check_may_signal(sim, "writing a query's columns"));
    }
    return KITH_OK;
}

bool kith_despawn_after_runs(kith_sim *sim, kith_entity entity)
{
    kith_slot *slot = kith_store_slot(&sim->storage.live, entity);
    if (slot->flags & KITH_SLOT_DESPAWN_PENDING) return false;
    if (KITH_PUSH(&sim->env.allocator, &sim->walks.despawns, entity)) {
        slot->flags |= KITH_SLOT_DESPAWN_PENDING;
        return true;
    }
    kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->env.report));
    return false;
}

// A `destroy` hook may run a query that despawns in turn, and that one then finishes the list.
static void despawn_waiting(kith_sim *sim)
{
    kith_walks *walks = &sim->walks;
    for (int i = walks->next_despawn; i < walks->despawns.count; i++) {
        kith_slot *slot = kith_store_slot(&sim->storage.live, walks->despawns.items[i]);
        if (slot) slot->flags &= (uint8_t)~KITH_SLOT_DESPAWN_PENDING;
    }
    while (walks->next_despawn < walks->despawns.count)
        kith_despawn(sim, walks->despawns.items[walks->next_despawn++]);
    walks->despawns.count = walks->next_despawn = 0;
}

static kith_status each_run(walker *self, bool parallel)
{
    kith_sim *sim = self->sim;
    KITH_TRY(check_query(sim, self->query, self->function));
    self->walk = &sim->walks.walks[sim->walks.depth++];
    sim->storage.pins++;
    kith_status status = visit_runs(self, parallel);
    sim->storage.pins--;
    if (--sim->walks.depth == 0 && sim->guard == KITH_GUARD_OPEN) despawn_waiting(sim);
    kith_fail_step(sim, status);
    return status;
}

kith_status kith_each_run(kith_sim *sim, const kith_column_query *query, kith_run_fn *function,
                          void *user)
{
    return each_run(&(walker){sim, query, NULL, function, user}, false);
}

kith_status kith_each_run_parallel(kith_sim *sim, const kith_column_query *query,
                                   kith_run_fn *function, void *user)
{
    return each_run(&(walker){sim, query, NULL, function, user}, true);
}
