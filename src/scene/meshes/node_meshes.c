#include "scene/meshes/node_meshes.h"

#include "core/reflect/validate.h"
#include "core/registry/mesh_config.h"
#include "core/sim/plugin.h"
#include "scene/graph/nodes.h"
#include "scene/meshes/class_mesh.h"
#include "scene/meshes/problems.h"

typedef struct entity_in_sim {
    kith_sim *sim;
    kith_entity entity;
} entity_in_sim;

static bool copy_entity_state(const void *user, kith_arena *arena, kith_value *state)
{
    const entity_in_sim *source = user;
    return kith_entity_state(source->sim, source->entity, arena, state);
}

// Without memory the node stays wanting, and is asked for again. True if the pool had the load.
static bool ask_for(kith_node_meshes *meshes, int node)
{
    kith_node_load *slot = &meshes->nodes.items[node];
    if (!slot->wanting || slot->load) return false;
    entity_in_sim source = {meshes->scene->sim, meshes->scene->nodes.items[node].entity};
    const kith_entry *entry = kith_entry_of(source.sim, source.entity);
    if ((slot->load = kith_pool_claim(meshes, entry))) return true;
    slot->load = kith_request_load(meshes, entry, copy_entity_state, &source);
    if (!slot->load) meshes->ran_out_of_memory = true;
    return false;
}

static bool reserve(void *user, int capacity)
{
    kith_node_meshes *meshes = user;
    const kith_allocator *allocator = kith_sim_allocator(meshes->scene->sim);
    if (!KITH_RESERVE(allocator, &meshes->nodes, capacity) ||
        !KITH_RESERVE(allocator, &meshes->wanting_nodes, capacity))
        return false;
    while (meshes->nodes.count < capacity)
        meshes->nodes.items[meshes->nodes.count++] = (kith_node_load){0};
    return true;
}

static void added(void *user, int node)
{
    kith_node_meshes *meshes = user;
    kith_node_load *slot = &meshes->nodes.items[node];
    if (node < meshes->scene->level_node_count) return;
    if (!slot->listed) meshes->wanting_nodes.items[meshes->wanting_nodes.count++] = node;
    slot->wanting = slot->listed = true;
}

static void removed(void *user, int node)
{
    kith_node_meshes *meshes = user;
    kith_node_load *slot = &meshes->nodes.items[node];
    if (slot->load) kith_pool_keep(meshes, slot->load);
    slot->load = NULL;
    slot->wanting = false;
}

static void warn_of_markers(kith_node_meshes *meshes, const kith_mesh_load *load)
{
    const kith_level *level = meshes->scene->level;
    const char *const keys[] = {"collider", level ? level->spawns.property : "spawn",
                                level ? level->entities.property : "entity"};
    kith_buffer found = {.allocator = kith_sim_allocator(meshes->scene->sim)};
    for (int i = 0; i < KITH_COUNT_OF(keys); i++)
        if (kith_value_find(&load->mesh->extras, keys[i]))
            kith_buffer_format(&found, "%s\"%s\"", found.size > 0 ? ", " : "", keys[i]);
    kith_class_loads *loads = kith_class_loads_of(meshes, load->entry);
    if (found.size > 0 && loads && !loads->warned_of_markers) {
        loads->warned_of_markers = true;
        kith_warn(kith_sim_report(meshes->scene->sim), KITH_ERROR_VALUE, NULL,
                  "%s: the mesh of node \"%s\" still has %s, which count only in a level's scene",
                  load->entry->key, load->mesh->name ? load->mesh->name : "", found.data);
    }
    kith_buffer_free(&found);
}

static void collect(kith_node_meshes *meshes, bool wait)
{
    kith_mesh_load *next;
    for (kith_mesh_load *load = kith_loader_collect(&meshes->loader, wait); load; load = next) {
        next = load->next;
        load->arrived = true;
        meshes->pending--;
        meshes->ran_out_of_memory |= load->status == KITH_ERROR_MEMORY;
        for (const kith_load_problem *problem = load->problems; problem; problem = problem->next) {
            kith_error error = problem->error.warning
                                   ? problem->error
                                   : kith_class_mesh_error(load->entry, &problem->error);
            kith_warn_once(meshes->scene->sim, &error);
        }
        if (load->mesh) warn_of_markers(meshes, load);
        kith_release_load(meshes, load);
    }
}

static void give_mesh(kith_node_meshes *meshes, int node)
{
    kith_scene *scene = meshes->scene;
    const kith_mesh_load *load = meshes->nodes.items[node].load;
    meshes->nodes.items[node].wanting = false;
    if (!load->mesh) return;
    kith_node_set_mesh(scene, node, load->mesh, load->entry->definition.mesh.hidden);
    kith_run_mesh_loaded(scene->sim, scene->nodes.items[node].entity);
}

// A mesh from the pool has nothing to wait for.
static void created(void *user, int node)
{
    kith_node_meshes *meshes = user;
    if (ask_for(meshes, node) && meshes->nodes.items[node].load->arrived) give_mesh(meshes, node);
}

static void attach(kith_node_meshes *meshes, bool wait)
{
    kith_node_list *nodes = &meshes->wanting_nodes;
    for (int i = 0; i < nodes->count; i++) ask_for(meshes, nodes->items[i]);
    if (meshes->pending > 0) collect(meshes, wait);
    int kept = 0;
    for (int i = 0; i < nodes->count; i++) {
        int node = nodes->items[i];
        kith_node_load *slot = &meshes->nodes.items[node];
        if (slot->wanting && slot->load && slot->load->arrived) give_mesh(meshes, node);
        slot->listed = slot->wanting;
        if (slot->listed) nodes->items[kept++] = node;
    }
    nodes->count = kept;
    // Not while a load is pending, or one that is about to want the same file would read it again.
    if (!meshes->freed_some || meshes->pending > 0) return;
    meshes->freed_some = false;
    kith_sweep_meshes(meshes->cache);
    kith_sweep_assets(&meshes->cache->assets);
}

static kith_status after_step(void *user)
{
    attach(user, false);
    return KITH_OK;
}

static void level_changed(void *user)
{
    kith_node_meshes *meshes = user;
    meshes->level_number++;
    for (int i = 0; i < meshes->classes.count; i++) {
        kith_class_loads *loads = &meshes->classes.items[i];
        while (loads->pooled.count > 0)
            kith_release_load(meshes, loads->pooled.items[--loads->pooled.count]);
        kith_release_load(meshes, loads->shared);
        loads->shared = NULL;
    }
}

static void destroy(void *user)
{
    kith_node_meshes *meshes = user;
    const kith_allocator *allocator = kith_sim_allocator(meshes->scene->sim);
    kith_loader_stop(&meshes->loader);
    kith_mesh_load *next;
    for (kith_mesh_load *load = kith_loader_collect(&meshes->loader, false); load; load = next) {
        next = load->next;
        load->arrived = true;
        kith_release_load(meshes, load);
    }
    level_changed(meshes);
    for (int i = 0; i < meshes->nodes.count; i++)
        kith_release_load(meshes, meshes->nodes.items[i].load);
    while (meshes->taken) kith_pool_discard(meshes->scene->sim, meshes->taken);
    for (int i = 0; i < meshes->classes.count; i++)
        kith_free(allocator, (void *)meshes->classes.items[i].pooled.items);
    kith_free(allocator, meshes->classes.items);
    kith_free(allocator, meshes->nodes.items);
    kith_free(allocator, meshes->wanting_nodes.items);
    kith_loader_end(&meshes->loader);
}

kith_meshes_def kith_default_meshes_def(void)
{
    static const kith_mesh_source standard = {kith_standard_mesh_source, NULL};
    return (kith_meshes_def){KITH_ABI, &standard, 1, 64};
}

kith_status kith_check_meshes_def(kith_sim *sim, const kith_meshes_def *def)
{
    KITH_TRY(KITH_CHECK_DEF(kith_sim_report(sim), def, meshes));
    if (def->source_count < 0 || def->pool_size < 0)
        return KITH_MISUSE(sim, "kith_add_meshes: a count is negative");
    for (int i = 0; i < def->source_count; i++)
        if (!def->sources || !def->sources[i].load)
            return KITH_MISUSE(sim, "kith_add_meshes: source %d has no function", i);
    for (int i = 0; i < kith_registry_of(sim)->entries.count; i++) {
        const kith_entry *entry = kith_registry_of(sim)->entries.items[i];
        kith_path root = kith_path_root(kith_sim_report(sim), entry->key, NULL);
        kith_path path = kith_path_key(&root, "mesh");
        if (entry->definition.mesh.source)
            KITH_TRY(kith_check_mesh_def(&path, NULL, &entry->definition.mesh));
    }
    return KITH_OK;
}

static kith_status start(kith_node_meshes *meshes)
{
    kith_sim *sim = meshes->scene->sim;
    if (!kith_loader_start(&meshes->loader))
        return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_MEMORY, NULL,
                         "cannot start the mesh loader");
    static const kith_scene_hooks hooks = {.reserve = reserve,
                                           .added = added,
                                           .removed = removed,
                                           .created = created,
                                           .level_changed = level_changed};
    kith_plugin plugin = {.name = KITH_MESHES_PLUGIN,
                          .user = meshes,
                          .after_step = after_step,
                          .destroy = destroy,
                          .scene = &hooks};
    kith_status status = kith_add_scene_plugin(meshes->scene, &plugin);
    if (status == KITH_OK)
        attach(meshes, false);
    else
        destroy(meshes);
    return status;
}

kith_status kith_start_meshes(kith_sim *sim, const kith_meshes_def *def)
{
    kith_mesh_cache *cache = kith_scene_mesh_cache(kith_scene_of(sim));
    if (!cache) return kith_sim_report(sim)->last_error.code;

    kith_node_meshes *meshes = KITH_NEW(kith_sim_arena(sim), kith_node_meshes, 1);
    const kith_mesh_source *sources = kith_arena_copy(kith_sim_arena(sim), def->sources,
                                                      sizeof *sources * (size_t)def->source_count);
    if (!meshes || !sources) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    *meshes = (kith_node_meshes){
        .scene = kith_scene_of(sim),
        .cache = cache,
        .loader = {.sources = sources, .source_count = def->source_count},
        .standard_only = def->source_count == 1 && sources[0].load == kith_standard_mesh_source,
        .pool_size = def->pool_size,
    };
    return start(meshes);
}

static kith_status attach_between_steps(kith_sim *sim, const char *call, bool wait)
{
    KITH_TRY(kith_check_between_steps(sim, call));
    kith_node_meshes *meshes = kith_node_meshes_of(sim);
    if (!meshes) return KITH_OK;
    meshes->ran_out_of_memory = false;
    attach(meshes, wait);
    return wait && meshes->ran_out_of_memory ? KITH_OUT_OF_MEMORY(kith_sim_report(sim)) : KITH_OK;
}

kith_status kith_attach_meshes(kith_sim *sim)
{
    return attach_between_steps(sim, "kith_attach_meshes", false);
}

kith_status kith_wait_for_meshes(kith_sim *sim)
{
    return attach_between_steps(sim, "kith_wait_for_meshes", true);
}

int kith_pending_meshes(const kith_sim *sim)
{
    const kith_node_meshes *meshes = kith_node_meshes_of(sim);
    return meshes ? meshes->pending : 0;
}
