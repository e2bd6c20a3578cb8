// The list of plug-ins, and the simulation's services to them.
#include "core/base/text.h"
#include "core/sim/sim.h"

kith_status kith_add_plugin(kith_sim *sim, const kith_plugin *plugin)
{
    KITH_ASSERT(plugin->name && !kith_plugin_user(sim, plugin->name));
    KITH_ASSERT(plugin->section || !(plugin->save || plugin->begin_restore || plugin->stage));
    KITH_ASSERT(!plugin->nodes || !sim->nodes.admit);
    if (sim->plugin_count == KITH_MAX_PLUGINS)
        return KITH_FAIL(&sim->env.report, KITH_ERROR_LIMIT, NULL,
                         "the simulation has too many modules");
    sim->plugins[sim->plugin_count++] = *plugin;
    if (plugin->nodes) {
        sim->nodes = *plugin->nodes;
        sim->nodes_user = plugin->user;
    }
    return KITH_OK;
}

void *kith_plugin_user(const kith_sim *sim, const char *name)
{
    for (int i = 0; i < sim->plugin_count; i++)
        if (kith_streq(sim->plugins[i].name, name)) return sim->plugins[i].user;
    return NULL;
}

kith_buffer *kith_plugin_state(kith_sim *sim, int number)
{
    KITH_ASSERT(number < sim->plugin_count && sim->plugins[number].section);
    return &sim->storage.live.plugins[number];
}

uint64_t kith_settle_plugin_state(kith_sim *sim, int number, size_t size)
{
    KITH_ASSERT(size <= kith_plugin_state(sim, number)->size);
    sim->storage.live.fronts[number] = (kith_settled_front){kith_new_version(&sim->storage), size};
    return kith_settled_version(sim, number);
}

uint64_t kith_settled_version(const kith_sim *sim, int number)
{
    return sim->storage.live.fronts[number].version;
}

const kith_input *kith_last_input(const kith_sim *sim, int *player_count)
{
    *player_count = sim->storage.live.scalars.player_count;
    return sim->storage.live.input;
}

const kith_plugin *kith_plugin_at(const kith_sim *sim, int number)
{
    return number < sim->plugin_count ? &sim->plugins[number] : NULL;
}

int kith_plugin_count(const kith_sim *sim)
{
    return sim->plugin_count;
}

void *kith_node_plugin_user(const kith_sim *sim)
{
    return sim->nodes_user;
}

kith_report *kith_sim_report(const kith_sim *sim)
{
    return &sim->storage.env->report;
}

const kith_allocator *kith_sim_allocator(const kith_sim *sim)
{
    return &sim->env.allocator;
}

kith_registry *kith_registry_of(const kith_sim *sim)
{
    return sim->storage.registry;
}

kith_arena *kith_sim_arena(const kith_sim *sim)
{
    return sim->env.arena;
}

kith_arena *kith_sim_scratch(const kith_sim *sim)
{
    return sim->env.scratch;
}

kith_arena *kith_step_arena(const kith_sim *sim)
{
    return sim->storage.live.heap->arena;
}

kith_workers *kith_sim_workers(const kith_sim *sim)
{
    return sim->workers;
}

int kith_step_rate(const kith_sim *sim)
{
    return sim->storage.live.scalars.steps_per_second;
}

int kith_event_limit(const kith_sim *sim)
{
    return sim->event_limit;
}

uint64_t kith_timeline(const kith_sim *sim)
{
    return sim->timeline;
}

uint64_t kith_restore_count(const kith_sim *sim)
{
    return sim->restore_count;
}

bool kith_first_warning(kith_sim *sim, uint64_t hash)
{
    return kith_index_add_unique(&sim->env.allocator, &sim->warned, hash);
}

int64_t kith_step_count(const kith_sim *sim)
{
    return sim->storage.live.scalars.step;
}

float kith_step_seconds(const kith_sim *sim)
{
    return 1.0F / (float)sim->storage.live.scalars.steps_per_second;
}
