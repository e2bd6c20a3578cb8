#include "scene/meshes/asset_cache.h"

#include "core/base/text.h"
#include "core/os/files.h"
#include "scene/meshes/problems.h"

#include <stdlib.h>

void kith_asset_cache_begin(kith_asset_cache *cache, const kith_allocator *allocator)
{
    *cache = (kith_asset_cache){.allocator = allocator};
    kith_mutex_init(&cache->lock);
    kith_condition_init(&cache->read);
}

static void free_assets(kith_asset *asset)
{
    while (asset) {
        kith_asset *next = asset->next;
        kith_arena_destroy(asset->arena);
        asset = next;
    }
}

void kith_asset_cache_end(kith_asset_cache *cache)
{
    free_assets(cache->assets);
    kith_condition_destroy(&cache->read);
    kith_mutex_destroy(&cache->lock);
}

// A read that ran out of memory is worth trying again, so it is passed over.
static kith_asset *find(const kith_asset_cache *cache, const char *real_path)
{
    kith_asset *asset = cache->assets;
    while (asset &&
           (!kith_streq(asset->real_path, real_path) || asset->failure.code == KITH_ERROR_MEMORY))
        asset = asset->next;
    return asset;
}

static kith_asset *add(kith_asset_cache *cache, const char *real_path)
{
    kith_arena *arena = kith_arena_create(cache->allocator);
    kith_asset *asset = arena ? KITH_NEW(arena, kith_asset, 1) : NULL;
    if (!asset || !(asset->real_path = kith_arena_string(arena, real_path))) {
        kith_arena_destroy(arena);
        return NULL;
    }
    asset->arena = arena;
    asset->reading = true;
    asset->next = cache->assets;
    cache->assets = asset;
    return asset;
}

static void pass_warning(void *report, const kith_error *problem)
{
    if (problem->warning) kith_repeat_problem(report, problem);
}

static void read_unlocked(kith_asset_cache *cache, kith_asset *asset, const char *path,
                          const char *asset_root, kith_report *report)
{
    kith_report reading = {.on_problem = pass_warning, .user = report};
    kith_mutex_unlock(&cache->lock);
    kith_status status = kith_read_gltf(asset->arena, path, asset_root, &asset->model, &reading);
    kith_mutex_lock(&cache->lock);
    if (status != KITH_OK) asset->failure = reading.last_error;
    asset->reading = false;
    kith_condition_broadcast(&cache->read);
}

kith_status kith_acquire_asset(kith_asset_cache *cache, const char *path, const char *asset_root,
                               kith_asset **asset, kith_report *report)
{
    char resolved[KITH_PATH_SIZE];
    const char *real_path = kith_real_path(path, resolved) ? resolved : path;
    kith_mutex_lock(&cache->lock);
    kith_asset *found = find(cache, real_path);
    bool unread = !found;
    if (unread) found = add(cache, real_path);
    if (found) {
        found->references++;
        if (unread) read_unlocked(cache, found, path, asset_root, report);
        while (found->reading) kith_condition_wait(&cache->read, &cache->lock);
    }
    kith_mutex_unlock(&cache->lock);
    if (!found) return KITH_OUT_OF_MEMORY(report);

    kith_status status = found->failure.code;
    if (status == KITH_OK) {
        *asset = found;
    } else {
        kith_repeat_problem(report, &found->failure);
        kith_release_asset(cache, found);
    }
    return status;
}

void kith_release_asset(kith_asset_cache *cache, kith_asset *asset)
{
    if (!asset) return;
    kith_mutex_lock(&cache->lock);
    asset->references--;
    kith_mutex_unlock(&cache->lock);
}

void kith_sweep_assets(kith_asset_cache *cache)
{
    kith_asset *unused = NULL;
    kith_mutex_lock(&cache->lock);
    for (kith_asset **link = &cache->assets; *link;) {
        kith_asset *asset = *link;
        if (asset->references > 0) {
            link = &asset->next;
            continue;
        }
        *link = asset->next;
        asset->next = unused;
        unused = asset;
    }
    kith_mutex_unlock(&cache->lock);
    free_assets(unused);
}
