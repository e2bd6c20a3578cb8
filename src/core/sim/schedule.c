// Sorts a step's tasks topologically. Each has a default place, by its phase and then by when it
// was added. A system that must come later takes a later place, and a depth-first walk in the order
// of places then pulls forward those that must come earlier. The step's own stages never move.
#include "core/base/text.h"
#include "core/registry/inheritance.h"
#include "core/sim/sim.h"

#include <stdlib.h>

enum { STAGE_COUNT = KITH_TASK_SYSTEM, NO_NODE = -1, HOOK_RANK = 4 };

static const struct {
    const char *name;
    int rank;
    kith_step_phase phase;
} stages[STAGE_COUNT] =
    {
        {KITH_STAGE_INPUT, 1, KITH_IN_INPUT},      {KITH_STAGE_START, 2, KITH_IN_START},
        {KITH_STAGE_BATCH, 3, KITH_IN_BATCH},      {KITH_STAGE_BATCH, 5, KITH_IN_BATCH},
        {KITH_STAGE_UPDATE, 6, KITH_IN_UPDATE},    {KITH_STAGE_EVENTS, 9, KITH_IN_EVENTS},
        {KITH_STAGE_CLEANUP, 10, KITH_IN_CLEANUP},
},
  phases[] = {
      [KITH_PHASE_INPUT] = {NULL, 0, KITH_IN_INPUT},
      [KITH_PHASE_UPDATE] = {NULL, 7, KITH_IN_UPDATE},
      [KITH_PHASE_PHYSICS] = {NULL, 8, KITH_IN_PHYSICS},
      [KITH_PHASE_TRANSFORMS] = {NULL, 11, KITH_IN_TRANSFORMS},
};

typedef enum visit_state { UNVISITED, VISITING, VISITED } visit_state;

// The stages come first, then the systems, then the batch hooks that they name.
typedef struct node {
    const char *name;
    const kith_behavior *hook;
    int64_t place;
    int64_t floor; // the latest place of a stage or a hook that it must follow
    visit_state state;
    int caller; // the node whose visit led here
    int task;
    struct edge *first_edge, *last_edge; // its incoming edges
} node;

typedef struct edge {
    int first, second;
    bool second_moves; // `second` declared the ordering, so it is the one to move
    struct edge *next; // the next edge into `second`
} edge;

typedef struct graph {
    kith_sim *sim;
    bool installs; // install the order and warn; otherwise only check
    node *nodes;
    edge *edges;
    kith_task *tasks;
    int node_count, edge_count, task_count, first_hook;
} graph;

static int add_node(graph *self, const char *name, int rank)
{
    int number = self->node_count++;
    int64_t place = (int64_t)rank << 32 | number;
    self->nodes[number] = (node){.name = name, .place = place};
    if (number < STAGE_COUNT || number >= self->first_hook) self->nodes[number].floor = place;
    return number;
}

static void add_edge(graph *self, int first, int second, bool second_moves)
{
    edge *added = &self->edges[self->edge_count++];
    node *to = &self->nodes[second];
    *added = (edge){first, second, second_moves, NULL};
    *(to->last_edge ? &to->last_edge->next : &to->first_edge) = added;
    to->last_edge = added;
}

static int hook_node(graph *self, const kith_behavior *behavior)
{
    for (int i = self->first_hook; i < self->node_count; i++)
        if (self->nodes[i].hook == behavior) return i;
    int number = add_node(self, behavior->name, HOOK_RANK);
    self->nodes[number].hook = behavior;
    add_edge(self, KITH_TASK_BEGIN_BATCHES, number, false);
    add_edge(self, number, KITH_TASK_END_BATCHES, false);
    return number;
}

static bool is_named(const graph *self, int number)
{
    return number < STAGE_COUNT || self->sim->schedule.systems.items[number - STAGE_COUNT].named;
}

static int find_named(const graph *self, const char *name)
{
    for (kith_probe probe = kith_probe_for(&self->sim->schedule.by_name, kith_hash_text(name, 0));
         kith_probe_next(&probe);)
        if (kith_streq(self->nodes[probe.number].name, name)) return (int)probe.number;
    return NO_NODE;
}

// False if the name is taken.
static bool index_name(graph *self, int number)
{
    const char *name = self->nodes[number].name;
    if (find_named(self, name) != NO_NODE) return false;
    kith_index_insert(&self->sim->schedule.by_name, kith_hash_text(name, 0), (uint32_t)number);
    return true;
}

static void warn_of_unknown(const graph *self, const char *system, const char *name)
{
    kith_sim *sim = self->sim;
    if (!kith_first_warning(sim, kith_hash_text(name, kith_hash_text(system, 0)))) return;
    kith_suggestion suggestion = {.written = name};
    for (int i = 0; i < self->first_hook; i++)
        if (is_named(self, i)) kith_suggest(&suggestion, self->nodes[i].name);
    const kith_named_list *behaviors = &sim->storage.registry->behaviors;
    for (int i = 0; i < behaviors->count; i++)
        if (!kith_streq(behaviors->items[i].name, name))
            kith_suggest(&suggestion, behaviors->items[i].name);
    kith_warn(&sim->env.report, KITH_ERROR_UNKNOWN, NULL,
              "system \"%s\" is ordered by \"%s\", which is not a system, a stage, or a behavior "
              "with a batch or update hook%s",
              system, name, kith_suggestion_text(&suggestion));
}

static void add_ordering(graph *self, int system, const char *name, bool after)
{
    if (!name) return;
    int other = find_named(self, name);
    if (other == KITH_TASK_BEGIN_BATCHES && after) other = KITH_TASK_END_BATCHES;

    const kith_behavior *behavior = kith_find_behavior(self->sim->storage.registry, name);
    if (other == NO_NODE && behavior) {
        kith_hooks hooks = kith_inherited_hooks(behavior);
        if (hooks.update) other = KITH_TASK_UPDATE;
        if (hooks.batch) other = hook_node(self, behavior);
    }
    if (other != NO_NODE)
        add_edge(self, after ? other : system, after ? system : other, after);
    else if (self->installs)
        warn_of_unknown(self, self->nodes[system].name, name);
}

static kith_status add_nodes_and_edges(graph *self)
{
    const kith_schedule *schedule = &self->sim->schedule;
    for (int i = 0; i < STAGE_COUNT; i++) {
        index_name(self, add_node(self, stages[i].name, stages[i].rank));
        if (i > 0) add_edge(self, i - 1, i, false);
    }
    for (int i = 0; i < schedule->systems.count; i++) {
        const kith_added_system *added = &schedule->systems.items[i];
        int number = add_node(self, added->system.name, phases[added->phase].rank);
        if (added->named && !index_name(self, number))
            return KITH_FAIL(&self->sim->env.report, KITH_ERROR_DUPLICATE, NULL,
                             "a system or a stage is already called \"%s\"", added->system.name);
    }
    for (int i = 0; i < schedule->systems.count; i++) {
        for (int j = 0; j < KITH_MAX_ORDERINGS; j++) {
            add_ordering(self, STAGE_COUNT + i, schedule->systems.items[i].system.before[j], false);
            add_ordering(self, STAGE_COUNT + i, schedule->systems.items[i].system.after[j], true);
        }
    }
    return KITH_OK;
}

static bool raise_to(int64_t *place, int64_t least)
{
    if (*place >= least) return false;
    *place = least;
    return true;
}

static void push_systems_later(graph *self)
{
    for (bool moved = true; moved;) {
        moved = false;
        for (const edge *link = self->edges; link < self->edges + self->edge_count; link++) {
            if (link->second < STAGE_COUNT || link->second >= self->first_hook) continue;
            const node *first = &self->nodes[link->first];
            node *second = &self->nodes[link->second];
            moved |= raise_to(&second->floor, first->floor);
            moved |= raise_to(&second->place, link->second_moves ? first->place : first->floor);
        }
    }
}

// `first` must run before `last`, and each `caller` leads from there back to it.
static kith_status refuse_cycle(const graph *self, int first, int last)
{
    kith_buffer text = {.allocator = &self->sim->env.allocator};
    const char *previous = self->nodes[first].name;
    kith_buffer_format(&text, "\"%s\" must run", previous);
    for (int at = last; at != first; at = self->nodes[at].caller) {
        if (kith_streq(self->nodes[at].name, previous)) continue;
        previous = self->nodes[at].name;
        kith_buffer_format(&text, " before \"%s\", which must run", previous);
    }
    kith_status status =
        KITH_FAIL(&self->sim->env.report, KITH_ERROR_COMPOSITION, NULL,
                  "the order of systems has a cycle: %s before \"%s\"",
                  text.failed ? "something must run" : text.data, self->nodes[first].name);
    kith_buffer_free(&text);
    return status;
}

static kith_status visit(graph *self, int number, int caller)
{
    node *item = &self->nodes[number];
    if (item->state == VISITED) return KITH_OK;
    if (item->state == VISITING) return refuse_cycle(self, number, caller);
    item->state = VISITING;
    item->caller = caller;
    for (const edge *link = item->first_edge; link; link = link->next)
        KITH_TRY(visit(self, link->first, number));
    item->state = VISITED;
    if (item->hook) return KITH_OK;

    item->task = self->task_count++;
    int system = number - STAGE_COUNT;
    self->tasks[item->task] =
        system < 0
            ? (kith_task){(kith_task_kind)number, stages[number].phase, NO_NODE}
            : (kith_task){KITH_TASK_SYSTEM,
                          phases[self->sim->schedule.systems.items[system].phase].phase, system};
    return KITH_OK;
}

static int compare_places(const void *first, const void *second)
{
    const node *a = *(const node *const *)first;
    const node *b = *(const node *const *)second;
    if (a->place != b->place) return a->place < b->place ? -1 : 1;
    return (a > b) - (a < b);
}

// A system that has moved counts towards the phase that it has moved into.
static void settle_phases(kith_task *tasks, int count)
{
    kith_step_phase stage = KITH_IN_INPUT;
    for (int i = 0; i < count; i++) {
        if (tasks[i].kind != KITH_TASK_SYSTEM) stage = tasks[i].phase;
        if (tasks[i].phase < stage) tasks[i].phase = stage;
    }
    for (int i = count - 1; i-- > 0;)
        if (tasks[i].phase > tasks[i + 1].phase) tasks[i].phase = tasks[i + 1].phase;
}

static kith_batch_window window_of(const graph *self, int hook)
{
    kith_batch_window window = {self->nodes[hook].hook, 0, self->task_count};
    for (const edge *link = self->edges; link < self->edges + self->edge_count; link++) {
        if (link->second == hook && self->nodes[link->first].task >= window.earliest)
            window.earliest = self->nodes[link->first].task + 1;
        if (link->first == hook && self->nodes[link->second].task < window.latest)
            window.latest = self->nodes[link->second].task;
    }
    return window;
}

static kith_status install(const graph *self)
{
    kith_sim *sim = self->sim;
    kith_schedule *schedule = &sim->schedule;
    int hook_count = self->node_count - self->first_hook;
    // A check reserves too, so that the next step allocates nothing.
    if (!KITH_RESERVE(&sim->env.allocator, &schedule->tasks, self->task_count) ||
        !KITH_RESERVE(&sim->env.allocator, &schedule->windows, hook_count))
        return KITH_OUT_OF_MEMORY(&sim->env.report);
    if (!self->installs) return KITH_OK;

    settle_phases(self->tasks, self->task_count);
    schedule->tasks.count = self->task_count;
    kith_copy_bytes(schedule->tasks.items, self->tasks,
                    sizeof(kith_task) * (size_t)self->task_count);
    schedule->windows.count = hook_count;
    for (int i = 0; i < hook_count; i++)
        schedule->windows.items[i] = window_of(self, self->first_hook + i);
    schedule->first_batch_task = self->nodes[KITH_TASK_BEGIN_BATCHES].task + 1;
    schedule->last_batch_task = self->nodes[KITH_TASK_END_BATCHES].task;
    schedule->behavior_count = sim->storage.registry->behaviors.count;
    schedule->current = true;
    return KITH_OK;
}

static kith_status sort_tasks(kith_sim *sim, bool installs)
{
    const kith_schedule *schedule = &sim->schedule;
    int orderings = 0;
    for (int i = 0; i < schedule->systems.count; i++)
        for (int j = 0; j < KITH_MAX_ORDERINGS; j++)
            orderings += (schedule->systems.items[i].system.before[j] != NULL) +
                         (schedule->systems.items[i].system.after[j] != NULL);

    kith_arena *arena = sim->env.scratch;
    kith_arena_reset(arena);
    graph self = {sim, installs, .first_hook = STAGE_COUNT + schedule->systems.count};
    self.nodes = KITH_NEW(arena, node, self.first_hook + orderings);
    self.edges = KITH_NEW(arena, edge, STAGE_COUNT + 3 * orderings);
    self.tasks = KITH_NEW(arena, kith_task, self.first_hook);
    const node **sorted = KITH_NEW(arena, const node *, self.first_hook + orderings);
    if (!self.nodes || !self.edges || !self.tasks || !sorted ||
        !kith_index_reserve(&sim->env.allocator, &sim->schedule.by_name, self.first_hook))
        return KITH_OUT_OF_MEMORY(&sim->env.report);

    kith_index_clear(&sim->schedule.by_name);
    KITH_TRY(add_nodes_and_edges(&self));
    push_systems_later(&self);
    for (int i = 0; i < self.node_count; i++) sorted[i] = &self.nodes[i];
    qsort((void *)sorted, (size_t)self.node_count, sizeof *sorted, compare_places);
    for (int i = 0; i < self.node_count; i++)
        KITH_TRY(visit(&self, (int)(sorted[i] - self.nodes), NO_NODE));
    return install(&self);
}

kith_status kith_refresh_schedule(kith_sim *sim)
{
    const kith_schedule *schedule = &sim->schedule;
    if (schedule->current && schedule->behavior_count == sim->storage.registry->behaviors.count)
        return KITH_OK;
    return sort_tasks(sim, true);
}

kith_status kith_check_schedule(kith_sim *sim)
{
    return sort_tasks(sim, false);
}
