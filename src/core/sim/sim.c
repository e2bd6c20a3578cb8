// Making and destroying a simulation.
#include "core/sim/sim.h"

#include "core/base/text.h"
#include "core/sim/lifecycle.h"
#include "core/sim/random.h"

kith_sim_def kith_default_sim_def(void)
{
    return (kith_sim_def){
        .abi = KITH_ABI, .steps_per_second = 60, .workers = 1, .event_limit = 1000000};
}

static bool ends_in_digit_or_letter(const char *text)
{
    char last = text[strlen(text) - 1];
    return (last >= '0' && last <= '9') || ((last | ' ') >= 'a' && (last | ' ') <= 'z');
}

static kith_status check_def(const kith_sim_def *def, kith_report *report)
{
    KITH_TRY(KITH_CHECK_DEF(report, def, sim));
    if (def->steps_per_second < 1 || def->steps_per_second > KITH_MAX_STEP_RATE)
        return KITH_FAIL(report, KITH_ERROR_VALUE, NULL, "steps_per_second must be from 1 to %d",
                         KITH_MAX_STEP_RATE);
    if (def->workers < 1 || def->workers > KITH_MAX_WORKERS)
        return KITH_FAIL(report, KITH_ERROR_VALUE, NULL, "workers must be from 1 to %d",
                         KITH_MAX_WORKERS);
    if (def->event_limit < 1)
        return KITH_FAIL(report, KITH_ERROR_VALUE, NULL, "event_limit must be at least 1");
    if (def->id_prefix_count < 0 || (def->id_prefix_count > 0 && !def->id_prefixes))
        return KITH_FAIL(report, KITH_ERROR_VALUE, NULL, "id_prefix_count is wrong");
    for (int i = 0; i < def->id_prefix_count; i++) {
        const char *prefix = def->id_prefixes[i].prefix;
        if (!def->id_prefixes[i].name || !prefix || !*prefix || !kith_utf8_valid(prefix) ||
            strlen(prefix) > KITH_MAX_NAME_LENGTH || ends_in_digit_or_letter(prefix))
            return KITH_FAIL(report, KITH_ERROR_VALUE, NULL,
                             "ID prefix %d needs a name, and 1 to %d bytes of UTF-8 that do not "
                             "end in a letter or a digit",
                             i, KITH_MAX_NAME_LENGTH);
        // A prefixed ID in base 36 could then equal a default ID in base 10.
        if (def->name && kith_starts_with(prefix, def->name) &&
            kith_streq(prefix + strlen(def->name), "-"))
            return KITH_FAIL(report, KITH_ERROR_VALUE, NULL,
                             "ID prefix \"%s\" is the one that the simulation's name makes",
                             prefix);
    }
    return KITH_OK;
}

static bool copy_prefixes(kith_sim *sim, const kith_sim_def *def)
{
    sim->storage.id_prefixes = KITH_NEW(sim->env.arena, kith_id_prefix, def->id_prefix_count);
    if (!sim->storage.id_prefixes) return false;
    for (; sim->storage.id_prefix_count < def->id_prefix_count; sim->storage.id_prefix_count++) {
        const kith_id_prefix *given = &def->id_prefixes[sim->storage.id_prefix_count];
        kith_id_prefix copy = {kith_arena_string(sim->env.arena, given->name),
                               kith_arena_string(sim->env.arena, given->prefix)};
        if (!copy.name || !copy.prefix) return false;
        sim->storage.id_prefixes[sim->storage.id_prefix_count] = copy;
    }
    return true;
}

static bool allocate_parts(kith_sim *sim, const kith_sim_def *def)
{
    const kith_allocator *allocator = &sim->env.allocator;
    sim->env.arena = kith_arena_create(allocator);
    sim->env.scratch = kith_arena_create(allocator);
    sim->storage.registry = def->registry ? kith_registry_clone(def->registry, allocator)
                                          : kith_registry_create(allocator);
    if (!sim->env.arena || !sim->env.scratch || !sim->storage.registry || !copy_prefixes(sim, def))
        return false;
    kith_heap_share(&sim->storage.live.heap, kith_heap_acquire(&sim->storage));
    if (def->workers > 1) sim->workers = kith_workers_create(allocator, def->workers - 1);
    return sim->storage.live.heap && (def->workers == 1 || sim->workers);
}

static kith_status set_up(kith_sim *sim, const kith_sim_def *def, kith_report *report)
{
    sim->env.allocator = def->allocator;
    kith_storage_init(&sim->storage, &sim->env, sim);
    sim->worker_count = def->workers;
    sim->event_limit = def->event_limit;
    sim->storage.mint_id = def->mint_id;
    sim->env.report = (kith_report){.on_problem = def->on_problem, .user = def->user};
    sim->on_misuse = def->on_misuse;
    sim->user = sim->storage.mint_user = def->user;

    kith_store *store = &sim->storage.live;

    store->scalars.steps_per_second = def->steps_per_second;
    store->scalars.random = kith_random_seed(def->seed);
    memcpy(store->ids.counter.mint_state, def->mint_state, sizeof def->mint_state);
    kith_path path = kith_path_root(report, NULL, NULL);
    KITH_TRY(kith_ids_set_name(&path, NULL, &store->ids, def->name));
    if (allocate_parts(sim, def) && kith_refresh_schedule(sim) == KITH_OK) return KITH_OK;
    return KITH_OUT_OF_MEMORY(report);
}

static void free_sim(kith_sim *sim)
{
    kith_allocator allocator = sim->env.allocator;
    for (kith_checkpoint_link *link = sim->checkpoints, *next; link; link = next) {
        next = link->next;
        kith_store_free(&sim->storage, &link->store);
        kith_free(&allocator, link);
    }
    kith_workers_destroy(&allocator, sim->workers);
    kith_storage_free(&sim->storage);
    kith_index_free(&allocator, &sim->warned);

    kith_free(&allocator, sim->updated.items);
    kith_walks_free(&allocator, &sim->walks);
    kith_schedule_free(&allocator, &sim->schedule);
    kith_profile_free(&allocator, &sim->profile);
    kith_free(&allocator, sim->subscribers.items);
    kith_free(&allocator, sim->changes.items);
    kith_free(&allocator, sim->latest_changes.items);
    kith_registry_destroy(sim->storage.registry);
    kith_arena_destroy(sim->env.scratch);
    kith_arena_destroy(sim->env.arena);
    kith_free(&allocator, sim);
}

kith_sim *kith_sim_create(const kith_sim_def *def, kith_report *report)
{
    if (check_def(def, report) != KITH_OK) return NULL;
    kith_sim *sim = kith_allocate_zeroed(&def->allocator, sizeof *sim);
    if (!sim) {
        (void)KITH_OUT_OF_MEMORY(report);
        return NULL;
    }
    if (set_up(sim, def, report) == KITH_OK) return sim;
    free_sim(sim);
    return NULL;
}

void kith_sim_destroy(kith_sim *sim)
{
    if (!sim || kith_check_between_steps(sim, "kith_sim_destroy") != KITH_OK) return;
    kith_release_all(sim);
    for (int i = sim->plugin_count; i-- > 0;)
        if (sim->plugins[i].destroy) sim->plugins[i].destroy(sim->plugins[i].user);
    free_sim(sim);
}

kith_registry *kith_sim_registry(kith_sim *sim)
{
    return sim->storage.registry;
}

const char *kith_sim_name(const kith_sim *sim)
{
    return sim->storage.live.ids.counter.name;
}

void *kith_sim_user(const kith_sim *sim)
{
    return sim->user;
}

const kith_error *kith_last_error(const kith_sim *sim)
{
    return &sim->env.report.last_error;
}
