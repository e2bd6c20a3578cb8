// Finding the runs of rows that a column query visits, in an order that the state alone decides.
// Without tags or groups that is archetype by archetype, each in insertion order. With them it is
// insertion order, through the query's cache.
#include "core/base/text.h"
#include "core/sim/sim.h"

typedef struct run_finder {
    kith_sim *sim;
    const kith_column_query *query;
    kith_terms terms;
    kith_walk *walk;
    int longest;
} run_finder;

static kith_status check_column(kith_sim *sim, const kith_archetype *archetype,
                                const kith_query_column *wanted, const kith_column *column)
{
    const char *key = archetype->entry->key;
    if (wanted->type && !kith_type_equal(wanted->type, column->type))
        return KITH_MISUSE(sim, "a query takes \"%s\" as %s, but in %s it is %s", column->name,
                           kith_type_phrase(wanted->type).text, key,
                           kith_type_phrase(column->type).text);
    if (column->role != KITH_ROLE_PLAIN && column->role != KITH_ROLE_TRANSFORM)
        return KITH_MISUSE(sim, "a query cannot take \"%s\" of %s as a column", column->name, key);
    if (wanted->writes && (column->traits & KITH_HOLDS_POINTERS))
        return KITH_MISUSE(sim,
                           "a query cannot write \"%s\" of %s, which holds strings, lists or any",
                           column->name, key);
    return KITH_OK;
}

// An entity that lacks a column is skipped, which would hide a misspelt field name.
static void warn_if_undeclared(kith_sim *sim, const char *field)
{
    if (!kith_first_warning(sim, kith_hash_text(field, kith_hash_text("column", 0)))) return;
    const kith_registry *registry = sim->storage.registry;
    kith_suggestion suggestion = {.written = field};
    for (int i = 0; i < registry->behaviors.count; i++) {
        const kith_behavior *behavior = registry->behaviors.items[i].table;
        for (int j = 0; j < behavior->field_count; j++) {
            if (kith_streq(behavior->fields[j].name, field)) return;
            kith_suggest(&suggestion, behavior->fields[j].name);
        }
    }
    for (int i = 0; i < registry->entries.count; i++)
        if (kith_composition_field(&registry->entries.items[i]->composition, field) >= 0) return;
    kith_warn(&sim->env.report, KITH_ERROR_UNKNOWN, NULL,
              "a query asks for the field \"%.100s\", which no behavior declares%s", field,
              kith_suggestion_text(&suggestion));
}

// Adds the archetype, unless it lacks a column. Archetype numbers depend on history, so the list is
// sorted by the hash of their names.
static kith_status add_archetype(const run_finder *self, kith_archetype *archetype)
{
    const kith_column_query *query = self->query;
    kith_walk *walk = self->walk;
    if (!KITH_RESERVE(&self->sim->env.allocator, &walk->archetypes, walk->archetypes.count + 1))
        return KITH_OUT_OF_MEMORY(&self->sim->env.report);
    kith_walked_archetype *added = &walk->archetypes.items[walk->archetypes.count];
    added->archetype = archetype;
    added->needs_reading = false;
    for (int i = 0; i < query->column_count; i++) {
        added->columns[i] = kith_archetype_column(archetype, query->columns[i].field);
        if (added->columns[i] >= 0) continue;
        warn_if_undeclared(self->sim, query->columns[i].field);
        return KITH_OK;
    }
    for (int i = 0; i < query->column_count; i++) {
        const kith_column *column = &archetype->columns[added->columns[i]];
        KITH_TRY(check_column(self->sim, archetype, &query->columns[i], column));
        added->types[i] = column->type;
        added->needs_reading |=
            column->accessor_count > 0 || (column->traits & KITH_HOLDS_ENTITIES);
    }
    walk->archetypes.count++;
    for (;
         added > walk->archetypes.items && added[-1].archetype->names_hash > archetype->names_hash;
         added--) {
        kith_walked_archetype later = added[-1];
        added[-1] = *added;
        *added = later;
    }
    return KITH_OK;
}

static bool add_range(const run_finder *self, int walked, kith_row_range range)
{
    const kith_archetype *archetype = self->walk->archetypes.items[walked].archetype;
    const kith_table_counts *used = &kith_live_table(&self->sim->storage, archetype)->used;
    bool dense = used->holes == 0 && used->disabled == 0;
    for (int row = range.first; row < range.end;) {
        int first = row;
        int end = range.end - first < self->longest ? range.end : first + self->longest;
        if (dense) row = end;
        while (row < end && !(archetype->owners[row] & KITH_ROW_IDLE)) row++;
        if (row == first)
            row++;
        else if (!KITH_PUSH(&self->sim->env.allocator, &self->walk->runs,
                            (kith_row_run){walked, first, row - first, -1}))
            return false;
    }
    return true;
}

static bool find_by_archetype(const run_finder *self)
{
    for (int i = 0; i < self->walk->archetypes.count; i++) {
        kith_archetype *archetype = self->walk->archetypes.items[i].archetype;
        if (!kith_order_rows(&self->sim->storage, archetype, self->sim->timeline)) return false;
        for (int j = 0; j < archetype->row_order.ranges.count; j++)
            if (!add_range(self, i, archetype->row_order.ranges.items[j])) return false;
    }
    return true;
}

static bool add_entity(const run_finder *self, kith_entity entity)
{
    kith_walk *walk = self->walk;
    kith_location location = kith_locate(self->sim, entity);
    int walked = 0;
    while (walked < walk->archetypes.count &&
           walk->archetypes.items[walked].archetype != location.archetype)
        walked++;
    if (walked == walk->archetypes.count ||
        (location.archetype->owners[location.row] & KITH_ROW_IDLE))
        return true;

    const kith_allocator *allocator = &self->sim->env.allocator;
    if (!KITH_PUSH(allocator, &walk->entities, entity)) return false;
    if (!KITH_RESERVE(allocator, &walk->runs, walk->runs.count + 1)) return false;
    kith_row_run *next = &walk->runs.items[walk->runs.count];
    if (walk->runs.count > 0 && next[-1].walked == walked &&
        next[-1].first + next[-1].count == (int)location.row && next[-1].count < self->longest) {
        next[-1].count++;
    } else {
        *next = (kith_row_run){walked, (int)location.row, 1, walk->entities.count - 1};
        walk->runs.count++;
    }
    return true;
}

static bool find_by_entity(const run_finder *self)
{
    kith_search search = kith_begin_search(&self->sim->storage, &self->terms.filter);
    kith_entity entity;
    for (int at = 0; (entity = kith_next_match(self->sim, &self->terms, &search, &at)); at++)
        if (!add_entity(self, entity)) return false;
    return true;
}

kith_status kith_find_runs(kith_sim *sim, const kith_column_query *query, int longest,
                           kith_walk *walk)
{
    run_finder self;
    self.sim = sim;
    self.query = query;
    self.walk = walk;
    self.longest = longest;
    walk->archetypes.count = walk->runs.count = walk->entities.count = 0;
    KITH_TRY(kith_check_lookup(sim, KITH_NONE));
    if (!kith_read_query(sim, query->query, &self.terms)) return KITH_OK;

    const kith_filter *filter = &self.terms.filter;
    for (int i = 0; i < sim->storage.archetypes.count; i++) {
        kith_archetype *archetype = sim->storage.archetypes.items[i];
        if (kith_table_alive(&sim->storage.live.tables.items[i]) > 0 && !archetype->global &&
            kith_filter_takes(filter, archetype))
            KITH_TRY(add_archetype(&self, archetype));
    }
    bool by_entity = filter->tags.count || filter->without_tags.count || filter->groups.count ||
                     filter->without_groups.count || self.terms.builtin_counts[0] ||
                     self.terms.builtin_counts[1];
    if (by_entity ? find_by_entity(&self) : find_by_archetype(&self)) return KITH_OK;
    return KITH_OUT_OF_MEMORY(&sim->env.report);
}

void kith_walks_free(const kith_allocator *allocator, kith_walks *walks)
{
    for (kith_walk *walk = walks->walks; walk < walks->walks + KITH_MAX_WALK_DEPTH; walk++) {
        kith_free(allocator, walk->archetypes.items);
        kith_free(allocator, walk->runs.items);
        kith_free(allocator, walk->entities.items);
        kith_buffer_free(&walk->computed);
    }
    kith_free(allocator, walks->despawns.items);
}
