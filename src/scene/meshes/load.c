#include "scene/meshes/load.h"

static void keep_problem(void *user, const kith_error *error)
{
    kith_mesh_load *load = user;
    kith_load_problem *problem = KITH_NEW(load->request.arena, kith_load_problem, 1);
    if (!problem) return;
    problem->error = *error;
    *load->problems_end = problem;
    load->problems_end = &problem->next;
}

kith_mesh_load *kith_load_create(kith_mesh_cache *cache, const kith_entry *entry, const char *scene,
                                 kith_asset_place place)
{
    kith_arena *arena = kith_arena_create(cache->assets.allocator);
    kith_mesh_load *load = arena ? KITH_NEW(arena, kith_mesh_load, 1) : NULL;
    if (load) {
        *load = (kith_mesh_load){
            .request = {.scene = kith_arena_string(arena, scene),
                        .name = entry->key,
                        .arena = arena,
                        .report = &load->report},
            .entry = entry,
            .cache = cache,
            .place = {kith_arena_string(arena, place.root), kith_arena_string(arena, place.folder)},
            .report = {.on_problem = keep_problem, .user = load},
            .problems_end = &load->problems,
            .references = 1,
        };
        if (load->request.scene && load->place.root && load->place.folder) return load;
    }
    kith_arena_destroy(arena);
    return NULL;
}

void kith_load_destroy(kith_mesh_load *load)
{
    for (kith_held_mesh *held = load->held; held; held = held->next)
        kith_release_mesh(load->cache, held->cached);
    kith_arena_destroy(load->request.arena);
}

kith_status kith_load_mesh(const kith_mesh_request *request, const kith_mesh_def *def,
                           const kith_mesh **mesh)
{
    kith_mesh_load *load = (kith_mesh_load *)request;
    *mesh = NULL;
    if (!def->source) return KITH_OK;
    kith_held_mesh *held = KITH_NEW(request->arena, kith_held_mesh, 1);
    if (!held) return KITH_OUT_OF_MEMORY(request->report);
    KITH_TRY(kith_acquire_mesh(load->cache, def, load->place, &held->cached, request->report));
    held->next = load->held;
    load->held = held;
    *mesh = kith_cached_mesh_of(held->cached);
    return KITH_OK;
}

kith_status kith_standard_mesh_source(void *user, const kith_mesh_request *request,
                                      const kith_mesh **mesh)
{
    (void)user;
    return kith_load_mesh(request, &((const kith_mesh_load *)request)->entry->definition.mesh,
                          mesh);
}

static void ask_sources(const kith_loader *loader, kith_mesh_load *load)
{
    for (int i = 0; i < loader->source_count && !load->mesh && load->status == KITH_OK; i++)
        load->status =
            loader->sources[i].load(loader->sources[i].user, &load->request, &load->mesh);
    if (load->status == KITH_OK) return;
    load->mesh = NULL;
    if (load->report.error_count == 0)
        kith_report_error(&load->report, load->status, NULL, "a mesh source failed");
}

static void append(kith_load_queue *queue, kith_mesh_load *load)
{
    load->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = load;
    queue->last = load;
}

static void *serve(void *user)
{
    kith_loader *loader = user;
    kith_mutex_lock(&loader->lock);
    while (loader->waiting.first || !loader->stopping) {
        kith_mesh_load *load = loader->waiting.first;
        if (!load) {
            kith_condition_wait(&loader->changed, &loader->lock);
            continue;
        }
        loader->waiting.first = load->next;
        if (!load->cancelled && !loader->stopping) {
            loader->busy = true;
            kith_mutex_unlock(&loader->lock);
            ask_sources(loader, load);
            kith_mutex_lock(&loader->lock);
            loader->busy = false;
        }
        append(&loader->finished, load);
        kith_condition_broadcast(&loader->changed);
    }
    kith_mutex_unlock(&loader->lock);
    return NULL;
}

bool kith_loader_start(kith_loader *loader)
{
    kith_mutex_init(&loader->lock);
    kith_condition_init(&loader->changed);
    if (kith_thread_start(&loader->thread, serve, loader)) return true;
    kith_loader_end(loader);
    return false;
}

void kith_loader_stop(kith_loader *loader)
{
    kith_mutex_lock(&loader->lock);
    loader->stopping = true;
    kith_condition_broadcast(&loader->changed);
    kith_mutex_unlock(&loader->lock);
    kith_thread_join(loader->thread);
}

void kith_loader_end(kith_loader *loader)
{
    kith_condition_destroy(&loader->changed);
    kith_mutex_destroy(&loader->lock);
}

void kith_loader_submit(kith_loader *loader, kith_mesh_load *load)
{
    kith_mutex_lock(&loader->lock);
    append(&loader->waiting, load);
    kith_condition_broadcast(&loader->changed);
    kith_mutex_unlock(&loader->lock);
}

void kith_loader_cancel(kith_loader *loader, kith_mesh_load *load)
{
    kith_mutex_lock(&loader->lock);
    load->cancelled = true;
    kith_mutex_unlock(&loader->lock);
}

kith_mesh_load *kith_loader_collect(kith_loader *loader, bool wait)
{
    kith_mutex_lock(&loader->lock);
    while (wait && (loader->waiting.first || loader->busy))
        kith_condition_wait(&loader->changed, &loader->lock);
    kith_mesh_load *finished = loader->finished.first;
    loader->finished.first = NULL;
    kith_mutex_unlock(&loader->lock);
    return finished;
}
